"""Translates quotas into pools, with their nodes."""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping

from gputriage import lazy_re
from gputriage.backends import node_agents, wire
from gputriage.backends.dlc import amounts
from gputriage.backends.wire import Row
from gputriage.evidence.cluster import Managed, Node, Pool, PoolState, Transit
from gputriage.evidence.quotas import Quota

PLATFORM = "PAI"
MANAGED = Managed(
    console="the PAI console, among the nodes of the resource quota",
    support="Alibaba Cloud support",
    # PAI swaps a faulty Lingjun node for a spare, but only once nothing runs there.
    if_faulty="Stop the jobs and DSW instances there so that it can be replaced, and give "
    "Alibaba Cloud support its name if it stays faulty",
    if_suspect="Keep jobs off the node, and ask Alibaba Cloud support to check it",
)
_READY = ("Ready", "Running")
_CHANGING = ("Creating", "Updating", "Scaling", "Deleting")
_DOWN = lazy_re.compile(
    r"NotReady|Unknown|SchedulingDisabled|Unschedulable|Cordon|Drain|Expired|Recovering|Stopp"
    r"|Failed|Delet"
)
_STARTING = ("Creating", "Starting", "Initializing")
_ON_PURPOSE = lazy_re.compile(r"SchedulingDisabled|Cordon|Drain")
_NO_SCHEDULING = lazy_re.compile(r"SchedulingDisabled|Unschedulable")
# PAI recovers a node that its own checks found broken.
_BROKEN = lazy_re.compile(r"Recovering|Failed")


def pool_names(quotas: Mapping[str, Row]) -> dict[str, str]:
    names = {quota_id: wire.text(row, "QuotaName") or quota_id for quota_id, row in quotas.items()}
    uses = Counter(names.values())
    return {key: name if uses[name] == 1 else f"{name}-{key}" for key, name in names.items()}


def is_serverless(quota: Row) -> bool:
    return wire.text(quota, "ResourceType") == "ACS"


def pool(name: str, quota: Row, listed: list[Node] | None) -> Pool:
    """`listed` holds the quota's nodes, or is None if they could not be read."""
    phase = wire.text(quota, "Status")
    _, limit = amounts.quota_figures(quota)
    holds_something = any(amounts.quantity(limit, resource) for resource in limit) or bool(
        wire.integer(quota, "QuotaDetails", "NodeStatistics", "ActualMinNodeNum")
    )
    hides_nodes = listed is None or (not listed and holds_something)
    if phase in _CHANGING:
        state = PoolState.CHANGING
    elif phase and phase not in _READY:
        state = PoolState.UNRECOGNIZED
    else:
        state = PoolState.READY if listed or hides_nodes else PoolState.EMPTY
    message = wire.text(quota, "ReasonMessage")
    return Pool(name, state, phase or None, message, has_nodes=hides_nodes)


def quota(name: str, workspace: str, row: Row, pool_names: Mapping[str, str]) -> Quota:
    used, limit = amounts.quota_figures(row)
    parent = wire.text(row, "ParentQuotaId")
    # A quota's nodes are bound to it, so its limit is also its guarantee.
    return Quota(name, workspace, name, pool_names.get(parent, parent) or None, limit, limit, used)


def node(pool_name: str, row: Row) -> Node:
    name, status, reason = (wire.text(row, k) for k in ("NodeName", "NodeStatus", "ReasonCode"))
    words = f"{status} {reason}"
    gpus, allocated = wire.integer(row, "GPU") or 0, wire.number(row, "RequestGPU")
    if allocated is None and wire.integer(row, "WorkloadNum") == 0:
        allocated = 0
    fault = next(filter(_BROKEN.search, (reason, status)), "")
    message = wire.text(row, "ReasonMessage")
    is_down = bool(_DOWN.search(words))
    is_starting = status in _STARTING and not is_down
    return Node(
        name=name,
        pool=pool_name,
        gpus=gpus,
        schedulable=False if is_down or is_starting else status in _READY or None,
        status=status,
        conditions=(reason,) if reason else (),
        maintenance=bool(_ON_PURPOSE.search(words)),
        allocated_gpus=allocated,
        free_gpus=_free(gpus, allocated),
        labels={amounts.NODE_NAME: name},
        reports=(node_agents.of_platform(name, PLATFORM, fault, message),) if fault else (),
        transit=Transit.STARTING if is_starting else None,
        managed=MANAGED,
        spare={resource: _spare(row, resource) for resource in ("CPU", "Memory")},
    )


def is_fenced_off(node: Node) -> bool:
    """Whether PAI itself stopped scheduling on the node, as it does when a node is broken."""
    return bool(_NO_SCHEDULING.search(node.status)) and not node.conditions


def _spare(row: Row, resource: str) -> float | None:
    """The node's free CPU or memory, or None if the figures are missing or in mixed units."""
    total, allocatable, reserved, taken = (
        amounts.quantity({resource: row.get(prefix + resource)}, resource)
        for prefix in ("", "Allocatable", "SystemReserved", "Request")
    )
    size = total or allocatable
    if not size or taken is None or taken > size:
        return None
    usable = size - (reserved or 0) if allocatable is None else allocatable
    return max(0, usable - taken)


def serverless_node(pool_name: str, quota: Row) -> list[Node] | None:
    """A serverless quota as one node: any pod that is within the quota has room."""
    used, limit = amounts.quota_figures(quota)
    if not limit:
        return None
    gpus, allocated = wire.integer(limit, "GPU") or 0, wire.number(used, "GPU")
    free = _free(gpus, allocated)
    return [
        Node(f"{pool_name} (serverless)", pool_name, gpus, allocated_gpus=allocated, free_gpus=free)
    ]


def _free(gpus: int, allocated: float | None) -> int | None:
    return None if allocated is None else max(0, gpus - math.ceil(allocated))


def own_nodes(quotas: Mapping[str, Row], listed: Mapping[str, list[Node] | None]) -> list[Node]:
    """Each node, under the deepest quota that lists it. A parent lists its children's nodes too."""
    handed_down: dict[str, set[str]] = defaultdict(set)
    for quota_id, nodes in listed.items():
        line = [quota_id]
        while (parent := wire.text(quotas.get(line[-1]), "ParentQuotaId")) and parent not in line:
            handed_down[parent].update(each.name for each in nodes or ())
            line.append(parent)
    return [
        each
        for quota_id, nodes in listed.items()
        for each in nodes or ()
        if each.name not in handed_down[quota_id]
    ]
