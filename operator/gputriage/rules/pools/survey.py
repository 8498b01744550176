"""What follows from a cluster's evidence before any workload is inspected."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

from gputriage.model.cluster_evidence import ClusterEvidence, Node, PendingWorkload, Pool
from gputriage.model.findings import UnreadableError
from gputriage.model.reasons import Reason
from gputriage.model.request import ClusterTarget
from gputriage.rules.pools.fit import Fit, Room
from gputriage.rules.wording import listing


@dataclass(frozen=True, slots=True)
class Waiting:
    workload: PendingWorkload
    # For each existing pool that it may run in.
    fits: Mapping[str, Fit]

    @property
    def id(self) -> str:
        return self.workload.id


@dataclass(frozen=True, slots=True)
class PoolSurvey:
    pool: Pool
    room: Room
    # Oldest first, however young.
    pending: list[PendingWorkload]
    # Those of them that have waited out the threshold.
    overdue: list[Waiting]
    # Those of them that fit on its free GPUs, or may.
    fitting: list[Waiting]


class Survey:
    def __init__(self, evidence: ClusterEvidence, target: ClusterTarget) -> None:
        if not evidence.nodes:
            raise UnreadableError(
                Reason.NO_NODES_VISIBLE,
                "the platform lists no nodes; the credentials' scope may be too narrow",
            )
        self.evidence = evidence
        self.target = target
        self.all_pools = _survey_pools(evidence)
        if missing := sorted(set(target.pools) - self.all_pools.keys()):
            raise UnreadableError(
                Reason.POOL_NOT_FOUND,
                f"no pool is named {listing(missing)}; "
                f"the pools are {listing(list(self.all_pools), 20)}",
            )
        self.pools = {
            n: p for n, p in self.all_pools.items() if not target.pools or n in target.pools
        }
        # Overdue workloads that ask only for pools that do not exist.
        self.homeless: list[Waiting] = []
        self._has_gpus = any(node.gpus for node in evidence.nodes)
        self._default = min((p.name for p in evidence.pools if p.is_default), default="default")

        cutoff = evidence.as_of - target.pending_threshold.delta
        for workload in sorted(evidence.pending or (), key=lambda w: (w.since, w.id)):
            waiting = self.place(workload) if workload.since <= cutoff else None
            for name in self.pools_of(workload):
                self.all_pools[name].pending.append(workload)
                if waiting:
                    self.all_pools[name].overdue.append(waiting)
                    if waiting.fits[name].possible:
                        self.all_pools[name].fitting.append(waiting)
            if waiting and not waiting.fits and not target.pools:
                self.homeless.append(waiting)

    def pools_of(self, workload: PendingWorkload) -> list[str]:
        if workload.goes_where_allowed:
            allowed = [
                name
                for name, pool in self.all_pools.items()
                if pool.room.nodes
                and (pool.room.gpus or not (workload.total_gpus and self._has_gpus))
                and pool.room.fit(workload) is not Fit.RULED_OUT
            ]
            if allowed:
                return allowed
        asked = dict.fromkeys(workload.pools or (self._default,))
        return [name for name in asked if name in self.all_pools]

    def place(self, workload: PendingWorkload) -> Waiting:
        pools = self.pools_of(workload)
        return Waiting(workload, {name: self.all_pools[name].room.fit(workload) for name in pools})


def _survey_pools(evidence: ClusterEvidence) -> dict[str, PoolSurvey]:
    nodes: dict[str, list[Node]] = defaultdict(list)
    for node in evidence.nodes:
        nodes[node.pool].append(node)
    pools = {name: Pool(name) for name in nodes} | {pool.name: pool for pool in evidence.pools}
    return {name: PoolSurvey(pools[name], Room(nodes[name]), [], [], []) for name in sorted(pools)}
