"""Keeps the copy of one resource current by watching it, and knows when it may not be.

A quiet watch and a dead connection look alike. So every watch is short, and the copy counts as
current only for a little longer than one watch after the server last ended one on time.
"""

import asyncio
import contextvars
import logging
import time
from collections.abc import Sequence
from contextlib import aclosing
from typing import Any

from gputriage.backends import wire
from gputriage.backends.base import HttpNotFoundError
from gputriage.backends.kubernetes.cache.api import KubernetesApi, OutdatedError
from gputriage.backends.kubernetes.cache.items import event_in
from gputriage.backends.kubernetes.cache.replica import Entries, OnChange, Replica
from gputriage.backends.kubernetes.cache.views import View
from gputriage.backends.wire import Row
from gputriage.model.findings import UnreadableError
from gputriage.model.reasons import Reason
from gputriage.transport.backoff import backoff
from gputriage.transport.claims import FOR_EVERYONE, on_behalf_of
from gputriage.transport.reply import Reply

log = logging.getLogger(__name__)

IDLE_SECONDS = 900
REFUSED_SECONDS = 600
# With GRACE_SECONDS, this bounds a copy's age, which must stay well under the minute of
# inactivity that the rules look for.
WATCH_SECONDS = 20
# Our deadline for a watch is this much later than the server's.
GRACE_SECONDS = 4
# The length of a watch that only catches up.
_BRIEF_SECONDS = 1
# A watch that is busier than this may have ended with more to send.
_MOST_EVENTS_A_SECOND = 500
_MOST_STEPS_AWAITED = 6
_LONGEST_BACKOFF_SECONDS = 15


