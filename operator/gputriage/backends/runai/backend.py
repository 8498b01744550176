"""The Run:ai backend."""

from collections.abc import Collection
from functools import partial

from gputriage.backends import wire
from gputriage.backends.base import Environment
from gputriage.backends.runai import infrastructure
from gputriage.backends.runai.api import RunaiApi
from gputriage.backends.runai.cluster import ClusterReader
from gputriage.backends.runai.jobs import RunaiJobs
from gputriage.backends.wire import Row
from gputriage.model.backend import RunaiSpec
from gputriage.model.cluster_evidence import ClusterEvidence, Inspection, PendingWorkload
from gputriage.transport.sharing import Shared


class RunaiBackend:
    def __init__(self, spec: RunaiSpec, environment: Environment) -> None:
        self._cluster_id = spec.cluster_id
        self._api = RunaiApi(spec, environment)
        self._reader: ClusterReader | None = None
        self._connections: Shared[tuple[Row, ClusterReader]] = Shared(seconds=0)
        pod_source = (
            partial(environment.pod_source, spec.logs_backend) if spec.logs_backend else None
        )
        self.jobs = RunaiJobs(self._api, self._connected_reader, pod_source)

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
        return await (self._reader or await self._connected_reader()).inspect(workload)

    async def read_pins(self, workload: PendingWorkload) -> tuple[str, ...]:
        return await (self._reader or await self._connected_reader()).read_pins(workload)

    async def _connected_reader(self) -> ClusterReader:
        return (await self._connections.get("cluster", self._connect))[1]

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
