"""The projects' use of GPUs as a figure and as a sheet."""

from collections.abc import Callable

from gputriage.model.status import RequestStatus
from gputriage.model.usage_result import ProjectUsage, QuotaStanding, UsageResult
from gputriage.questions.blocks import Bar, BarChart, Cell, Figure, Sheet, Tone, known, sheet
from gputriage.rules.wording import count

_MOST_BARS = 15
_COLUMNS: dict[str, Callable[[ProjectUsage], Cell]] = {
    "project": lambda project: project.name,
    "allocated_gpus": lambda project: project.allocated,
    "quota_gpus": lambda project: project.quota,
    "shared_quota": lambda project: project.shared_quota,
    "pending_gpus": lambda project: project.pending,
    "standing": lambda project: project.standing,
    "utilization_percent": lambda project: project.utilization_percent,
    "idle_gpus": lambda project: project.idle_gpus,
    "idle_gpu_hours": lambda project: project.idle_gpu_hours,
}


def usage_sheet(status: RequestStatus, usage: UsageResult) -> Sheet:
    return sheet(_COLUMNS, usage.projects, _omitted_projects(status))


def usage_figures(status: RequestStatus, usage: UsageResult) -> list[Figure]:
    shown = usage.projects[:_MOST_BARS]
    if not any(project.allocated or project.pending for project in shown):
        return []
    has_idle = any(project.idle_gpus for project in shown)
    legend = {Tone.WORK: "In use" if has_idle else "Held", Tone.IDLE: "Idle", Tone.EMPTY: "Wanted"}
    more = len(usage.projects) - len(shown) + _omitted_projects(status)
    caption = f"Not drawn: {count(more, 'more project')}." if more else ""
    bars = [_bar(project) for project in shown]
    return [BarChart("GPUs by project", legend, bars, caption, mark_name="Quota")]


def _omitted_projects(status: RequestStatus) -> int:
    return (status.omitted or {}).get("usage.projects", 0)


def _bar(project: ProjectUsage) -> Bar:
    held, idle = project.allocated, project.idle_gpus
    in_use = None if held is None else max(0, held - (idle or 0))
    notes = [] if project.standing in (None, QuotaStanding.WITHIN_QUOTA) else [project.standing]
    if project.shared_quota:
        notes.append(f"shares the quota of {project.shared_quota}")
    amounts = known({Tone.WORK: in_use, Tone.IDLE: idle, Tone.EMPTY: project.pending})
    return Bar(project.name, amounts, ", ".join(map(str, notes)), project.quota)
