"""A store of records in memory, and the parts of an operator that write to it."""

import itertools
import re
from datetime import timedelta

from gputriage.engine import Engine
from gputriage.model.backend import DiagnosisBackend
from gputriage.model.reasons import Reason
from gputriage.model.record import DiagnosisRecord
from gputriage.records.archive import Archive
from gputriage.records.books import Books
from gputriage.records.counters import Counters
from gputriage.records.follower import Follower
from gputriage.records.store import RecordConflictError
from gputriage.rules.history.totals import by_project
from tests.support.week import WeekPlatform

_versions = itertools.count(1)


async def _nothing(*_, **__):
    pass


class MemoryStore:
    """Stores can share `records`. `on_call` is awaited before each call and after each write."""

    def __init__(self, records, on_call=_nothing):
        self.records, self.on_call = records, on_call

    async def list(self, selector):
        await self.on_call()
        equal = re.findall(r"([^,]+)=([^,]+)", selector)
        label, types = re.search(r"([^,]+) in \((.*)\)", selector).groups()
        for record in list(self.records.values()):
            labels = record.metadata.labels
            if labels.get(label) in types.split(",") and all(labels.get(k) == v for k, v in equal):
                yield record

    async def get(self, name):
        await self.on_call()
        return self.records.get(name)

    async def write(self, record, replaces):
        await self.on_call()
        old = self.records.get(record.metadata.name)
        if replaces != (old.metadata.resource_version if old else None):
            raise RecordConflictError(Reason.EVIDENCE_MISSING, "the object has been modified")
        body, version = record.to_json(), str(next(_versions))
        body["metadata"]["resourceVersion"] = version
        self.records[record.metadata.name] = DiagnosisRecord.model_validate(body)
        await self.on_call(record)
        return version


def backend_keeping(keep="720h"):
    spec = {"kubernetes": {}, "history": {"keep": keep}}
    return DiagnosisBackend.model_validate({"metadata": {"name": "default"}, "spec": spec})


class Leader:
    def __init__(self, week, records, on_call=_nothing, behind=timedelta()):
        def clock():
            return week.now - behind

        def open_backend(_spec, environment):
            self.platform.offer(environment.records)
            return self.platform

        self.platform, self.store = WeekPlatform(week, on_call), MemoryStore(records, on_call)
        self.archive = Archive(self.store, "default", clock, is_writer=True)
        self.engine = Engine(_nothing, share_seconds=0, clock=clock, open_backend=open_backend)
        self.engine.records_of = lambda _: self.archive
        self.counters, books = Counters(), Books(self.store, "default")
        self.follower = Follower(backend_keeping(), self.engine, self.archive, books, self.counters)

    async def close(self):
        await self.follower.close()
        await self.archive.close()
        await self.engine.__aexit__()


async def read_totals(week, records):
    """As a new reader finds them, and summed by project."""
    archive = Archive(MemoryStore(records), "default", lambda: week.now, is_writer=False)
    totals = await archive.read_totals(timedelta(days=60).total_seconds())
    return totals, by_project(each for day in totals.days for each in day.projects)
