"""A set of running workloads whose end lets one start, and from which none can be left out.

The very smallest is a set cover. So holders are ended greedily, node by node, until the workload
fits, and then those that it can do without are added back.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from gputriage.evidence.cluster import Node
from gputriage.evidence.holders import Holder
from gputriage.evidence.placement import PodRequest
from gputriage.rules.waiting.in_the_way.debts import Debt
from gputriage.rules.waiting.in_the_way.floor import Ended, Floor

_NEAR = timedelta(hours=24)
# A longer list tells nobody anything, and takes long to find.
_MOST_HOLDERS = 200


@dataclass(frozen=True, order=True)
class Cost:
    """The lower, the sooner such holders are likely to have ended."""

    # These two count the holders that have no near deadline.
    is_open_ended: bool
    open_ended_gpus: float
    last_deadline: float
    gpus: float
    holders: float


def cost_of(holders: Sequence[Holder], now: datetime, places: float = 1) -> Cost:
    """For each of the `places` for a pod that their end would make."""
    deadlines = {h.id: h.ends_by for h in holders if h.ends_by and h.ends_by < now + _NEAR}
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
        self, holders: Sequence[Holder], floor: Floor | None, debts: Sequence[Debt], now: datetime
    ) -> None:
        self._holders = {holder.id: holder for holder in holders}
        self._floor, self._debts, self._now = floor, debts, now
        self._costs = {holder.id: cost_of([holder], now) for holder in holders}

    def run(self) -> list[Holder] | None:
        """None if no holders would be enough, or it would take too many."""
        if not self._is_enough(self._holders.keys()):
            return None
        found = []
        # A holder may free both room and quota, so either can be the better one to begin with.
        orders = [(self._free_room, self._free_quota), (self._free_quota, self._free_room)]
        for first, second in orders if self._floor and self._debts else orders[:1]:
            ended = second(first(set()))
            if len(ended) <= _MOST_HOLDERS and self._is_enough(ended):
                found.append(self._named(self._added_back(ended, self._is_enough)))
        return min(found, key=lambda each: cost_of(each, self._now), default=None)

    def _is_enough(self, ended: Ended) -> bool:
        is_within_quota = all(debt.is_paid(ended) for debt in self._debts)
        return is_within_quota and (self._floor is None or self._floor.fits(ended))

    def _named(self, ids: Iterable[str]) -> list[Holder]:
        return [self._holders[each] for each in self._cheapest_first(ids)]

    def _cheapest_first(self, ids: Iterable[str]) -> list[str]:
        return sorted(ids, key=lambda each: (self._costs[each], each))

    def _added_back(self, ended: Ended, is_enough: Callable[[Ended], bool]) -> set[str]:
        needed = set(ended)
        for each in reversed(self._cheapest_first(ended)):
            if is_enough(needed - {each}):
                needed.remove(each)
        return needed

    def _ways(
        self, candidates: Iterable[str], is_enough: Callable[[Ended], bool]
    ) -> list[set[str]]:
        """Any one alone, the cheapest together, and the largest together."""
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
                    ways.append(self._added_back(taken, is_enough))
                    break
        return ways

    def _free_quota(self, ended: set[str]) -> set[str]:
        for debt in self._debts:
            if not debt.is_paid(ended):
                ended = ended | self._cheapest_payment(debt, ended)
        return ended

    def _cheapest_payment(self, debt: Debt, ended: set[str]) -> set[str]:
        ways = self._ways(debt.payments.keys() - ended, lambda more: debt.is_paid(ended | more))
        return min(ways, key=lambda way: cost_of(self._named(way), self._now), default=set())

    def _free_room(self, ended: set[str]) -> set[str]:
        floor, ended = self._floor, set(ended)
        if floor is None:
            return ended
        nodes = {kind: {node.name: node for node in floor.nodes[kind]} for kind in floor.pods}
        # By node and kind of pod. They hold until a holder on that node ends.
        ways: dict[str, dict[PodRequest, list[set[str]]]] = {}
        while len(ended) <= _MOST_HOLDERS and not floor.fits(ended):
            lacking = {
                kind: count - sum(floor.places(n, kind.pod, ended) for n in floor.nodes[kind])
                for kind, count in floor.pods.items()
            }
            offers = []
            # With places for each kind alone, it is the kinds that crowd each other out.
            for kind in [kind for kind in lacking if lacking[kind] > 0][:1] or lacking:
                for name, node in nodes[kind].items():
                    known = ways.setdefault(name, {})
                    if kind.pod not in known:
                        known[kind.pod] = self._one_more_place(floor, node, kind.pod, ended)
                    for way in known[kind.pod]:
                        gained = self._gain(floor, way, nodes[kind], kind.pod, ended, lacking[kind])
                        offers.append((cost_of(self._named(way), self._now, gained), sorted(way)))
            if not offers:
                break
            _, chosen = min(offers)
            ended.update(chosen)
            for name in self._nodes_of(chosen):
                ways.pop(name, None)
        return ended

    def _one_more_place(
        self, floor: Floor, node: Node, pod: PodRequest, ended: set[str]
    ) -> list[set[str]]:
        before = floor.places(node, pod, ended)
        running = {holder.id for holder in floor.on_node[node.name]} - ended
        return self._ways(running, lambda more: floor.places(node, pod, ended | more) > before)

    def _gain(
        self,
        floor: Floor,
        way: set[str],
        nodes: dict[str, Node],
        pod: PodRequest,
        ended: set[str],
        lacking: float,
    ) -> float:
        """The places that it makes, on any node, as far as they are wanted."""
        if lacking <= 1:
            return 1
        touched = [nodes[name] for name in self._nodes_of(way) if name in nodes]
        after = ended | way
        gained = sum(floor.places(n, pod, after) - floor.places(n, pod, ended) for n in touched)
        return max(1, min(gained, lacking))

    def _nodes_of(self, ids: Iterable[str]) -> set[str]:
        return {name for each in ids for name in self._holders[each].nodes or ()}
