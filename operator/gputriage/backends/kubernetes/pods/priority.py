"""A pod's priority, and whether kube-scheduler would preempt others for it."""

from collections.abc import Iterable

from gputriage.backends import wire
from gputriage.backends.kubernetes.pods.requests import DEFAULT_SCHEDULER, scheduler_of
from gputriage.backends.wire import Row


def priority_of(pod: object) -> int | None:
    """It may be negative. A template has none until admission has resolved its PriorityClass."""
    priority = wire.dig(pod, "spec", "priority")
    return priority if isinstance(priority, int) else None


def preempts_below(pods: Iterable[Row]) -> int | None:
    """The priority below which all of these pods may preempt, or None if one of them may not."""
    priorities = []
    for pod in pods:
        priority = priority_of(pod)
        if priority is None or not _preempts_pod_by_pod(pod):
            return None
        priorities.append(priority)
    return min(priorities, default=None)


def _preempts_pod_by_pod(pod: Row) -> bool:
    return (
        scheduler_of(pod) == DEFAULT_SCHEDULER
        and wire.text(pod, "spec", "preemptionPolicy") != "Never"
        and not wire.dig(pod, "spec", "schedulingGroup")
    )
