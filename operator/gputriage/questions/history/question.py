"""Reads the operator's records or, without them, what the platform still shows."""

from collections.abc import Sequence
from typing import Any

from gputriage.model.findings import UnreadableError
from gputriage.model.grant import EVERY
from gputriage.model.history_result import HistoryResult
from gputriage.model.request import DiagnosisRequest, HistoryTarget
from gputriage.model.status import Diagnosis, RequestStatus
from gputriage.questions.base import Need, Question, QuestionRun
from gputriage.questions.blocks import Figure, Report, Sheet
from gputriage.questions.history.evidence import HistoryScope
from gputriage.questions.history.exhibits import history_figures, history_sheet
from gputriage.questions.history.from_platform import from_platform
from gputriage.questions.history.from_records import from_records
from gputriage.questions.history.judge import judge_history
from gputriage.questions.history.report import history_report
from gputriage.questions.words import Words


class HistoryQuestion(Question[HistoryTarget, HistoryResult]):
    key = "history"
    target_type = HistoryTarget
    usage = "history"
    description = "What happened in the last days, and how many GPU-hours each cause and job lost."
    words = ("history",)
    caps = {"history.projects": 400, "history.incidents": 200}
    truncated_last = ("history.projects",)
    spans_projects = True
    # A brief diagnosis reads no steps, so a failed job would lose even its checkpointed work.
    asks_in_full = True
    thresholds = ()

    def targets_for(self, words: Words, project: str, *, is_native: bool) -> list[dict[str, Any]]:
        is_meant = words == Words("history")
        return [{"project": "" if project == EVERY else project}] if is_meant else []

    def covering_check(self, target: HistoryTarget, checks: Sequence[DiagnosisRequest]) -> None:
        """History raises no alert."""

    def needs(self, target: HistoryTarget) -> Need:
        return Need(project=target.project, or_cluster=True)

    async def answer(self, target: HistoryTarget, run: QuestionRun[HistoryResult]) -> Diagnosis:
        scope = HistoryScope("" if target.project == EVERY else target.project, run.grant)
        try:
            evidence = await from_records(run, scope, target.since.delta)
        except UnreadableError as error:
            no_records = error.as_gap("records", essential=False)
            evidence = await from_platform(run, scope, target.since.delta, no_records)
        return judge_history(evidence, run.commands, run.now)

    def report(self, status: RequestStatus, result: HistoryResult) -> Report:
        return history_report(status, result)

    def figures(self, status: RequestStatus, result: HistoryResult) -> Sequence[Figure]:
        return history_figures(status, result)

    def sheet(self, status: RequestStatus, result: HistoryResult) -> Sheet:
        return history_sheet(status, result)
