"""Free GPUs promise nothing in a pool where other work waits beside them."""

from collections.abc import Sequence
from typing import Any

from gputriage.evidence.base import or_gap
from gputriage.evidence.quotas import CheckKind
from gputriage.evidence.waiting import PendingWorkload
from gputriage.model.findings import Gap
from gputriage.model.reasons import PendingClass, Reason
from gputriage.questions.answerer import QuestionRun
from gputriage.questions.wait_reads import place_in_pools
from gputriage.questions.waits import inspect_wait
from gputriage.rules.waiting.fit import Fit
from gputriage.rules.waiting.obstacles import Obstacle
from gputriage.rules.waiting.pools import PoolIndex
from gputriage.rules.wording import count, span

_INSPECTED_A_POOL = 3


class OtherWork:
    def __init__(self, run: QuestionRun[Any], index: PoolIndex, gaps: list[Gap]) -> None:
        self._run, self._index, self._gaps = run, index, gaps
        self._found: dict[tuple[str, str], Obstacle | None] = {}

    async def obstacle_in(self, pool: str, workload: PendingWorkload) -> Obstacle | None:
        """The pool may be STUCK for the workload's scheduler, or have a queue with work in it."""
        key = (pool, _scheduler_of(workload))
        if key not in self._found:
            self._found[key] = await self._look(*key)
        return self._found[key]

    async def _look(self, pool: str, scheduler: str) -> Obstacle | None:
        sources, now = self._run.sources, self._run.now
        read = sources.waiting.list_waiting() if sources.waiting else None
        listed = await or_gap(read, "waiting work", self._gaps, essential=False) if read else None
        rivals = (
            each
            for each in (listed.workloads if listed else ())
            # Placing a workload visits every node, so those that name another pool are left out.
            if each.is_pooled
            and (pool in each.pools or self._index.pools.keys().isdisjoint(each.pools))
        )
        placed = [self._index.place(each) for each in rivals if _scheduler_of(each) == scheduler]
        placed.sort(key=lambda each: each.workload.since)
        there = [each for each in placed if pool in each.fits]
        overdue = (e for e in there if now - e.workload.since >= self._index.pending_threshold)
        fitting = [each for each in overdue if each.fits[pool] is Fit.YES]
        for waiting in fitting[:_INSPECTED_A_POOL]:
            # A dry run's own index may lack the scheduler's recent work, which is the evidence here.
            in_full = await place_in_pools(self._run, waiting.workload, self._gaps)
            _, found = await inspect_wait(sources, in_full, now=now)
            if found.proves_stuck(pool):
                waited = span(now - waiting.workload.since)
                message = f"{pool} has room for it, but is stuck: other work that fits there has "
                message += f"waited {waited}, with no reason from the scheduler"
                return Obstacle(found.pending_class, found.reason, message, step=found.step)
        return _queue_of(pool, [each.workload for each in there])


def _queue_of(pool: str, waiting: Sequence[PendingWorkload]) -> Obstacle | None:
    """A platform that shows everything has been asked by its own gates, and is left out."""
    turns = (check for each in waiting if not each.standing for check in each.quota_checks)
    queued = sum(check.kind is CheckKind.TURN for check in turns)
    if not queued:
        return None
    message = f"{pool} has room for it, but {count(queued, 'job')} in its queue may go first"
    return Obstacle(PendingClass.CAPACITY, Reason.BEHIND_IN_QUEUE, message, passes=True)


def _scheduler_of(workload: PendingWorkload) -> str:
    return workload.standing.component if workload.standing else ""
