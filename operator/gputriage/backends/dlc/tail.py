"""Reads the end of a log or of a list of events.

DLC caps both and has no paging, and it does not document which end a cap keeps. So the first reply
that fills its cap is compared with a shorter one. If the start is kept, the window is narrowed
until a reply has room to spare.
"""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from datetime import datetime

from cachetools import LRUCache

from gputriage.model.findings import UnreadableError
from gputriage.model.reasons import Reason

_WIDE_CAP = 2000
_MOST_HALVINGS = 16


@dataclass(frozen=True)
class Stream:
    job_id: str
    # Takes the cap, and a later start than the stream's own.
    fetch: Callable[[int, datetime | None], Awaitable[list[str]]]
    start: datetime
    end: datetime


class Tail:
    def __init__(self) -> None:
        self._keeps_oldest: bool | None = None
        self._lock = asyncio.Lock()
        # Lines that are all alike settle nothing, and a job's other pods would print the same.
        self._compared: LRUCache[str, bool] = LRUCache(256)

    async def read(self, stream: Stream, count: int) -> list[str]:
        if not self._keeps_oldest:
            lines = await stream.fetch(count, None)
            if len(lines) != count or not await self._is_the_start(stream, lines):
                return lines[-count:]
        return (await _narrow(stream, max(count, _WIDE_CAP)))[-count:]

    async def _is_the_start(self, stream: Stream, lines: list[str]) -> bool:
        async with self._lock:
            is_open = self._keeps_oldest is None and stream.job_id not in self._compared
            if is_open and len(lines) > 1:
                fewer = await stream.fetch(len(lines) - 1, None)
                self._compared[stream.job_id] = True
                if len(fewer) == len(lines) - 1 and lines[:-1] != lines[1:]:
                    self._keeps_oldest = fewer == lines[:-1]
            return bool(self._keeps_oldest)


async def _narrow(stream: Stream, cap: int) -> list[str]:
    lines = await stream.fetch(cap, None)
    if len(lines) < cap:
        return lines
    too_early, too_late = stream.start, stream.end
    for _ in range(_MOST_HALVINGS):
        middle = too_early + (too_late - too_early) / 2
        lines = await stream.fetch(cap, middle)
        if 0 < len(lines) < cap:
            return lines
        too_early, too_late = (middle, too_late) if lines else (too_early, middle)
    raise UnreadableError(
        Reason.EVIDENCE_MISSING,
        f"the end was out of reach: even the shortest window holds over {cap} lines",
    )
