"""Finds the job, and runs the analysis that its state or the request calls for."""

from datetime import UTC, datetime

from gputriage.backends.base import JobSource
from gputriage.engine.jobs.failure import investigate_failure, investigate_startup
from gputriage.engine.jobs.health import gather_health
from gputriage.engine.withholding import withhold_output
from gputriage.model.findings import UnreadableError
from gputriage.model.grant import Grant
from gputriage.model.job_evidence import Job
from gputriage.model.reasons import Reason
from gputriage.model.request import JobTarget
from gputriage.model.status import Diagnosis
from gputriage.rules.jobs.analysis import (
    Analysis,
    Route,
    by_state_alone,
    conclude,
    routes,
    without_other_jobs,
)
from gputriage.rules.jobs.health import analyse_health
from gputriage.rules.jobs.queue import analyse_queue
from gputriage.rules.wording import listing


async def diagnose_job(source: JobSource, target: JobTarget, grant: Grant) -> Diagnosis:
    now = datetime.now(UTC)
    job = await _locate(source, target, grant)
    analyses = [await _analyse(source, job, r, target, now) for r in routes(job, target.scenario)]
    diagnosis = conclude(job, analyses, now)
    if not grant.sees_every_project:
        diagnosis = without_other_jobs(diagnosis)
    return withhold_output(diagnosis, grant, job.project)


async def _locate(source: JobSource, target: JobTarget, grant: Grant) -> Job:
    """A job outside the asker's projects is treated exactly as one that does not exist."""
    job_id = target.id
    if target.name:
        project = target.project or grant.sole_project
        matches = (
            await source.find(target.name, project) if not project or grant.sees(project) else []
        )
        matches = [job for job in matches if grant.sees(job.project)]
        if len(matches) > 1:
            choices = sorted(f"{job.id} ({job.phase}, in {job.project})" for job in matches)
            raise UnreadableError(
                Reason.JOB_AMBIGUOUS,
                f"{len(matches)} jobs are named {target.name}; set id to one of {listing(choices, 10)}",
            )
        job_id = matches[0].id if matches else ""
    try:
        job = await source.get(job_id) if job_id else None
    except UnreadableError as error:
        # That the platform refuses this very id would tell a tenant that the job exists.
        if error.reason is not Reason.PERMISSION_DENIED or grant.sees_every_project or target.name:
            raise
        job = None
    if job is None or not grant.sees(job.project):
        wanted = f"the name {target.name}" if target.name else f"the id {target.id}"
        raise UnreadableError(Reason.JOB_NOT_FOUND, f"no job with {wanted} was found")
    return job


async def _analyse(
    source: JobSource, job: Job, route: Route, target: JobTarget, now: datetime
) -> Analysis:
    match route:
        case Route.QUEUE:
            return analyse_queue(job, await source.read_queue(job), now)
        case Route.STARTUP:
            return await investigate_startup(source, job)
        case Route.FAILURE:
            return await investigate_failure(source, job)
        case Route.HEALTH:
            return analyse_health(
                job, await gather_health(source, job, target.hang_threshold.delta, now)
            )
    return by_state_alone(job)
