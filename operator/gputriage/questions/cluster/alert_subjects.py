"""Which schedulers, nodes and workloads a pool's result names, for its alerts."""

from collections.abc import Iterable, Sequence
from itertools import islice

from gputriage.evidence.cluster import Node
from gputriage.evidence.waiting import PendingWorkload
from gputriage.model.cluster_result import PoolBlocker, PoolResult
from gputriage.rules.workload_label import workload_label

MOST_NAMED = 3
# Blockers' names are dropped once the pools fill this many bytes of a status. A minimum is always
# available for names.
_MAX_POOLS_BYTES, _MIN_NAMES_BYTES = 200 * 1024, 4 * 1024


def of_nodes(nodes: Sequence[Node]) -> list[str]:
    return [f"node/{node.name}" for node in nodes[:MOST_NAMED]]


def of_workloads(workloads: Iterable[PendingWorkload]) -> list[str]:
    return [
        "/".join(filter(None, (each.project, workload_label(each.id, each.name, each.project))))
        for each in islice(workloads, MOST_NAMED)
    ]


def subjects_to_name(blockers: Sequence[Sequence[PoolBlocker]]) -> list[PoolBlocker]:
    """The subjects to name in a pool's alert.

    The worst blocker gives two, such as a scheduler and a job, and then the blockers give one each
    in turn.
    """
    turns = {
        (place - (rank == 0), rank): each
        for rank, named in enumerate(blockers)
        for place, each in enumerate(named)
    }
    distinct = {(each.reason, each.subject): each for _, each in sorted(turns.items())}
    return list(distinct.values())[:MOST_NAMED]


def within_size_limit(pools: Sequence[PoolResult]) -> list[PoolResult]:
    """Drops the blockers' names from the last pools if the status would be too large.

    Otherwise a whole pool could be cut from the status, and its alert with it.
    """
    bare = [pool.model_copy(update={"blockers": None, "waiting": None}) for pool in pools]
    room = max(_MIN_NAMES_BYTES, _MAX_POOLS_BYTES - sum(map(_size, bare)))
    kept = []
    for pool, without in zip(pools, bare, strict=True):
        room -= _size(pool) - _size(without)
        kept.append(pool if room >= 0 else without)
    return kept


def _size(pool: PoolResult) -> int:
    return len(pool.model_dump_json(exclude_none=True).encode())
