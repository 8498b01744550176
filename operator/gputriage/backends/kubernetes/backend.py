"""The Kubernetes backend."""

from collections.abc import Collection

from gputriage.backends.base import Environment
from gputriage.backends.kubernetes.accelerators import Catalogue
from gputriage.backends.kubernetes.cache.api import KubernetesApi
from gputriage.backends.kubernetes.cache.store import Store
from gputriage.backends.kubernetes.cache.survey import Survey
from gputriage.backends.kubernetes.cluster_sources import with_cluster_sources
from gputriage.backends.kubernetes.jobs.output import KubernetesOutput
from gputriage.backends.kubernetes.jobs.source import KubernetesJobs
from gputriage.backends.kubernetes.trails.saved_logs import SavedLogs
from gputriage.backends.kubernetes.trails.tombstones import Tombstones
from gputriage.evidence.sources import Sources
from gputriage.model.backend import KubernetesSpec


class KubernetesBackend:
    secrets: Collection[str] = ()

    def __init__(self, spec: KubernetesSpec, environment: Environment) -> None:
        self._api = KubernetesApi(environment)
        catalogue = Catalogue(spec.accelerators)
        output = KubernetesOutput(self._api)
        tombstones = Tombstones(catalogue, environment.clock)
        self._saved_logs = SavedLogs(output, catalogue)
        self._store = Store(self._api)
        if environment.keeps_copies:
            # It knows every view, and so imports the whole backend.
            from gputriage.backends.kubernetes.watched import WatchedStore

            self._store = WatchedStore(
                self._api, catalogue, environment, tombstones, self._saved_logs
            )

        def survey(namespace: str) -> Survey:
            return Survey(self._store, catalogue, environment.clock(), namespace)

        jobs = KubernetesJobs(survey)
        of_jobs = Sources(
            records=environment.records,
            jobs=jobs,
            names=jobs,
            events=output,
            logs=self._saved_logs,
            log_starts=output,
            pods=jobs,
            runs=jobs,
        )
        self.sources = with_cluster_sources(
            of_jobs,
            survey,
            spec.pool_label,
            tombstones,
            self._saved_logs,
            keeps_copies=environment.keeps_copies,
        )

    async def close(self) -> None:
        await self._store.close()
        await self._saved_logs.close()
        await self._api.close()

    async def probe(self) -> str:
        for plural in ("nodes", "pods", "events"):
            await self._api.get(f"/api/v1/{plural}", {"limit": 1})
        return f"nodes, pods and events are readable at {await self._api.host()}"
