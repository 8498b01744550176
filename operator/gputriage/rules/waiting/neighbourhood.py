"""Counts pods by topology domain, to tell where affinity, anti-affinity and spread allow one more."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence, Set
from functools import cached_property

from gputriage.evidence.cluster import Node
from gputriage.evidence.neighbours import Selection
from gputriage.evidence.placement import PodRequest, PodRule, Relation
from gputriage.rules.waiting.constraints import allows, untolerated


class Tally:
    """How many of one rule's pods are in each domain."""

    def __init__(self, rule: PodRule, domain_of: Mapping[str, str], counts: Counter[str]) -> None:
        """`domain_of` has the nodes whose pods count. For a spread, `counts` has every domain."""
        self.rule, self.domain_of, self.counts = rule, domain_of, counts
        self.total = counts.total()
        # How many domains have each count, so that the lowest is found without a pass over them.
        self._domains_with = Counter(counts.values())

    def add(self, node: str, pods: int) -> None:
        if (domain := self.domain_of.get(node)) is None:
            return
        before = self.counts[domain]
        self.counts[domain] += pods
        self.total += pods
        self._domains_with[before + pods] += 1
        self._domains_with[before] -= 1
        if not self._domains_with[before]:
            del self._domains_with[before]

    @property
    def lacks_domains(self) -> bool:
        return len(self.counts) < self.rule.min_domains

    @property
    def lowest(self) -> int:
        """The count from which a spread's skew is measured."""
        return 0 if self.lacks_domains else min(self._domains_with)

    def lowest_with(self, domain: str, more: int) -> int:
        """`lowest`, if the domain had `more` pods."""
        lowest = self.lowest
        if not more or self.lacks_domains:
            return lowest
        if self.counts[domain] > lowest or self._domains_with[lowest] > 1:
            return lowest
        return min([lowest + more, *(each for each in self._domains_with if each > lowest)])


class Neighbourhood:
    """The pods that a workload's rules are about, and the nodes that they are on."""

    def __init__(
        self, nodes: Sequence[Node], pods: Iterable[PodRequest], selections: Sequence[Selection]
    ) -> None:
        self._nodes, self.selections = nodes, selections
        self.pods = [pod for pod in pods if pod.pod_rules]
        self.promised = [Counter(each.promised) for each in selections]
        self._domains: dict[str, dict[str, str]] = {}

    @cached_property
    def now(self) -> "Census":
        """The counts as they are. Whoever adds pods to it must take them away again."""
        return self.without(frozenset())

    def without(self, ended: Set[str]) -> "Census":
        """The counts once the workloads with these ids have ended."""
        return self._census(
            [
                [node for each in selection.placed if each.id not in ended for node in each.nodes]
                for selection in self.selections
            ]
        )

    def emptied(self, *, keeps_own: bool) -> "Census":
        return self._census([each.own if keeps_own else () for each in self.selections])

    def _census(self, nodes_of_pods: Sequence[Sequence[str]]) -> "Census":
        tallies: dict[PodRequest, list[Tally]] = {pod: [] for pod in self.pods}
        for pod, rule, domain_of in self._scopes:
            is_spread = rule.relation is Relation.SPREAD
            counts = Counter(dict.fromkeys(domain_of.values(), 0) if is_spread else {})
            counts.update(domain_of[n] for n in nodes_of_pods[rule.selection] if n in domain_of)
            tallies[pod].append(Tally(rule, domain_of, counts))
        return Census(tallies, self.promised)

    @cached_property
    def _scopes(self) -> list[tuple[PodRequest, PodRule, Mapping[str, str]]]:
        return [
            (pod, rule, self._domain_of(pod, rule)) for pod in self.pods for rule in pod.pod_rules
        ]

    def _domain_of(self, pod: PodRequest, rule: PodRule) -> Mapping[str, str]:
        key = rule.key
        if rule.relation is Relation.SPREAD:
            return {n.name: n.labels[key] for n in self._nodes if _is_spread_over(n, pod, rule)}
        if key not in self._domains:
            self._domains[key] = {n.name: n.labels[key] for n in self._nodes if key in n.labels}
        return self._domains[key]


