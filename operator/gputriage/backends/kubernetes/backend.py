"""The Kubernetes backend."""

from collections.abc import Collection

from gputriage.backends.base import Environment
from gputriage.backends.kubernetes.accelerators import Catalogue
from gputriage.backends.kubernetes.api import KubernetesApi
from gputriage.backends.kubernetes.capacity import KubernetesCapacity
from gputriage.backends.kubernetes.holders import KubernetesHolders
from gputriage.backends.kubernetes.jobs import KubernetesJobs
from gputriage.backends.kubernetes.node_events import KubernetesNodeEvents
from gputriage.backends.kubernetes.output import KubernetesOutput
from gputriage.backends.kubernetes.store import Store
from gputriage.backends.kubernetes.survey import Survey
from gputriage.backends.kubernetes.waiting import KubernetesWaiting
from gputriage.evidence.sources import Sources
from gputriage.model.backend import KubernetesSpec


class KubernetesBackend:
    secrets: Collection[str] = ()

    def __init__(self, spec: KubernetesSpec, environment: Environment) -> None:
        self._api = KubernetesApi(environment)
        store, catalogue = Store(self._api), Catalogue(spec.accelerators)

        def survey(namespace: str) -> Survey:
            return Survey(store, catalogue, environment.clock(), namespace)

        jobs, holders = KubernetesJobs(survey), KubernetesHolders(survey)
        output = KubernetesOutput(self._api)
        self.sources = Sources(
            capacity=KubernetesCapacity(survey, spec.pool_label),
            waiting=KubernetesWaiting(survey, spec.pool_label),
            holders=holders,
            quotas=holders,
            projects=holders,
            jobs=jobs,
            names=jobs,
            events=output,
            logs=output,
            pods=jobs,
            node_events=KubernetesNodeEvents(survey),
            runs=jobs,
        )

    async def close(self) -> None:
        await self._api.close()

    async def probe(self) -> str:
        for plural in ("nodes", "pods", "events"):
            await self._api.get(f"/api/v1/{plural}", {"limit": 1})
        return f"nodes, pods and events are readable at {await self._api.host()}"
