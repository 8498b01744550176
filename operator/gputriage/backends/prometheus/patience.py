"""How long an answer waits for Prometheus."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from typing import TypeVar

from gputriage.model.findings import UnreadableError
from gputriage.model.reasons import Reason

T = TypeVar("T")


def too_slow(seconds: float) -> UnreadableError:
    return UnreadableError(
        Reason.BACKEND_UNREACHABLE, f"Prometheus did not answer within {seconds:g}s"
    )


async def within(seconds: float, read: Awaitable[T], began: float | None = None) -> T:
    """Counted from now, or from `began` on the monotonic clock."""
    try:
        async with asyncio.timeout(seconds - (time.monotonic() - began if began else 0)):
            return await read
    except TimeoutError:
        raise too_slow(seconds) from None


async def attempt(read: Awaitable[T]) -> T | UnreadableError:
    try:
        return await read
    except UnreadableError as error:
        return error


class Patience:
    """After one read runs out of time, the next ones fail at once for a while.

    Otherwise a watch of a hundred jobs would wait out the deadline for each.
    """

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self._resting_until = 0.0

    async def wait_for(self, read: Callable[[], Awaitable[T]]) -> T:
        if time.monotonic() >= self._resting_until:
            try:
                async with asyncio.timeout(self.seconds):
                    return await read()
            except TimeoutError:
                self._resting_until = time.monotonic() + 2 * self.seconds
        raise too_slow(self.seconds)
