"""Reads a manifest as Kueue's webhooks and job controllers would."""

import math
from collections.abc import Collection, Mapping
from datetime import datetime, timedelta

from gputriage.backends import wire
from gputriage.backends.kubernetes.cache.survey import Survey
from gputriage.backends.kubernetes.kinds import POD
from gputriage.backends.kubernetes.kinds.base import replicas_in
from gputriage.backends.kubernetes.waiting.queues.kueue.objects import (
    GROUP_SIZE,
    LOCAL_QUEUES,
    QUEUE_LABEL,
)
from gputriage.backends.kubernetes.waiting.queues.kueue.requests import SetRequest, charged_per_pod
from gputriage.backends.kubernetes.waiting.work import Work
from gputriage.backends.kubernetes.workloads.kueue_workloads import GROUP
from gputriage.backends.wire import Row

_DEFAULT_QUEUE = "default"
# More than the API server's clock can be ahead of ours.
_CLOCK_SKEW = timedelta(hours=1)
# Kueue admits each replica of these kinds on its own.
_BY_REPLICA = ("Deployment", "LeaderWorkerSet")
_TOPOLOGIES = ("required", "preferred", "unconstrained", "slice-required")


def as_submitted(manifest: Row) -> Row:
    """Kueue knows no CronJob, and sees only the Jobs that one makes."""
    template = wire.dig(manifest, "spec", "jobTemplate")
    return template if isinstance(template, dict) else manifest


def labels_of(work: Work, manifest: Row) -> dict[str, str]:
    """A server's pods can also be queued by the labels in their template."""
    is_by_pod = work.family.top.kind.is_service and work.asks
    of_pods = wire.mapping(work.asks[0].row, "metadata", "labels") if is_by_pod else {}
    return of_pods | wire.mapping(manifest, "metadata", "labels")


async def local_queue(work: Work, labels: Mapping[str, str], survey: Survey) -> str:
    """The LocalQueue that it would go to. Empty if Kueue would leave it alone."""
    if name := labels.get(QUEUE_LABEL):
        return name
    queues = await survey.named(LOCAL_QUEUES)
    if queues is None:
        for ask in work.asks[:1]:
            ask.leave_unchecked("whether its namespace has a default LocalQueue")
    return _DEFAULT_QUEUE if (work.namespace, _DEFAULT_QUEUE) in (queues or {}) else ""


def pod_priority(work: Work) -> int:
    """Kueue takes the priority of the first pod set that names a class."""
    specs = [each.template.get("spec") for each in work.family.sets]
    specs.sort(key=lambda spec: not wire.text(spec, "priorityClassName"))
    return (wire.signed(specs[0], "priority") or 0) if specs else 0


def workloads_in(work: Work, manifest: Row) -> int:
    """How many Workloads Kueue would make for it."""
    is_by_replica = work.family.top.kind.name in _BY_REPLICA
    return max(1, replicas_in(manifest.get("spec"))) if is_by_replica else 1


def sets_of(work: Work, manifest: Row, uncharged: Collection[str]) -> list[SetRequest]:
    """What Kueue must admit for the work's needed pods to start, with one set for each ask."""
    kind, annotations = work.family.top.kind, wire.dig(manifest, "metadata", "annotations")
    total, sets = sum(ask.count for ask in work.asks), []
    for ask in work.asks:
        count, least = ask.count, None
        if kind.name in _BY_REPLICA:
            replicas = workloads_in(work, manifest)
            count = math.ceil(count * math.ceil(work.needed * replicas / total) / replicas)
        elif kind is POD:
            count = wire.integer(annotations, GROUP_SIZE) or 1
        elif kind.group == "batch":
            least = wire.integer(annotations, f"{GROUP}/job-min-parallelism")
        of_pods = wire.mapping(ask.row, "metadata", "annotations")
        sets.append(
            SetRequest(
                ask.row,
                charged_per_pod(ask.row, uncharged) | {"pods": 1},
                count,
                min(count, least or count),
                asks_for_topology=any(
                    f"{GROUP}/podset-{t}-topology" in of_pods for t in _TOPOLOGIES
                ),
                group=of_pods.get(f"{GROUP}/podset-group-name", ""),
            )
        )
    return sets


def as_workload(namespace: str, queue: str, priority: int, now: datetime) -> Row:
    """Enough of a Workload to have a place in line, where it is newer than any other."""
    return {
        "metadata": {
            "name": "new",
            "namespace": namespace,
            "creationTimestamp": (now + _CLOCK_SKEW).isoformat(),
        },
        "spec": {"queueName": queue, "priority": priority},
    }
