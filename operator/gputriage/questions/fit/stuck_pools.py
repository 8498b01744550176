"""Free GPUs promise nothing in a pool whose scheduler leaves other work waiting beside them."""

from typing import Any

from gputriage.evidence.base import or_gap
from gputriage.evidence.waiting import PendingWorkload
from gputriage.model.findings import Gap
from gputriage.questions.base import QuestionRun
from gputriage.questions.waits import inspect_wait
from gputriage.rules.waiting.fit import Fit
from gputriage.rules.waiting.obstacles import Obstacle
from gputriage.rules.waiting.pools import PoolIndex
from gputriage.rules.wording import span

_INSPECTED_A_POOL = 3


class StuckPools:
    def __init__(self, run: QuestionRun[Any], index: PoolIndex, gaps: list[Gap]) -> None:
        self._run, self._index, self._gaps = run, index, gaps
        self._found: dict[tuple[str, str], Obstacle | None] = {}

    async def obstacle_in(self, pool: str, workload: PendingWorkload) -> Obstacle | None:
        """What makes the pool STUCK for the workload's scheduler, as the cluster question finds it."""
        key = (pool, _scheduler_of(workload))
        if key not in self._found:
            self._found[key] = await self._look(*key)
        return self._found[key]

    async def _look(self, pool: str, scheduler: str) -> Obstacle | None:
        sources, now = self._run.sources, self._run.now
        read = sources.waiting.list_waiting() if sources.waiting else None
        listed = await or_gap(read, "waiting work", self._gaps, essential=False) if read else None
        overdue = [
            each
            for each in (listed.workloads if listed else ())
            if each.is_pooled and _scheduler_of(each) == scheduler
            if now - each.since >= self._index.pending_threshold
        ]
        placed = map(self._index.place, sorted(overdue, key=lambda each: each.since))
        fitting = [each for each in placed if each.fits.get(pool) is Fit.YES]
        for waiting in fitting[:_INSPECTED_A_POOL]:
            _, found = await inspect_wait(sources, waiting, now=now)
            if found.proves_stuck(pool):
                waited = span(now - waiting.workload.since)
                message = f"{pool} has room for it, but is stuck: other work that fits there has "
                message += f"waited {waited}, with no reason from the scheduler"
                return Obstacle(found.pending_class, found.reason, message, step=found.step)
        return None


def _scheduler_of(workload: PendingWorkload) -> str:
    return workload.standing.component if workload.standing else ""
