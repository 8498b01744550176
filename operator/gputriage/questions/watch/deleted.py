"""The failures whose jobs have been deleted. A user has cleaned them up, so they count for nothing."""

from collections.abc import Sequence

from gputriage.evidence.jobs import Job
from gputriage.model.findings import Gap
from gputriage.model.grant import EVERY
from gputriage.model.request import WatchTarget
from gputriage.model.watch_result import DeletedFailure, WatchResult
from gputriage.questions.answerer import QuestionRun
from gputriage.questions.records import is_the_same_project, read_kept_failures


async def deleted_failures(
    target: WatchTarget, run: QuestionRun[WatchResult], listed: Sequence[Job], gaps: list[Gap]
) -> list[DeletedFailure]:
    """Newest first."""
    still_there = {job.uid for job in listed}
    failures = [
        each
        for each in await read_kept_failures(run, target.since.delta, gaps)
        if each.uid not in still_there and run.grant.sees(each.project)
        if target.project in ("", EVERY, each.project) and each.name.startswith(target.name_prefix)
    ]
    projects = sorted({(each.project, each.project_uid) for each in failures})
    shown = {each for each in projects if await is_the_same_project(run, *each, gaps)}
    return [
        DeletedFailure(
            id=each.id,
            name=each.name,
            project=each.project or None,
            reason=each.reason,
            ended=each.ended,
            node=each.node,
        )
        for each in failures
        if (each.project, each.project_uid) in shown
    ]
