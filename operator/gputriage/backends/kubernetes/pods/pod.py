"""The fields of a pod that capacity and waiting need."""

import re
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from typing import NamedTuple

from gputriage.backends import wire
from gputriage.backends.kubernetes.cache.events import LONG_AGO
from gputriage.backends.kubernetes.cache.views import View, trimmed
from gputriage.backends.kubernetes.conditions import changed
from gputriage.backends.kubernetes.pods.priority import priority_of
from gputriage.backends.kubernetes.pods.requests import (
    DEFAULT_SCHEDULER,
    host_ports,
    may_ask_indirectly,
    pod_needs,
    scheduler_of,
)
from gputriage.backends.kubernetes.pods.selectors import (
    AffinityTerm,
    Labels,
    affinity_terms,
    labels_of,
)
from gputriage.backends.kubernetes.pods.spec_secrets import secrets_of_pod
from gputriage.backends.wire import Row
from gputriage.evidence.placement import HostPort
from gputriage.redaction import without_known

KAI_POOL_LABEL = "kai.scheduler/node-pool"
NATIVE_GROUPS = "scheduling.k8s.io"
# Where a pod names its gang, and the API group of that PodGroup.
_GANG_MARKS = (
    ("annotations", "pod-group-name", "scheduling.run.ai"),
    ("annotations", "scheduling.k8s.io/group-name", "scheduling.volcano.sh"),
    ("annotations", "scheduling.volcano.sh/group-name", "scheduling.volcano.sh"),
    ("labels", "scheduling.x-k8s.io/pod-group", "scheduling.x-k8s.io"),
    ("labels", "kueue.x-k8s.io/pod-group-name", "kueue.x-k8s.io"),
)
_OF_A_NODE = ("DaemonSet", "Node")
_APP_LABELS = ("app", "component", "k8s-app", "app.kubernetes.io/name", "name")
# The kubelet's reasons for refusing a pod that was placed on it.
REJECTED = re.compile(r"UnexpectedAdmissionError|TopologyAffinityError|SMTAlignmentError|OutOf.+")
# With these reasons, the message comes from the container runtime and not from the program.
_NEVER_RAN = ("StartError", "ContainerCannotRun", "RunContainerError", "CreateContainerError")
_ABOUT_DEVICES = re.compile(r"nvidia-container|CDI device|could not select device driver")


class Reference(NamedTuple):
    api_version: str
    kind: str
    name: str
    uid: str


class GangKey(NamedTuple):
    api_group: str
    namespace: str
    name: str


@dataclass(frozen=True, slots=True)
class Pod:
    uid: str
    namespace: str
    name: str
    owner: Reference | None
    phase: str
    node: str
    needs: Mapping[str, float]
    ports: tuple[HostPort, ...]
    # The pod asks for GPUs by an annotation, or has a claim that may be for GPUs.
    may_ask_indirectly: bool
    scheduler: str
    # The pod was created with a nodeName, so no scheduler has handled it.
    is_self_placed: bool
    created: datetime
    # When a scheduler placed the pod or first refused it.
    handled: datetime | None
    started: datetime | None
    # Only for a pod that belongs to its node: when its oldest running container started.
    running_since: datetime | None
    deadline_seconds: int | None
    priority: int | None
    is_ending: bool
    # Both are set while the pod is not ready.
    unready_since: datetime | None
    trouble: str
    # The container runtime's words, if it could not give a container its GPUs.
    start_error: str
    apps: tuple[str, ...]
    labels: Labels
    # Its required anti-affinity.
    repels: tuple[AffinityTerm, ...]
    gang: GangKey | None
    subgroup: str
    # The replica of its owner that the pod belongs to, where replicas run independently.
    replica: str
    # The trimmed object, kept only while the pod is not running.
    row: Row | None

    @property
    def is_waiting(self) -> bool:
        return not (self.node or self.is_ending or self.phase == "Failed")

    @property
    def is_placed(self) -> bool:
        return bool(self.node) and self.phase != "Failed"

    @property
    def nominated_node(self) -> str:
        return wire.text(self.row, "status", "nominatedNodeName") if self.is_waiting else ""

    @property
    def is_rejected(self) -> bool:
        return self.phase == "Failed" and self.row is not None

    @property
    def belongs_to_its_node(self) -> bool:
        return self.owner is not None and self.owner.kind in _OF_A_NODE


_one_reference = lru_cache(maxsize=4096)(Reference)


def owner_of(row: Row) -> Reference | None:
    owners = wire.rows(row, "metadata", "ownerReferences")
    for owner in sorted(owners, key=lambda each: not each.get("controller")):
        keys = ("apiVersion", "kind", "name", "uid")
        return _one_reference(*(wire.text(owner, key) for key in keys))
    return None


def first_seen(row: Row, *times: datetime | None) -> datetime:
    """An object that was restored from a backup is older than its creation time."""
    created = wire.moment(row, "metadata", "creationTimestamp")
    return min(filter(None, (created, *times)), default=LONG_AGO)


