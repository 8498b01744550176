"""The PAI-DLC backend."""

from collections.abc import Collection

from gputriage.backends.base import Environment
from gputriage.backends.dlc import api
from gputriage.backends.dlc.api import DlcApi
from gputriage.backends.dlc.cluster import QuotaReader
from gputriage.backends.dlc.jobs import DlcJobs
from gputriage.model.backend import DlcSpec
from gputriage.model.cluster_evidence import ClusterEvidence, Inspection, PendingWorkload


class DlcBackend:
    def __init__(self, spec: DlcSpec, environment: Environment) -> None:
        self._spec = spec
        self._api = DlcApi(spec, environment)
        self.jobs = DlcJobs(self._api, spec)
        self._quotas = QuotaReader(self._api, spec, self.jobs)

    @property
    def secrets(self) -> Collection[str]:
        return self._api.secrets

    async def close(self) -> None:
        await self._api.close()

    async def probe(self) -> str:
        reached, one = f"PAI-DLC in {self._spec.region} answers", {"PageSize": 1}
        if workspace := self._spec.workspace_id:
            await self._api.items(api.LIST_JOBS, query=self.jobs.listing(workspace, one))
            return f"{reached} for the workspace {workspace}"
        await self._api.items(api.ECS_SPECS, query=one)
        return f"{reached}; with no workspaceId, its quotas cannot be judged"

    async def read_cluster(self) -> ClusterEvidence:
        return await self._quotas.read()

    async def inspect(self, workload: PendingWorkload) -> Inspection:
        return await self._quotas.inspect(workload)

    async def read_pins(self, workload: PendingWorkload) -> tuple[str, ...]:
        """None beyond a job's assigned nodes, which its pods' affinity already holds."""
        return ()
