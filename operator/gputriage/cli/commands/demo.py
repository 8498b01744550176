"""`gputriage demo`."""

import asyncio

from gputriage.cli.commands.diagnose import answer
from gputriage.cli.commands.simulate import ScenarioName, ScenarioOption
from gputriage.cli.manifests import manifests_of
from gputriage.cli.output import Format, FormatOption, print_requests, spinner
from gputriage.model.request import DiagnosisRequest


def demo(scenario: ScenarioOption = ScenarioName.LAB, output: FormatOption = Format.TEXT) -> None:
    """Diagnose the bundled simulated platforms. It needs no cluster and no credentials."""
    with spinner("Diagnosing the simulated platforms"):
        answered = asyncio.run(_diagnose(scenario))
    print_requests(answered, output)


async def _diagnose(scenario: str) -> list[DiagnosisRequest]:
    from gputriage.cli.simulated import DEMO_JOBS, dlc_backend, request, runai_backend
    from gputriage.simulator import dlc, runai

    async with (
        runai.RunaiSimulator(runai.load_scenario(scenario)) as cluster,
        dlc.DlcSimulator(dlc.load_scenario("lab")) as account,
    ):
        documents = [
            *runai_backend(cluster),
            *dlc_backend(account),
            request("cluster-health"),
            *(request(name, backend="dlc", job={"name": job}) for name, job in DEMO_JOBS.items()),
        ]
        # The simulators are ours, and need no politeness.
        for document in documents:
            if document["kind"] == "DiagnosisBackend":
                document["spec"]["requestsPerSecond"] = 1000
        return await answer(manifests_of({"demo": documents}))
