"""The Run:ai backend."""

from collections.abc import Collection

from gputriage.backends.base import Environment
from gputriage.backends.runai.activity import RunaiActivity
from gputriage.backends.runai.api import RunaiApi
from gputriage.backends.runai.capacity import RunaiCapacity
from gputriage.backends.runai.cluster import ClusterFinder
from gputriage.backends.runai.cluster_api import ClusterApi
from gputriage.backends.runai.cluster_logs import ClusterLogs
from gputriage.backends.runai.gpu_use import RunaiGpuUse
from gputriage.backends.runai.jobs import RunaiJobs
from gputriage.backends.runai.logs import LogsBackend
from gputriage.backends.runai.projects import RunaiProjects
from gputriage.backends.runai.runs import RunaiRuns
from gputriage.backends.runai.trails import RunaiTrails
from gputriage.backends.runai.waiting import RunaiWaiting
from gputriage.evidence.sources import Sources
from gputriage.model.backend import RunaiSpec


class RunaiBackend:
    def __init__(self, spec: RunaiSpec, environment: Environment) -> None:
        api, clock = RunaiApi(spec, environment), environment.clock
        self._api, self._cluster = api, ClusterFinder(api, spec.cluster_id)
        self._cluster_api = ClusterApi(spec, api, environment)
        capacity = RunaiCapacity(api, self._cluster, clock)
        waiting, projects = (
            RunaiWaiting(api, self._cluster, clock),
            RunaiProjects(api, self._cluster),
        )
        logs = LogsBackend(spec.logs_backend, environment) if spec.logs_backend else None
        jobs = RunaiJobs(api, self._cluster, capacity, logs, clock)
        self.sources = Sources(
            capacity=capacity,
            records=environment.records,
            waiting=waiting,
            constraints=waiting,
            activity=RunaiActivity(api, self._cluster, clock),
            holders=projects,
            quotas=projects,
            projects=projects,
            jobs=jobs,
            events=jobs,
            logs=logs or ClusterLogs(self._cluster_api, self._cluster, jobs.secrets),
            utilization=jobs,
            runs=RunaiRuns(api, self._cluster, jobs),
            gpu_use=RunaiGpuUse(api, self._cluster, clock),
            trails=RunaiTrails(api, self._cluster, jobs, clock),
            hints={"node_events": "Run:ai's API has no Events of nodes, and no Xid or ECC counts"},
        )

    @property
    def secrets(self) -> Collection[str]:
        return self._api.secrets

    async def close(self) -> None:
        await self._cluster_api.close()
        await self._api.close()

    async def probe(self) -> str:
        cluster = await self._cluster.connected()
        return f"Run:ai cluster {cluster.name} ({cluster.id}) is connected"
