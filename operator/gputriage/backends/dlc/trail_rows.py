"""Translates a listed DLC job into what it shows of the job's trail.

This runs for every job once a minute, so it builds no `Job`, whose texts are costly to mask.
"""

from datetime import datetime
from itertools import groupby, pairwise

from gputriage.backends import wire
from gputriage.backends.dlc import amounts, job_rows
from gputriage.backends.dlc.interruptions import interruptions
from gputriage.backends.dlc.job_rows import STATES, History
from gputriage.backends.trail_memory import ListedJob
from gputriage.backends.wire import Row
from gputriage.evidence.jobs import JobState
from gputriage.evidence.trails import GpuHold, Trail
from gputriage.model.attempts import Ending

_PLACED = (JobState.STARTING, JobState.RUNNING)


def listed_job(row: Row, types: amounts.InstanceTypes, now: datetime) -> ListedJob | None:
    """None for a job with no time of creation."""
    if (created := wire.moment(row, "GmtCreateTime")) is None:
        return None
    job_id, phase = wire.text(row, "JobId"), wire.text(row, "Status")
    state, history = STATES.get(phase, JobState.UNRECOGNIZED), job_rows.status_history(row)
    has_history = bool(history) and STATES.get(history[-1][1]) is state
    since = job_rows.state_since(row, state, history, ()) or (now if state.is_final else created)
    began_running = wire.moment(row, "GmtRunningTime")
    restarts = found.used if (found := job_rows.restarts_of(row)) else 0
    is_restarting = job_rows.is_restarting(row) and not state.is_final

    endings = _endings_in(history) if has_history else []
    if state is JobState.FAILED or (state is JobState.STOPPED and _was_stopped_by_pai(row)):
        endings.append(since)
    # Without a history, a row does not say when a run ended. It was no earlier than this.
    likely_ending = began_running if restarts or is_restarting else None
    if began_running and state in (JobState.QUEUED, JobState.STARTING):
        likely_ending = wire.moment(row, "GmtModifiedTime") or began_running

    gpus = amounts.demand(row, amounts.roles(row, types)).gpus
    holds: list[GpuHold] = []
    if gpus and has_history:
        holds = _holds_in(history, gpus)
    elif gpus and state in _PLACED:
        holds = [GpuHold(gpus, since)]
    elif gpus and began_running and state is not JobState.QUEUED:
        holds = [GpuHold(gpus, began_running, since if state.is_final else None)]

    trail = Trail(
        id=job_id,
        uid=job_id,
        name=wire.text(row, "DisplayName") or job_id,
        project=wire.text(row, "WorkspaceId"),
        state=state,
        created=created,
        since=since,
        holds=tuple(holds),
        last_bad_ending=max(endings, default=None),
    )
    return ListedJob(
        trail,
        "Restarting" if is_restarting else phase,
        asks_for_gpus=gpus != 0,
        is_dated=has_history or state.is_final,
        has_history=has_history,
        restarts=restarts,
        likely_bad_ending=None if endings else likely_ending,
        is_troubled=is_restarting,
    )


def _was_stopped_by_pai(row: Row) -> bool:
    """Whether the job's own reason is an interruption, such as a preemption."""
    own_reason = {key: value for key, value in row.items() if key != "StatusHistory"}
    return any(each.ending is not Ending.STOPPED for each in interruptions(own_reason, ()))


def _endings_in(history: History) -> list[datetime]:
    """When the job restarted, or went back to the queue after it had been placed."""
    return [
        time
        for (_, before), (time, status) in pairwise(history)
        if status == "Restarting"
        or (STATES.get(before) in _PLACED and STATES.get(status) is JobState.QUEUED)
    ]


def _holds_in(history: History, gpus: float) -> list[GpuHold]:
    spells = groupby(history, lambda entry: STATES.get(entry[1]) in _PLACED)
    starts = [(is_placed, next(entries)[0]) for is_placed, entries in spells]
    ends = [*(time for _, time in starts[1:]), None]
    return [
        GpuHold(gpus, start, end)
        for (is_placed, start), end in zip(starts, ends, strict=True)
        if is_placed
    ]
