"""Finds a minimal set of workloads whose end would let a waiting one start.

Finding the smallest such set is the set cover problem. So holders are chosen greedily, node by
node, until the workload fits, and then any that turn out to be unnecessary are dropped.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from gputriage.evidence.cluster import Node
from gputriage.evidence.placement import PodRequest
from gputriage.rules.waiting.in_the_way.costs import Costs
from gputriage.rules.waiting.in_the_way.node_layout import Ended, NodeLayout
from gputriage.rules.waiting.in_the_way.quota_deficits import QuotaDeficit
from gputriage.rules.waiting.placement import copies

# A longer list tells nobody anything, and takes long to find.
_MOST_HOLDERS = 200
# Each holder that is found by bisection takes several trials of the whole placement.
_MOST_BY_BISECTION = 32
_MOST_NODES = 200
# Quota is weighed only for this many of the topology domains, those that are cheapest to clear.
_MOST_DOMAINS = 3


def cheapest_to_end(
    costs: Costs, layout: NodeLayout | None, deficits: Sequence[QuotaDeficit]
) -> set[str] | None:
    """The holders' ids. None if no holders would be enough, or it would take too many."""
    layouts: Sequence[NodeLayout | None] = [layout]
    if domains := layout.within_each_domain() if layout else []:
        cleared = [
            (costs.of(ended), number)
            for number, each in enumerate(domains)
            if (ended := _Search(costs, each, ()).run()) is not None
        ]
        layouts = [domains[number] for _, number in sorted(cleared)[:_MOST_DOMAINS]]
    # A shortlist is drawn up by room alone, and could leave out the holders that free quota too.
    elif layout and not deficits and (few := layout.shortlist(costs.of_holders)):
        ended = _Search(costs, few, ()).run()
        if ended is not None:
            return ended
    found = (_Search(costs, each, deficits).run() for each in layouts)
    return min((each for each in found if each is not None), key=costs.of, default=None)


