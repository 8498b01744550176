"""Counts the GPU time of spells of idleness, from readings of who is idle now."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from gputriage.evidence.records import ProjectTotals
from gputriage.evidence.trails import Trail
from gputriage.rules.history.entries import Entries, seconds_by_day
from gputriage.rules.history.state import IdleJob, Ledger

READ_IDLENESS_EVERY = timedelta(minutes=10)


def count_idle_time(
    ledger: Ledger,
    idle: Mapping[str, tuple[datetime, float]],
    trails: Sequence[Trail],
    now: datetime,
    entries: Entries,
) -> Ledger:
    """`idle` has, by job id, since when each idle job has been so, and its GPUs."""
    last_read, idle_now = ledger.idleness_read, dict[str, IdleJob]()

    def add(job: IdleJob, start: datetime, end: datetime) -> None:
        for day, length in seconds_by_day(start, end):
            seconds = round(job.gpus * length, 3)
            entries.add(day, ProjectTotals(job.project, job.project_uid, idle_gpu_seconds=seconds))

    for trail in trails:
        if trail.id in idle and not trail.state.is_final:
            since, gpus = idle[trail.id]
            job = idle_now[trail.id] = IdleJob(trail.project, trail.project_uid, gpus)
            counted_until = last_read if trail.id in ledger.idle else None
            add(job, max(since, counted_until or since), now)
    if last_read:
        # A spell that is over ended between two readings, so on average halfway.
        halfway = last_read + min(now - last_read, READ_IDLENESS_EVERY) / 2
        for job_id in ledger.idle.keys() - idle_now.keys():
            add(ledger.idle[job_id], last_read, halfway)
    return replace(ledger, idleness_read=now, idle=idle_now)
