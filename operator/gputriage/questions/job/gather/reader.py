"""Reads one job's logs, events and metrics. A failed read is recorded as a gap."""

from datetime import datetime

from gputriage.evidence.base import or_gap
from gputriage.evidence.jobs import Job, JobPod, SanityPhase, Usage
from gputriage.evidence.messages import Message
from gputriage.evidence.sources import Sources
from gputriage.model.findings import Gap

_EVENTS = 50


class JobReader:
    def __init__(self, sources: Sources, job: Job) -> None:
        self._sources, self.job = sources, job
        self.gaps: list[Gap] = []

    def _lacks(self, source: str, name: str) -> None:
        self.gaps.append(self._sources.missing(source).as_gap(name, essential=False))

    async def log(
        self, pod: JobPod, lines: int, since: datetime | None = None, *, essential: bool = True
    ) -> tuple[str, ...] | None:
        if self._sources.logs is None:
            self._lacks("logs", "logs")
            return None
        read = self._sources.logs.read_log(self.job, pod, lines, since)
        return await or_gap(read, "logs", self.gaps, essential=essential)

    async def optional_log(
        self, pod: JobPod, lines: int, gaps: list[Gap]
    ) -> tuple[str, ...] | None:
        """A log that no verdict depends on. The caller decides whether its gap is worth showing."""
        if self._sources.logs is None or pod.is_gone:
            return None
        read = self._sources.logs.read_log(self.job, pod, lines, None)
        return await or_gap(read, "logs of earlier attempts", gaps, essential=False)

    async def log_start(self, pod: JobPod) -> tuple[str, ...] | None:
        if self._sources.log_starts is None:
            return None
        return await or_gap(self._sources.log_starts.read_log_start(self.job, pod), "logs", [])

    async def events(self, pod: JobPod | None, name: str) -> tuple[Message, ...]:
        if self._sources.events is None:
            self._lacks("events", name)
            return ()
        read = self._sources.events.read_events(self.job, pod, _EVENTS)
        return await or_gap(read, name, self.gaps) or ()

    async def usage(self, start: datetime, end: datetime) -> Usage | None:
        if self._sources.utilization is None:
            return None
        read = self._sources.utilization.read_usage(self.job, start, end)
        return await or_gap(read, "utilization", self.gaps, essential=False)

    async def sanity_check(self) -> tuple[SanityPhase, ...] | None:
        if self._sources.sanity_checks is None:
            self._lacks("sanity_checks", "sanity check")
            return None
        read = self._sources.sanity_checks.read_sanity_check(self.job)
        return await or_gap(read, "sanity check", self.gaps)
