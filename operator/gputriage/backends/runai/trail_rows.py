"""Translates a Run:ai workload's row into what it shows of the workload's trail."""

from datetime import datetime, timedelta

from gputriage.backends import wire
from gputriage.backends.runai.job_rows import STATES
from gputriage.backends.runai.purposes import purpose_of
from gputriage.backends.runai.sizes import gpu_request
from gputriage.backends.trail_memory import ListedJob
from gputriage.backends.wire import Row
from gputriage.evidence.jobs import JobState, Purpose
from gputriage.evidence.trails import GpuHold, Trail

_REQUESTS = ("workloadRequestedResources", "podsRequestedResources")
_PLANNED = ("Resuming", "Updating")
# Run:ai adds the present run to a workload's running time by its own clock, not ours.
_CLOCK_SKEW = timedelta(minutes=2)


def has_totals(row: Row) -> bool:
    """Whether the row comes from Run:ai 2.23 or later, which sums the time in each phase."""
    totals = ("totalRunningTimeSeconds", "totalPendingTimeSeconds")
    return any(wire.number(row, key) is not None for key in totals)


def listed_job(row: Row, now: datetime) -> ListedJob | None:
    """None for a row with no id or no time."""
    key, created = wire.text(row, "id"), wire.moment(row, "createdAt")
    if not key or created is None:
        return None
    phase, purpose = wire.text(row, "phase"), purpose_of(row)
    state = STATES.get(phase, JobState.UNRECOGNIZED)
    since = wire.moment(row, "phaseUpdatedAt") or created
    ran_before = _ran_before(row, since, now)
    allocated, requested = wire.number(row, "allocatedResources", "gpu"), _requested_gpus(row)
    gpus = allocated or requested or 0

    holds = [_earlier_hold(phase, gpus, created, since, ran_before)] if gpus and ran_before else []
    if gpus and _holds_gpus(row, state, purpose):
        holds.append(GpuHold(gpus, since))
    # A row does not say whether an earlier run was stopped by its owner. A notebook's usually was.
    was_cut_short = (
        bool(ran_before)
        and purpose is Purpose.TRAINING
        and not (state.is_final or phase in _PLANNED)
    )
    trail = Trail(
        id=key,
        uid=key,
        name=wire.text(row, "name"),
        project=wire.text(row, "projectName"),
        state=state,
        created=created,
        since=since,
        project_uid=wire.text(row, "projectId"),
        holds=tuple(holds),
        last_bad_ending=since if phase in ("Failed", "Degraded") else None,
    )
    return ListedJob(
        trail,
        phase,
        asks_for_gpus=bool(allocated) or requested != 0,
        ran_before=ran_before,
        likely_bad_ending=since if was_cut_short else None,
        is_planned=phase in _PLANNED,
        is_troubled=phase == "Degraded",
        is_server=purpose is Purpose.SERVER,
        is_being_deleted=phase in ("Deleting", "Terminating"),
        deleted=wire.moment(row, "deletedAt"),
    )


def _requested_gpus(row: Row) -> float | None:
    """None for a part of a GPU whose size the request does not give: GPU memory or a MIG slice."""
    requests = [gpu_request(row.get(key)) for key in _REQUESTS]
    # A server's own request is that of one replica, and its pods' request is their sum.
    if gpus := max((count or 0 for count, by_memory in requests if not by_memory), default=0):
        return gpus
    is_a_slice = any(wire.dig(row, key, "migProfile") for key in _REQUESTS)
    return None if is_a_slice or any(by_memory for _, by_memory in requests) else 0


def _holds_gpus(row: Row, state: JobState, purpose: Purpose) -> bool:
    if state.is_final or state is JobState.QUEUED:
        return False
    if wire.number(row, "allocatedResources", "gpu") or wire.integer(row, "runningPods"):
        return True
    # A server that has scaled to zero is still Running.
    is_placed = state is JobState.RUNNING or wire.text(row, "phase") == "Initializing"
    return is_placed and purpose is not Purpose.SERVER


def _ran_before(row: Row, since: datetime, now: datetime) -> timedelta | None:
    if (seconds := wire.number(row, "totalRunningTimeSeconds")) is None:
        return None
    total = timedelta(seconds=min(seconds, 1e9))
    if wire.text(row, "phase") != "Running":
        return total
    # The total includes the present run, up to now even if the workload has been deleted.
    earlier = total - (now - since)
    return earlier if earlier > _CLOCK_SKEW else timedelta()


def _earlier_hold(
    phase: str, gpus: float, created: datetime, since: datetime, length: timedelta
) -> GpuHold:
    """The earlier runs as one hold, since Run:ai gives their sum and not their times."""
    length = max(timedelta(), min(length, since - created))
    if phase in ("Running", "Initializing", "Resuming", "Deleting", "Terminating"):
        # A wait or a pause came in between. The earliest place is never counted a second time.
        return GpuHold(gpus, created, created + length)
    return GpuHold(gpus, since - length, since)
