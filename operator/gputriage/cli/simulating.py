"""Runs the simulators, for `demo` and `simulate`."""

import asyncio
import contextlib
import signal
import sys

import yaml

from gputriage.cli.address import Address
from gputriage.cli.batch import answer
from gputriage.cli.exits import CommandError
from gputriage.cli.manifests import manifests_of
from gputriage.cli.simulated import (
    DEMO_JOBS,
    dlc_backend,
    request,
    runai_backend,
    without_rate_limits,
)
from gputriage.model.request import DiagnosisRequest
from gputriage.simulator import dlc, runai


async def diagnose_the_simulators(scenario: str) -> list[DiagnosisRequest]:
    async with (
        runai.RunaiSimulator(runai.load_scenario(scenario)) as cluster,
        dlc.DlcSimulator(dlc.load_scenario("lab")) as account,
    ):
        documents = [
            *runai_backend(cluster),
            *dlc_backend(account),
            request("cluster-health"),
            *(request(name, backend="dlc", job={"name": job}) for name, job in DEMO_JOBS.items()),
            request("node-health", nodes={}),
            request("gpu-usage", backend="dlc", usage={}),
            request("last-week", history={}),
        ]
        return await answer(manifests_of({"demo": without_rate_limits(documents)}))


async def serve_the_simulators(scenario: str, listen: Address) -> None:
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
