"""Pods' labels, and the terms by which one pod selects others."""

import sys
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import NamedTuple

from gputriage.backends import wire
from gputriage.backends.kubernetes.pods.requests import REQUIRED, equal_to, label_rules
from gputriage.backends.wire import Row
from gputriage.evidence.placement import LabelRule
from gputriage.rules.waiting.constraints import holds

# Each is "key=value". Every pod's are kept, and this takes a third of the memory of a dict.
Labels = tuple[str, ...]
# With no rule, it selects everything. None selects nothing.
Selector = tuple[LabelRule, ...] | None


class Term(NamedTuple):
    """Selects pods in `namespaces`, and in the namespaces that `namespace_selector` selects."""

    selector: Selector
    namespaces: tuple[str, ...]
    namespace_selector: Selector = None


class AffinityTerm(NamedTuple):
    topology_key: str
    term: Term


def labels_of(row: object) -> Labels:
    return as_labels(wire.mapping(row, "metadata", "labels"))


def as_labels(labels: Mapping[str, str]) -> Labels:
    return _shared_labels(tuple(labels.items()))


@lru_cache(maxsize=4096)
def _shared_labels(items: tuple[tuple[str, str], ...]) -> Labels:
    return tuple(sys.intern(f"{key}={value}") for key, value in items)


def selects(selector: Selector, labels: Labels) -> bool:
    return selector is not None and all(_holds(rule, labels) for rule in selector)


def _holds(rule: LabelRule, labels: Labels) -> bool:
    prefix = f"{rule.key}="
    for label in labels:
        if label.startswith(prefix):
            return holds(rule, label.removeprefix(prefix))
    return holds(rule, None)


def required_labels(selector: Selector) -> list[Labels]:
    """For each rule that names values, the labels of which a selected pod must have one."""
    return [
        tuple(f"{rule.key}={value}" for value in dict.fromkeys(rule.values))
        for rule in selector or ()
        if rule.operator == "In"
    ]


def selector_of(row: object) -> Selector:
    if not isinstance(row, dict):
        return None
    return equal_to(wire.mapping(row, "matchLabels")) + label_rules(row, "matchExpressions")


def with_label_keys(row: Row, labels: Mapping[str, str]) -> Selector:
    """A term's or a spread constraint's selector, with its label keys filled in from `labels`."""
    selector = selector_of(row.get("labelSelector"))
    if selector is None:
        return None
    added = (
        LabelRule(key, operator, (labels[key],))
        for field, operator in (("matchLabelKeys", "In"), ("mismatchLabelKeys", "NotIn"))
        for key in wire.texts(row, field)
        if key in labels
    )
    return tuple(dict.fromkeys((*selector, *added)))


def affinity_rows(spec: object, kind: str) -> list[Row]:
    """`kind` is podAffinity or podAntiAffinity."""
    return wire.rows(spec, "affinity", kind, REQUIRED)


def affinity_terms(
    rows: Iterable[Row], namespace: str, template_labels: Mapping[str, str]
) -> tuple[AffinityTerm, ...]:
    """Give no labels for a pod: the API server filled in its label keys when it was created."""
    terms = []
    for row in rows:
        named, selector = wire.texts(row, "namespaces"), selector_of(row.get("namespaceSelector"))
        if not named and selector is None:
            named = (namespace,)
        term = Term(with_label_keys(row, template_labels), named, selector)
        terms.append(AffinityTerm(wire.text(row, "topologyKey"), term))
    return _shared_terms(tuple(terms))


@lru_cache(maxsize=4096)
def _shared_terms(terms: tuple[AffinityTerm, ...]) -> tuple[AffinityTerm, ...]:
    return terms
