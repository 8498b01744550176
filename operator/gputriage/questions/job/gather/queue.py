"""Reads a job's wait just as the pools' question does."""

from datetime import datetime

from gputriage.evidence.base import or_gap
from gputriage.evidence.jobs import Job
from gputriage.evidence.sources import Sources
from gputriage.evidence.waiting import PendingWorkload
from gputriage.model.findings import Gap
from gputriage.questions.job.judge.analysis import Analysis
from gputriage.questions.job.judge.queue import analyse_queue
from gputriage.questions.waits import inspect_wait
from gputriage.rules.waiting.pools import PoolIndex, Waiting
from gputriage.rules.waiting.quota import readings_for


async def investigate_wait(sources: Sources, job: Job, now: datetime) -> Analysis:
    if sources.waiting is None:
        raise sources.missing("waiting")
    listed = await sources.waiting.waiting_of(job)
    workload, gaps = listed.workloads[0], list[Gap](listed.gaps)
    waiting = Waiting(workload)
    if workload.is_pooled and sources.capacity:
        capacity = await or_gap(sources.capacity.read_capacity(workload.scope), "nodes", gaps)
        if capacity and capacity.nodes:
            peers = await _peers(sources, workload, gaps)
            waiting = PoolIndex(capacity, peers).place(workload)
            gaps += capacity.gaps
    inspection, classification = await inspect_wait(sources, waiting, now=now)

    quotas = None
    if sources.quotas and workload.is_pooled and workload.demand and not workload.quota_checks:
        read = sources.quotas.list_quotas(job.project)
        quotas = await or_gap(read, "project quota", gaps, essential=False)
    figures = readings_for(workload, quotas or ())
    return analyse_queue(job, classification, inspection, figures, [*gaps, *inspection.gaps], now)


async def _peers(
    sources: Sources, workload: PendingWorkload, gaps: list[Gap]
) -> tuple[PendingWorkload, ...]:
    """Only a job that is partly placed can be in a deadlock with others."""
    if not (sources.waiting and workload.standing and workload.standing.is_partly_placed):
        return (workload,)
    listed = await or_gap(
        sources.waiting.list_waiting(), "other waiting work", gaps, essential=False
    )
    return listed.workloads if listed else (workload,)
