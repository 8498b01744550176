"""`gputriage simulate`."""

import asyncio
import signal
import sys
from enum import StrEnum, auto
from typing import Annotated

import typer
import yaml

from gputriage.cli.address import Address, ListenOption
from gputriage.cli.exits import CommandError


class ScenarioName(StrEnum):
    LAB = auto()
    HEALTHY = auto()
    LARGE = auto()


ScenarioOption = Annotated[ScenarioName, typer.Option(help="The simulated Run:ai cluster.")]


def simulate(
    scenario: ScenarioOption = ScenarioName.LAB,
    listen: ListenOption = "127.0.0.1:0",  # type: ignore[assignment]
) -> None:
    """Serve the simulated platforms until interrupted.

    The backends and Secrets that reach them are printed as YAML, for `diagnose -f` or kubectl.
    """
    asyncio.run(_serve(scenario, listen))


async def _serve(scenario: str, listen: Address) -> None:
    from gputriage.cli.simulated import runai_backend
    from gputriage.simulator.runai import RunaiSimulator, load_scenario

    stop = asyncio.Event()
    for signal_number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(signal_number, stop.set)
    try:
        async with RunaiSimulator(
            load_scenario(scenario), host=listen.host, port=listen.port
        ) as runai:
            yaml.safe_dump_all(runai_backend(runai), sys.stdout, sort_keys=False)
            sys.stdout.flush()
            print(f"Run:ai is simulated at {runai.url}. Stop with Ctrl-C.", file=sys.stderr)
            await stop.wait()
    except OSError as error:
        raise CommandError(f"cannot listen on {listen}: {error.strerror}") from None