class Mirror:
    def __init__(self, api: KubernetesApi, views: Sequence[View[Any]], on_change: OnChange) -> None:
        self._api, self._view = api, views[0]
        # Several views share one watch of everything.
        self._query = self._view.query if len(views) == 1 else {}
        self.replica = Replica(views, on_change)
        # When this mirror was last read. All times here are on the monotonic clock.
        self.used = time.monotonic()
        # After this mirror has ended, the earliest time at which a new one may start.
        self.retry_at = 0.0
        # True if this mirror ended because the resource is not installed.
        self.is_absent = False
        # The copy holds every change before this time. None after the watch has failed.
        self._complete_at: float | None = None
        self._wanted_at = 0.0
        self._path = self._version = ""
        self._failures = 0
        self._is_listing = self._is_unwatched_since_list = False
        self._list_error: UnreadableError | None = None
        self._long_watch: asyncio.Timeout | None = None
        self._stepped = asyncio.Event()
        # The task serves all requests, so it must not inherit the context of the one that began it.
        self._task = asyncio.create_task(self._run(), context=contextvars.Context())
        self._task.add_done_callback(lambda _: self._step())

    @property
    def has_ended(self) -> bool:
        return self._task.done()

    async def close(self) -> None:
        self._task.cancel()
        await asyncio.wait([self._task])

    def is_current(self, after: float = 0) -> bool:
        oldest = time.monotonic() - WATCH_SECONDS - _BRIEF_SECONDS - GRACE_SECONDS
        return self._complete_at is not None and self._complete_at >= max(after, oldest)

    def sync_to(self, after: float) -> None:
        """Ends a long watch early, so that the copy catches up with every change before `after`."""
        self._wanted_at = max(self._wanted_at, after)
        if self._long_watch and not (self.is_current(after) or self._long_watch.expired()):
            self._long_watch.reschedule(0)

    async def caught_up(self, after: float) -> bool:
        """Waits for the copy to catch up, and returns whether it did. Raises if a list fails."""
        self.sync_to(after)
        for _ in range(_MOST_STEPS_AWAITED):
            is_failing = self._failures and not self._is_listing
            if self.is_current(after) or is_failing or self.has_ended:
                break
            await self._stepped.wait()
            if self._list_error:
                raise UnreadableError(self._list_error.reason, self._list_error.message)
        return self.is_current(after)

    def _step(self) -> None:
        self._stepped.set()
        self._stepped = asyncio.Event()

    async def _run(self) -> None:
        try:
            # Stop if the backend was edited: its successor makes a copy too, and memory may be short.
            while time.monotonic() - self.used < IDLE_SECONDS and not self._api.is_retired:
                failures = self._failures
                if not await self._advance():
                    break
                self._step()
                if self._failures > failures:
                    longest = _LONGEST_BACKOFF_SECONDS
                    await asyncio.sleep(
                        backoff(self._failures, first=0.5, longest=longest, jitter=0.5)
                    )
        except Exception:
            log.exception("the watch of %s crashed, so they are listed", self._view)
            self.retry_at = time.monotonic() + REFUSED_SECONDS
        finally:
            self._complete_at = None
            self.replica = Replica((), lambda *_: None)

    async def _advance(self) -> bool:
        """Runs one list or one watch. Returns False if the mirror should end."""
        self._list_error, self._is_listing = None, not self._version
        try:
            if self._is_listing:
                return await self._list()
            if self._failures:
                await self._check_history()
            await self._watch()
        except OutdatedError:
            # If no watch has worked since the last list, back off, or we could list in a tight loop.
            self._failures += self._is_unwatched_since_list
            self._complete_at, self._version = None, ""
        except HttpNotFoundError:
            return False  # Its definition has been deleted.
        except UnreadableError as error:
            self._complete_at, self._list_error = None, error if self._is_listing else None
            self._failures += 1
            if error.reason is Reason.PERMISSION_DENIED:
                log.info("%s are not watched: %s", self._view, error.message)
                self.retry_at = time.monotonic() + REFUSED_SECONDS
                return False
        finally:
            self._is_listing = False
        return True

    async def _list(self) -> bool:
        started, entries, path, version = time.monotonic(), Entries(), "", ""

        def note(at: str, page: Row) -> None:
            nonlocal path, version
            path, version = at, wire.text(page, "metadata", "resourceVersion")

        view = self._view
        with on_behalf_of(FOR_EVERYONE):
            items = self._api.walk_served(view.group, view.plural, "", self._query, note)
            async with aclosing(items):
                async for item in items:
                    self.replica.collect(item, entries)
        if not version:
            # The resource is not installed, or its server keeps no history to watch.
            self.is_absent, self.retry_at = not path, started + REFUSED_SECONDS if path else 0
            return False
        self.replica.swap(entries)
        self._path, self._version, self._complete_at = path, version, started
        self._is_unwatched_since_list = True
        return True

    async def _check_history(self) -> None:
        """Detects an etcd restore, after which a watch from our newer version would stay silent."""
        with on_behalf_of(FOR_EVERYONE):
            reply = await self._api.get(self._path, {"limit": 1})
        newest = wire.text(reply.json(), "metadata", "resourceVersion")
        if newest.isdecimal() and self._version.isdecimal() and int(newest) < int(self._version):
            raise OutdatedError

    async def _watch(self) -> None:
        is_brief = self._failures or not self.is_current(self._wanted_at) or self._is_getting_old
        seconds = _BRIEF_SECONDS if is_brief else WATCH_SECONDS
        started, events = time.monotonic(), 0

        def take(line: Reply) -> None:
            nonlocal events
            events += 1
            self._take(line)

        query = {**self._query, "resourceVersion": self._version, "timeoutSeconds": str(seconds)}
        try:
            async with asyncio.timeout(seconds + GRACE_SECONDS) as deadline:
                self._long_watch = None if is_brief else deadline
                await self._api.watch(self._path, query, take)
        except TimeoutError:
            if deadline.when() == 0:
                return  # sync_to ended the watch early.
            raise UnreadableError(Reason.BACKEND_UNREACHABLE, "the watch went silent") from None
        finally:
            self._long_watch = None
        ended = time.monotonic()
        if ended - started < 0.9 * seconds:
            raise UnreadableError(Reason.BACKEND_UNREACHABLE, "the watch was ended early")
        self._failures, self._is_unwatched_since_list = 0, False
        if events <= _MOST_EVENTS_A_SECOND * seconds:
            self._complete_at = max(started, min(ended, started + seconds) - _BRIEF_SECONDS)

    @property
    def _is_getting_old(self) -> bool:
        """True if the copy would go stale before a long watch could end."""
        return not self.is_current(time.monotonic() - GRACE_SECONDS)

    def _take(self, line: Reply) -> None:
        kind, item = event_in(line)
        if kind == "ERROR" and wire.integer(item.row, "code") in (429, 503):
            raise UnreadableError(Reason.BACKEND_UNREACHABLE, "the server is too busy to watch")
        if self._view.is_built_in:
            # A list omits these fields, so drop them to make watched and listed objects alike.
            item.omitted = ("kind", "apiVersion")
        version = item.text("metadata", "resourceVersion")
        if kind == "ERROR" or not version:
            raise OutdatedError
        if kind != "BOOKMARK":
            self.replica.apply(item, is_deleted=kind == "DELETED")
        self._version = version
