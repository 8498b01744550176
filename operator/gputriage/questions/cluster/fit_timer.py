"""How long each workload has fitted on free GPUs, which only repeated checks can know."""

from dataclasses import replace
from datetime import datetime, timedelta

from cachetools import LRUCache

from gputriage.rules.waiting.fit import Fit
from gputriage.rules.waiting.pools import Waiting

# After so many missed checks, it may have stopped fitting unseen.
_MOST_MISSED = 3


class FitTimer:
    def __init__(self) -> None:
        # By workload: when it was first and last seen to fit.
        self._seen: LRUCache[tuple[str, datetime], tuple[datetime, datetime]] = LRUCache(20_000)

    def timed(
        self, waiting: Waiting, now: datetime, period: timedelta, threshold: timedelta
    ) -> Waiting:
        key = (waiting.id, waiting.workload.since)
        first, last = self._seen.pop(key, (now, now))
        if Fit.YES not in waiting.fits.values():
            return waiting
        if waiting.outlook and waiting.outlook.rests_on_a_guess:
            return waiting
        if now - last > _MOST_MISSED * period:
            first = now
        self._seen[key] = (first, now)
        has_run = first < now and now - first >= threshold
        return replace(waiting, fitting_since=first) if has_run else waiting
