"""The body of a history report."""

from collections.abc import Sequence

from gputriage.model.history_result import (
    CauseHistory,
    HistoryResult,
    IncidentHistory,
    JobHistory,
    ProjectFate,
    ProjectHistory,
)
from gputriage.model.status import RequestStatus
from gputriage.questions.blocks import Block, Report, section, table
from gputriage.questions.history.wording import cause_title, hours, moment
from gputriage.rules.wording import count, span

_MOST_PROJECTS, _MOST_LINES, _MOST_COMMANDS = 15, 5, 3
_COLUMNS = ("PROJECT", "JOBS", "FAILED", "INTERRUPTED", "GPU-HOURS HELD", "LOST", "IDLE")
_FATES: dict[str | None, str] = {
    ProjectFate.DELETED: " (deleted)",
    ProjectFate.REPLACED: " (earlier project)",
}
_CAVEAT = (
    "The hours held include those lost and idle. Lost hours are an estimate: they can be too low "
    "if a job prints no steps, and too high if a failed job's log was not read or shows no "
    "checkpoint."
)


def history_report(status: RequestStatus, result: HistoryResult) -> Report:
    omitted = status.omitted or {}

    def listed(label: str, path: str, lines: Sequence[str]) -> list[Block]:
        return section(label, lines, _MOST_LINES, omitted.get(f"history.{path}", 0))

    more = max(0, len(result.projects) - _MOST_PROJECTS) + omitted.get("history.projects", 0)
    incidents = [_incident(each, result) for each in result.incidents or ()]
    commands = dict.fromkeys(each.next for each in result.jobs if each.next)
    return Report(
        [
            *table(_COLUMNS, [_row(each) for each in result.projects[:_MOST_PROJECTS]]),
            *section("Projects", [f"and {more} more; see -o yaml"] if more else []),
            *listed("Causes", "causes", [_cause(each) for each in result.causes]),
            *listed("Jobs", "jobs", [_job(each) for each in result.jobs]),
            *listed("Incidents", "incidents", incidents),
            *section("Covers", [f"{moment(result.from_)} to {moment(result.to)}"]),
        ],
        caveat=_CAVEAT,
        commands=list(commands)[:_MOST_COMMANDS],
        judges=False,
    )


def _row(project: ProjectHistory) -> list[str]:
    used = project.gpu_hours
    return [
        project.name + _FATES.get(project.fate, ""),
        *(f"{each:,}" for each in (project.jobs, project.failed, project.interrupted)),
        hours(used.held),
        hours(used.lost),
        "" if used.idle is None else hours(used.idle),
    ]


def _cause(cause: CauseHistory) -> str:
    amount = hours(cause.gpu_hours)
    lost = (
        f"{amount} GPU-hour{'' if amount == '1' else 's'}" if cause.gpu_hours else "no known loss"
    )
    facts = [lost, count(cause.jobs, "job")] if cause.jobs else [lost]
    if cause.attempts > cause.jobs:
        facts.append(count(cause.attempts, "attempt"))
    return f"{cause.title}: {', '.join(facts)}"


def _job(job: JobHistory) -> str:
    lost = f"{hours(job.gpu_hours.lost)} of {hours(job.gpu_hours.held)} GPU-hours lost"
    if not job.gpu_hours.lost:
        lost = "no known loss"
    state = (
        f"{job.verdict.lower()} {moment(job.ended)}"
        if job.ended
        else "not ended when last diagnosed"
    )
    return f"{job.project}/{job.name}: {lost} to {cause_title(job.reason)}; {state}"


def _incident(incident: IncidentHistory, result: HistoryResult) -> str:
    length = span((incident.ended or result.to) - incident.started)
    when = f"since {moment(incident.started)} ({length} so far)"
    if incident.ended:
        when = f"from {moment(incident.started)} to {moment(incident.ended)} ({length})"
    waited = f"; up to {count(incident.waiting, 'workload')} waited" if incident.waiting else ""
    return f"{incident.subject} {incident.verdict} {when}: {incident.reason}{waited}"
