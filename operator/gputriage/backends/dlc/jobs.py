"""Reads single DLC jobs, and lists a workspace's."""

import asyncio
import contextlib
from collections.abc import Iterable
from dataclasses import replace
from datetime import UTC, datetime, timedelta

from cachetools import TTLCache

from gputriage.backends import wire
from gputriage.backends.base import or_gap
from gputriage.backends.dlc import amounts, api, events, job_rows, measurements, queues
from gputriage.backends.dlc.api import Call, DlcApi
from gputriage.backends.dlc.errors import NotFoundError
from gputriage.backends.dlc.signing import Query
from gputriage.backends.dlc.tail import Stream, Tail
from gputriage.backends.wire import Row
from gputriage.model.backend import DlcSpec
from gputriage.model.base import format_time
from gputriage.model.cluster_evidence import Message
from gputriage.model.findings import Gap, UnreadableError
from gputriage.model.job_evidence import Job, JobPod, JobState, QueueEvidence, SanityPhase, Usage
from gputriage.model.reasons import Reason

# Left alone, lists, logs and events reach back a week, and so hide older jobs that still run.
_DEFAULT_REACH = timedelta(days=7)
_BEFORE_DLC = datetime(2020, 1, 1, tzinfo=UTC)
_SLACK = timedelta(minutes=5)
_EVENTS_ASKED = 2000
_QUEUE_EVENTS = 50
# Up to this many older jobs, reading them all takes fewer calls than asking state by state.
_FEW_JOBS = 500
_ENDED = ("Succeeded", "Failed", "Stopped")


