"""Taints, tolerations and affinities, which every platform spells as Kubernetes does."""

from gputriage.backends.wire import Row, rows, text, texts
from gputriage.evidence.placement import LabelRule, Taint, Toleration

_MAINTENANCE_TAINTS = ("node.kubernetes.io/unschedulable", "ToBeDeletedByClusterAutoscaler")
_MAINTENANCE_WORDS = ("drain", "maintenance", "cordon", "disrupt")


def taints(items: list[Row]) -> tuple[Taint, ...]:
    return tuple(Taint(text(t, "key"), text(t, "effect"), text(t, "value")) for t in items)


def marks_maintenance(taint: Taint) -> bool:
    return taint.key in _MAINTENANCE_TAINTS or any(
        word in taint.key.lower() for word in _MAINTENANCE_WORDS
    )


def tolerations(items: list[Row]) -> tuple[Toleration, ...]:
    return tuple(
        Toleration(
            key=text(item, "key"),
            operator=text(item, "operator") or "Equal",
            value=text(item, "value"),
            # Run:ai writes "Any" where Kubernetes leaves the effect out.
            effect="" if text(item, "effect") == "Any" else text(item, "effect"),
        )
        for item in items
    )


def affinity(terms: list[Row]) -> tuple[tuple[LabelRule, ...], ...]:
    return tuple(
        tuple(
            LabelRule(text(rule, "key"), text(rule, "operator"), texts(rule, "values"))
            for rule in rows(term, "matchExpressions") + rows(term, "matchFields")
        )
        for term in terms
    )