class _Search:
    def __init__(
        self, costs: Costs, layout: NodeLayout | None, deficits: Sequence[QuotaDeficit]
    ) -> None:
        self._costs, self._layout, self._deficits = costs, layout, deficits

    def run(self) -> set[str] | None:
        if not self._is_enough(self._costs.holders.keys()):
            return None
        found = []
        # A holder may free both room and quota, so either can be the better one to begin with.
        orders = [(self._free_room, self._free_quota), (self._free_quota, self._free_room)]
        for first, second in orders if self._layout and self._deficits else orders[:1]:
            ended = second(first(set()))
            if len(ended) <= _MOST_HOLDERS and self._is_enough(ended):
                found.append(self._without_unneeded(ended, self._is_enough))
        return min(found, key=self._costs.of, default=None)

    def _is_enough(self, ended: Ended) -> bool:
        is_within_quota = all(deficit.is_covered(ended) for deficit in self._deficits)
        return is_within_quota and (self._layout is None or self._layout.fits(ended))

    def _without_unneeded(self, ended: Ended, is_enough: Callable[[Ended], bool]) -> set[str]:
        needed = set(ended)
        for each in reversed(self._costs.cheapest_first(ended)):
            if is_enough(needed - {each}):
                needed.remove(each)
        return needed

    def _ways(
        self, candidates: Iterable[str], is_enough: Callable[[Ended], bool]
    ) -> list[set[str]]:
        """Candidate sets that are enough: single holders, the cheapest ones, and the largest ones."""
        cheapest = self._costs.cheapest_first(candidates)
        if not is_enough(set(cheapest)):
            return []
        ways = [{each} for each in cheapest if is_enough({each})]
        largest = sorted(cheapest, key=lambda each: -self._costs.gpus(each))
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
        candidates = (self._costs.holders.keys() & deficit.candidates) - ended
        ways = self._ways(candidates, lambda more: deficit.is_covered(ended | more))
        return min(ways, key=self._costs.of, default=set())

    def _free_room(self, ended: set[str]) -> set[str]:
        layout = self._layout
        if layout is None:
            return ended
        ended = self._free_places(layout, ended)
        return self._satisfy_rules(layout, ended) if layout.has_rules else ended

    def _free_places(self, layout: NodeLayout, ended: set[str]) -> set[str]:
        ended = set(ended)
        nodes = {kind: {node.name: node for node in layout.nodes[kind]} for kind in layout.pods}
        # By node and kind of pod, the sets of holders that would free one more place. An entry is
        # valid until a holder on that node, or in one of its sets, is chosen.
        ways: dict[str, dict[PodRequest, list[set[str]]]] = {}
        while len(ended) <= _MOST_HOLDERS and not layout.fits(ended):
            lacking = {
                kind: count - sum(layout.places(n, kind.pod, ended) for n in layout.nodes[kind])
                for kind, count in layout.pods.items()
            }
            short = [kind for kind in lacking if lacking[kind] > 0][:1]
            if layout.has_rules and not short:
                break
            offers = []
            # If each kind of pod has enough places alone, the kinds compete, so all are tried.
            for kind in short or lacking:
                for name, node in nodes[kind].items():
                    known = ways.setdefault(name, {})
                    if kind.pod not in known or any(way & ended for way in known[kind.pod]):
                        known[kind.pod] = self._one_more_place(layout, node, kind.pod, ended)
                    for way in known[kind.pod]:
                        gained = self._gain(
                            layout, way, nodes[kind], kind.pod, ended, lacking[kind]
                        )
                        offers.append((self._costs.of(way, gained), sorted(way)))
            if not offers:
                break
            _, chosen = min(offers)
            ended.update(chosen)
            for name in self._nodes_of(chosen):
                ways.pop(name, None)
        return ended

    def _satisfy_rules(self, layout: NodeLayout, ended: set[str]) -> set[str]:
        """Adds holders until the free places lie as a spread, an affinity or a topology needs them.

        Each round bisects for the fewest of the cheapest holders that are enough. The last of those
        is needed, and the rest are the next round's candidates.
        """
        if layout.fits(ended):
            return ended
        ended = set(ended)
        candidates = self._costs.cheapest_first(self._shortlist(layout, ended))

        def fits_with_first(number: int) -> bool:
            return layout.fits(ended.union(candidates[:number]))

        for _ in range(_MOST_BY_BISECTION):
            if layout.fits(ended):
                break
            fewest = bisect_left(range(len(candidates) + 1), True, lo=1, key=fits_with_first)
            if fewest > len(candidates):
                break
            ended.add(candidates[fewest - 1])
            del candidates[fewest - 1 :]
        return ended

    def _shortlist(self, layout: NodeLayout, ended: set[str]) -> set[str]:
        """The holders that its rules select, and those on the nodes that are cheapest to clear.

        The domains take turns, since the rules may need room in any of them.
        """
        shortlist, pods = layout.selected - ended, sum(layout.pods.values())
        for pod, nodes in layout.nodes_by_shape().items():
            keys = {rule.key for rule in pod.pod_rules} | layout.shared_labels
            values = {key: len({node.labels.get(key) for node in nodes}) for key in keys}
            coarse = sorted(key for key in keys if values[key] < len(nodes))
            domains = defaultdict(list)
            for node in nodes:
                most = min(pods, copies(node.size, pod))
                holders = layout.limiting(node, pod, ended, most - 1)
                domain = tuple(map(node.labels.get, coarse))
                domains[domain].append((self._costs.of(holders), sorted(holders)))
            turns = sorted(
                (turn, *offer)
                for offers in domains.values()
                for turn, offer in enumerate(sorted(offers)[:pods])
            )
            shortlist.update(each for _, _, ids in turns[:_MOST_NODES] for each in ids)
        return shortlist

    def _one_more_place(
        self, layout: NodeLayout, node: Node, pod: PodRequest, ended: set[str]
    ) -> list[set[str]]:
        before = layout.places(node, pod, ended)
        candidates = layout.limiting(node, pod, ended, before)
        return self._ways(candidates, lambda more: layout.places(node, pod, ended | more) > before)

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
        return {name for each in ids for name in self._costs.holders[each].nodes or ()}
