"""Reads jobs, finding their pods through owner references."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator, Collection
from dataclasses import replace
from datetime import datetime

from gputriage.backends import wire
from gputriage.backends.base import or_gap
from gputriage.backends.kubernetes import job_rows, kinds
from gputriage.backends.kubernetes.api import KubernetesApi, Query, in_namespace
from gputriage.backends.kubernetes.cluster import ClusterReader, Snapshot, translate_node
from gputriage.backends.kubernetes.job_pods import PREVIOUS, PodFacts, owner_uids, pod_facts
from gputriage.backends.kubernetes.job_rows import Handle
from gputriage.backends.kubernetes.kinds import JOB, POD, Kind
from gputriage.backends.kubernetes.messages import events_about, why_group_waits
from gputriage.backends.wire import Row
from gputriage.model.base import format_time
from gputriage.model.cluster_evidence import Inspection, Message
from gputriage.model.findings import Gap, UnreadableError
from gputriage.model.job_evidence import Job, JobPod, JobState, QueueEvidence, SanityPhase, Usage
from gputriage.model.reasons import Reason
from gputriage.transport.sharing import Shared

_NODES_CHECKED = 8
# What the kubelet writes, with HTTP 200, once a log has been collected as garbage.
_LOG_IS_GONE = ("unable to retrieve container logs for", "failed to try resolving symlinks")


class KubernetesJobs:
    def __init__(self, api: KubernetesApi, cluster: ClusterReader) -> None:
        self._api, self._cluster = api, cluster
        self._pods: Shared[list[PodFacts]] = Shared(seconds=0)
        self._snapshots: Shared[Snapshot] = Shared(seconds=1)

    def _walk(self, kind: Kind, namespace: str, query: Query | None = None) -> AsyncIterator[Row]:
        if kind in (POD, JOB):
            prefix = "/api/v1" if kind is POD else "/apis/batch/v1"
            return self._api.walk(in_namespace(prefix, namespace, kind.plural), query)
        return self._api.walk_custom(kind.group, kind.plural, namespace, query)

    async def _named(self, name: str, namespace: str) -> list[tuple[Kind, Row]]:
        kind, name = kinds.parse_name(name)
        if not kinds.is_valid_name(name) or (namespace and not kinds.is_valid_name(namespace)):
            return []
        rows = self._walk(kind, namespace, {"fieldSelector": f"metadata.name={name}"})
        return [(kind, row) async for row in rows]

    async def find(self, name: str, project: str) -> list[Job]:
        return [job_rows.job(kind, row, []) for kind, row in await self._named(name, project)]

    async def get(self, job_id: str) -> Job | None:
        if job_id.count("/") != 2:
            message = "a Kubernetes job's id is namespace/kind/name; or set name and project"
            raise UnreadableError(Reason.JOB_NOT_FOUND, message)
        namespace, _, name = job_id.partition("/")
        for kind, row in await self._named(name, namespace or "-"):
            facts = await self._pods_of(kind, row, namespace)
            queues = {} if facts or kind is JOB else await self._in_volcano_queues(namespace)
            job = job_rows.job(kind, row, facts, queues.get(wire.text(row, "metadata", "uid")))
            return await self._with_node_trouble(job) if job.state is JobState.FAILED else job
        return None

    async def _pods_of(self, kind: Kind, row: Row, namespace: str) -> list[PodFacts]:
        if kind is POD:
            return [pod_facts(row)]
        family = {wire.text(row, "metadata", "uid")}
        for between in kind.through:
            async for child in self._walk(between, namespace):
                if family.intersection(owner_uids(child)):
                    family.add(wire.text(child, "metadata", "uid"))
        # A Job's selector spares a list of the whole namespace.
        labels = wire.dig(row, "spec", "selector", "matchLabels") if kind is JOB else None
        selector = (
            ",".join(f"{k}={v}" for k, v in labels.items()) if isinstance(labels, dict) else ""
        )
        pods = await self._pods_in(namespace, selector) if selector else []
        pods = pods or await self._pods_in(namespace)
        return [pod for pod in pods if family.intersection(pod.owners)]

    async def _in_volcano_queues(self, namespace: str) -> dict[str, tuple[Message, ...]]:
        """By owner. Kubeflow's operators make no pods while the job's PodGroup is Pending."""
        return {
            owner: why_group_waits(group)
            async for group in self._api.walk_custom(
                "scheduling.volcano.sh", "podgroups", namespace
            )
            if wire.text(group, "status", "phase") in ("", "Pending")
            for owner in owner_uids(group)
        }

    async def _pods_in(self, namespace: str, selector: str = "") -> list[PodFacts]:
        async def read() -> list[PodFacts]:
            query = {"labelSelector": selector} if selector else None
            return [pod_facts(row) async for row in self._walk(POD, namespace, query)]

        return await self._pods.get((namespace, selector), read)

    async def _with_node_trouble(self, job: Job) -> Job:
        async def trouble(name: str) -> str:
            row = await or_gap(self._api.read(f"/api/v1/nodes/{wire.segment(name)}"), "nodes", gaps)
            return ", ".join(translate_node(row).conditions) if row else ""

        gaps: list[Gap] = []
        failed = sorted(
            (p for p in job.pods if p.status != "Succeeded"), key=lambda p: str(p.finished)
        )
        names = list(dict.fromkeys(pod.node for pod in failed if pod.node))[:_NODES_CHECKED]
        troubles = dict(zip(names, await asyncio.gather(*map(trouble, names)), strict=True))
        pods = tuple(
            replace(pod, node_trouble=troubles.get(pod.node or "", "")) for pod in job.pods
        )
        return replace(job, pods=pods, gaps=tuple(gaps))

    async def list_jobs(self, project: str, finished_after: datetime) -> list[Job]:
        owners = [
            (kind, _without_bulk(row))
            for kind in (*kinds.OWNERS, kinds.RAY_CLUSTER)
            async for row in self._walk(kind, project)
        ]
        parents = {wire.text(row, "metadata", "uid"): owner_uids(row) for _, row in owners}

        def root(uid: str) -> str:
            for _ in kinds.OWNERS:
                uid = next((parent for parent in parents.get(uid, ()) if parent in parents), uid)
            return uid

        pods: dict[str, list[PodFacts]] = defaultdict(list)
        jobs = []
        async for row in self._walk(POD, project):
            references = owner_uids(row)
            if owner := next((uid for uid in references if uid in parents), None):
                pods[root(owner)].append(pod_facts(row))
            elif not references:
                facts = pod_facts(row)
                # A bare pod that is meant to run for ever, without a GPU, is a service.
                if facts.gpus or wire.text(row, "spec", "restartPolicy") != "Always":
                    jobs.append(job_rows.job(POD, row, [facts]))
        queues = await self._in_volcano_queues(project)
        for kind, row in owners:
            uid = wire.text(row, "metadata", "uid")
            if kind is not kinds.RAY_CLUSTER and root(uid) == uid:
                jobs.append(job_rows.job(kind, row, pods[uid], queues.get(uid)))
        recent = (
            j for j in jobs if not j.state.is_final or (j.since and j.since >= finished_after)
        )
        return [replace(job, pods=()) for job in recent]

    async def read_queue(self, job: Job) -> QueueEvidence:
        handle, gaps = _handle(job), list[Gap]()
        events = await or_gap(self.read_events(job, None, 50), "job events", gaps) or ()
        in_cluster = None
        if handle.waiting_pod and job.phase != "Suspended":
            read = self._snapshots.get("cluster", self._cluster.read)
            snapshot = await or_gap(read, "nodes", gaps)
            if snapshot and (workload := snapshot.workload_of_pod.get(handle.waiting_pod)):
                try:
                    inspection = await self._cluster.inspect(workload)
                except UnreadableError as error:
                    inspection = Inspection((), gap=error.as_gap("events"))
                    gaps.append(error.as_gap("events"))
                in_cluster = (snapshot.evidence, workload, inspection)
            gaps += snapshot.evidence.gaps if snapshot else ()
        return QueueEvidence(
            messages=(*events, *handle.messages), in_cluster=in_cluster, gaps=tuple(gaps)
        )

    async def read_events(self, job: Job, pod: JobPod | None, limit: int) -> tuple[Message, ...]:
        name, uid = (pod.name, pod.handle[0]) if pod else (_handle(job).name, _handle(job).uid)
        return (await events_about(self._api, job.project, name, uid))[-limit:]

    async def read_log(
        self, job: Job, pod: JobPod, lines: int, since: datetime | None = None
    ) -> tuple[str, ...]:
        return await self.read_pod_log(job.project, pod, lines, since)

    async def describe_pods(self, namespace: str, names: Collection[str]) -> list[JobPod]:
        found = (facts for facts in await self._pods_in(namespace) if facts.current.name in names)
        return [pod for facts in found for pod in (facts.current, facts.previous) if pod]

    async def read_pod_log(
        self, namespace: str, pod: JobPod, lines: int, since: datetime | None
    ) -> tuple[str, ...]:
        if not pod.handle or not pod.node:
            why = "was never placed" if pod.handle else "no longer exists"
            raise UnreadableError(Reason.EVIDENCE_MISSING, f"the pod {pod.name} {why}")
        # No limitBytes: it keeps the start of the tail, and the cause is at its end.
        query: dict[str, str | int] = {"container": pod.handle[1], "tailLines": lines}
        query |= {"previous": "true"} if pod.handle[2] == PREVIOUS else {}
        query |= {"sinceTime": format_time(since)} if since else {}
        path = f"{in_namespace('/api/v1', namespace, 'pods')}/{wire.segment(pod.name)}/log"
        text = (await self._api.get(path, query)).body.decode(errors="replace")
        if text.startswith(_LOG_IS_GONE):
            raise UnreadableError(
                Reason.EVIDENCE_MISSING, f"the log of {pod.name} has been removed"
            )
        return tuple(text.removesuffix("\n").split("\n")) if text else ()

    async def read_sanity_check(self, job: Job) -> tuple[SanityPhase, ...]:
        return ()

    async def read_usage(self, job: Job, start: datetime, end: datetime) -> Usage:
        return Usage()


def _handle(job: Job) -> Handle:
    assert isinstance(job.handle, Handle)
    return job.handle


def _without_bulk(row: Row) -> Row:
    for key in ("managedFields", "annotations"):
        row.get("metadata", {}).pop(key, None)
    return row
