"""Reads the operator's records under the asker's rights, as they are at this moment."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import timedelta
from typing import TYPE_CHECKING, Any

from gputriage.evidence.base import or_gap
from gputriage.model.findings import Gap, UnreadableError, minor_gap
from gputriage.questions.answerer import QuestionRun

if TYPE_CHECKING:
    from gputriage.evidence.records import KeptFailure, KeptJob

RECORDS = "records"


async def read_kept_jobs(
    run: QuestionRun[Any], project: str, id_or_name: str, gaps: list[Gap]
) -> list[KeptJob]:
    """The records in the asker's projects, newest first."""
    if run.sources.records is None:
        return []
    read = run.sources.records.find_kept_jobs(project, id_or_name)
    found = await or_gap(read, RECORDS, gaps, essential=False) or ()
    return [each for each in found if run.grant.sees(each.trail.project) and each.without_logs.job]


async def read_kept_failures(
    run: QuestionRun[Any], since: timedelta, gaps: list[Gap], *, with_attempts: bool = False
) -> Sequence[KeptFailure]:
    """The failures of every project, newest first."""
    if run.sources.records is None:
        return ()
    read = run.sources.records.list_kept_failures(since.total_seconds())
    kept = await or_gap(read, RECORDS, gaps, essential=False) or ()
    return [each for each in kept if with_attempts or not each.is_of_an_attempt]


async def is_the_same_project(
    run: QuestionRun[Any], project: str, recorded_uid: str, gaps: list[Gap]
) -> bool:
    """Whether a record may be shown. A project's name may have passed to other people since."""
    sees_every_project = run.grant.sees_every_project
    try:
        if run.sources.trails is None:
            raise run.sources.missing("trails")
        uid = await run.sources.trails.project_uid(project)
    except UnreadableError as error:
        if not sees_every_project:
            message = f"a record is withheld, as {project} could not be identified: {error.message}"
            gaps.append(Gap(source=RECORDS, reason=error.reason, message=message, essential=False))
        return sees_every_project
    if uid is None:
        return sees_every_project
    if uid and not recorded_uid:
        if not sees_every_project:
            message = (
                f"a record is withheld, as the operator lacked the right to get namespaces when it "
                f"was taken, so it may belong to an earlier {project}"
            )
            gaps.append(minor_gap(RECORDS, message))
        return sees_every_project
    return uid == recorded_uid
