"""The pools as a figure and as a sheet."""

import re
from collections import Counter
from collections.abc import Callable, Sequence

from gputriage.model.cluster_result import ClusterResult, GpuCounts, NodeGroup, PoolResult
from gputriage.model.status import RequestStatus
from gputriage.questions.blocks import (
    Amounts,
    Bar,
    BarChart,
    Cell,
    Figure,
    Sheet,
    Tile,
    TileChart,
    TileGroup,
    Tone,
    sheet,
)
from gputriage.questions.cluster.report import MOST_SHOWN_POOLS
from gputriage.rules.wording import count

_LEGEND = {Tone.WORK: "In use", Tone.EMPTY: "Free", Tone.LOSS: "Unusable", Tone.UNKNOWN: "Unknown"}
_COLUMNS: dict[str, Callable[[PoolResult], Cell]] = {
    "pool": lambda pool: pool.name,
    "verdict": lambda pool: pool.verdict,
    "reason": lambda pool: pool.reason,
    "since_utc": lambda pool: pool.since,
    "gpus": lambda pool: pool.gpus.total if pool.gpus else None,
    "allocatable_gpus": lambda pool: pool.gpus.allocatable if pool.gpus else None,
    "faulty_gpus": lambda pool: (pool.gpus.faulty or 0) if pool.gpus else None,
    "allocated_gpus": lambda pool: pool.gpus.allocated if pool.gpus else None,
    "free_gpus": lambda pool: pool.gpus.free if pool.gpus else None,
    "unhealthy_nodes": lambda pool: pool.unhealthy_nodes,
    "pending_workloads": lambda pool: pool.pending.total if pool.pending else None,
    "oldest_pending_utc": lambda pool: pool.pending.oldest_since if pool.pending else None,
    "utilization_percent": lambda pool: pool.utilization_percent,
    "message": lambda pool: pool.message,
}


def pool_sheet(status: RequestStatus, cluster: ClusterResult) -> Sheet:
    return sheet(_COLUMNS, cluster.pools, _omitted_pools(status))


def pool_figures(status: RequestStatus, cluster: ClusterResult) -> list[Figure]:
    shown = cluster.pools[:MOST_SHOWN_POOLS]
    sized = [(pool, pool.gpus) for pool in shown if pool.gpus and pool.gpus.total]
    if not sized:
        return []
    more = len(cluster.pools) - len(shown) + _omitted_pools(status)
    caption = f"The worst pools are drawn, and {more} more are not." if more else ""
    if cluster.node_groups and "cluster.nodeGroups" not in (status.omitted or {}):
        groups = [_tile_group(pool, cluster.node_groups) for pool, _ in sized]
        return [TileChart("GPUs, node by node", _LEGEND, groups, caption)]
    bars = [Bar(pool.name, _of_pool(gpus), pool.verdict) for pool, gpus in sized]
    return [BarChart("GPUs by pool", _LEGEND, bars, caption)]


def _omitted_pools(status: RequestStatus) -> int:
    return (status.omitted or {}).get("cluster.pools", 0)


def _of_pool(gpus: GpuCounts) -> Amounts:
    if gpus.allocatable is None:
        return {Tone.UNKNOWN: gpus.total}
    return _amounts(gpus.total, gpus.total - gpus.allocatable + (gpus.faulty or 0), gpus.free)


def _amounts(total: int, unusable: int, free: int | None) -> Amounts:
    usable = total - unusable
    if free is None:
        return {Tone.LOSS: unusable, Tone.UNKNOWN: usable}
    free = min(free, usable)
    return {Tone.WORK: usable - free, Tone.EMPTY: free, Tone.LOSS: unusable}


def _tile_group(pool: PoolResult, every_group: Sequence[NodeGroup]) -> TileGroup:
    groups = [group for group in every_group if group.pool == pool.name]
    if all(len(group.names) == group.count for group in groups):
        tiles = [_tile(group, name, 1) for group in groups for name in group.names]
        tiles.sort(key=lambda tile: _in_natural_order(tile.label))
    else:
        groups.sort(key=lambda group: (-group.unusable, -(group.free or 0), -group.gpus))
        tiles = [_tile(group, _names(group), group.count) for group in groups]

    totals = Counter[Tone]()
    for tile in tiles:
        totals.update({tone: int(gpus) * tile.count for tone, gpus in tile.amounts.items()})
    parts = [f"{totals[tone]} {name.lower()}" for tone, name in _LEGEND.items() if totals[tone]]
    nodes = sum(group.count for group in groups)
    note = f"{count(totals.total(), 'GPU')} on {count(nodes, 'node')}: {', '.join(parts)}"
    if pool.pending and pool.pending.total:
        note += f"; {count(pool.pending.total, 'workload')} waiting"
    return TileGroup(pool.name, pool.verdict, note, tiles)


def _tile(group: NodeGroup, label: str, nodes: int) -> Tile:
    return Tile(label, _amounts(group.gpus, group.unusable, group.free), group.state or "", nodes)


def _names(group: NodeGroup) -> str:
    more = group.count - len(group.names)
    return ", ".join(group.names) + (f" and {more:,} more" if more else "")


def _in_natural_order(name: str) -> str:
    """Sorts gpu-9 before gpu-10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(12), name)
