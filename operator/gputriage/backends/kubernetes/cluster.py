"""Reads the nodes and every live pod, and from them the pools and their free GPUs."""

import asyncio
from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
from datetime import datetime

from cachetools import LRUCache

from gputriage.backends import placement, wire
from gputriage.backends.base import Clock
from gputriage.backends.kubernetes import pending
from gputriage.backends.kubernetes.api import KubernetesApi, in_namespace
from gputriage.backends.kubernetes.messages import SCHEDULED, events_about, was_just_ungated
from gputriage.backends.kubernetes.pending import GangKey, Grouping, WaitingPod
from gputriage.backends.kubernetes.requests import amounts, gpus_in, pod_needs
from gputriage.backends.wire import Row
from gputriage.evidence.base import or_gap
from gputriage.evidence.cluster import Capacity, Node, Pool
from gputriage.evidence.jobs import Job
from gputriage.evidence.waiting import Inspection, PendingWorkload, WaitingList
from gputriage.model.findings import Gap
from gputriage.transport.sharing import Shared

_DEFAULT_POOL = "default"
_POOL_LABELS = ("runai/node-pool", pending.KAI_POOL_LABEL)
_PRESSURES = ("MemoryPressure", "DiskPressure", "PIDPressure", "NetworkUnavailable")
_KNOWN_SCHEDULERS = ("default-scheduler", "kai-scheduler", "runai-scheduler", "volcano")
LIVE = {"fieldSelector": "status.phase!=Succeeded,status.phase!=Failed"}


@dataclass
class _Pods:
    used: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    waiting: list[WaitingPod] = field(default_factory=list)
    bound: Counter[GangKey] = field(default_factory=Counter)
    working_schedulers: set[str] = field(default_factory=set)


class KubernetesCluster:
    def __init__(self, api: KubernetesApi, pool_label: str, clock: Clock) -> None:
        self._api, self._pool_label, self._clock = api, pool_label, clock
        self._reads: Shared[_Pods] = Shared(seconds=0)
        # When each pod was first seen without its gates. The pod itself does not record that.
        self._ungated: LRUCache[str, datetime] = LRUCache(100_000)

    async def read_capacity(self, scope: str) -> Capacity:
        as_of, gaps = self._clock(), list[Gap]()
        nodes, pods = await asyncio.gather(self._nodes(), or_gap(self._pods(""), "pods", gaps))
        label = self._pool_label or next(
            (key for key in _POOL_LABELS if any(key in node.labels for node in nodes)), ""
        )
        nodes = [
            _with_usage(replace(node, pool=node.labels.get(label) or _DEFAULT_POOL), pods)
            for node in nodes
        ]
        return Capacity(
            id=await self._api.host(),
            as_of=as_of,
            pools=tuple(
                Pool(name, is_default=name == _DEFAULT_POOL) for name in {n.pool for n in nodes}
            ),
            nodes=tuple(nodes),
            schedulers=(*_KNOWN_SCHEDULERS, *sorted(pods.working_schedulers if pods else ())),
            gaps=tuple(gaps),
        )

    async def list_waiting(self) -> WaitingList:
        pods, gaps = await self._pods(""), list[Gap]()
        grouped = (await self._grouping(pods, "", gaps)).workloads(pods.waiting)
        return WaitingList(tuple(workload for workload, _ in grouped), tuple(gaps))

    async def waiting_of(self, job: Job) -> WaitingList:
        gaps: list[Gap] = []
        if uid := job.handle.get("waiting_pod"):
            pods = await self._pods(job.project)
            for workload, members in (await self._grouping(pods, job.project, gaps)).workloads(
                pods.waiting
            ):
                if any(pod.uid == uid for pod in members):
                    return WaitingList((workload,), tuple(gaps))
        return WaitingList((job.waiting or job.waiting_outside_pools(self._clock()),))

    async def inspect(self, workload: PendingWorkload) -> Inspection:
        # The condition holds the scheduler's latest word, which the events would only repeat.
        if any(message.source == SCHEDULED for message in workload.messages):
            return Inspection(())
        return Inspection(
            await events_about(
                self._api, workload.project or "", workload.handle["name"], workload.handle["uid"]
            )
        )

    async def _nodes(self) -> list[Node]:
        return [translate_node(row) async for row in self._api.walk("/api/v1/nodes")]

    async def _pods(self, namespace: str) -> _Pods:
        return await self._reads.get(namespace, lambda: self._read_pods(namespace))

    async def _read_pods(self, namespace: str) -> _Pods:
        pods, now = _Pods(), self._clock()
        async for pod in self._api.walk(in_namespace("/api/v1", namespace, "pods"), LIVE):
            spec = pod.get("spec")
            if node := wire.text(spec, "nodeName"):
                pods.used[node].update(pod_needs(spec))
                pods.working_schedulers.add(wire.text(spec, "schedulerName"))
                if gang := pending.gang_of(pod):
                    pods.bound[gang] += 1
            elif not wire.dig(pod, "metadata", "deletionTimestamp"):
                waiting = pending.waiting_pod(pod, now)
                if was_just_ungated(pod):
                    waiting = replace(waiting, created=self._ungated.setdefault(waiting.uid, now))
                pods.waiting.append(waiting)
        return pods

    async def _grouping(self, pods: _Pods, namespace: str, gaps: list[Gap]) -> Grouping:
        wanted = {pod.gang for pod in pods.waiting if pod.gang}
        groups: dict[GangKey, Row] = {}

        async def read(api_group: str) -> bool:
            async for row in self._api.walk_custom(api_group, "podgroups", namespace):
                where = (wire.text(row, "metadata", part) for part in ("namespace", "name"))
                if (key := GangKey(api_group, *where)) in wanted:
                    groups[key] = row
            return True

        api_groups = sorted({key.api_group for key in wanted})
        unread = [name for name in api_groups if not await or_gap(read(name), "PodGroups", gaps)]
        return Grouping(groups, unread, pods.bound)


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
    spare = {name: (amount or 0) - used.get(name, 0) for name, amount in (node.spare or {}).items()}
    idle = max(0, int(gpus_in(spare)))
    return replace(node, spare=spare, allocated_gpus=gpus_in(used), free_gpus=idle)
