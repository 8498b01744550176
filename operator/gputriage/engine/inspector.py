"""Inspects the pending workloads that the rules ask for, within a budget of calls and time."""

import asyncio
import contextlib
from dataclasses import replace
from datetime import datetime, timedelta

from cachetools import TTLCache

from gputriage.backends.base import Backend
from gputriage.model.cluster_evidence import Inspection, PendingWorkload
from gputriage.model.findings import UnreadableError
from gputriage.model.reasons import Reason
from gputriage.rules.pools import selection
from gputriage.rules.pools.selection import Inspected
from gputriage.rules.pools.survey import Survey, Waiting
from gputriage.transport.sharing import Shared

_CALLS_A_RUN = 380
_SECONDS_A_RUN = 60
# Each run reads this many known workloads again, the longest unread first. A small cluster is
# thus always fresh, and a large one costs few calls while nothing changes.
_REREADS_A_RUN = 30
_REMEMBER = timedelta(minutes=30)


class Inspector:
    def __init__(self, backend: Backend, share_seconds: float) -> None:
        self._backend = backend
        self._reads: Shared[Inspection] = Shared(share_seconds)
        self._pins: Shared[tuple[str, ...]] = Shared(share_seconds)
        self._memory: TTLCache[PendingWorkload, tuple[datetime, Inspection]] = TTLCache(
            maxsize=20_000, ttl=_REMEMBER.total_seconds()
        )

    async def close(self) -> None:
        await asyncio.gather(self._reads.close(), self._pins.close())

    async def inspect(self, survey: Survey, not_before: float) -> dict[str, Inspected]:
        done, rereads = ({}, []) if not_before else self._recall(survey)
        calls = 0
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(_SECONDS_A_RUN):
                wanted = rereads or selection.next_round(survey, done)
                while wanted := wanted[: max(0, _CALLS_A_RUN - calls)]:
                    reads = (self._read(w, survey.evidence.as_of, done) for w in wanted)
                    calls += sum(await asyncio.gather(*reads))
                    if len(wanted) > 8 and all(done[w.id].inspection.gap for w in wanted):
                        break  # The platform is failing, and more calls would not help it.
                    wanted = selection.next_round(survey, done)
        return _without_unconfirmed_suspects(done)

    def _recall(self, survey: Survey) -> tuple[dict[str, Inspected], list[Waiting]]:
        known = [
            (*entry, waiting)
            for waiting in selection.candidates(survey)
            if (entry := self._memory.get(waiting.workload))
        ]
        known.sort(key=lambda entry: entry[0])
        done = {w.id: Inspected.of(w, replace(seen, remembered=True)) for _, seen, w in known}
        return done, [waiting for *_, waiting in known[:_REREADS_A_RUN]]

    async def _read(self, waiting: Waiting, as_of: datetime, done: dict[str, Inspected]) -> int:
        """Returns the number of calls. Runs on the same snapshot share them."""
        workload, calls = waiting.workload, 1
        key = (workload.id, as_of)
        try:
            inspection = await self._reads.get(key, lambda: self._backend.inspect(workload))
        except UnreadableError as error:
            inspection = Inspection((), gap=error.as_gap("events"))
        earlier = self._memory.pop(workload, None)
        inspected = Inspected.of(waiting, inspection)
        if inspected.classification.wants_pins:
            pins = earlier[1].pins if earlier else None
            if pins is None:
                calls += 1
                # A pin only adds detail to the message.
                with contextlib.suppress(UnreadableError):
                    pins = await self._pins.get(key, lambda: self._backend.read_pins(workload))
            inspected = Inspected.of(waiting, replace(inspection, pins=pins))
        done[workload.id] = inspected
        if inspection.gap is None:
            self._memory[workload] = (as_of, inspected.inspection)
        return calls


def _without_unconfirmed_suspects(done: dict[str, Inspected]) -> dict[str, Inspected]:
    """If the budget ran out first, a remembered suspect alone must not make its pool STUCK."""
    confirmed = {
        pool
        for each in done.values()
        if not each.inspection.remembered
        for pool in each.classification.waiting.fits
        if each.classification.accuses(pool)
    }
    error = UnreadableError(Reason.EVIDENCE_MISSING, "there was no time to read them again")
    for workload_id, each in done.items():
        classification = each.classification
        if any(
            classification.accuses(p) and p not in confirmed for p in classification.waiting.fits
        ):
            unread = Inspection((), gap=error.as_gap("events"))
            done[workload_id] = Inspected.of(classification.waiting, unread)
    return done
