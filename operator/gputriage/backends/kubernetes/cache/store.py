"""Lists the cluster's objects, from a watched copy where there is one, or else from the server."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import aclosing
from typing import Any, TypeVar

from gputriage.backends.kubernetes.cache.api import KubernetesApi
from gputriage.backends.kubernetes.cache.mirror import IDLE_SECONDS, Mirror
from gputriage.backends.kubernetes.cache.replica import OnChange
from gputriage.backends.kubernetes.cache.views import MALFORMED, Listing, View
from gputriage.transport.sharing import Shared, freshness, once_per_answer

T = TypeVar("T")

# An API group and a plural.
_Resource = tuple[str, str]

BY_NAME = "metadata.name="
# Reads of one namespace or name within this time count as one question, and start no watch.
_ONE_QUESTION_SECONDS = 20
_DISTRUSTED_SECONDS = 120


class Store:
    def __init__(
        self,
        api: KubernetesApi,
        mirrored: Iterable[View[Any]] = (),
        on_change: OnChange = lambda *_: None,
    ) -> None:
        """The views in `mirrored` are watched from their first use. Other views are always listed."""
        self.api, self._on_change = api, on_change
        self._lists: Shared[Listing[Any]] = Shared(seconds=0)
        self._views: dict[_Resource, list[View[Any]]] = defaultdict(list)
        for view in dict.fromkeys(mirrored):
            self._views[view.group, view.plural].append(view)
        self._mirrors: dict[_Resource, Mirror] = {}
        self._first_narrow_use: dict[_Resource, float] = {}

    async def close(self) -> None:
        self._views.clear()
        await asyncio.gather(*(mirror.close() for mirror in self._mirrors.values()))

    async def list(self, view: View[T], namespace: str = "") -> Listing[T]:
        """Empty if the resource is not installed. One answer lists a resource only once."""
        namespace, after = namespace if view.is_namespaced else "", freshness().after

        async def read() -> Listing[T]:
            return await self._from_mirror(view, namespace, after) or await self._lists.get(
                (view, namespace), lambda: self._from_server(view, namespace), after
            )

        return await once_per_answer((self, view, namespace, after), read)

    def copied(self, view: View[T], namespace: str = "") -> Sequence[T]:
        """What the watched copy holds now, however old. This makes no call and starts no watch."""
        mirror = self._mirrors.get((view.group, view.plural))
        if mirror is None or mirror.has_ended:
            return ()
        return mirror.replica.listing(view, namespace).items

    def require_fresh_reads(self) -> bool:
        """Makes this answer's later reads wait for fresh data.

        Returns True if the answer has already used a cached copy, and so should read again.
        """
        wanted = freshness()
        if wanted.after or not wanted.has_used_a_copy:
            return False
        wanted.after = time.monotonic()
        return True

    async def drop_copies(self) -> None:
        """Drops the watched copies. Reads go to the server for a while, and then watches resume."""
        for mirror in self._mirrors.values():
            mirror.retry_at = time.monotonic() + _DISTRUSTED_SECONDS
        await asyncio.gather(*(mirror.close() for mirror in self._mirrors.values()))

    async def _from_server(self, view: View[T], namespace: str) -> Listing[T]:
        found: Listing[T] = Listing([], [])
        items = self.api.walk_served(view.group, view.plural, namespace, view.query)
        async with aclosing(items):
            async for item in items:
                try:
                    if (kept := view.kept_of(item)) is not None:
                        found.items.append(kept)
                except MALFORMED:
                    found.malformed.append(item.text("metadata", "name"))
        return found

    async def _from_mirror(self, view: View[T], namespace: str, after: float) -> Listing[T] | None:
        resource = (view.group, view.plural)
        whole = next((v for v in self._views.get(resource, ()) if v.keep == view.keep), None)
        name = view.fields.removeprefix(BY_NAME) if view.fields.startswith(BY_NAME) else ""
        if whole is None or whole.fields != ("" if name else view.fields):
            return None
        # A list of one namespace or name is cheap for the server, so it never waits for a mirror.
        is_narrow = bool(namespace or name)
        mirror = self._mirror(resource, is_narrow=is_narrow)
        if mirror is None:
            return None
        if after and not is_narrow:
            # The answer will read the other mirrors next, so let them all catch up in parallel.
            for each in self._mirrors.values():
                each.sync_to(after)
        if not (mirror.is_current(after) if is_narrow else await mirror.caught_up(after)):
            return Listing([], []) if mirror.is_absent and not is_narrow else None
        freshness().has_used_a_copy = True
        return mirror.replica.listing(whole, namespace, name)

    def _mirror(self, resource: _Resource, *, is_narrow: bool) -> Mirror | None:
        mirror, now = self._mirrors.get(resource), time.monotonic()
        if mirror is None or mirror.has_ended:
            if (mirror and now < mirror.retry_at) or (is_narrow and not self._recurs(resource)):
                return None
            mirror = Mirror(self.api, self._views[resource], self._on_change)
            self._mirrors[resource] = mirror
        mirror.used = now
        return mirror

    def _recurs(self, resource: _Resource) -> bool:
        now = time.monotonic()
        age = now - self._first_narrow_use.setdefault(resource, now)
        if age > IDLE_SECONDS:
            self._first_narrow_use[resource] = now
        return _ONE_QUESTION_SECONDS <= age <= IDLE_SECONDS
