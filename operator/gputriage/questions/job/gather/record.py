"""Finds the operator's record of a job."""

from __future__ import annotations

from typing import TYPE_CHECKING

from gputriage.evidence.jobs import Job
from gputriage.model.findings import Gap, UnreadableError
from gputriage.model.job_result import JobResult
from gputriage.model.reasons import Reason
from gputriage.model.request import JobTarget
from gputriage.questions.answerer import QuestionRun
from gputriage.questions.records import is_the_same_project, read_kept_jobs
from gputriage.rules.wording import listing

if TYPE_CHECKING:
    from gputriage.evidence.records import KeptJob


async def record_of(job: Job, run: QuestionRun[JobResult], gaps: list[Gap]) -> KeptJob | None:
    """An earlier job of the same name is another job, so the uid must match."""
    found = await read_kept_jobs(run, job.project, job.id, gaps)
    return next((each for each in found if each.trail.uid == job.uid), None)


async def record_of_deleted(
    target: JobTarget, run: QuestionRun[JobResult], gaps: list[Gap]
) -> KeptJob | None:
    """The record of the newest job that the target could have meant."""
    if target.name:
        found = await _named(target.name, target.project or run.grant.sole_project, run, gaps)
    else:
        found = await _with_id(target.id, run, gaps)
    newest: dict[str, KeptJob] = {}
    for each in found:
        project, uid = each.trail.project, each.trail.project_uid
        if project not in newest and await is_the_same_project(run, project, uid, gaps):
            newest[project] = each
    if len(newest) > 1:
        message = (
            f"deleted jobs in {len(newest)} projects were named {target.name}; "
            f"ask by project: {listing(sorted(newest), 10)}"
        )
        raise UnreadableError(Reason.JOB_AMBIGUOUS, message)
    return next(iter(newest.values()), None)


async def _with_id(job_id: str, run: QuestionRun[JobResult], gaps: list[Gap]) -> list[KeptJob]:
    # A Kubernetes id is namespace/kind/name, and its kind can be spelt in several ways.
    project, _, name = job_id.partition("/")
    if "/" in name:
        return await _named(name, project, run, gaps)
    return [each for each in await read_kept_jobs(run, "", job_id, gaps) if each.trail.id == job_id]


async def _named(
    name: str, project: str, run: QuestionRun[JobResult], gaps: list[Gap]
) -> list[KeptJob]:
    if project and not run.grant.sees(project):
        return []
    names = run.sources.names
    if names is None:
        found = await read_kept_jobs(run, project, name, gaps)
        return [each for each in found if each.trail.name == name]
    found = await read_kept_jobs(run, project, name.rpartition("/")[2], gaps)
    return [each for each in found if await names.is_name_of(name, each.trail.id)]
