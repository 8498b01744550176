"""Reads the operator's records or, without them, what the platform still shows."""

from gputriage.model.findings import UnreadableError
from gputriage.model.grant import EVERY
from gputriage.model.history_result import HistoryResult
from gputriage.model.request import HistoryTarget
from gputriage.model.status import Diagnosis
from gputriage.questions.answerer import Answerer, Need, QuestionRun
from gputriage.questions.history.evidence import HistoryScope
from gputriage.questions.history.from_platform import from_platform
from gputriage.questions.history.from_records import from_records
from gputriage.questions.history.judge import judge_history


class HistoryAnswerer(Answerer[HistoryTarget, HistoryResult]):
    def needs(self, target: HistoryTarget) -> Need:
        return Need(project=target.project, or_cluster=True)

    async def answer(self, target: HistoryTarget, run: QuestionRun[HistoryResult]) -> Diagnosis:
        scope = HistoryScope("" if target.project == EVERY else target.project, run.grant)
        try:
            evidence = await from_records(run, scope, target.since.delta)
        except UnreadableError as error:
            no_records = error.as_gap("records", essential=False)
            evidence = await from_platform(run, scope, target.since.delta, no_records)
        return judge_history(evidence, scope.project, target.since, run.commands, run.now)
