"""Which pools a workload waits in, and how it fits there."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field

from gputriage.evidence.cluster import Capacity, Node, Pool
from gputriage.evidence.waiting import PendingWorkload
from gputriage.rules.waiting.fit import Fit, FreeCapacity


@dataclass(frozen=True, slots=True)
class Waiting:
    workload: PendingWorkload
    # For each existing pool that it may run in.
    fits: Mapping[str, Fit] = field(default_factory=dict)
    # None if it waits outside the pools, or they could not be read.
    index: "PoolIndex | None" = None

    @property
    def id(self) -> str:
        return self.workload.id


class PoolIndex:
    def __init__(self, capacity: Capacity) -> None:
        self.capacity = capacity
        nodes: dict[str, list[Node]] = defaultdict(list)
        for node in capacity.nodes:
            nodes[node.pool].append(node)
        pools = {name: Pool(name) for name in nodes} | {pool.name: pool for pool in capacity.pools}
        self.pools = dict(sorted(pools.items()))
        self.free = {name: FreeCapacity(nodes[name]) for name in self.pools}
        self._has_gpus = any(node.gpus for node in capacity.nodes)
        self._default = min((p.name for p in capacity.pools if p.is_default), default="default")

    def pools_of(self, workload: PendingWorkload) -> list[str]:
        if workload.goes_where_allowed:
            allowed = [
                name
                for name, free in self.free.items()
                if free.nodes
                and (free.gpus or not (workload.total_gpus and self._has_gpus))
                and free.fit(workload) is not Fit.RULED_OUT
            ]
            if allowed:
                return allowed
        asked = dict.fromkeys(workload.pools or (self._default,))
        return [name for name in asked if name in self.pools]

    def place(self, workload: PendingWorkload) -> Waiting:
        fits = {name: self.free[name].fit(workload) for name in self.pools_of(workload)}
        return Waiting(workload, fits, self)
