"""Reads a workspace's quotas as pools, and their queues as pending workloads."""

import asyncio
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from cachetools import LRUCache

from gputriage.backends import wire
from gputriage.backends.base import or_gap
from gputriage.backends.dlc import amounts, api, job_rows, queues, quota_rows
from gputriage.backends.dlc.api import DlcApi
from gputriage.backends.dlc.errors import DeclinedError
from gputriage.backends.dlc.jobs import DlcJobs
from gputriage.backends.wire import Row
from gputriage.model.backend import DlcSpec
from gputriage.model.cluster_evidence import (
    ClusterEvidence,
    Inspection,
    Message,
    Node,
    PendingWorkload,
)
from gputriage.model.findings import Gap, UnreadableError
from gputriage.model.job_evidence import Job, JobState, QueueEvidence
from gputriage.model.reasons import Reason

# ListQuotas gives one type at a time.
_RESOURCE_TYPES = ("ECS", "Lingjun", "ACS")
_EVENTS = 50
# PAI's reasons for passing a node over, in the words of a Kubernetes scheduler.
_NODE_REASONS = (
    (re.compile(r"(?:OutOf|NotEnough)(\w+)"), r"insufficient \1"),
    (re.compile(r"\w*(?:BlackList|Unhealthy|Unavailable)"), "node(s) unschedulable"),
)


@dataclass(frozen=True)
class _Entry:
    quota_id: str
    # None for a notebook, a service, or a job of another workspace.
    job: Job | None
    # The quota's own figures leave no room for it, be it in GPUs, CPUs or memory.
    is_over_quota: bool


class QuotaReader:
    def __init__(self, client: DlcApi, spec: DlcSpec, jobs: DlcJobs) -> None:
        self._api, self._spec, self._jobs = client, spec, jobs
        self._entries: LRUCache[str, _Entry] = LRUCache(100_000)

    async def read(self) -> ClusterEvidence:
        workspace, as_of = self._spec.workspace_id, datetime.now(UTC)
        if not workspace:
            raise UnreadableError(
                Reason.INVALID_SPEC,
                "quotas are listed by workspace: set spec.dlc.workspaceId on the backend",
            )
        gaps: list[Gap] = []
        quotas = await self._quotas(gaps)
        names = quota_rows.pool_names(quotas)
        node_lists, pending = await asyncio.gather(
            asyncio.gather(*(self._nodes(key, quotas[key], names[key], gaps) for key in quotas)),
            self._pending(quotas, names, gaps),
        )
        listed = dict(zip(quotas, node_lists, strict=True))
        nodes = quota_rows.own_nodes(quotas, listed)
        if not nodes and (gap := next((g for g in gaps if g.source in ("nodes", "quotas")), None)):
            raise UnreadableError(Reason(gap.reason), gap.message)
        if not quotas:
            raise UnreadableError(
                Reason.NO_NODES_VISIBLE,
                f"the workspace {workspace} has no quota that this identity can see, "
                "and public resources have no pools to judge",
            )
        return ClusterEvidence(
            id=f"{self._spec.region}/{workspace}",
            as_of=as_of,
            pools=tuple(quota_rows.pool(names[key], quotas[key], listed[key]) for key in quotas),
            nodes=tuple(nodes),
            pending=pending,
            gaps=tuple(gaps),
        )

    async def _quotas(self, gaps: list[Gap]) -> dict[str, Row]:
        quotas: dict[str, Row] = {}
        for kind in _RESOURCE_TYPES:
            query = {"WorkspaceIds": self._spec.workspace_id, "ResourceType": kind}
            try:
                async for row in self._api.walk(api.LIST_QUOTAS, query=query | {"Verbose": "true"}):
                    row["ResourceType"] = wire.text(row, "ResourceType") or kind
                    quotas[wire.text(row, "QuotaId")] = row
            except DeclinedError as error:
                # A region need not offer every type. Any other failure could hide a stuck pool.
                if error.reason is not Reason.EVIDENCE_MISSING:
                    raise
                gaps.append(error.as_gap("quotas"))
        return {key: row for key, row in quotas.items() if row.get("Status") != "Deleted"}

    async def _nodes(
        self, quota_id: str, quota: Row, name: str, gaps: list[Gap]
    ) -> list[Node] | None:
        async def read() -> list[Node]:
            if not quota_rows.is_serverless(quota):
                query = {"QuotaId": quota_id, "Verbose": "true"}
                rows = self._api.walk(api.LIST_NODES, query=query)
                return [quota_rows.node(name, row) async for row in rows]
            if nodes := quota_rows.allowance(name, quota):
                return nodes
            raise UnreadableError(Reason.EVIDENCE_MISSING, f"the quota {name} gives no amounts")

        return await or_gap(read(), "nodes", gaps)

    async def _pending(
        self, quotas: Mapping[str, Row], names: Mapping[str, str], gaps: list[Gap]
    ) -> tuple[PendingWorkload, ...] | None:
        async def queue(quota_id: str) -> dict[str, Row]:
            rows = self._api.walk(api.QUEUE, quota_id, query=queues.WAITING)
            return {wire.text(row, "WorkloadId"): row async for row in rows}

        jobs, entries = await asyncio.gather(
            or_gap(self._jobs.queued(gaps), "pending workloads", gaps),
            asyncio.gather(*(or_gap(queue(key), "pending workloads", gaps) for key in quotas)),
        )
        pending: dict[str, PendingWorkload] = {}
        for quota_id, in_queue in zip(quotas, entries, strict=True):
            if jobs is None or in_queue is None:
                return None
            ours = {job.id: job for job in jobs if job.quota_id == quota_id}
            head = _head(in_queue)
            for key in in_queue | ours:
                row, job = in_queue.get(key, {}), ours.get(key)
                if wire.text(row, "QuotaId") not in ("", quota_id):
                    continue
                workload = _workload(key, row, job, names[quota_id], is_head=key == head)
                if workload is None:
                    gaps.append(api.malformed(api.QUEUE, "no time").as_gap("pending workloads"))
                    return None
                pending[key] = workload
                is_over = bool(row) and _exceeds(_asked(row, job), quotas[quota_id])
                self._entries[key] = _Entry(quota_id, job, is_over)
        return tuple(pending.values())

    async def inspect(self, workload: PendingWorkload) -> Inspection:
        entry = self._entries.get(workload.id)
        if entry is None:
            raise UnreadableError(Reason.EVIDENCE_MISSING, f"{workload.name} is in no known queue")
        gaps: list[Gap] = []
        said: list[Message] = []
        refused = None
        checks = ((queues.SELF_QUOTA, False),) if entry.is_over_quota else ()
        try:
            found = await queues.diagnosed(self._api, entry.quota_id, workload.id)
        except DeclinedError as error:
            refused = error.as_gap("queue diagnosis")
            # The call may not exist, which must not cost the verdict. Or the job has just left.
            if entry.job and workload.heads_queue and not entry.is_over_quota:
                said += await self._departure(workload.id)
        except UnreadableError as error:
            gaps.append(error.as_gap("queue diagnosis"))
        else:
            stated = tuple((q.name, q.passed) for q in found.quotas if q.passed is not None)
            return await self._with_events(entry, stated, _scheduling(found), gaps)
        return replace(await self._with_events(entry, checks, said, gaps), lesser_gap=refused)

    async def _departure(self, job_id: str) -> list[Message]:
        job = await self._jobs.get(job_id)
        is_waiting = job is not None and job.state is JobState.QUEUED
        return [] if is_waiting else [Message("job", "it left the queue during this check")]

    async def _with_events(
        self,
        entry: _Entry,
        checks: tuple[tuple[str, bool], ...],
        said: list[Message],
        gaps: list[Gap],
    ) -> Inspection:
        # A failed check is the present reason, and events could only add older ones.
        if entry.job and all(passed for _, passed in checks):
            said += (
                await or_gap(self._jobs.read_events(entry.job, None, _EVENTS), "events", gaps) or ()
            )
        return Inspection(tuple(said), gap=gaps[0] if gaps else None, quota_checks=checks)


