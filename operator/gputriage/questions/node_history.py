"""What every question reads and remembers of the nodes' health, so that they never disagree."""

from collections.abc import Awaitable
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any

from cachetools import LRUCache

from gputriage.evidence.base import or_gap
from gputriage.evidence.cluster import Capacity
from gputriage.evidence.node_health import GpuSigns
from gputriage.model.findings import Gap
from gputriage.model.request import NodesTarget
from gputriage.questions.base import Run
from gputriage.rules.nodes.health import NodeHealth
from gputriage.rules.nodes.in_jobs import Failure, JobRecord

USUAL_WINDOW = NodesTarget().since.delta
# While the metrics cannot be read, a node that was faulty must not look repaired.
_STANDS_FOR = timedelta(hours=24)


class NodeHistory:
    """A backend's diagnosed failures, and its last GPU readings."""

    def __init__(self) -> None:
        self._failures: LRUCache[str, Failure] = LRUCache(50_000)
        self.readings: tuple[datetime, GpuSigns] | None = None

    def note(self, failure: Failure) -> None:
        known = self._failures.get(failure.id)
        if known is None or known.ended - failure.ended < timedelta(minutes=1):
            self._failures[failure.id] = failure

    def failures_since(self, time: datetime) -> list[Failure]:
        return [each for each in self._failures.values() if each.ended >= time]


async def read_gpu_signs(
    run: Run[Any], gaps: list[Gap], window: timedelta = USUAL_WINDOW
) -> GpuSigns | None:
    """None where there is no such source. That is a gap only to the question about nodes."""
    source, history = run.sources.gpu_signs, run.memory(NodeHistory)
    if source is None:
        return None
    read = source.read_gpu_signs(window.total_seconds())
    if readings := await or_gap(read, "GPU metrics", gaps, essential=False):
        gaps += readings.gaps
        if window == USUAL_WINDOW:
            history.readings = (run.now, readings)
        return readings
    if history.readings is None or run.now - history.readings[0] > _STANDS_FOR:
        return None
    then, last = history.readings
    # What showed then is taken to show still.
    age = run.now - then
    signs = (replace(s, last_seen=s.last_seen and s.last_seen + age) for s in last.signs)
    return GpuSigns(tuple(signs))


async def with_faulty_nodes(read: Awaitable[Capacity], run: Run[Any]) -> Capacity:
    capacity, gaps = await read, list[Gap]()
    readings = await read_gpu_signs(run, gaps)
    failures = run.memory(NodeHistory).failures_since(run.now - USUAL_WINDOW)
    if not (readings or gaps or failures or any(node.reports for node in capacity.nodes)):
        return capacity
    marked = NodeHealth(capacity, readings, JobRecord(failures)).without_faulty_gpus(capacity)
    return replace(marked, gaps=(*capacity.gaps, *gaps))
