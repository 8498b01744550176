"""Reads a wait's pools, its place in line and the workloads in its way, for any question."""

import asyncio
from collections.abc import Mapping, Sequence
from typing import Any

from gputriage.evidence.base import or_gap
from gputriage.evidence.holders import Holder
from gputriage.evidence.quotas import Quota, QuotaReading
from gputriage.evidence.sources import Sources
from gputriage.evidence.waiting import Inspection, PendingWorkload
from gputriage.model.findings import Gap
from gputriage.model.request import UsageTarget
from gputriage.questions.base import QuestionRun
from gputriage.questions.node_history import with_faulty_nodes
from gputriage.questions.wait_rows import LineAhead
from gputriage.rules.usage.idleness import Busyness, busyness_of
from gputriage.rules.waiting.in_the_way import queue_position
from gputriage.rules.waiting.in_the_way.holders import in_the_way
from gputriage.rules.waiting.pools import PoolIndex, Waiting


async def read_project_quotas(
    sources: Sources, workload: PendingWorkload, gaps: list[Gap]
) -> Sequence[Quota]:
    """The project's quotas, for a workload that comes with no quota checks of its own."""
    if not (sources.quotas and workload.is_pooled and workload.demand) or workload.quota_checks:
        return ()
    read = sources.quotas.list_quotas(workload.project or "")
    return await or_gap(read, "project quota", gaps, essential=False) or ()


async def read_line(
    run: QuestionRun[Any],
    waiting: Waiting,
    inspection: Inspection,
    quotas: Sequence[Quota],
    gaps: list[Gap],
) -> LineAhead:
    workload, sources, now = waiting.workload, run.sources, run.now
    checks = inspection.quota_checks or workload.quota_checks
    place, holders = await asyncio.gather(
        _queue_position(sources, waiting, checks, gaps), read_holders(sources, workload, gaps)
    )
    running = in_the_way(waiting, checks, quotas, holders, now)
    busyness = await _busyness(run, holders) if running else {}
    # Prefer idle workloads of the job's own project, which its owner can stop at no loss.
    idle = {key for key, each in busyness.items() if each.idle_since}
    if running and (own := [h for h in holders if h.project == workload.project and h.id in idle]):
        instead = in_the_way(waiting, checks, quotas, own, now)
        if instead and (instead.makes_room or not running.makes_room):
            running = instead
    return LineAhead(place, running, busyness)


async def _busyness(run: QuestionRun[Any], holders: Sequence[Holder]) -> Mapping[str, Busyness]:
    """The holders' GPU utilisation.

    No verdict depends on it, so it is read only on platforms where that needs no call per workload.
    """
    usual = UsageTarget()
    if not (run.sources.gpu_use and any(holder.pods for holder in holders)):
        return {}
    read = run.sources.gpu_use.read_gpu_use(usual.window.seconds, usual.idle_for.seconds)
    uses = await or_gap(read, "utilization", [])
    return busyness_of(
        holders, uses.uses if uses else (), run.now, usual.idle_for.delta, usual.window.delta
    )


async def place_in_pools(
    run: QuestionRun[Any], workload: PendingWorkload, gaps: list[Gap]
) -> Waiting:
    sources = run.sources
    if not (workload.is_pooled and sources.capacity):
        return Waiting(workload)
    read = with_faulty_nodes(sources.capacity.read_capacity(workload.scope), run)
    capacity = await or_gap(read, "nodes", gaps)
    if not (capacity and capacity.nodes):
        return Waiting(workload)
    gaps += capacity.gaps
    # Only a job that is partly placed can be in a deadlock with others.
    may_be_deadlocked = workload.standing and workload.standing.is_partly_placed
    peers = await _others_waiting(sources, gaps) if may_be_deadlocked else None
    return PoolIndex(capacity, peers or (workload,)).place(workload)


async def _others_waiting(sources: Sources, gaps: list[Gap]) -> Sequence[PendingWorkload] | None:
    assert sources.waiting
    read = sources.waiting.list_waiting()
    listed = await or_gap(read, "other waiting work", gaps, essential=False)
    return listed.workloads if listed else None


async def _queue_position(
    sources: Sources, waiting: Waiting, checks: Sequence[QuotaReading], gaps: list[Gap]
) -> queue_position.QueuePosition | None:
    stated = queue_position.stated_position(waiting.workload, checks)
    if stated or not (waiting.index and queue_position.is_in_line(waiting.workload)):
        return stated
    others = await _others_waiting(sources, gaps)
    return None if others is None else queue_position.guessed_position(waiting, others)


async def read_holders(
    sources: Sources, workload: PendingWorkload, gaps: list[Gap]
) -> Sequence[Holder]:
    if sources.holders is None:
        return ()
    read = sources.holders.list_holders(workload.scope, workload.project or "")
    listed = await or_gap(read, "running workloads", gaps, essential=False)
    gaps += listed.gaps if listed else ()
    return listed.holders if listed else ()
