"""What every question reads and remembers of the nodes' health, so that they never disagree."""

from collections.abc import Awaitable
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any

from cachetools import LRUCache

from gputriage.evidence.base import or_gap
from gputriage.evidence.cluster import Capacity
from gputriage.evidence.node_health import GpuSign, GpuSigns
from gputriage.model.findings import Gap
from gputriage.model.reasons import FailureCategory
from gputriage.model.request import NodesTarget
from gputriage.questions.base import Run
from gputriage.rules.nodes.health import NodeHealth
from gputriage.rules.nodes.in_jobs import Failure, JobRecord
from gputriage.rules.nodes.xids import XIDS

USUAL_WINDOW = NodesTarget().since.delta
# While the metrics cannot be read, a node that was faulty must not look repaired.
_STANDS_FOR = timedelta(hours=24)
# Two failures of one id that ended this close together are the same.
SAME_FAILURE = timedelta(minutes=1)


class NodeHistory:
    """A backend's diagnosed failures, and its last GPU readings."""

    def __init__(self) -> None:
        self._failures: LRUCache[str, Failure] = LRUCache(50_000)
        # When the question about nodes last had each job diagnosed.
        self.asked: LRUCache[str, datetime] = LRUCache(50_000)
        self.readings: tuple[datetime, GpuSigns] | None = None

    def note(self, failure: Failure) -> None:
        known = self._failures.get(failure.id)
        if known and abs(known.ended - failure.ended) < SAME_FAILURE:
            # Logs, pods and samples go, so a later diagnosis may well know less.
            self._failures[failure.id] = max(failure, known, key=_how_telling)
        elif known is None or known.ended < failure.ended:
            self._failures[failure.id] = failure

    def forget_if_unexplained(self, job_id: str) -> None:
        known = self._failures.get(job_id)
        if known and known.category == FailureCategory.UNKNOWN:
            del self._failures[job_id]

    def failures_since(self, time: datetime) -> list[Failure]:
        return [each for each in self._failures.values() if each.ended >= time]


def _how_telling(failure: Failure) -> tuple[bool, ...]:
    is_explained = failure.category != FailureCategory.UNKNOWN
    return failure.is_hardware, is_explained, failure.node is not None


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
        if readings.is_partial and history.readings:
            readings = _with_earlier_xids(readings, history.readings[1], run.now - window)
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


def _with_earlier_xids(readings: GpuSigns, earlier: GpuSigns, start: datetime) -> GpuSigns:
    """A fatal Xid keeps its date while the history that gave it cannot be read."""
    dated: dict[tuple[str, str, int | None], GpuSign] = {
        (sign.node, sign.gpu, sign.xid): sign
        for sign in earlier.signs
        if sign.xid in XIDS and XIDS[sign.xid].is_fatal
        if sign.is_dated and sign.first_seen and sign.first_seen >= start
    }
    signs: list[GpuSign] = []
    for sign in readings.signs:
        known = dated.get(key := (sign.node, sign.gpu, sign.xid))
        if known and known.last_seen and sign.first_seen and sign.first_seen <= known.last_seen:
            del dated[key]
            signs.append(sign if sign.is_dated else replace(known, last_seen=sign.last_seen))
        else:
            signs.append(sign)
    return replace(readings, signs=(*signs, *dated.values()))


async def with_faulty_nodes(read: Awaitable[Capacity], run: Run[Any]) -> Capacity:
    capacity, gaps = await read, list[Gap]()
    readings = await read_gpu_signs(run, gaps)
    failures = run.memory(NodeHistory).failures_since(run.now - USUAL_WINDOW)
    if not (readings or gaps or failures or any(node.reports for node in capacity.nodes)):
        return capacity
    marked = NodeHealth(capacity, readings, JobRecord(failures)).without_faulty_gpus(capacity)
    return replace(marked, gaps=(*capacity.gaps, *gaps))
