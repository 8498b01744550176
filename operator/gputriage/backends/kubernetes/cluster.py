"""Reads the nodes and every live pod, and from them the pools and their free GPUs."""

import asyncio
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime

from gputriage.backends import placement, wire
from gputriage.backends.base import or_gap
from gputriage.backends.kubernetes import pending
from gputriage.backends.kubernetes.api import KubernetesApi
from gputriage.backends.kubernetes.messages import SCHEDULED, events_about, was_just_ungated
from gputriage.backends.kubernetes.pending import GangKey, Grouping, WaitingPod
from gputriage.backends.kubernetes.requests import amounts, gpus_in, pod_needs
from gputriage.backends.wire import Row
from gputriage.model.cluster_evidence import (
    ClusterEvidence,
    Inspection,
    Node,
    PendingWorkload,
    Pool,
)
from gputriage.model.findings import Gap

_DEFAULT_POOL = "default"
_POOL_LABELS = ("runai/node-pool", pending.KAI_POOL_LABEL)
_PRESSURES = ("MemoryPressure", "DiskPressure", "PIDPressure", "NetworkUnavailable")
_LIVE = {"fieldSelector": "status.phase!=Succeeded,status.phase!=Failed"}


@dataclass
class _Pods:
    used: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    waiting: list[WaitingPod] = field(default_factory=list)
    bound: Counter[GangKey] = field(default_factory=Counter)
    working_schedulers: set[str] = field(default_factory=set)


@dataclass(frozen=True)
class Snapshot:
    evidence: ClusterEvidence
    workload_of_pod: Mapping[str, PendingWorkload]


class ClusterReader:
    def __init__(self, api: KubernetesApi, pool_label: str) -> None:
        self._api, self._pool_label = api, pool_label
        # When each pod was first seen without its gates. The pod itself does not record that.
        self._ungated: dict[str, datetime] = {}

    async def read(self) -> Snapshot:
        as_of = datetime.now(UTC)
        gaps: list[Gap] = []
        nodes, pods = await asyncio.gather(self._nodes(), or_gap(self._pods(as_of), "pods", gaps))
        label = self._pool_label or next(
            (key for key in _POOL_LABELS if any(key in node.labels for node in nodes)), ""
        )
        nodes = [
            _with_usage(replace(node, pool=node.labels.get(label) or _DEFAULT_POOL), pods)
            for node in nodes
        ]
        workloads = (
            list((await self._grouping(pods, label, gaps)).workloads(pods.waiting)) if pods else []
        )
        evidence = ClusterEvidence(
            id=await self._api.host(),
            as_of=as_of,
            pools=tuple(
                Pool(name, is_default=name == _DEFAULT_POOL) for name in {n.pool for n in nodes}
            ),
            nodes=tuple(nodes),
            pending=tuple(workload for workload, _ in workloads) if pods else None,
            gaps=tuple(gaps),
        )
        return Snapshot(evidence, {pod.uid: w for w, members in workloads for pod in members})

    async def inspect(self, workload: PendingWorkload) -> Inspection:
        # The condition holds the scheduler's latest word, which the events would only repeat.
        if any(message.source == SCHEDULED for message in workload.messages):
            return Inspection(())
        return Inspection(await events_about(self._api, workload.project or "", *workload.handle))

    async def _nodes(self) -> list[Node]:
        return [translate_node(row) async for row in self._api.walk("/api/v1/nodes")]

    async def _pods(self, now: datetime) -> _Pods:
        pods, ungated = _Pods(), {}
        async for pod in self._api.walk("/api/v1/pods", _LIVE):
            spec = pod.get("spec")
            if node := wire.text(spec, "nodeName"):
                pods.used[node].update(pod_needs(spec))
                pods.working_schedulers.add(wire.text(spec, "schedulerName"))
                if gang := pending.gang_of(pod):
                    pods.bound[gang] += 1
            elif not wire.dig(pod, "metadata", "deletionTimestamp"):
                waiting = pending.waiting_pod(pod, now)
                if was_just_ungated(pod):
                    ungated[waiting.uid] = self._ungated.get(waiting.uid, now)
                    waiting = replace(waiting, created=ungated[waiting.uid])
                pods.waiting.append(waiting)
        self._ungated = ungated
        return pods

    async def _grouping(self, pods: _Pods, label: str, gaps: list[Gap]) -> Grouping:
        wanted = {pod.gang for pod in pods.waiting if pod.gang}
        groups: dict[GangKey, Row] = {}

        async def read(api_group: str) -> bool:
            async for row in self._api.walk_custom(api_group, "podgroups"):
                where = (wire.text(row, "metadata", part) for part in ("namespace", "name"))
                if (key := GangKey(api_group, *where)) in wanted:
                    groups[key] = row
            return True

        api_groups = sorted({key.api_group for key in wanted})
        unread = [name for name in api_groups if not await or_gap(read(name), "PodGroups", gaps)]
        return Grouping(groups, unread, pods.bound, pods.working_schedulers, label)


def translate_node(row: Row) -> Node:
    name, labels = wire.text(row, "metadata", "name"), wire.dig(row, "metadata", "labels")
    truths = {c.get("type"): c.get("status") for c in wire.rows(row, "status", "conditions")}
    # A node with no Ready condition is schedulable too: the scheduler looks only at taints.
    ready = truths.get("Ready", "True")
    troubles = [kind for kind in _PRESSURES if truths.get(kind) == "True"]
    taints = placement.taints(wire.rows(row, "spec", "taints"))
    is_lost = any(taint.key.endswith(("io/not-ready", "io/unreachable")) for taint in taints)
    troubles += ["NodeNotReady"] if ready != "True" or is_lost else []
    cordoned = wire.dig(row, "spec", "unschedulable") is True
    troubles += ["SchedulingDisabled"] if cordoned else []
    allocatable = amounts(wire.dig(row, "status", "allocatable"))
    offered = int(gpus_in(allocatable))
    gpus = max(offered, _installed_gpus(amounts(wire.dig(row, "status", "capacity")), labels))
    return Node(
        name=name,
        pool=_DEFAULT_POOL,
        gpus=gpus,
        withdrawn_gpus=gpus - offered,
        schedulable=not troubles,
        status={"True": "Ready", "False": "NotReady"}.get(str(ready), "Unknown"),
        conditions=tuple(troubles),
        maintenance=cordoned or any(map(placement.marks_maintenance, taints)),
        taints=taints,
        labels={"metadata.name": name, **(labels if isinstance(labels, dict) else {})},
        shows_all_labels=True,
        spare=allocatable,
    )


def _installed_gpus(capacity: dict[str, float], labels: object) -> int:
    """Five minutes after a device plugin dies, the kubelet sets even the capacity to 0."""
    # With MIG or renamed shares, the devices are offered under another name.
    is_withdrawn = capacity.get("nvidia.com/gpu") == 0 and not any(
        amount for name, amount in capacity.items() if name.startswith("nvidia.com/")
    )
    if is_withdrawn:
        return wire.integer(labels, "nvidia.com/gpu.count") or 0
    return int(gpus_in(capacity))


def _with_usage(node: Node, pods: _Pods | None) -> Node:
    if pods is None:
        return node
    used: dict[str, float] = dict(pods.used.get(node.name, {}))
    spare = {name: amount - used.get(name, 0) for name, amount in (node.spare or {}).items()}
    idle = max(0, int(gpus_in(spare)))
    return replace(node, spare=spare, allocated_gpus=gpus_in(used), idle_gpus=idle)
