"""Finds the signs that a job's attempts ended badly, in its pods and its owner alone."""

from bisect import bisect_left
from datetime import datetime, timedelta

from gputriage.backends.kubernetes.jobs.job_pods import PodFacts
from gputriage.backends.kubernetes.kinds import POD
from gputriage.backends.kubernetes.kinds.base import PodOwner
from gputriage.backends.kubernetes.workloads.families import Family
from gputriage.evidence.jobs import JobState

# A job's end and the deletion of its pods are timed by different clocks, in whole seconds.
_CLOCK_SKEW = timedelta(seconds=2)


def placed_at(pod: PodFacts) -> datetime:
    runs = (run.started for run in pod.past.runs)
    times = (pod.scheduled, pod.past.started, pod.current.started, *runs)
    return min(filter(None, times), default=pod.created)


def ended_at(pod: PodFacts) -> datetime | None:
    """None for a pod that has not ended, even if its container waits to be restarted."""
    if pod.current.status not in ("Failed", "Succeeded"):
        return pod.ended
    return pod.ended or pod.past.ended or pod.deletion_began or placed_at(pod)


def deleted_alive_at(pod: PodFacts) -> datetime | None:
    """When someone began to delete the pod, if it was placed and had not ended by itself."""
    began = pod.deletion_began
    if began is None or not pod.current.node or pod.is_rejected:
        return None
    ended = ended_at(pod)
    if ended is None:
        return began
    # Within one second, an exit code shows which came first: a deletion ends a pod by a signal.
    code = pod.current.exit_code
    was_stopped = code is None or code > 128
    return began if began < ended or (began == ended and was_stopped) else None


def disrupted_at(pod: PodFacts) -> datetime | None:
    """When the pod was evicted, preempted, rejected or lost with its node."""
    if not (pod.current.node and (pod.past.disruptions or pod.stopped_by_a_queue)):
        return None
    ended = ended_at(pod)
    if not (ended or pod.deletion_began or pod.reason == "NodeLost"):
        return None  # The eviction may yet be called off.
    time = pod.stopped_by_a_queue or pod.past.ended or ended or placed_at(pod)
    was_only_cleared_away = ended and time > ended and not pod.reason
    return None if was_only_cleared_away else time


def mishap_at(pod: PodFacts) -> datetime | None:
    """The pod's latest crash, restart or disruption."""
    restarted = (pod.previous.finished or pod.previous.started) if pod.previous else None
    last_run = disrupted_at(pod)
    # The exit code of a pod that is being deleted says nothing.
    if last_run is None and pod.current.node and not deleted_alive_at(pod):
        if pod.current.status == "Failed":
            last_run = pod.current.finished or ended_at(pod)
        elif pod.current.exit_code and pod.current.status != "Succeeded":
            last_run = pod.current.finished
    return max(filter(None, (restarted, last_run)), default=None)


def setback_at(owner: PodOwner) -> datetime | None:
    """When the owner failed, or was suspended after it had run."""
    if owner.ending:
        has_failed = owner.ending.state is JobState.FAILED
        return (owner.ending.time or owner.created) if has_failed else None
    return owner.waiting_since if owner.is_suspended and owner.has_run else None


def bad_endings(family: Family[PodFacts]) -> dict[str, datetime]:
    """The latest bad ending of the top owner and of each pod, by uid."""
    top = family.top
    found = {top.uid: time} if (time := setback_at(top)) else {}
    over = top.ending.time if top.ending else None
    lost = _lost_pods(family)
    for pod in family.pods:
        mishap = mishap_at(pod)
        if mishap and over and mishap > over:
            mishap = None
        if time := max(filter(None, (mishap, lost.get(pod.uid))), default=None):
            found[pod.uid] = time
    return found


def _lost_pods(family: Family[PodFacts]) -> dict[str, datetime]:
    """The pods that were deleted while the job still needed them, with no reason on record."""
    top = family.top
    # Rollouts and scale-downs delete a server's pods, and an unread owner may be a server.
    may_serve = top.kind.is_service or not top.was_read or top.kind is POD
    if may_serve and not (top.is_suspended and top.was_read):
        return {}
    deleted = {
        pod.uid: time
        for pod in family.pods
        if (time := deleted_alive_at(pod)) and not disrupted_at(pod)
    }
    if not deleted:
        return {}
    left = sorted(p.created for p in family.pods if not (p.deletion_began or ended_at(p)))
    wanted = family.pods_wanted

    def was_needed(time: datetime) -> bool:
        if top.ending:
            return top.ending.time is not None and time < top.ending.time - _CLOCK_SKEW
        was_scaled_down = 0 < wanted <= bisect_left(left, time)
        return top.is_suspended or not was_scaled_down

    return {uid: time for uid, time in deleted.items() if was_needed(time)}