def _is_spread_over(node: Node, pod: PodRequest, rule: PodRule) -> bool:
    """Whether the node counts in a spread. By default it does even if the pod cannot run on it."""
    spreads = (each for each in pod.pod_rules if each.relation is Relation.SPREAD)
    if not all(each.key in node.labels for each in spreads):
        return False
    if rule.honours_taints and untolerated((*node.taints, *node.state_taints), pod):
        return False
    pins = pod.pins if rule.honours_pins else ()
    return all(allows(pin.terms, node) for pin in pins if not pin.is_volume)


class Census:
    """The counts at one moment of a trial, in which the workload's pods are placed one by one."""

    def __init__(
        self, tallies: Mapping[PodRequest, Sequence[Tally]], promised: Sequence[Counter[str]]
    ) -> None:
        self._tallies, self._promised = tallies, promised
        # For each anti-affinity rule, the domains of the pods that have it and were just placed.
        self._repelling: dict[PodRule, Counter[str]] = defaultdict(Counter)

    def view_of(self, pod: PodRequest) -> "PodView":
        own = self._tallies.get(pod, ())
        every = [tally for each in self._tallies.values() for tally in each]
        apart = {
            t.rule: self._repelling[t.rule] for t in every if t.rule.relation is Relation.APART
        }
        return PodView(
            pod,
            own,
            counted_in=[tally for tally in every if tally.rule.selection in pod.selected_by],
            repelling=apart,
            promised=self._promised,
        )


class PodView:
    """A census as it bears on one kind of pod."""

    def __init__(
        self,
        pod: PodRequest,
        tallies: Sequence[Tally],
        counted_in: Sequence[Tally],
        repelling: Mapping[PodRule, Counter[str]],
        promised: Sequence[Counter[str]],
    ) -> None:
        self.pod, self.tallies, self._counted_in = pod, tallies, counted_in
        self._promised = promised
        self._repels = {rule: at for rule, at in repelling.items() if rule in pod.pod_rules}
        self._repelled = {r: at for r, at in repelling.items() if r.selection in pod.selected_by}
        self._near = [each for each in tallies if each.rule.relation is Relation.NEAR]

    @property
    def is_bound_by_rules(self) -> bool:
        return bool(self.tallies or self._repelled)

    @property
    def awaits_a_first_pod(self) -> bool:
        """Whether it has an affinity that no placed pod satisfies anywhere."""
        return bool(self._near) and not any(each.total for each in self._near)

    def add(self, node: Node, pods: int) -> None:
        """A negative number takes pods away."""
        for tally in self._counted_in:
            tally.add(node.name, pods)
        for rule, domains in self._repels.items():
            if rule.key in node.labels:
                domains[node.labels[rule.key]] += pods

    def objection(self, node: Node) -> PodRule | None:
        """The first rule that keeps one more such pod off the node."""
        for tally in self.tallies:
            if not self._allows(tally, node):
                return tally.rule
        for rule, domains in self._repelled.items():
            if rule.key in node.labels and domains.get(node.labels[rule.key]):
                return rule
        return None

    def _allows(self, tally: Tally, node: Node) -> bool:
        rule = tally.rule
        if (domain := node.labels.get(rule.key)) is None:
            return not rule.needs_the_label
        there, is_selected = tally.counts.get(domain, 0), rule.selection in self.pod.selected_by
        if rule.relation is Relation.NEAR:
            # The first of a set of pods that attract each other may go anywhere.
            return there > 0 or (is_selected and self.awaits_a_first_pod)
        promised = self._promised[rule.selection].get(node.name, 0)
        if rule.relation is Relation.SPREAD:
            skew = there + promised + is_selected - tally.lowest_with(domain, promised)
            return skew <= rule.max_skew
        return not (there or promised)
