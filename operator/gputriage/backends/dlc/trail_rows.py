"""Translates a listed DLC job into what it shows of the job's trail."""

from collections.abc import Sequence
from datetime import datetime
from itertools import groupby, pairwise

from gputriage.backends import wire
from gputriage.backends.dlc.interruptions import interruptions
from gputriage.backends.dlc.job_rows import STATES
from gputriage.backends.trail_memory import ListedJob
from gputriage.backends.wire import Row
from gputriage.evidence.jobs import Job, JobState
from gputriage.evidence.trails import GpuHold, Trail
from gputriage.model.attempts import Ending
from gputriage.model.job_result import TimelineEntry

_PLACED = (JobState.STARTING, JobState.RUNNING)


def listed_job(job: Job, row: Row, now: datetime) -> ListedJob | None:
    """None for a job with no time of creation."""
    if job.created is None:
        return None
    history = job.timeline if wire.rows(row, "StatusHistory") else ()
    has_history = bool(history) and STATES.get(history[-1].event) is job.state
    since = job.since or (now if job.state.is_final else job.created)
    began_running = wire.moment(row, "GmtRunningTime")
    restarts = job.restarts.used if job.restarts else 0
    is_restarting = bool(job.trouble) and not job.state.is_final

    endings = _endings_in(history) if has_history else []
    if job.state is JobState.FAILED or _was_stopped_by_pai(job, row):
        endings.append(since)
    # Without a history, a row does not say when a run ended. It was no earlier than this.
    likely_ending = began_running if restarts or is_restarting else None
    if began_running and job.state in (JobState.QUEUED, JobState.STARTING):
        likely_ending = wire.moment(row, "GmtModifiedTime") or began_running

    holds: list[GpuHold] = []
    if (gpus := job.demand.gpus) and has_history:
        holds = _holds_in(history, gpus)
    elif gpus and job.state in _PLACED:
        holds = [GpuHold(gpus, since)]
    elif gpus and began_running and job.state is not JobState.QUEUED:
        holds = [GpuHold(gpus, began_running, since if job.state.is_final else None)]

    trail = Trail(
        id=job.id,
        uid=job.id,
        name=job.name,
        project=job.project,
        state=job.state,
        created=job.created,
        since=since,
        holds=tuple(holds),
        last_bad_ending=max(endings, default=None),
    )
    return ListedJob(
        trail,
        "Restarting" if is_restarting else job.phase,
        asks_for_gpus=gpus != 0,
        is_dated=has_history or job.state.is_final,
        has_history=has_history,
        restarts=restarts,
        likely_bad_ending=None if endings else likely_ending,
        is_troubled=is_restarting,
    )


def _was_stopped_by_pai(job: Job, row: Row) -> bool:
    """A job that is preempted and not queued again can end as Stopped, with that as its reason."""
    if job.state is not JobState.STOPPED:
        return False
    own_reason = {key: value for key, value in row.items() if key != "StatusHistory"}
    return any(each.ending is not Ending.STOPPED for each in interruptions(own_reason, ()))


def _endings_in(history: Sequence[TimelineEntry]) -> list[datetime]:
    """When the job restarted, or went back to the queue after it had been placed."""
    return [
        entry.time
        for before, entry in pairwise(history)
        if entry.event == "Restarting"
        or (STATES.get(before.event) in _PLACED and STATES.get(entry.event) is JobState.QUEUED)
    ]


def _holds_in(history: Sequence[TimelineEntry], gpus: float) -> list[GpuHold]:
    spells = groupby(history, lambda entry: STATES.get(entry.event) in _PLACED)
    starts = [(is_placed, next(entries).time) for is_placed, entries in spells]
    ends = [*(time for _, time in starts[1:]), None]
    return [
        GpuHold(gpus, start, end)
        for (is_placed, start), end in zip(starts, ends, strict=True)
        if is_placed
    ]
