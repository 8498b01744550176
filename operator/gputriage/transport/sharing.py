"""Lets many requests share one piece of work."""

import asyncio
import contextlib
import time
from collections.abc import Awaitable, Callable, Coroutine, Hashable, Iterator
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from gputriage.transport.claims import Party, current_party, on_behalf_of

T = TypeVar("T")

SHARE_SECONDS = 5.0


@dataclass
class Flight(Generic[T]):
    # On the monotonic clock.
    started: float
    task: asyncio.Task[T]
    party: Party

    async def outcome(self) -> T:
        if self.task.done():
            return self.task.result()
        # A caller who joins must not be stuck behind the queue of the tenant who started the work.
        with current_party().backing(self.party.add):
            # One caller's cancellation must not end the others' work.
            return await asyncio.shield(self.task)


class Shared(Generic[T]):
    """Callers with the same key share one outcome, while the work runs and for a short time after."""

    def __init__(self, seconds: float = SHARE_SECONDS) -> None:
        self._seconds = seconds
        self._flights: dict[Hashable, Flight[T]] = {}
        self._running: set[asyncio.Task[T]] = set()

    async def get(
        self, key: Hashable, work: Callable[[], Coroutine[Any, Any, T]], fresh_after: float = 0
    ) -> T:
        return await self.start(key, work, fresh_after).outcome()

    def start(
        self, key: Hashable, work: Callable[[], Coroutine[Any, Any, T]], fresh_after: float = 0
    ) -> Flight[T]:
        """Starts the work, or joins a run of it that started at `fresh_after` or later."""
        flight = self._flights.get(key)
        if flight is None or flight.started < fresh_after:
            with on_behalf_of(*current_party().claims) as party:
                task = asyncio.create_task(work())
            flight = self._flights[key] = Flight(time.monotonic(), task, party)
            self._running.add(flight.task)
            flight.task.add_done_callback(lambda _: self._land(key, flight))
        return flight

    def backdate(self, key: Hashable, started: float) -> None:
        if flight := self._flights.get(key):
            flight.started = min(flight.started, started)

    def _land(self, key: Hashable, flight: Flight[T]) -> None:
        self._running.discard(flight.task)
        if not flight.task.cancelled():
            flight.task.exception()  # Marks it as seen, should every caller have left.
        left = flight.started + self._seconds - time.monotonic()
        if left > 0:
            asyncio.get_running_loop().call_later(left, self._forget, key, flight)
        else:
            self._forget(key, flight)

    def _forget(self, key: Hashable, flight: Flight[T]) -> None:
        if self._flights.get(key) is flight:
            del self._flights[key]

    async def close(self) -> None:
        for task in self._running:
            task.cancel()
        await asyncio.gather(*self._running, return_exceptions=True)


_kept: ContextVar[dict[Hashable, Any] | None] = ContextVar("kept", default=None)


@dataclass
class Freshness:
    """How fresh the watched copies must be for one answer."""

    # The copies must hold every change before this time, on the monotonic clock.
    after: float = 0
    has_used_a_copy: bool = False


def freshness() -> Freshness:
    found: Freshness = (_kept.get() or {}).get(Freshness) or Freshness()
    return found


@contextlib.contextmanager
def one_answer(fresh_after: float = 0) -> Iterator[None]:
    """Inside this block and its tasks, `once_per_answer` does each piece of work only once."""
    kept: dict[Hashable, Any] = {Freshness: Freshness(fresh_after)}
    token = _kept.set(kept)
    try:
        yield
    finally:
        _kept.reset(token)
        # Timers and connections that began here keep the context alive.
        kept.clear()


def first_in_this_answer(key: Hashable, value: T) -> T:
    """The value that this answer first gave for the key."""
    kept = _kept.get()
    found: T = value if kept is None else kept.setdefault(key, value)
    return found


async def once_per_answer(key: Hashable, work: Callable[[], Awaitable[T]]) -> T:
    kept = _kept.get()
    if kept is None:
        return await work()
    found: T = kept[key] if key in kept else await work()
    kept[key] = found
    return found
