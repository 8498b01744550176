"""Remembers the long histories, which are costly to read and change only at their end."""

import asyncio
import time

from gputriage.backends.prometheus.api import PrometheusApi
from gputriage.backends.prometheus.history import History, read_history
from gputriage.backends.prometheus.patience import attempt
from gputriage.backends.prometheus.promql import Series
from gputriage.model.findings import UnreadableError
from gputriage.model.reasons import Reason
from gputriage.transport.sharing import Shared

# How far each history reaches into the one before, so that a remembered one leaves no hole.
OVERLAP_SECONDS = 1800

_KEEP_SECONDS = 600
_RETRY_SECONDS = 30


class Scans:
    def __init__(self, api: PrometheusApi, series: Series) -> None:
        self._api, self._series = api, series
        self._flights: Shared[History | UnreadableError] = Shared(_KEEP_SECONDS)
        self._last: dict[tuple[int, int], History] = {}

    async def close(self) -> None:
        await self._flights.close()

    async def read(self, oldest: int, newest: int, now: int, wait_seconds: float) -> History:
        """Between two ages, in seconds. A scan that outlasts the wait goes on, for a later call."""

        async def scan() -> History | UnreadableError:
            seconds = oldest - newest + OVERLAP_SECONDS
            outcome = await attempt(read_history(self._api, self._series, seconds, now - newest))
            if isinstance(outcome, History):
                self._last[oldest, newest] = outcome
            return outcome

        key = (oldest, newest, now // _KEEP_SECONDS)
        flight = self._flights.start(key, scan)
        if flight.task.done() and not is_whole(flight.task.result()):
            flight = self._flights.start(key, scan, time.monotonic() - _RETRY_SECONDS)
        await asyncio.wait([flight.task], timeout=wait_seconds)

        last = self._last.get((oldest, newest))
        if last and 0 <= now - newest - last.end <= 2 * _KEEP_SECONDS:
            return last
        outcome = flight.task.result() if flight.task.done() else _unfinished()
        if isinstance(outcome, UnreadableError):
            raise outcome.with_traceback(None)
        return outcome


def is_whole(outcome: History | UnreadableError) -> bool:
    return isinstance(outcome, History) and not outcome.is_partial


def _unfinished() -> UnreadableError:
    return UnreadableError(
        Reason.BACKEND_UNREACHABLE, "Prometheus is slow to search the GPUs' older history"
    )
