"""`gputriage simulate`."""

import asyncio
import contextlib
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
    Run:ai is served on the given port, and PAI-DLC on the next one, always on loopback.
    """
    asyncio.run(_serve(scenario, listen))


async def _serve(scenario: str, listen: Address) -> None:
    from gputriage.cli.simulated import dlc_backend, runai_backend
    from gputriage.simulator import dlc, runai

    stop = asyncio.Event()
    for signal_number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(signal_number, stop.set)
    # A DLC backend takes plain HTTP to loopback only.
    beside = Address("127.0.0.1", (listen.port + 1) % 65536 if listen.port else 0)
    cluster = runai.RunaiSimulator(
        runai.load_scenario(scenario), host=listen.host or "0.0.0.0", port=listen.port
    )
    account = dlc.DlcSimulator(dlc.load_scenario("lab"), host=beside.host, port=beside.port)
    async with contextlib.AsyncExitStack() as serving:
        for simulator, address in ((cluster, listen), (account, beside)):
            try:
                await serving.enter_async_context(simulator)
            except OSError as error:
                raise CommandError(f"cannot listen on {address}: {error.strerror}") from None
        documents = [*runai_backend(cluster), *dlc_backend(account)]
        yaml.safe_dump_all(documents, sys.stdout, sort_keys=False)
        sys.stdout.flush()
        print(
            f"Run:ai is simulated at {cluster.url}, and PAI-DLC at {account.url}. Stop with Ctrl-C.",
            file=sys.stderr,
        )
        await stop.wait()
