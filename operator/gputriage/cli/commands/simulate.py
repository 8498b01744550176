"""`gputriage simulate`."""

from enum import StrEnum, auto
from typing import Annotated

import typer

from gputriage.cli.address import ListenOption


class ScenarioName(StrEnum):
    LAB = auto()
    HEALTHY = auto()
    LARGE = auto()
    INTERRUPTED = auto()
    WEEK = auto()


ScenarioOption = Annotated[ScenarioName, typer.Option(help="The simulated Run:ai cluster.")]


def simulate(
    scenario: ScenarioOption = ScenarioName.LAB,
    listen: ListenOption = "127.0.0.1:0",  # type: ignore[assignment]
) -> None:
    """Serve the simulated platforms until interrupted.

    The backends and Secrets that reach them are printed as YAML, for -f or kubectl apply.
    Run:ai is served at the --listen address. PAI-DLC is served on the next port, always on loopback.
    """
    import asyncio

    from gputriage.cli.simulating import serve_the_simulators

    asyncio.run(serve_the_simulators(scenario, listen))