class DlcJobs:
    def __init__(self, client: DlcApi, spec: DlcSpec) -> None:
        self._api, self._spec = client, spec
        self._types: TTLCache[str, Row] = TTLCache(maxsize=1024, ttl=86_400)
        self._logs, self._events = Tail(), Tail()

    async def get(self, job_id: str) -> Job | None:
        try:
            row = await self._api.get(api.GET_JOB, job_id)
        except NotFoundError:
            return None
        if not (wire.text(row, "JobId") or wire.text(row, "Status")):
            raise api.malformed(api.GET_JOB, "no job")
        row["JobId"] = wire.text(row, "JobId") or job_id
        gaps: list[Gap] = []
        await or_gap(self._learn_types([row]), "instance types", gaps)
        job = job_rows.job(row, self._spec.region, self._types, with_pods=True)
        return replace(job, gaps=tuple(gaps))

    async def _learn_types(self, rows: Iterable[Row]) -> None:
        wanted = {name for row in rows for name in amounts.unsized_types(row)}
        for kind in ("ECS", "Lingjun"):
            if unknown := sorted(wanted - self._types.keys()):
                query = {"InstanceTypes": ",".join(unknown), "ResourceType": kind}
                async for size in self._api.walk(api.ECS_SPECS, query=query):
                    self._types[wire.text(size, "InstanceType")] = size
        if missing := sorted(wanted - self._types.keys()):
            raise UnreadableError(
                Reason.EVIDENCE_MISSING, f"ListEcsSpecs does not list {', '.join(missing)}"
            )

    async def find(self, name: str, project: str) -> list[Job]:
        # The filter matches any part of a name.
        jobs = await self._list(project, {"DisplayName": name})
        return [job for job in jobs if job.name == name]

    async def list_jobs(self, project: str, finished_after: datetime) -> list[Job]:
        start = format_time(finished_after)
        older: Query = {"EndTime": start}
        filters: list[Query] = [{"StartTime": start}]
        count = await self._api.count(api.LIST_JOBS, query=self.listing(project, older))
        if count is not None and count <= _FEW_JOBS:
            filters += [older] if count else []
        else:
            filters += [{**older, "Status": s} for s in job_rows.STATES if s not in _ENDED]
            filters.append({"TimeRangeField": "GmtFinishTime", "StartTime": start})
        # One by one and in the order of a job's life, so that one that moves on is still met.
        jobs = {job.id: job for each in filters for job in await self._list(project, each)}
        return [
            job
            for job in jobs.values()
            if not job.state.is_final or job.since is None or job.since >= finished_after
        ]

    async def queued(self, gaps: list[Gap]) -> list[Job]:
        """The workspace's jobs that wait in a quota, with the sizes of their pods."""
        query = self.listing("", {"Status": "Queuing"})
        rows = [r async for r in self._api.walk(api.LIST_JOBS, query=query) if r.get("ResourceId")]
        await or_gap(self._learn_types(rows), "instance types", gaps)
        return [job_rows.job(row, self._spec.region, self._types) for row in rows]

    def listing(self, project: str, filters: Query) -> Query:
        if not (workspace := project or self._spec.workspace_id):
            raise UnreadableError(
                Reason.INVALID_SPEC,
                "DLC lists jobs by workspace: set project to a workspace id, "
                "or spec.dlc.workspaceId on the backend",
            )
        return {
            "WorkspaceId": workspace,
            "ShowOwn": "false",
            "StartTime": format_time(_BEFORE_DLC),
            # Oldest first, so that a new job does not shift the pages.
            "SortBy": "GmtCreateTime",
            "Order": "asc",
            **filters,
        }

    async def _list(self, project: str, filters: Query) -> list[Job]:
        query = self.listing(project, filters)
        return [
            job_rows.job(
                {"WorkspaceId": query["WorkspaceId"]} | row, self._spec.region, self._types
            )
            async for row in self._api.walk(api.LIST_JOBS, query=query)
        ]

    async def read_queue(self, job: Job) -> QueueEvidence:
        gaps: list[Gap] = []
        found, job_events = await asyncio.gather(
            self._quota_evidence(job, gaps),
            or_gap(self.read_events(job, None, _QUEUE_EVENTS), "job events", gaps),
        )
        return replace(
            found,
            demand=amounts.totals(job_rows.roles_of(job), job.demand.gpus),
            messages=(*(job_events or ()), *found.messages),
            gaps=(*gaps, *found.gaps),
        )

    async def _quota_evidence(self, job: Job, gaps: list[Gap]) -> QueueEvidence:
        if not job.quota_id:
            return QueueEvidence()
        diagnosis = queues.diagnosed(self._api, job.quota_id, job.id)
        if found := await or_gap(diagnosis, "queue diagnosis", gaps):
            return found
        # Today's figures say nothing about a wait that is over.
        if job.state is not JobState.QUEUED:
            return QueueEvidence()
        return await queues.documented(self._api, job.quota_id, job.id)

    async def read_events(self, job: Job, pod: JobPod | None, limit: int) -> tuple[Message, ...]:
        stream = self._stream(api.POD_EVENTS if pod else api.JOB_EVENTS, "MaxEventsNum", job, pod)
        # All of them, because the first one shows the time zone.
        lines = await self._events.read(stream, _EVENTS_ASKED)
        created = wire.moment(pod.handle[2]) if pod else job.created
        has_run = job.state not in (JobState.QUEUED, JobState.STARTING) or any(
            entry.event == "Running" for entry in job.timeline
        )
        return events.messages(lines, job.id, created, has_run=has_run)[-limit:]

    async def read_log(
        self, job: Job, pod: JobPod, lines: int, since: datetime | None = None
    ) -> tuple[str, ...]:
        stream = self._stream(api.POD_LOGS, "MaxLines", job, pod, since)
        return tuple(await self._logs.read(stream, lines))

    def _stream(
        self, call: Call, cap_name: str, job: Job, pod: JobPod | None, since: datetime | None = None
    ) -> Stream:
        now = datetime.now(UTC)
        start = since or (job.created - _SLACK if job.created else now - _DEFAULT_REACH)
        end = pod.finished + _SLACK if pod and pod.finished and pod.status != "Running" else now
        ids, query = [job.id], dict[str, str]()
        if since or start < now - _DEFAULT_REACH + _SLACK:
            query["StartTime"] = format_time(start)
        if pod:
            pod_id, uid, _ = pod.handle
            ids.append(pod_id)
            if uid:
                query["PodUid"] = uid
            elif pod.earlier and pod.finished:
                query["EndTime"] = format_time(pod.finished)

        async def fetch(cap: int, later: datetime | None) -> list[str]:
            window = {"StartTime": format_time(later)} if later else {}
            found = await self._api.items(call, *ids, query={**query, **window, cap_name: cap})
            return list(wire.texts(found))

        return Stream(job.id, fetch, start, end)

    async def read_sanity_check(self, job: Job) -> tuple[SanityPhase, ...]:
        return measurements.sanity_phases(await self._api.items(api.SANITY_RESULTS, job.id))

    async def read_usage(self, job: Job, start: datetime, end: datetime) -> Usage:
        async def samples(metric: str) -> tuple[tuple[datetime, float], ...]:
            window = {"StartTime": format_time(start), "EndTime": format_time(end)}
            query = {"MetricType": metric, **window}
            found = await self._api.items(api.JOB_METRICS, job.id, query=query)
            return measurements.mean_over_pods(found)

        usage = Usage(await samples("GpuCoreUsage"))
        # Memory only adds a figure to the message.
        with contextlib.suppress(UnreadableError):
            if usage.gpu:
                return replace(usage, gpu_memory=await samples("GpuMemoryUsage"))
        return usage
