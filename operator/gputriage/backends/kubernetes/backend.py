"""The Kubernetes backend."""

from collections.abc import Collection
from typing import Any

from gputriage.backends.base import Environment
from gputriage.backends.kubernetes.accelerators import Catalogue
from gputriage.backends.kubernetes.cache.api import KubernetesApi
from gputriage.backends.kubernetes.cache.store import Store
from gputriage.backends.kubernetes.cache.survey import Survey
from gputriage.backends.kubernetes.cache.views import View
from gputriage.backends.kubernetes.holders.source import KubernetesHolders
from gputriage.backends.kubernetes.jobs.output import KubernetesOutput
from gputriage.backends.kubernetes.jobs.source import KubernetesJobs
from gputriage.backends.kubernetes.nodes import pool_labels
from gputriage.backends.kubernetes.nodes.capacity import KubernetesCapacity
from gputriage.backends.kubernetes.nodes.changes import Changes
from gputriage.backends.kubernetes.nodes.health_events import KubernetesNodeEvents
from gputriage.backends.kubernetes.nodes.known_nodes import KnownNodes
from gputriage.backends.kubernetes.proposals.source import KubernetesProposals
from gputriage.backends.kubernetes.rights import READS
from gputriage.backends.kubernetes.trails.announcer import Announcer
from gputriage.backends.kubernetes.trails.saved_logs import SavedLogs
from gputriage.backends.kubernetes.trails.source import KubernetesTrails
from gputriage.backends.kubernetes.trails.tombstones import Tombstones
from gputriage.backends.kubernetes.waiting.source import KubernetesWaiting
from gputriage.evidence.sources import Sources
from gputriage.model.backend import KubernetesSpec


class KubernetesBackend:
    secrets: Collection[str] = ()

    def __init__(self, spec: KubernetesSpec, environment: Environment) -> None:
        self._api = KubernetesApi(environment)
        catalogue = Catalogue(spec.accelerators)
        self._changes = Changes(catalogue, environment.clock, environment.on_change)
        mirrored = READS if environment.keeps_copies else ()
        self._store = Store(self._api, mirrored, self._note_change)
        self._tombstones = Tombstones(catalogue, environment.clock)
        self._announcer = Announcer(
            self._store, self._tombstones, catalogue, environment.on_bad_ending
        )

        def survey(namespace: str) -> Survey:
            return Survey(self._store, catalogue, environment.clock(), namespace)

        jobs = KubernetesJobs(survey)
        holders = KubernetesHolders(survey, remembers=environment.keeps_copies)
        nodes = KnownNodes(spec.pool_label, remembers=environment.keeps_copies)
        capacity = KubernetesCapacity(survey, nodes)
        output = KubernetesOutput(self._api)
        self._saves_logs, self._saved_logs = environment.remembers, SavedLogs(output, catalogue)
        self.sources = Sources(
            capacity=capacity,
            records=environment.records,
            waiting=KubernetesWaiting(survey, spec.pool_label),
            holders=holders,
            quotas=holders,
            projects=holders,
            jobs=jobs,
            names=jobs,
            events=output,
            logs=self._saved_logs,
            log_starts=output,
            pods=jobs,
            node_events=KubernetesNodeEvents(survey),
            runs=jobs,
            proposals=KubernetesProposals(
                survey, capacity, pool_labels.candidates(spec.pool_label)
            ),
            trails=KubernetesTrails(survey, self._tombstones, self._saved_logs),
        )

    def _note_change(self, view: View[Any], before: Any, after: Any) -> None:
        self._changes.note(view, before, after)
        self._tombstones.note(before, after)
        self._announcer.note(before, after)
        if self._saves_logs:
            self._saved_logs.note(before, after)

    async def close(self) -> None:
        await self._store.close()
        self._changes.close()
        self._announcer.close()
        await self._saved_logs.close()
        await self._api.close()

    async def probe(self) -> str:
        for plural in ("nodes", "pods", "events"):
            await self._api.get(f"/api/v1/{plural}", {"limit": 1})
        return f"nodes, pods and events are readable at {await self._api.host()}"
