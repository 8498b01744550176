"""Finds the signs that a job's attempts ended badly, in its pods and its owner alone."""

from bisect import bisect_left
from datetime import datetime, timedelta

from gputriage.backends.kubernetes.jobs.job_pods import PodFacts
from gputriage.backends.kubernetes.jobs.pod_times import (
    deleted_alive_at,
    disrupted_at,
    ended_at,
    mishap_at,
)
from gputriage.backends.kubernetes.kinds import POD
from gputriage.backends.kubernetes.kinds.base import PodOwner
from gputriage.backends.kubernetes.workloads.families import Family
from gputriage.evidence.jobs import JobState

# A job's end and the deletion of its pods are timed by different clocks, in whole seconds.
_CLOCK_SKEW = timedelta(seconds=2)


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
