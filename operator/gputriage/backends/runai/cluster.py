"""Reads one Run:ai cluster: its pools, nodes, GPUs and pending workloads."""

import asyncio
import time
from collections import defaultdict
from datetime import UTC, datetime, timedelta

from cachetools import LRUCache

from gputriage.backends import wire
from gputriage.backends.base import NotFoundError, or_gap
from gputriage.backends.runai import infrastructure, workloads
from gputriage.backends.runai.api import PAGE_SIZE, Query, RunaiApi, filter_by
from gputriage.backends.wire import Row, segment
from gputriage.model.base import format_time
from gputriage.model.cluster_evidence import (
    ClusterEvidence,
    FailedWorkload,
    Inspection,
    Message,
    Node,
    PendingWorkload,
)
from gputriage.model.findings import Gap, UnreadableError
from gputriage.model.reasons import Reason
from gputriage.transport.sharing import Shared

# Utilisation is an hour's mean and sets no verdict, so the pools of a large cluster take turns.
_POOL_UTILIZATIONS_A_RUN = 8
_UTILIZATION_KEEPS_SECONDS = 900
# A long pod list is read again only when the pending workloads change, or after this time.
_MANY_PODS = 2000
_PODS_KEEP_SECONDS = 300
_FAILED_WORKLOADS_TRACED = 10
_MOST_EVENT_PAGES = 4


