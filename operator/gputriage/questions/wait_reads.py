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
from gputriage.model.reasons import Gate, PendingClass, Reason
from gputriage.model.request import UsageTarget
from gputriage.questions.answerer import QuestionRun
from gputriage.questions.node_history import with_faulty_nodes
from gputriage.questions.wait_rows import LineAhead
from gputriage.rules.usage.idleness import Busyness, busyness_of
from gputriage.rules.waiting.classifier import Classification, classify
from gputriage.rules.waiting.in_the_way import queue_position
from gputriage.rules.waiting.in_the_way.holders import InTheWay, in_the_way
from gputriage.rules.waiting.in_the_way.quota_deficits import quota_deficits
from gputriage.rules.waiting.pools import PoolIndex, Waiting
from gputriage.rules.waiting.preemption import victims

_MOST_JUDGED = 100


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
    if preempted := _about_to_be_preempted(waiting, holders):
        return LineAhead(place, InTheWay(preempted, makes_room=True), {}, would_preempt=True)
    busyness, stuck = await asyncio.gather(
        _busyness(run, holders), _blocked_holders(run, waiting, holders)
    )
    # The asker can end their own project's idle and stuck work, and loses nothing by it.
    unused = stuck.keys() | {key for key, each in busyness.items() if each.idle_since}
    expendable = {
        each.id
        for each in holders
        if each.is_ending or (each.id in unused and each.project == workload.project)
    }
    found = in_the_way(waiting, checks, quotas, holders, now, expendable)
    never_starting = {key for key, each in stuck.items() if each.is_permanent}
    return LineAhead(
        place,
        found,
        busyness,
        never_starting,
        workload.project,
        blocked=stuck.keys(),
        no_end_is_enough=found is None and _outlasts_them_all(workload, checks, holders),
    )


def _outlasts_them_all(
    workload: PendingWorkload, checks: Sequence[QuotaReading], holders: Sequence[Holder]
) -> bool:
    """Whether some quota would still be short once every holder had ended."""
    ended = {each.id for each in holders if each.id != workload.id}
    # Only with full figures, and some known holder, does an uncovered deficit show anything.
    deficits = quota_deficits(workload, checks, holders) if workload.standing else ()
    return any(each.candidates and not each.is_covered(ended) for each in deficits)


def _about_to_be_preempted(waiting: Waiting, holders: Sequence[Holder]) -> Sequence[Holder]:
    """Once the scheduler has tried the workload, its own word on preemption stands."""
    standing = waiting.workload.standing
    is_untried = standing and standing.held_by is Gate.SCHEDULER and not standing.last_tried
    if not (is_untried and standing and standing.preempts_below is not None):
        return ()
    return victims(waiting, holders) or ()


async def _blocked_holders(
    run: QuestionRun[Any], waiting: Waiting, holders: Sequence[Holder]
) -> dict[str, Classification]:
    """By id, the holders of quota that have no pod on a node, and that room would not start."""
    workload, index = waiting.workload, waiting.index
    unplaced = {
        each.id
        for each in holders
        if each.unplaced and not each.nodes and each.id != workload.id
        if each.charged or each.project == workload.project
    }
    lacks_quota = workload.standing and workload.standing.held_by in (Gate.ADMISSION, Gate.QUEUE)
    if not (index and unplaced and lacks_quota):
        return {}
    # This only chooses among sets that would all do, so a failed read is no gap.
    others = [each for each in await _others_waiting(run.sources, []) or () if each.id in unplaced]
    found = (classify(index.place(each), Inspection(), run.now) for each in others[:_MOST_JUDGED])
    return {
        each.workload.id: each
        for each in found
        if each.pending_class is PendingClass.SPEC and not each.passes
        if each.reason is not Reason.WAITING_ON_PURPOSE
    }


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
