"""Which schedulers, nodes and workloads a pool's result names, for its alerts."""

from collections.abc import Iterable, Sequence
from itertools import islice

from gputriage.evidence.cluster import Node
from gputriage.evidence.waiting import PendingWorkload
from gputriage.model.cluster_result import PoolBlocker, PoolResult
from gputriage.rules.workload_label import workload_label

MOST_NAMED = 3
# Of a status, the bytes that its pools may fill before names give way, and those always kept.
_POOLS_ROOM, _LEAST_ROOM = 200 * 1024, 4 * 1024


def of_nodes(nodes: Sequence[Node]) -> list[str]:
    return [f"node/{node.name}" for node in nodes[:MOST_NAMED]]


def of_workloads(workloads: Iterable[PendingWorkload]) -> list[str]:
    return [
        "/".join(filter(None, (each.project, workload_label(each.id, each.name, each.project))))
        for each in islice(workloads, MOST_NAMED)
    ]


def most_telling(blockers: Sequence[Sequence[PoolBlocker]]) -> list[PoolBlocker]:
    """Two subjects of the worst blocker, as a scheduler and a job, then the others in turn."""
    turns = {
        (place - (rank == 0), rank): each
        for rank, named in enumerate(blockers)
        for place, each in enumerate(named)
    }
    distinct = {(each.reason, each.subject): each for _, each in sorted(turns.items())}
    return list(distinct.values())[:MOST_NAMED]


def within_room(pools: Sequence[PoolResult]) -> list[PoolResult]:
    """Names must not push a pool out of the status, since its alert would go with it."""
    bare = [pool.model_copy(update={"blockers": None}) for pool in pools]
    room = max(_LEAST_ROOM, _POOLS_ROOM - sum(map(_size, bare)))
    kept = []
    for pool, without in zip(pools, bare, strict=True):
        room -= _size(pool) - _size(without)
        kept.append(pool if room >= 0 else without)
    return kept


def _size(pool: PoolResult) -> int:
    return len(pool.model_dump_json(exclude_none=True).encode())