class ClusterReader:
    def __init__(self, api: RunaiApi, cluster_id: str) -> None:
        self._api = api
        self.id = cluster_id
        self._has_new_node_path = True
        self._utilization: dict[str, tuple[float, float | None]] = {}
        self._sized: dict[PendingWorkload, PendingWorkload] = {}
        self._sized_until = 0.0
        self._capacity: Shared[ClusterEvidence] = Shared(seconds=0)
        self._failed_on: LRUCache[tuple[str, str], tuple[str, ...]] = LRUCache(256)

    async def read(self, cluster: Row) -> ClusterEvidence:
        as_of = datetime.now(UTC)
        gaps: list[Gap] = []
        try:
            async with asyncio.TaskGroup() as reads:
                pools = reads.create_task(self._pool_rows())
                nodes = reads.create_task(self._nodes(gaps))
                pending = reads.create_task(or_gap(self._pending(gaps), "pending workloads", gaps))
                phases = reads.create_task(or_gap(self._phase_counts(), "workload counts", gaps))
                mean = reads.create_task(or_gap(self._mean_utilization(), "utilization", gaps))
        except* UnreadableError as errors:
            raise errors.exceptions[0] from None

        counts = phases.result()
        failed_count = _count(counts, workloads.FAILED_PHASES)
        has_unhealthy_node = any(node.schedulable is False for node in nodes.result())
        phases_to_trace = [
            p for p in workloads.FAILED_PHASES if has_unhealthy_node and _count(counts, (p,))
        ]
        with_gpus = {node.pool for node in nodes.result() if node.gpus}
        utilization, failed = await asyncio.gather(
            self._pool_utilization(sorted(with_gpus & pools.result().keys()), gaps),
            or_gap(self._failed(phases_to_trace), "failed workloads", gaps),
        )
        return ClusterEvidence(
            id=self.id,
            name=wire.text(cluster, "name") or None,
            as_of=as_of,
            pools=tuple(
                infrastructure.pool(row, utilization.get(name))
                for name, row in pools.result().items()
            ),
            nodes=nodes.result(),
            pending=pending.result(),
            starting_count=_count(counts, workloads.STARTING_PHASES) or 0,
            failed_count=failed_count,
            failed=failed or (),
            utilization=mean.result(),
            platform_issues=infrastructure.platform_issues(cluster),
            gaps=tuple(gaps),
        )

    async def capacity(self) -> ClusterEvidence:
        """Pools and nodes alone, for a question about one job."""

        async def read() -> ClusterEvidence:
            gaps: list[Gap] = []
            as_of = datetime.now(UTC)
            rows, nodes = await asyncio.gather(self._pool_rows(), self._nodes(gaps))
            pools = tuple(infrastructure.pool(row, None) for row in rows.values())
            return ClusterEvidence(self.id, as_of, pools, nodes, pending=(), gaps=tuple(gaps))

        return await self._capacity.get("capacity", read)

    async def inspect(self, workload: PendingWorkload) -> Inspection:
        events: list[Message] = []
        path, offset = f"workloads/{segment(workload.id)}/events", 0
        for _ in range(_MOST_EVENT_PAGES):
            query = {"limit": PAGE_SIZE, "offset": offset}
            rows, next_offset = await self._api.page(path, "events", "workloads", query)
            events += map(workloads.event, rows)
            if not next_offset:
                return Inspection(tuple(events))
            offset = next_offset
        message = f"only the newest {len(events)} events of {workload.name} were read"
        gap = Gap(source="events", reason=Reason.EVIDENCE_MISSING, message=message)
        return Inspection(tuple(events), gap=gap)

    async def read_pins(self, workload: PendingWorkload) -> tuple[str, ...]:
        if workload.kind not in workloads.SPEC_PATHS:
            return ()
        path = f"workloads/{workloads.SPEC_PATHS[workload.kind]}/{segment(workload.id)}"
        return workloads.pins((await self._api.get(path, "workloads")).json())

    async def _pool_rows(self) -> dict[str, Row]:
        query = filter_by(clusterId=self.id)
        rows = self._api.walk("node-pools", "nodepools", "node pools", query, has_next=False)
        return {
            name: row
            async for row in rows
            if (name := wire.text(row, "name")) not in ("", infrastructure.NOT_A_POOL)
            and wire.text(row, "phase") != "Deleted"
        }

    async def _nodes(self, gaps: list[Gap]) -> tuple[Node, ...]:
        rows, idle, allocated = await asyncio.gather(
            self._node_rows(),
            or_gap(self._per_node("FREE_GPUS"), "free GPUs", gaps),
            or_gap(self._per_node("ALLOCATED_GPUS"), "allocated GPUs", gaps),
        )
        nodes = (infrastructure.node(row, idle or {}, allocated or {}) for row in rows)
        return tuple(node for node in nodes if node.pool != infrastructure.NOT_A_POOL)

    async def _node_rows(self) -> list[Row]:
        # The first path came with 2.23, and the second went with 3.0.
        paths = [("nodes", filter_by(clusterUuid=self.id)), (f"{self._path}/nodes", {})]
        for _ in paths:
            path, query = paths[0 if self._has_new_node_path else 1]
            try:
                rows = self._api.walk(path, "nodes", "nodes", query, has_next=False)
                return [row async for row in rows]
            except NotFoundError:
                self._has_new_node_path = not self._has_new_node_path
        raise UnreadableError(Reason.BACKEND_UNREACHABLE, "both node lists answered HTTP 404")

    async def _per_node(self, telemetry: str) -> dict[str, float]:
        query = {"clusterId": self.id, "telemetryType": telemetry, "groupBy": "Node"}
        values, _ = await self._api.page("nodes/telemetry", "values", "nodes", query)
        return infrastructure.grouped_values(values, "Node")

    async def _phase_counts(self) -> dict[str, float]:
        query = {"clusterId": self.id, "telemetryType": "WORKLOADS_COUNT", "groupBy": "Phase"}
        values, _ = await self._api.page("workloads/telemetry", "values", "workloads", query)
        return infrastructure.grouped_values(values, "Phase")

    async def _pending(self, gaps: list[Gap]) -> tuple[PendingWorkload, ...]:
        # Never by pool: that filter tests where a workload runs, and these run nowhere.
        query = {**filter_by(clusterId=self.id, phase="Pending"), "sortBy": "createdAt"}
        rows = self._api.walk("workloads", "workloads", "workloads", query)
        pending = [workloads.pending_workload(row) async for row in rows]
        is_known = time.monotonic() < self._sized_until and all(w in self._sized for w in pending)
        if pending and not is_known:
            self._sized = await or_gap(self._size(pending), "pods", gaps) or {}
        return tuple(self._sized.get(workload, workload) for workload in pending)

    async def _size(self, pending: list[PendingWorkload]) -> dict[PendingWorkload, PendingWorkload]:
        pods: dict[str, list[workloads.LivePod]] = defaultdict(list)
        wanted = {workload.id for workload in pending}
        query = {**filter_by(clusterId=self.id), "completed": "false"}
        count = 0
        async for row in self._api.walk("workloads/pods", "pods", "workloads", query):
            count += 1
            if (owner := wire.text(row, "workloadId")) in wanted:
                pods[owner].append(workloads.live_pod(row))
        self._sized_until = time.monotonic() + (_PODS_KEEP_SECONDS if count > _MANY_PODS else 0)
        return {w: workloads.with_pods(w, pods.get(w.id, ())) for w in pending}

    async def _failed(self, phases: list[str]) -> tuple[FailedWorkload, ...]:
        newest: Query = {
            "sortBy": "createdAt",
            "sortOrder": "desc",
            "limit": _FAILED_WORKLOADS_TRACED,
        }
        failed = []
        for phase in phases:
            query = {**filter_by(clusterId=self.id, phase=phase), **newest}
            failed += (await self._api.page("workloads", "workloads", "workloads", query))[0]
        return tuple(await asyncio.gather(*map(self._trace, failed[:_FAILED_WORKLOADS_TRACED])))

    async def _trace(self, row: Row) -> FailedWorkload:
        key = (wire.text(row, "id"), wire.text(row, "phaseUpdatedAt"))
        if key not in self._failed_on:
            path = f"workloads/{segment(key[0])}/pods"
            pods, _ = await self._api.page(path, "pods", "workloads", {"limit": 500})
            self._failed_on[key] = tuple(sorted({wire.text(pod, "nodeName") for pod in pods}))
        return FailedWorkload(key[0], wire.text(row, "name"), self._failed_on[key])

    async def _pool_utilization(self, pools: list[str], gaps: list[Gap]) -> dict[str, float | None]:
        now = time.monotonic()
        known = {
            name: entry
            for name, entry in self._utilization.items()
            if name in pools and now - entry[0] < _UTILIZATION_KEEPS_SECONDS
        }
        due = [name for name in pools if name not in known]
        due += sorted(known, key=lambda name: known[name][0])[:_POOL_UTILIZATIONS_A_RUN]
        failures: list[Gap] = []
        means = await asyncio.gather(
            *(or_gap(self._mean_utilization(name), "pool utilization", failures) for name in due)
        )
        gaps += sorted(failures, key=lambda gap: gap.message)[:1]
        self._utilization = known | {n: (now, mean) for n, mean in zip(due, means, strict=True)}
        return {name: mean for name, (_, mean) in self._utilization.items()}

    async def _mean_utilization(self, pool: str | None = None) -> float:
        end = datetime.now(UTC)
        query = {
            "metricType": "GPU_UTILIZATION",
            "start": format_time(end - timedelta(hours=1)),
            "end": format_time(end),
        }
        # The cluster path takes a pool name too, but ignores it for this metric.
        path = f"{self._path}/nodepools/{segment(pool)}" if pool else self._path
        reply = await self._api.get(f"{path}/metrics", "clusters", query)
        mean = infrastructure.mean_utilization(reply.json())
        if mean is None:
            raise UnreadableError(
                Reason.EVIDENCE_MISSING,
                f"Run:ai has no GPU utilisation samples for {pool or 'the cluster'}",
            )
        return mean

    @property
    def _path(self) -> str:
        return f"clusters/{segment(self.id)}"


def _count(counts: dict[str, float] | None, phases: tuple[str, ...]) -> int | None:
    return None if counts is None else int(sum(counts.get(phase, 0) for phase in phases))
