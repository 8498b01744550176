"""The Kubernetes backend."""

from collections.abc import Collection

from gputriage.backends.base import Environment
from gputriage.backends.kubernetes.api import KubernetesApi
from gputriage.backends.kubernetes.cluster import KubernetesCluster
from gputriage.backends.kubernetes.holders import KubernetesHolders
from gputriage.backends.kubernetes.jobs import KubernetesJobs
from gputriage.backends.kubernetes.output import KubernetesOutput
from gputriage.evidence.sources import Sources
from gputriage.model.backend import KubernetesSpec


class KubernetesBackend:
    secrets: Collection[str] = ()

    def __init__(self, spec: KubernetesSpec, environment: Environment) -> None:
        self._api, clock = KubernetesApi(environment), environment.clock
        cluster, jobs = (
            KubernetesCluster(self._api, spec.pool_label, clock),
            KubernetesJobs(self._api, clock),
        )
        holders, output = KubernetesHolders(self._api), KubernetesOutput(self._api)
        self.sources = Sources(
            capacity=cluster,
            waiting=cluster,
            holders=holders,
            quotas=holders,
            jobs=jobs,
            events=output,
            logs=output,
            pods=jobs,
        )

    async def close(self) -> None:
        await self._api.close()

    async def probe(self) -> str:
        for plural in ("nodes", "pods", "events"):
            await self._api.get(f"/api/v1/{plural}", {"limit": 1})
        return f"nodes, pods and events are readable at {await self._api.host()}"
