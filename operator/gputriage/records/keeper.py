"""Runs a follower for each backend, and deletes the records that have expired."""

import asyncio
import contextlib
import contextvars
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import structlog

from gputriage.backends.base import utc_now
from gputriage.engine import Engine
from gputriage.model.backend import DiagnosisBackend
from gputriage.model.findings import UnreadableError
from gputriage.model.request import DiagnosisRequest, JobTarget
from gputriage.records.archive import Archive
from gputriage.records.books import Books
from gputriage.records.counters import Counters
from gputriage.records.follower import Follower
from gputriage.records.layout import UnreadableRecordError
from gputriage.records.readings import alerts_of
from gputriage.records.store import RecordStore
from gputriage.registry import results_in

log = structlog.get_logger(__name__)

_READ_EVERY_SECONDS = 60
# News brings the next reading forward, but a storm of it must not keep the platform busy.
_SHORTEST_PAUSE_SECONDS = 5
_EXPIRE_EVERY_SECONDS = 3600


@dataclass
class _Followed:
    follower: Follower
    has_news: asyncio.Event = field(default_factory=asyncio.Event)
    task: asyncio.Task[None] | None = None
    # The subjects of the alerts at the last look.
    firing: frozenset[str] = frozenset()


class Keeper:
    def __init__(self, store: RecordStore, engine: Engine) -> None:
        self._store, self._engine = store, engine
        self.counters = Counters()
        # The periodic requests that may raise alerts about a backend, by its name.
        self.checks_of: Callable[[str], Sequence[DiagnosisRequest]] = lambda _: ()
        self._archives: dict[str, Archive] = {}
        self._followed: dict[str, _Followed] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        # Until the requests are loaded, it would seem that every incident has ended.
        self._is_running = asyncio.Event()

    def archive_of(self, backend: str) -> Archive:
        if backend not in self._archives:
            self._archives[backend] = Archive(self._store, backend, utc_now, is_writer=True)
        return self._archives[backend]

    def follow(self, name: str, backend: DiagnosisBackend | None) -> None:
        """Takes a backend's present spec. None if it has been deleted or is not valid."""
        followed = self._followed.get(name)
        if backend is None or not backend.spec.is_remembered:
            if followed and followed.task:
                followed.task.cancel()
            self._followed.pop(name, None)
            self.counters.forget(name)
        elif followed:
            followed.follower.backend = backend
            followed.has_news.set()
        else:
            books = Books(self._store, name)
            follower = Follower(backend, self._engine, self.archive_of(name), books, self.counters)
            followed = self._followed[name] = _Followed(follower)
            follower.on_outcome = followed.has_news.set
            # The task outlives its caller, so it must not inherit the caller's claims.
            work = self._keep_following(name, followed)
            followed.task = asyncio.create_task(work, context=contextvars.Context())
            self._tasks.add(followed.task)
            followed.task.add_done_callback(self._tasks.discard)

    def note_bad_ending(self, backend: str, job_id: str) -> None:
        if followed := self._followed.get(backend):
            followed.follower.diagnose_soon(JobTarget(id=job_id))

    def note_answer(self, request: DiagnosisRequest) -> None:
        """Takes a request whose verdict, or that of one of its subjects, has just changed."""
        name = request.spec.backend
        if (followed := self._followed.get(name)) is None:
            return
        for question, result in results_in(request.status):
            for target in question.answerer.worth_keeping(request, result):
                followed.follower.diagnose_soon(target)
            if question.incident and request.spec.period:
                alerts = alerts_of(self.checks_of(name), utc_now())
                firing = frozenset(each.subject for each in alerts.firing)
                if firing != followed.firing:
                    followed.firing = firing
                    followed.has_news.set()

    async def run(self) -> None:
        self._is_running.set()
        while True:
            # A missing CRD or right is reported by the followers.
            with contextlib.suppress(UnreadableError):
                await self._store.delete_expired(utc_now())
            await asyncio.sleep(_EXPIRE_EVERY_SECONDS)

    async def close(self) -> None:
        self._followed.clear()
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        await asyncio.gather(*(each.close() for each in self._archives.values()))

    async def _keep_following(self, name: str, followed: _Followed) -> None:
        await self._is_running.wait()
        last_trouble = ""
        try:
            while True:
                trouble = await self._catch_up(name, followed)
                if trouble and trouble != last_trouble:
                    log.warning("nothing new is being remembered", backend=name, error=trouble)
                last_trouble = trouble
                await asyncio.sleep(_SHORTEST_PAUSE_SECONDS)
                with contextlib.suppress(TimeoutError):
                    pause = _READ_EVERY_SECONDS - _SHORTEST_PAUSE_SECONDS
                    await asyncio.wait_for(followed.has_news.wait(), pause)
        finally:
            await followed.follower.close()

    async def _catch_up(self, name: str, followed: _Followed) -> str:
        """Returns what went wrong, if anything did."""
        followed.has_news.clear()
        try:
            await followed.follower.catch_up(lambda: self.checks_of(name))
        except (UnreadableError, UnreadableRecordError) as error:
            return str(error)
        except Exception:
            log.exception("following a backend crashed", backend=name)
        return ""
