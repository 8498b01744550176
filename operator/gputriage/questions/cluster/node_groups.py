"""How full each node is. Nodes that are alike share an entry, so a large pool needs no more room."""

from collections.abc import Sequence
from typing import NamedTuple

from gputriage.evidence.cluster import Node
from gputriage.model.cluster_result import NodeGroup, PoolResult
from gputriage.questions.cluster.backlog import Backlog
from gputriage.questions.cluster.report import MOST_SHOWN_POOLS

# A pool of up to this many nodes names them all. A larger one names a few of each group.
_SMALL_POOL, _FEW_NAMES = 32, 3


class _Fill(NamedTuple):
    gpus: int
    unusable: int
    free: int | None
    state: str | None


def node_groups(pools: Sequence[PoolResult], backlog: Backlog) -> list[NodeGroup] | None:
    groups = []
    for pool in pools[:MOST_SHOWN_POOLS]:
        nodes = backlog.pools[pool.name].free.counted
        alike: dict[_Fill, list[str]] = {}
        for node in nodes:
            alike.setdefault(_fill(node), []).append(node.name)
        for fill, names in alike.items():
            named = names if len(nodes) <= _SMALL_POOL else names[:_FEW_NAMES]
            groups.append(
                NodeGroup(pool=pool.name, count=len(names), names=named, **fill._asdict())
            )
    return groups or None


def _fill(node: Node) -> _Fill:
    if node.schedulable is None:
        return _Fill(node.gpus, 0, None, node.status)
    if not node.schedulable or node.fault:
        return _Fill(node.gpus, node.gpus, 0, _why_unusable(node))
    unusable = min(node.withdrawn_gpus, node.gpus)
    free = None if node.free_gpus is None else min(node.free_gpus, node.gpus - unusable)
    return _Fill(node.gpus, unusable, free, None)


def _why_unusable(node: Node) -> str:
    if node.schedulable:
        return "faulty"
    if node.transit:
        return node.transit
    if node.maintenance:
        return "maintenance"
    return "down" if node.is_down else node.status
