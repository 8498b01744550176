"""What a backend's watches know of its running jobs, and from that, when each is worth a call."""

from collections.abc import Hashable
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import Enum, auto

from cachetools import LRUCache

from gputriage.evidence.jobs import Job
from gputriage.model.findings import Gap
from gputriage.transport.sharing import Shared
from gputriage.transport.turns import Turns

_MOST_JOBS = 50_000
_CHECKS_AT_ONCE, _CHECKS_AT_ONCE_A_TENANT = 64, 16


@dataclass(frozen=True, slots=True)
class Heard:
    """It holds for every threshold."""

    # The job wrote a line at this time or later.
    time: datetime
    checked: datetime
    # With only the pod that wrote it.
    speaker: Job
    has_timestamps: bool


class Found(Enum):
    NO_HANG = auto()
    # But not hung: a server, or a job that logs to a file.
    SILENT = auto()
    HUNG = auto()
    UNREAD = auto()


@dataclass(frozen=True, slots=True)
class Check:
    time: datetime
    found: Found
    # A job that could not be read keeps its last outcome. None if it has had none.
    is_hung: bool | None
    gaps: tuple[Gap, ...] = ()
    calls: int = 0
    # Of the pod that could not be read.
    node: str | None = None


class HangHistory:
    """It holds no log text, and a watch looks up only the jobs that its asker may list."""

    def __init__(self) -> None:
        self._heard: LRUCache[Hashable, Heard] = LRUCache(_MOST_JOBS)
        self._checks: LRUCache[Hashable, Check] = LRUCache(2 * _MOST_JOBS)
        self.under_way: Shared[Check] = Shared(seconds=0)
        self.turns = Turns(_CHECKS_AT_ONCE, _CHECKS_AT_ONCE_A_TENANT)

    def heard(self, job: Job) -> Heard | None:
        return self._heard.get((job.id, job.since))

    def note_heard(self, job: Job, heard: Heard) -> None:
        self._heard[job.id, job.since] = heard

    def last_check(self, job: Job, threshold: timedelta) -> Check | None:
        """That of a watch with any threshold, if it heard the job lately enough for this one."""
        check, heard = self._checks.get((job.id, job.since, threshold)), self.heard(job)
        is_newer = heard and (check is None or heard.checked > check.time)
        if heard and is_newer and heard.checked - heard.time <= threshold:
            return Check(heard.checked, Found.NO_HANG, is_hung=False)
        return check

    def note_check(self, job: Job, threshold: timedelta, check: Check) -> None:
        self._checks[job.id, job.since, threshold] = check

    def due(self, job: Job, check: Check, threshold: timedelta) -> datetime | None:
        """The earliest moment at which a hang that the check did not see could be one."""
        if check.found is not Found.NO_HANG:
            return check.time + threshold
        heard = self.heard(job)
        return heard.time + threshold if heard else None
