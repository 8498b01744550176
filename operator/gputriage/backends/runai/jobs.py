"""Reads single Run:ai workloads."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from datetime import datetime

from gputriage.backends import wire
from gputriage.backends.base import NotFoundError, PodSource, or_gap
from gputriage.backends.runai import job_rows, workloads
from gputriage.backends.runai.api import RunaiApi, filter_by
from gputriage.backends.runai.cluster import ClusterReader
from gputriage.backends.runai.errors import BadRequestError
from gputriage.backends.wire import Row, segment
from gputriage.model.base import format_time
from gputriage.model.cluster_evidence import (
    ClusterEvidence,
    Inspection,
    Message,
    PendingWorkload,
)
from gputriage.model.findings import Gap, UnreadableError
from gputriage.model.job_evidence import (
    Job,
    JobPod,
    JobState,
    QueueEvidence,
    QuotaReading,
    SanityPhase,
    Usage,
)
from gputriage.model.reasons import Reason
from gputriage.transport.sharing import Shared


@dataclass(frozen=True)
class _Handle:
    reader: ClusterReader
    namespace: str
    workload: PendingWorkload | None
    # The few fields of its row that the quota figures depend on.
    quota_row: Row


class RunaiJobs:
    def __init__(
        self,
        api: RunaiApi,
        connect: Callable[[], Awaitable[ClusterReader]],
        pod_source: Callable[[], Awaitable[PodSource]] | None,
    ) -> None:
        self._api, self._connect, self._pod_source = api, connect, pod_source
        # One call lists the events of all its pods, and the engine asks pod by pod.
        self._events: Shared[list[Row]] = Shared(seconds=0)

    async def get(self, job_id: str) -> Job | None:
        reader = await self._connect()
        try:
            reply = await self._api.get(f"workloads/{segment(job_id)}", "workloads")
        except (NotFoundError, BadRequestError):
            return None
        row = reply.json()
        if not isinstance(row, dict):
            raise reply.malformed("no workload")
        # An id such as "pods" or "count" reaches another endpoint.
        if not wire.text(row, "id") or wire.text(row, "clusterId") not in ("", reader.id):
            return None

        gaps: list[Gap] = []
        pods = await or_gap(self._pod_rows(job_id), "pods", gaps)
        job = job_rows.with_pods(row, pods or [])
        if self._pod_source and job.state not in (JobState.QUEUED, JobState.STOPPED):
            seen = await or_gap(self._describe_pods(row, job), "logs backend", gaps)
            job = _with_kubernetes_view(job, seen or [])
        if job.state is JobState.FAILED and any(pod.node for pod in job.pods):
            job = _with_node_trouble(job, await or_gap(reader.capacity(), "nodes", gaps))
        workload = workloads.pending_workload(row) if job.since else None
        if workload and pods is not None:
            live = [workloads.live_pod(p) for p in pods if not wire.moment(p, "completedAt")]
            workload = workloads.with_pods(workload, live)
        kept = {key: row.get(key) for key in ("requestedNodePools", "preemptible", "phaseReason")}
        handle = _Handle(reader, _namespace(row), workload, kept)
        return replace(job, gaps=tuple(gaps), handle=handle)

    async def _pod_rows(self, job_id: str) -> list[Row]:
        path = f"workloads/{segment(job_id)}/pods"
        return [row async for row in self._api.walk(path, "pods", "workloads", {})]

    async def _describe_pods(self, row: Row, job: Job) -> list[JobPod]:
        assert self._pod_source
        source = await self._pod_source()
        return await source.describe_pods(_namespace(row), {pod.name for pod in job.pods})

    async def find(self, name: str, project: str) -> list[Job]:
        return await self._list(project, name=name)

    async def list_jobs(self, project: str, finished_after: datetime) -> list[Job]:
        # Two lists, so that years of finished work are never paged through.
        unfinished = await self._list(project, "phase!=Completed,phase!=Failed")
        try:
            finished = await self._list(project, f"phaseUpdatedAt>={format_time(finished_after)}")
        except BadRequestError:
            # That filter came with 2.21.
            finished = await self._list(project)
        jobs = {job.id: job for job in unfinished + finished}.values()
        return [j for j in jobs if not j.state.is_final or (j.since and j.since >= finished_after)]

    async def _list(self, project: str, more: str = "", **terms: str) -> list[Job]:
        reader = await self._connect()
        terms |= {"projectName": project} if project else {}
        joined = f"{filter_by(clusterId=reader.id, **terms)['filterBy']},{more}".rstrip(",")
        rows = self._api.walk("workloads", "workloads", "workloads", {"filterBy": joined})
        return [job_rows.job(row) async for row in rows]

    async def read_queue(self, job: Job) -> QueueEvidence:
        handle, gaps = _handle(job), list[Gap]()
        demand = {"GPU": f"{job.demand.gpus:g}"} if job.demand.gpus else {}
        quotas = await or_gap(self._quotas(job), "project quota", gaps) or ()
        if handle.workload is None:
            return QueueEvidence(demand, quotas, gaps=tuple(gaps))
        try:
            inspection = await handle.reader.inspect(handle.workload)
        except UnreadableError as error:
            inspection = Inspection((), gap=error.as_gap("events"))
        in_cluster = None
        if job.phase == "Pending" and (
            cluster := await or_gap(handle.reader.capacity(), "nodes", gaps)
        ):
            pins = await or_gap(handle.reader.read_pins(handle.workload), "workload spec", gaps)
            in_cluster = (cluster, handle.workload, replace(inspection, pins=pins))
            gaps += cluster.gaps
        return QueueEvidence(
            demand,
            quotas,
            messages=(*handle.workload.messages, *reversed(inspection.events)),
            in_cluster=in_cluster,
            gaps=(*gaps, *filter(None, [inspection.gap])),
        )

    async def _quotas(self, job: Job) -> tuple[QuotaReading, ...]:
        handle = _handle(job)
        if job.state is not JobState.QUEUED:
            return ()
        query = filter_by(clusterId=handle.reader.id, name=job.project)
        rows, _ = await self._api.page("org-unit/projects", "projects", "projects", query)
        mine = [row for row in rows if wire.text(row, "name") == job.project]
        return job_rows.quota_readings(mine[0], handle.quota_row) if mine else ()

    async def read_events(self, job: Job, pod: JobPod | None, limit: int) -> tuple[Message, ...]:
        async def read() -> list[Row]:
            path = f"workloads/{segment(job.id)}/events"
            return (await self._api.page(path, "events", "workloads", {"limit": 500}))[0]

        names = {each.name for each in job.pods}
        rows = [
            row
            for row in await self._events.get(job.id, read)
            for subject in [wire.text(row, "involvedObject", "name")]
            if (subject == pod.name if pod else subject not in names)
        ]
        return tuple(map(workloads.event, reversed(rows[:limit])))

    async def read_log(
        self, job: Job, pod: JobPod, lines: int, since: datetime | None = None
    ) -> tuple[str, ...]:
        if self._pod_source is None:
            message = "Run:ai's API has no logs; name a kubernetes backend in logsBackend"
            raise UnreadableError(Reason.EVIDENCE_MISSING, message)
        return await (await self._pod_source()).read_pod_log(
            _handle(job).namespace, pod, lines, since
        )

    async def read_sanity_check(self, job: Job) -> tuple[SanityPhase, ...]:
        return ()

    async def read_usage(self, job: Job, start: datetime, end: datetime) -> Usage:
        query = {
            "metricType": "GPU_UTILIZATION",
            "start": format_time(start),
            "end": format_time(end),
        }
        reply = await self._api.get(f"workloads/{segment(job.id)}/metrics", "workloads", query)
        samples = [
            (time, value)
            for series in wire.rows(reply.json(), "measurements")
            if wire.text(series, "type") == "GPU_UTILIZATION"
            for sample in wire.rows(series, "values")
            if (time := wire.moment(sample, "timestamp"))
            and (value := wire.number(sample, "value")) is not None
        ]
        return Usage(gpu=tuple(sorted(samples)))


def _handle(job: Job) -> _Handle:
    assert isinstance(job.handle, _Handle)
    return job.handle


def _namespace(row: Row) -> str:
    return wire.text(row, "namespace") or f"runai-{wire.text(row, 'projectName')}"


def _with_kubernetes_view(job: Job, seen: list[JobPod]) -> Job:
    """Kubernetes knows the exit codes and the containers, for pods that still exist."""
    ranks = {pod.name: pod.rank for pod in job.pods}
    names = {pod.name for pod in seen}
    found = (replace(pod, rank=None if pod.earlier else ranks[pod.name]) for pod in seen)
    return replace(job, pods=(*found, *(pod for pod in job.pods if pod.name not in names)))


def _with_node_trouble(job: Job, cluster: ClusterEvidence | None) -> Job:
    nodes = cluster.nodes if cluster else ()
    trouble = {n.name: ", ".join(n.conditions) or n.status for n in nodes if n.schedulable is False}
    pods = (replace(pod, node_trouble=trouble.get(pod.node or "", "")) for pod in job.pods)
    return replace(job, pods=tuple(pods))
