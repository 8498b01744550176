"""A watch's problems as a sheet."""

from collections.abc import Callable

from gputriage.model.watch_result import Problem, WatchResult
from gputriage.questions.blocks import Cell, Sheet, sheet

_COLUMNS: dict[str, Callable[[Problem], Cell]] = {
    "project": lambda problem: problem.project,
    "job": lambda problem: problem.name,
    "job_id": lambda problem: problem.id,
    "problem": lambda problem: problem.kind,
    "verdict": lambda problem: problem.verdict,
    "reason": lambda problem: problem.reason,
    "category": lambda problem: problem.category,
    "confidence": lambda problem: problem.confidence,
    "since_utc": lambda problem: problem.since,
    "node": lambda problem: problem.node,
    "kept_in": lambda problem: problem.request,
    "message": lambda problem: problem.message,
}


def problem_sheet(watch: WatchResult) -> Sheet:
    unlisted = sum(watch.problem_counts.values()) - len(watch.problems)
    return sheet(_COLUMNS, watch.problems, max(0, unlisted))
