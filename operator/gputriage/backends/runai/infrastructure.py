"""Translates Run:ai's clusters, node pools and nodes into evidence."""

from collections.abc import Mapping

from gputriage.backends import placement, wire
from gputriage.backends.wire import Row
from gputriage.model.cluster_evidence import Node, Pool, PoolState
from gputriage.model.findings import UnreadableError
from gputriage.model.reasons import Reason

DEFAULT_POOL = "default"
# Where Run:ai parks nodes that it does not manage.
NOT_A_POOL = "runai-excluded-nodes"

_POOL_STATES = {
    "Ready": PoolState.READY,
    "Empty": PoolState.EMPTY,
    "Creating": PoolState.CHANGING,
    "Updating": PoolState.CHANGING,
    "Deleting": PoolState.CHANGING,
    "MissingPrerequisites": PoolState.MISSING_PREREQUISITES,
    "Unschedulable": PoolState.UNSCHEDULABLE,
}
# A node that misses prerequisites still runs whole-GPU work.
_SCHEDULABLE = {"Ready": True, "MissingPrerequisites": True, "NotReady": False, "Unknown": False}
_OUT_OF_TOUCH = ("Disconnected", "WaitingToConnect", "Unknown")


def choose_cluster(clusters: list[Row], wanted_id: str) -> Row:
    listing = ", ".join(
        sorted(f"{wire.text(c, 'uuid')} ({wire.text(c, 'name')})" for c in clusters)
    )
    if not clusters:
        raise UnreadableError(
            Reason.NO_NODES_VISIBLE,
            "the service account sees no cluster; give it the Viewer role at cluster scope",
        )
    if wanted_id:
        clusters = [c for c in clusters if wire.text(c, "uuid").lower() == wanted_id.lower()]
    if not clusters:
        raise UnreadableError(
            Reason.CLUSTER_NOT_FOUND, f"no visible cluster has the id {wanted_id}; seen: {listing}"
        )
    if len(clusters) > 1:
        raise UnreadableError(
            Reason.CLUSTER_AMBIGUOUS,
            f"{len(clusters)} clusters are visible; set clusterId to one of: {listing}",
        )
    return clusters[0]


def require_connection(cluster: Row) -> None:
    """The control plane goes on serving a lost cluster's last rows, and they look fine."""
    state = wire.text(cluster, "status", "state")
    if state in _OUT_OF_TOUCH:
        raise UnreadableError(
            Reason.CLUSTER_DISCONNECTED,
            f"Run:ai lists the cluster {wire.text(cluster, 'name')} as {state}, "
            "so what it holds about it is stale",
        )


def platform_issues(cluster: Row) -> tuple[str, ...]:
    state = wire.text(cluster, "status", "state")
    if state in ("", "Connected"):
        return ()
    issues = [f"the cluster's state is {state}"]
    for path, key, trouble in (
        (("operands",), "ready", "not ready"),
        (("dependencies", "required"), "available", "unavailable"),
    ):
        parts = wire.dig(cluster, "status", *path)
        if isinstance(parts, dict):
            issues += [
                f"{n} is {trouble}" for n in sorted(parts) if wire.dig(parts[n], key) is False
            ]
    return tuple(issues)


def pool(row: Row, utilization: float | None) -> Pool:
    phase, message = wire.text(row, "phase"), wire.text(row, "phaseMessage")
    state = _POOL_STATES.get(phase, PoolState.UNRECOGNIZED) if phase else PoolState.READY
    if state is PoolState.UNSCHEDULABLE and "scheduler is not ready" in message.lower():
        state = PoolState.SCHEDULER_DOWN
    return Pool(
        name=wire.text(row, "name"),
        state=state,
        phase=phase or None,
        message=message,
        is_default=row.get("isDefault") is True,
        utilization=utilization,
        has_nodes=bool(wire.dig(row, "status", "nodes")),
    )


def node(row: Row, idle: Mapping[str, float], allocated: Mapping[str, float]) -> Node:
    name, status = wire.text(row, "name"), wire.text(row, "status")
    conditions = tuple(sorted(wire.text(c, "type") for c in wire.rows(row, "conditions")))
    taints = placement.taints(wire.rows(row, "taints"))
    cordoned = "SchedulingDisabled" in conditions or any(
        taint.key == "node.kubernetes.io/unschedulable" for taint in taints
    )
    gpu_type = wire.text(row, "gpuInfo", "gpuType")
    return Node(
        name=name,
        pool=wire.text(row, "nodePool") or DEFAULT_POOL,
        gpus=wire.integer(row, "gpuInfo", "gpuCount") or 0,
        schedulable=False if cordoned else _SCHEDULABLE.get(status),
        status=status,
        conditions=conditions,
        maintenance=cordoned or any(map(placement.marks_maintenance, taints)),
        allocated_gpus=allocated.get(name),
        idle_gpus=int(idle[name]) if name in idle else None,
        taints=taints,
        labels={"metadata.name": name} | ({"nvidia.com/gpu.product": gpu_type} if gpu_type else {}),
    )


def grouped_values(values: list[Row], group: str) -> dict[str, float]:
    """Telemetry rows, by the value of one of their groups."""
    found = {}
    for row in values:
        amount = wire.number(row, "value")
        for label in wire.rows(row, "groups"):
            if amount is not None and wire.text(label, "key").lower() == group.lower():
                found[wire.text(label, "value")] = amount
    return found


def mean_utilization(body: object) -> float | None:
    samples = [
        value
        for series in wire.rows(body, "measurements")
        if wire.text(series, "type") == "GPU_UTILIZATION"
        for sample in wire.rows(series, "values")
        if (value := wire.number(sample, "value")) is not None
    ]
    return sum(samples) / len(samples) if samples else None
