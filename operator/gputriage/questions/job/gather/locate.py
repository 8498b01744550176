"""Finds the job that a request means."""

from difflib import get_close_matches

from gputriage.evidence.base import or_gap
from gputriage.evidence.jobs import Job
from gputriage.evidence.sources import Sources
from gputriage.model.findings import UnreadableError
from gputriage.model.grant import Grant
from gputriage.model.reasons import Reason
from gputriage.model.request import JobTarget
from gputriage.rules.wording import listing


class JobNotFoundError(UnreadableError):
    def __init__(self, message: str, *, may_exist: bool) -> None:
        super().__init__(Reason.JOB_NOT_FOUND, message)
        # The platform refused to say, so no answer may claim that the job was deleted.
        self.may_exist = may_exist


async def locate(sources: Sources, target: JobTarget, grant: Grant) -> Job:
    """A job outside the asker's projects is treated exactly as one that does not exist."""
    source, job_id, project = sources.jobs, target.id, target.project or grant.sole_project
    if source is None:
        raise sources.missing("jobs")
    if target.name:
        named = (
            await source.find(target.name, project) if not project or grant.sees(project) else ()
        )
        matches = [job for job in named if grant.sees(job.project)]
        if len(matches) > 1:
            choices = listing(
                sorted(f"{job.id} ({job.phase}, in {job.project})" for job in matches), 10
            )
            raise UnreadableError(
                Reason.JOB_AMBIGUOUS,
                f"{len(matches)} jobs are named {target.name}; ask by project, or by id: {choices}",
            )
        job_id = matches[0].id if matches else ""
    was_refused = False
    try:
        job = await source.get(job_id) if job_id else None
    except UnreadableError as error:
        # Passing on a refusal for this id would tell a tenant that the job exists.
        if error.reason is not Reason.PERMISSION_DENIED or grant.sees_every_project or target.name:
            raise
        job, was_refused = None, True
    if job is None or not grant.sees(job.project):
        near = await _near_matches(sources, target.name, project, grant)
        hint = f"; did you mean {listing(near)}?" if near else ""
        where = f" in {project}" if project and target.name else ""
        message = f"{_as_asked(target)} was not found{where}{hint}"
        raise JobNotFoundError(message, may_exist=was_refused)
    return job


def _as_asked(target: JobTarget) -> str:
    if not target.name:
        return f"the job with the id {target.id}"
    has_its_kind = "/" in target.name
    return target.name if has_its_kind else f"the job {target.name}"


async def _near_matches(sources: Sources, name: str, project: str, grant: Grant) -> list[str]:
    """Up to three similar names. The same name under another kind comes first."""
    if not (sources.names and name and project and grant.sees(project)):
        return []
    by_name: dict[str, list[str]] = {}
    for each in await or_gap(sources.names.list_names(project), "names", []) or ():
        by_name.setdefault(each.rpartition("/")[2], []).append(each)
    close = get_close_matches(name.rpartition("/")[2], by_name, n=3, cutoff=0.75)
    return [each for bare in close for each in by_name[bare]][:3]
