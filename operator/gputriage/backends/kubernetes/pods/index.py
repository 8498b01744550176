"""Finds the pods that a term selects, and those whose anti-affinity selects a pod."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

from gputriage.backends.kubernetes.pods.pod import Pod
from gputriage.backends.kubernetes.pods.selectors import (
    AffinityTerm,
    Labels,
    Selector,
    Term,
    required_labels,
    selects,
)

# Under this, terms are filed that name no namespace, or no label's value.
_ANY = ""
# A pass over all pods costs less than an index, which pays only when many workloads wait.
_SEARCHES_WITHOUT_AN_INDEX = 3


class _Namespace:
    """One namespace's pods, by their labels."""

    def __init__(self, pods: Sequence[Pod]) -> None:
        self._all = pods

    @cached_property
    def pods(self) -> dict[Labels, list[Pod]]:
        found = defaultdict(list)
        for pod in self._all:
            found[pod.labels].append(pod)
        return found

    @cached_property
    def _with_label(self) -> dict[str, list[Labels]]:
        found = defaultdict(list)
        for labels in self.pods:
            for label in labels:
                found[label].append(labels)
        return found

    def candidates(self, selector: Selector) -> Iterable[Labels]:
        """The label sets that pass one of the selector's rules."""
        required = required_labels(selector)
        if not required:
            return self.pods
        choices = [[self._with_label.get(label, []) for label in each] for each in required]
        narrowest = min(choices, key=lambda lists: sum(map(len, lists)))
        return (labels for each in narrowest for labels in each)


def _by_namespace(pods: Iterable[Pod]) -> dict[str, _Namespace]:
    found = defaultdict(list)
    for pod in pods:
        if pod.is_placed or pod.nominated_node:
            found[pod.namespace].append(pod)
    return {name: _Namespace(each) for name, each in found.items()}


class PodIndex:
    """The pods that have a node, or have been promised one. Each part is built on first use."""

    def __init__(self, pods: Sequence[Pod]) -> None:
        self._all = pods
        self._searches = 0
        # Filled in by the caller, and only if a term needs them.
        self.namespace_labels: Mapping[str, Labels] = {}

    @cached_property
    def nominated(self) -> list[Pod]:
        return [pod for pod in self._all if pod.row and pod.nominated_node]

    @cached_property
    def _namespaces(self) -> dict[str, _Namespace]:
        return _by_namespace(self._all)

    @cached_property
    def repelling(self) -> dict[AffinityTerm, list[Pod]]:
        """Each anti-affinity term, with the pods that have it."""
        # Pods mostly share one copy of their terms, which is far quicker to look up than to hash.
        sharing = defaultdict(list)
        for pod in self._all:
            if pod.repels and (pod.is_placed or pod.nominated_node):
                sharing[id(pod.repels)].append(pod)
        found: dict[AffinityTerm, list[Pod]] = defaultdict(list)
        for pods in sharing.values():
            for term in pods[0].repels:
                found[term] += pods
        return found

    @cached_property
    def _terms_by_target(self) -> dict[tuple[str, str], list[AffinityTerm]]:
        """The anti-affinity terms, by a namespace and a label that a pod needs to be selected."""
        found = defaultdict(list)
        for each in self.repelling:
            term = each.term
            for namespace in term.namespaces if term.namespace_selector is None else [_ANY]:
                for label in next(iter(required_labels(term.selector)), [_ANY]):
                    found[namespace, label].append(each)
        return found

    def terms_against(self, namespace: str, labels: Labels) -> list[AffinityTerm]:
        """The anti-affinity terms that select such a pod, if their namespace selector does."""
        if not self.repelling:
            return []
        filed = dict.fromkeys(
            each
            for scope in (namespace, _ANY)
            for label in (*labels, _ANY)
            for each in self._terms_by_target.get((scope, label), ())
        )
        return [each for each in filed if selects(each.term.selector, labels)]

    def covers(self, term: Term, namespace: str) -> bool:
        labels = self.namespace_labels.get(namespace, ())
        return namespace in term.namespaces or selects(term.namespace_selector, labels)

    def selected_by_all(self, terms: Sequence[Term]) -> list[Pod]:
        if any(term.selector is None for term in terms):
            return []
        every_rule = tuple(rule for term in terms for rule in term.selector or ())
        self._searches += 1
        required = required_labels(every_rule)
        if required and self._searches <= _SEARCHES_WITHOUT_AN_INDEX:
            one_of = set(required[0])
            namespaces = _by_namespace(p for p in self._all if not one_of.isdisjoint(p.labels))
        else:
            namespaces = self._namespaces
        first, found = terms[0], []
        is_open = first.namespace_selector is not None
        for name in namespaces if is_open else dict.fromkeys(first.namespaces):
            if name in namespaces and all(self.covers(term, name) for term in terms):
                for labels in namespaces[name].candidates(every_rule):
                    if selects(every_rule, labels):
                        found += namespaces[name].pods[labels]
        return found
