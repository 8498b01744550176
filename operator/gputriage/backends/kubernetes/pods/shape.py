"""The fields of a pod or a template that capacity and waiting read. No other is decoded."""

from datetime import datetime
from typing import Any

from msgspec import field

from gputriage.backends import wire
from gputriage.backends.kubernetes.cache.shapes import Count, Shape, shaped
from gputriage.backends.wire import Row

# Text for `wire.moment`. Go writes an unset time as null.
Time = str | None
# By resource. A manifest may write a quantity as a number.
Quantities = dict[str, Any]


class OwnerReference(Shape, frozen=True):
    api_version: str = ""
    kind: str = ""
    name: str = ""
    uid: str = ""
    controller: bool = False


class _ManagedSpec(Shape, frozen=True):
    node_name: Row | None = field(default=None, name="f:nodeName")


class _ManagedFields(Shape, frozen=True):
    spec: _ManagedSpec = field(default=_ManagedSpec(), name="f:spec")


class Manager(Shape, frozen=True):
    fields: _ManagedFields = field(default=_ManagedFields(), name="fieldsV1")


class ObjectMeta(Shape, frozen=True):
    uid: str = ""
    namespace: str = ""
    name: str = ""
    labels: dict[str, str] = {}
    annotations: dict[str, str] = {}
    owner_references: tuple[OwnerReference, ...] = ()
    managed_fields: tuple[Manager, ...] = ()
    creation_timestamp: Time = None
    deletion_timestamp: Time = None
    deletion_grace_period_seconds: Count = 0


class Resources(Shape, frozen=True):
    requests: Quantities = {}
    limits: Quantities = {}


class Port(Shape, frozen=True):
    name: str = ""
    container_port: Count = 0
    host_port: Count = 0
    host_ip: str = field(default="", name="hostIP")
    protocol: str = ""


class ContainerSpec(Shape, frozen=True):
    name: str = ""
    resources: Resources = Resources()
    ports: tuple[Port, ...] = ()
    restart_policy: str = ""

    @property
    def keeps_running(self) -> bool:
        """An init container that does is a sidecar."""
        return self.restart_policy == "Always"


class _PodAffinity(Shape, frozen=True):
    required: tuple[Row, ...] = field(
        default=(), name="requiredDuringSchedulingIgnoredDuringExecution"
    )


class _Affinity(Shape, frozen=True):
    pod_anti_affinity: _PodAffinity = _PodAffinity()


class PodSpec(Shape, frozen=True):
    containers: tuple[ContainerSpec, ...] = ()
    init_containers: tuple[ContainerSpec, ...] = ()
    resources: Resources = Resources()
    overhead: Quantities = {}
    resource_claims: tuple[Row, ...] = ()
    node_name: str = ""
    host_network: bool = False
    affinity: _Affinity = _Affinity()
    scheduler_name: str = ""
    scheduling_group: dict[str, str] = {}
    # It may be negative. A template has none until admission has resolved its PriorityClass.
    priority: int | None = None
    preemption_policy: str = ""
    active_deadline_seconds: Count | None = None


class PodCondition(Shape, frozen=True):
    type: str = ""
    status: str = ""
    reason: str = ""
    message: str = ""
    last_transition_time: Time = None

    def __bool__(self) -> bool:
        return bool(self.type)

    @property
    def changed(self) -> datetime | None:
        return wire.moment(self.last_transition_time)


class StateDetail(Shape, frozen=True):
    """What the kubelet says of a container that waits, runs or has ended."""

    reason: str = ""
    message: str = ""
    exit_code: Count | None = None
    started_at: Time = None
    finished_at: Time = None


class ContainerState(Shape, frozen=True):
    waiting: StateDetail | None = None
    running: StateDetail | None = None
    terminated: StateDetail | None = None


class ContainerStatus(Shape, frozen=True):
    name: str = ""
    state: ContainerState = ContainerState()
    last_state: ContainerState = ContainerState()
    ready: bool | None = None
    started: bool | None = None
    restart_count: Count = 0
    resources: Resources = Resources()


_NO_CONDITION = PodCondition()


class PodStatus(Shape, frozen=True):
    phase: str = ""
    reason: str = ""
    message: str = ""
    start_time: Time = None
    conditions: tuple[PodCondition, ...] = ()
    container_statuses: tuple[ContainerStatus, ...] = ()
    init_container_statuses: tuple[ContainerStatus, ...] = ()

    def condition(self, kind: str, status: str = "") -> PodCondition:
        """Empty and false if the pod has no such condition, or not with that status."""
        for each in self.conditions:
            if each.type == kind and status in ("", each.status):
                return each
        return _NO_CONDITION


class PodShape(Shape, frozen=True):
    metadata: ObjectMeta = ObjectMeta()
    spec: PodSpec = PodSpec()
    status: PodStatus = PodStatus()


def as_pod(row: object) -> PodShape:
    """For a template, or for a pod that was kept whole."""
    return shaped(row, PodShape)


def metadata_of(row: object) -> ObjectMeta:
    """For an object of any kind."""
    return shaped(wire.dig(row, "metadata"), ObjectMeta)
