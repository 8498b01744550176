"""The operator's watched copy of the cluster, and what follows from each change in it."""

from typing import Any

from gputriage.backends.base import Environment
from gputriage.backends.kubernetes.accelerators import Catalogue
from gputriage.backends.kubernetes.cache.api import KubernetesApi
from gputriage.backends.kubernetes.cache.store import Store
from gputriage.backends.kubernetes.cache.views import View
from gputriage.backends.kubernetes.nodes.changes import Changes
from gputriage.backends.kubernetes.rights import READS
from gputriage.backends.kubernetes.trails.announcer import Announcer
from gputriage.backends.kubernetes.trails.saved_logs import SavedLogs
from gputriage.backends.kubernetes.trails.tombstones import Tombstones


class WatchedStore(Store):
    def __init__(
        self,
        api: KubernetesApi,
        catalogue: Catalogue,
        environment: Environment,
        tombstones: Tombstones,
        saved_logs: SavedLogs,
    ) -> None:
        super().__init__(api, READS, self._note_change)
        self._changes = Changes(catalogue, environment.clock, environment.on_change)
        self._announcer = Announcer(self, tombstones, catalogue, environment.on_bad_ending)
        self._tombstones = tombstones
        self._saved_logs = saved_logs if environment.remembers else None

    def _note_change(self, view: View[Any], before: Any, after: Any) -> None:
        self._changes.note(view, before, after)
        self._tombstones.note(before, after)
        self._announcer.note(before, after)
        if self._saved_logs:
            self._saved_logs.note(before, after)

    async def close(self) -> None:
        await super().close()
        self._changes.close()
        self._announcer.close()