def gang_of(row: Row, namespace: str) -> GangKey | None:
    metadata = row.get("metadata")
    for section, key, api_group in _GANG_MARKS:
        if name := wire.text(metadata, section, key):
            return GangKey(api_group, namespace, name)
    if name := wire.text(row, "spec", "schedulingGroup", "podGroupName"):
        return GangKey(NATIVE_GROUPS, namespace, name)
    return None


def _is_self_placed(metadata: Row) -> bool:
    """Reads managedFields: nodeName has a manager only if a spec set it, and not a binding."""
    return any(
        wire.dig(each, "fieldsV1", "f:spec", "f:nodeName") is not None
        for each in wire.rows(metadata, "managedFields")
    )


@lru_cache(maxsize=4096)
def _one_copy(needs: tuple[tuple[str, float], ...]) -> Mapping[str, float]:
    return dict(needs)


def shared_needs(row: Row) -> Mapping[str, float]:
    return _one_copy(tuple(pod_needs(row).items()))


def _pod(row: Row) -> Pod | None:
    metadata, spec, status = (row.get(part) or {} for part in ("metadata", "spec", "status"))
    phase = wire.text(status, "phase") or "Pending"
    if phase == "Failed" and not REJECTED.fullmatch(wire.text(status, "reason")):
        return None
    conditions = {each.get("type"): each for each in wire.rows(status, "conditions")}
    scheduled, ready = conditions.get("PodScheduled", {}), conditions.get("Ready", {})
    started, labels = wire.moment(status, "startTime"), metadata.get("labels") or {}
    # The API server writes SchedulingGated, so that reason shows no scheduler's work.
    handled = None if scheduled.get("reason") == "SchedulingGated" else changed(scheduled)
    created, namespace = (
        first_seen(row, started, handled),
        sys.intern(metadata.get("namespace", "")),
    )
    is_ready = ready.get("status", "True" if phase == "Running" else "False") == "True"
    owner = owner_of(row)
    is_self_placed = bool(spec.get("nodeName")) and _is_self_placed(metadata)
    return Pod(
        uid=wire.text(metadata, "uid"),
        namespace=namespace,
        name=wire.text(metadata, "name"),
        owner=owner,
        phase=sys.intern(phase),
        node=sys.intern(wire.text(spec, "nodeName")),
        needs=shared_needs(row),
        ports=host_ports(spec),
        may_ask_indirectly=may_ask_indirectly(row),
        scheduler=DEFAULT_SCHEDULER if is_self_placed else sys.intern(scheduler_of(row)),
        is_self_placed=is_self_placed,
        created=created,
        handled=handled,
        started=started,
        running_since=_running_since(status) if owner and owner.kind in _OF_A_NODE else None,
        deadline_seconds=wire.integer(spec, "activeDeadlineSeconds"),
        priority=priority_of(row),
        is_ending="deletionTimestamp" in metadata,
        unready_since=None if is_ready else changed(ready) or created,
        trouble="" if is_ready else _trouble(status, phase),
        start_error="" if is_ready else _masked_start_error(row),
        apps=tuple(sys.intern(labels[key]) for key in _APP_LABELS if key in labels),
        labels=labels_of(row),
        repels=affinity_terms(spec, "podAntiAffinity", namespace, {}) if "affinity" in spec else (),
        gang=gang_of(row, namespace),
        subgroup=wire.text(labels, "kai.scheduler/subgroup-name"),
        replica=wire.text(labels, "leaderworkerset.sigs.k8s.io/group-index"),
        row=trimmed(row) if phase == "Failed" or not spec.get("nodeName") else None,
    )


def _running_since(status: Row) -> datetime | None:
    containers = wire.rows(status, "containerStatuses")
    starts = (wire.moment(each, "state", "running", "startedAt") for each in containers)
    return min(filter(None, starts), default=None)


def _masked_start_error(row: Row) -> str:
    error = start_error(row.get("status"))
    return error and without_known(error, secrets_of_pod(row))


def start_error(status: object) -> str:
    for container in wire.rows(status, "initContainerStatuses") + wire.rows(
        status, "containerStatuses"
    ):
        waiting = wire.dig(container, "state", "waiting")
        for state in (waiting, wire.dig(container, "lastState", "terminated")) if waiting else ():
            message = wire.text(state, "message")[:2000]
            if wire.text(state, "reason") in _NEVER_RAN and _ABOUT_DEVICES.search(message):
                return message
    return ""


def _trouble(status: Row, phase: str) -> str:
    """The pod's problem, as kubectl's STATUS column words it."""
    for prefix, key in (("Init:", "initContainerStatuses"), ("", "containerStatuses")):
        for container in wire.rows(status, key):
            reason = wire.text(container, "state", "waiting", "reason")
            if wire.integer(container, "state", "terminated", "exitCode"):
                reason = wire.text(container, "state", "terminated", "reason") or "Error"
            if reason and reason != "PodInitializing":
                return prefix + reason
    return phase


PODS = View("", "pods", _pod, fields="status.phase!=Succeeded")
