"""Stores one backend's ledger, and moves each day that has closed to a record of its own."""

import contextlib
from dataclasses import replace
from datetime import datetime, timedelta

from gputriage.model.record import RecordType
from gputriage.records import layout
from gputriage.records.store import RecordConflictError, RecordStore
from gputriage.rules.history.entries import day_of, start_of
from gputriage.rules.history.ledger import new_ledger
from gputriage.rules.history.state import Ledger

# A new ledger begins with what the platform still shows of this long ago.
_FIRST_LOOK_BACK = timedelta(days=7)
_A_DAY = timedelta(days=1)


class Books:
    def __init__(self, store: RecordStore, backend: str) -> None:
        self._store, self._backend = store, backend
        # The ledger as it is stored, or None if it must be read.
        self.ledger: Ledger | None = None
        self._version: str | None = None
        self._expires: datetime | None = None

    async def read(self, now: datetime, keep: timedelta) -> Ledger:
        record = await self._store.get(layout.record_name(self._backend, None))
        self._version = record.metadata.resource_version if record else None
        self._expires = record.spec.expires if record else None
        if record:
            self.ledger = layout.only_fact(record, Ledger)
        else:
            self.ledger = new_ledger(await self._first_uncounted(now, keep), now)
        return self.ledger

    async def write(self, ledger: Ledger, keep: timedelta) -> None:
        """Fails if another leader has written since this one read, so no entry is made twice."""
        stored, self.ledger = self.ledger, None
        assert stored
        # Only days that the stored ledger has closed are moved. Whoever moves one writes the same.
        for day in (each for each in stored.days if each.date < stored.first_open_day):
            expires = start_of(day.date) + _A_DAY + keep
            lines = [layout.as_line(day)]
            record = layout.new_record(self._backend, RecordType.DAY, day.date, expires, lines)
            with contextlib.suppress(RecordConflictError):
                await self._store.write(record, None)
        still_open = tuple(each for each in ledger.days if each.date >= stored.first_open_day)
        ledger = replace(ledger, days=still_open)
        expires = start_of(day_of(ledger.until)) + _A_DAY + keep
        self._expires = max(expires, self._expires or expires)
        lines = [layout.as_line(ledger)]
        record = layout.new_record(self._backend, RecordType.LEDGER, None, self._expires, lines)
        self._version = await self._store.write(record, self._version)
        self.ledger = ledger

    async def _first_uncounted(self, now: datetime, keep: timedelta) -> datetime:
        """Days can outlive their ledger, if someone deletes it."""
        backend = f"{layout.BACKEND_LABEL}={layout.label_value(self._backend)}"
        days = self._store.list(f"{backend},{layout.TYPE_LABEL} in ({RecordType.DAY})")
        ends = [start_of(each.spec.day) + _A_DAY async for each in days if each.spec.day]
        earliest = start_of(day_of(now - min(keep, _FIRST_LOOK_BACK)))
        return min(max([earliest, *ends]), now - timedelta(seconds=1))
