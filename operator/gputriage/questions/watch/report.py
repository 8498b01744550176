"""The body of a watch's report."""

from datetime import timedelta

from gputriage.model.status import RequestStatus
from gputriage.model.watch_result import WatchResult
from gputriage.questions.blocks import Block, Table, section
from gputriage.rules.wording import span

_MOST_ROWS = 10


def watch_blocks(status: RequestStatus, watch: WatchResult) -> list[Block]:
    rows = [[p.name, p.kind, p.reason, p.request or ""] for p in watch.problems[:_MOST_ROWS]]
    if more := max(sum(watch.problem_counts.values()), len(watch.problems)) - len(rows):
        rows.append([f"and {more} more", "", "", ""])
    states = ("queued", "running", "succeeded", "failed", "stopped")
    counts = ", ".join(f"{getattr(watch, state)} {state}" for state in states)
    coverage = []
    if check := watch.hang_check:
        cycle = span(timedelta(seconds=check.worst_case_seconds))
        coverage = [f"{check.covered} of {check.eligible} checked; each at least every {cycle}"]
    return [
        *([Table(["JOB", "PROBLEM", "REASON", "REQUEST"], rows)] if rows else []),
        *section("Jobs", [counts] if watch.total else []),
        *section("Findings", [finding.message for finding in status.findings], 6),
        *section("Hang check", coverage),
    ]
