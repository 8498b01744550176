"""Finds a minimal set of running workloads whose end would let a waiting one start.

Finding the smallest such set is the set cover problem. So holders are chosen greedily, node by
node, until the workload fits, and then any that turn out to be unnecessary are dropped.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from gputriage.evidence.cluster import Node
from gputriage.evidence.holders import Holder
from gputriage.evidence.placement import PodRequest
from gputriage.rules.waiting.in_the_way.node_layout import Ended, NodeLayout
from gputriage.rules.waiting.in_the_way.quota_deficits import QuotaDeficit

_NEAR_DEADLINE = timedelta(hours=24)
# A longer list tells nobody anything, and takes long to find.
_MOST_HOLDERS = 200


@dataclass(frozen=True, order=True)
class Cost:
    """Orders sets of holders. A set with a lower cost is likely to end sooner."""

    # These two count the holders that have no near deadline.
    is_open_ended: bool
    open_ended_gpus: float
    last_deadline: float
    gpus: float
    holders: float


def cost_of(holders: Sequence[Holder], now: datetime, places: float = 1) -> Cost:
    """The cost of ending the holders, divided by the `places` for a pod that this would free."""
    deadlines = {h.id: h.ends_by for h in holders if h.ends_by and h.ends_by < now + _NEAR_DEADLINE}
    open_ended = [each for each in holders if each.id not in deadlines]
    return Cost(
        bool(open_ended),
        sum(each.gpus or 0 for each in open_ended) / places,
        max((time.timestamp() for time in deadlines.values()), default=0),
        sum(each.gpus or 0 for each in holders) / places,
        len(holders) / places,
    )


class Search:
    def __init__(
        self,
        holders: Sequence[Holder],
        layout: NodeLayout | None,
        deficits: Sequence[QuotaDeficit],
        now: datetime,
    ) -> None:
        self._holders = {holder.id: holder for holder in holders}
        self._layout, self._deficits, self._now = layout, deficits, now
        self._costs = {holder.id: cost_of([holder], now) for holder in holders}

    def run(self) -> list[Holder] | None:
        """None if no holders would be enough, or it would take too many."""
        if not self._is_enough(self._holders.keys()):
            return None
        found = []
        # A holder may free both room and quota, so either can be the better one to begin with.
        orders = [(self._free_room, self._free_quota), (self._free_quota, self._free_room)]
        for first, second in orders if self._layout and self._deficits else orders[:1]:
            ended = second(first(set()))
            if len(ended) <= _MOST_HOLDERS and self._is_enough(ended):
                found.append(self._holders_of(self._without_unneeded(ended, self._is_enough)))
        return min(found, key=lambda each: cost_of(each, self._now), default=None)

    def _is_enough(self, ended: Ended) -> bool:
        is_within_quota = all(deficit.is_covered(ended) for deficit in self._deficits)
        return is_within_quota and (self._layout is None or self._layout.fits(ended))

    def _holders_of(self, ids: Iterable[str]) -> list[Holder]:
        return [self._holders[each] for each in self._cheapest_first(ids)]

    def _cheapest_first(self, ids: Iterable[str]) -> list[str]:
        return sorted(ids, key=lambda each: (self._costs[each], each))

    def _without_unneeded(self, ended: Ended, is_enough: Callable[[Ended], bool]) -> set[str]:
        needed = set(ended)
        for each in reversed(self._cheapest_first(ended)):
            if is_enough(needed - {each}):
                needed.remove(each)
        return needed

    def _ways(
        self, candidates: Iterable[str], is_enough: Callable[[Ended], bool]
    ) -> list[set[str]]:
        """Candidate sets that are enough: single holders, the cheapest ones, and the largest ones."""
        cheapest = self._cheapest_first(candidates)
        if not is_enough(set(cheapest)):
            return []
        ways = [{each} for each in cheapest if is_enough({each})]
        largest = sorted(cheapest, key=lambda each: -self._costs[each].gpus)
        for order in (cheapest, largest):
            taken: set[str] = set()
            for each in order[: _MOST_HOLDERS + 1]:
                taken.add(each)
                if is_enough(taken):
                    ways.append(self._without_unneeded(taken, is_enough))
                    break
        return ways

    def _free_quota(self, ended: set[str]) -> set[str]:
        for deficit in self._deficits:
            if not deficit.is_covered(ended):
                ended = ended | self._cheapest_cover(deficit, ended)
        return ended

    def _cheapest_cover(self, deficit: QuotaDeficit, ended: set[str]) -> set[str]:
        ways = self._ways(
            set(deficit.candidates) - ended, lambda more: deficit.is_covered(ended | more)
        )
        return min(ways, key=lambda way: cost_of(self._holders_of(way), self._now), default=set())

    def _free_room(self, ended: set[str]) -> set[str]:
        layout, ended = self._layout, set(ended)
        if layout is None:
            return ended
        nodes = {kind: {node.name: node for node in layout.nodes[kind]} for kind in layout.pods}
        # By node and kind of pod, the sets of holders that would free one more place. An entry is
        # valid until a holder on that node is chosen.
        ways: dict[str, dict[PodRequest, list[set[str]]]] = {}
        while len(ended) <= _MOST_HOLDERS and not layout.fits(ended):
            lacking = {
                kind: count - sum(layout.places(n, kind.pod, ended) for n in layout.nodes[kind])
                for kind, count in layout.pods.items()
            }
            offers = []
            # If each kind of pod has enough places alone, the kinds compete, so all are tried.
            for kind in [kind for kind in lacking if lacking[kind] > 0][:1] or lacking:
                for name, node in nodes[kind].items():
                    known = ways.setdefault(name, {})
                    if kind.pod not in known:
                        known[kind.pod] = self._one_more_place(layout, node, kind.pod, ended)
                    for way in known[kind.pod]:
                        gained = self._gain(
                            layout, way, nodes[kind], kind.pod, ended, lacking[kind]
                        )
                        offers.append(
                            (cost_of(self._holders_of(way), self._now, gained), sorted(way))
                        )
            if not offers:
                break
            _, chosen = min(offers)
            ended.update(chosen)
            for name in self._nodes_of(chosen):
                ways.pop(name, None)
        return ended

    def _one_more_place(
        self, layout: NodeLayout, node: Node, pod: PodRequest, ended: set[str]
    ) -> list[set[str]]:
        before = layout.places(node, pod, ended)
        running = {holder.id for holder in layout.on_node[node.name]} - ended
        return self._ways(running, lambda more: layout.places(node, pod, ended | more) > before)

    def _gain(
        self,
        layout: NodeLayout,
        way: set[str],
        nodes: dict[str, Node],
        pod: PodRequest,
        ended: set[str],
        lacking: float,
    ) -> float:
        """How many places for the pod ending `way` would free on all nodes, up to `lacking`."""
        if lacking <= 1:
            return 1
        touched = [nodes[name] for name in self._nodes_of(way) if name in nodes]
        after = ended | way
        gained = sum(layout.places(n, pod, after) - layout.places(n, pod, ended) for n in touched)
        return max(1, min(gained, lacking))

    def _nodes_of(self, ids: Iterable[str]) -> set[str]:
        return {name for each in ids for name in self._holders[each].nodes or ()}
