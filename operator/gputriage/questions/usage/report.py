"""The body of a usage report."""

from datetime import datetime

from gputriage.model.status import RequestStatus
from gputriage.model.usage_result import IdleWorkload, ProjectUsage, UsageResult
from gputriage.questions.blocks import Report, section, table
from gputriage.rules.wording import count, span

_MOST_ROWS = 15
_COLUMNS = ("PROJECT", "HOLDS", "QUOTA", "WAITS FOR", "STANDING", "BUSY", "IDLE GPU-HOURS")


def usage_report(status: RequestStatus, result: UsageResult) -> Report:
    omitted = status.omitted or {}
    more = max(0, len(result.projects) - _MOST_ROWS) + omitted.get("usage.projects", 0)
    others = [each.message for each in status.findings if each.message != status.summary]
    bounded = {each.project for each in result.idle if each.at_least}
    idle = [_idle(each, status.as_of) for each in result.idle]
    return Report(
        [
            *table(
                _COLUMNS,
                [_row(each, each.name in bounded) for each in result.projects[:_MOST_ROWS]],
            ),
            *section("Projects", [f"and {more} more; see -o yaml"] if more else []),
            *section("Idle", idle, at_most=5, omitted=omitted.get("usage.idle", 0)),
            *section("Also", others),
        ],
        caveat="A job that hangs in a collective looks busy.",
    )


def _row(project: ProjectUsage, is_at_least: bool) -> list[str]:
    def figure(value: float | None, unit: str = "") -> str:
        return "" if value is None else f"{value:g}{unit}"

    return [
        project.name,
        figure(project.allocated),
        figure(project.quota) + (" (shared)" if project.shared_quota else ""),
        figure(project.pending or None),
        project.standing or "",
        figure(project.utilization_percent, "%"),
        ("at least " if is_at_least else "") + figure(project.idle_gpu_hours or None),
    ]


def _idle(workload: IdleWorkload, now: datetime | None) -> str:
    name = f"{workload.project}/{workload.name}" if workload.name else "another project's workload"
    bound = "at least " if workload.at_least else ""
    length = f" for {bound}{span(now - workload.since)}" if now else ""
    facts = [count(workload.gpus, "GPU") + length, f"{bound}{workload.gpu_hours:g} GPU-hours"]
    if workload.memory_percent:
        facts.append(f"GPU memory at {workload.memory_percent}%")
    return f"{name}: {', '.join(facts)}"
