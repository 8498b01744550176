"""The Run:ai backend."""

from collections.abc import Collection

from gputriage.backends import wire
from gputriage.backends.base import Environment
from gputriage.backends.runai import infrastructure, workloads
from gputriage.backends.runai.api import PAGE_SIZE, RunaiApi, segment
from gputriage.backends.runai.cluster import ClusterReader
from gputriage.backends.wire import Row
from gputriage.model.backend import RunaiSpec
from gputriage.model.cluster_evidence import ClusterEvidence, Inspection, Message, PendingWorkload
from gputriage.model.findings import Gap
from gputriage.model.reasons import Reason

_MOST_EVENT_PAGES = 4


class RunaiBackend:
    def __init__(self, spec: RunaiSpec, environment: Environment) -> None:
        self._cluster_id = spec.cluster_id
        self._api = RunaiApi(spec, environment)
        self._reader: ClusterReader | None = None

    @property
    def secrets(self) -> Collection[str]:
        return self._api.secrets

    async def close(self) -> None:
        await self._api.close()

    async def probe(self) -> str:
        cluster, reader = await self._connect()
        return f"Run:ai cluster {wire.text(cluster, 'name')} ({reader.id}) is connected"

    async def read_cluster(self) -> ClusterEvidence:
        cluster, reader = await self._connect()
        return await reader.read(cluster)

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

    async def _connect(self) -> tuple[Row, ClusterReader]:
        reply = await self._api.get("clusters", "clusters")
        body = reply.json()
        if not isinstance(body, list) or not all(wire.text(row, "uuid") for row in body):
            raise reply.malformed("no list of clusters")
        cluster = infrastructure.choose_cluster(body, self._cluster_id)
        infrastructure.require_connection(cluster)
        cluster_id = wire.text(cluster, "uuid")
        if self._reader is None or self._reader.id != cluster_id:
            self._reader = ClusterReader(self._api, cluster_id)
        return cluster, self._reader
