"""Finds the job that a request means."""

from gputriage.evidence.jobs import Job
from gputriage.evidence.sources import JobSource
from gputriage.model.findings import UnreadableError
from gputriage.model.grant import Grant
from gputriage.model.reasons import Reason
from gputriage.model.request import JobTarget
from gputriage.rules.wording import listing


async def locate(source: JobSource, target: JobTarget, grant: Grant) -> Job:
    """A job outside the asker's projects is treated exactly as one that does not exist."""
    job_id = target.id
    if target.name:
        project = target.project or grant.sole_project
        named = (
            await source.find(target.name, project) if not project or grant.sees(project) else ()
        )
        matches = [job for job in named if grant.sees(job.project)]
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