def _head(queue: Mapping[str, Row]) -> str | None:
    if len(queue) == 1:
        return next(iter(queue))
    positions = [(wire.integer(row, "Position"), key) for key, row in queue.items()]
    known = sorted((position, key) for position, key in positions if position is not None)
    is_clear = known and len(known) == len(positions) and known[0][0] != known[1][0]
    return known[0][1] if is_clear else None


def _asked(row: Row, job: Job | None) -> dict[str, str]:
    from_job = amounts.totals(job_rows.roles_of(job), job.demand.gpus) if job else {}
    return from_job | amounts.amount(row.get("Resource"))


def _exceeds(asked: Mapping[str, str], quota: Row) -> bool:
    used, limit = amounts.quota_figures(quota)
    for resource in asked.keys() & used.keys() & limit.keys():
        wanted, taken, most = (
            amounts.quantity(each, resource) or 0 for each in (asked, used, limit)
        )
        if wanted and wanted + taken > most:
            return True
    return False


def _workload(
    key: str, row: Row, job: Job | None, pool: str, *, is_head: bool
) -> PendingWorkload | None:
    times = (wire.moment(row, "GmtEnqueuedTime"), job.since if job else None)
    since = next(filter(None, times), wire.moment(row, "GmtCreatedTime"))
    if since is None:
        return None
    pods = amounts.pod_requests(job_rows.roles_of(job)) if job else None
    return PendingWorkload(
        id=key,
        name=job.name if job else wire.text(row, "WorkloadName") or key,
        since=since,
        project=(job.project if job else wire.text(row, "WorkspaceId")) or None,
        pools=(pool,),
        total_gpus=amounts.quantity(_asked(row, job), "GPU"),
        pod_count=len(pods) if pods else 1,
        pods=pods,
        # With no pods to go by, its total must not be taken for the size of one pod.
        gang=pods is not None,
        heads_queue=is_head,
        kind=wire.text(row, "WorkloadType") or "dlc",
        messages=queues.complaints(row),
    )


def _scheduling(found: QueueEvidence) -> list[Message]:
    """Why the nodes refuse a job that its quota admits."""
    if not all(reading.passed for reading in found.quotas):
        return []
    said = [
        f"insufficient hyper-nodes: {node.name} has {node.available} of {node.minimum} nodes"
        for node in found.hyper_nodes
        if node.available < node.minimum
    ][:1]
    if counts := found.unschedulable_nodes:
        reasons = ", ".join(f"{nodes} {_in_words(reason)}" for reason, nodes in counts.items())
        said.append(f"0/{sum(counts.values())} nodes are available: {reasons}")
    return [Message("queue diagnosis", text, may_hold_output=False) for text in said]


def _in_words(reason: str) -> str:
    for pattern, words in _NODE_REASONS:
        if found := pattern.fullmatch(reason[:100]):
            return f"{reason} ({found.expand(words)})"
    return reason
