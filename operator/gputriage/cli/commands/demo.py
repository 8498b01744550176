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
    from gputriage.cli.simulated import request, runai_backend
    from gputriage.simulator.runai import RunaiSimulator, load_scenario

    async with RunaiSimulator(load_scenario(scenario)) as runai:
        documents = [*runai_backend(runai), request("cluster-health")]
        # The simulators are ours, and need no politeness.
        for document in documents:
            if document["kind"] == "DiagnosisBackend":
                document["spec"]["requestsPerSecond"] = 1000
        return await answer(manifests_of({"demo": documents}))
