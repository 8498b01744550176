"""The Kubernetes backend."""

from collections.abc import Collection

from gputriage.backends.base import Environment
from gputriage.backends.kubernetes.api import KubernetesApi
from gputriage.backends.kubernetes.cluster import ClusterReader
from gputriage.backends.kubernetes.jobs import KubernetesJobs
from gputriage.model.backend import KubernetesSpec
from gputriage.model.cluster_evidence import ClusterEvidence, Inspection, PendingWorkload


class KubernetesBackend:
    secrets: Collection[str] = ()

    def __init__(self, spec: KubernetesSpec, environment: Environment) -> None:
        self._api = KubernetesApi(environment)
        self._cluster = ClusterReader(self._api, spec.pool_label)
        self.jobs = KubernetesJobs(self._api, self._cluster)

    async def close(self) -> None:
        await self._api.close()

    async def probe(self) -> str:
        for plural in ("nodes", "pods", "events"):
            await self._api.get(f"/api/v1/{plural}", {"limit": 1})
        return f"nodes, pods and events are readable at {await self._api.host()}"

    async def read_cluster(self) -> ClusterEvidence:
        return (await self._cluster.read()).evidence

    async def inspect(self, workload: PendingWorkload) -> Inspection:
        return await self._cluster.inspect(workload)

    async def read_pins(self, workload: PendingWorkload) -> tuple[str, ...]:
        # A pod's selector and affinity are in its request already.
        return ()
