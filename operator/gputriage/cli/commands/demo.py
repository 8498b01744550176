"""`gputriage demo`."""

from gputriage.cli.commands.simulate import ScenarioName, ScenarioOption
from gputriage.cli.options import Format, FormatOption


def demo(scenario: ScenarioOption = ScenarioName.WEEK, output: FormatOption = Format.TEXT) -> None:
    """Diagnose the bundled simulated platforms.

    It needs no cluster and no credentials.
    """
    import asyncio

    from gputriage.cli.output import print_requests, spinner
    from gputriage.cli.simulating import diagnose_the_simulators

    with spinner(lambda: "Diagnosing the simulated platforms"):
        answered = asyncio.run(diagnose_the_simulators(scenario))
    print_requests(answered, output)
