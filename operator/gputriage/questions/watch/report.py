"""The body of a watch's report."""

from datetime import timedelta

from gputriage.model.status import RequestStatus
from gputriage.model.watch_result import Problem, WatchResult
from gputriage.questions.blocks import Block, section, table
from gputriage.rules.wording import span

_MOST_ROWS = 10
_COLUMNS = ("PROJECT", "JOB", "PROBLEM", "REASON", "NODE", "KEPT IN")


def watch_blocks(status: RequestStatus, watch: WatchResult) -> list[Block]:
    states = ("queued", "running", "succeeded", "failed", "stopped")
    counts = ", ".join(f"{n} {state}" for state in states if (n := getattr(watch, state)))
    coverage = []
    if (check := watch.hang_check) and check.covered < check.eligible:
        cycle = span(timedelta(seconds=check.worst_case_seconds))
        a_round = f"; a round of checks takes {cycle}" if check.worst_case_seconds else ""
        coverage = [f"{check.covered} of {check.eligible} checked{a_round}"]
    return [
        *table(_COLUMNS, _rows(watch)),
        *section("Jobs", [counts] if counts else []),
        *section("Findings", [finding.message for finding in status.findings], 6),
        *section("Hang check", coverage),
    ]


def _rows(watch: WatchResult) -> list[list[str]]:
    """Jobs of one project that failed alike share a row."""
    alike: dict[object, list[Problem]] = {}
    for each in watch.problems:
        alike.setdefault((each.project, each.kind, each.reason, each.node), []).append(each)
    shown = list(alike.values())[:_MOST_ROWS]
    spans_projects = len({each.project for each in watch.problems}) > 1
    rows = [
        [
            (first.project or "") if spans_projects else "",
            first.name + (f" and {len(others)} more" if others else ""),
            first.kind,
            first.reason,
            first.node or "",
            f"dr/{first.request}" if first.request else "",
        ]
        for first, *others in shown
    ]
    total = max(sum(watch.problem_counts.values()), len(watch.problems))
    if more := total - sum(map(len, shown)):
        rows.append(["", f"and {more} more", "", "", "", ""])
    return rows
