"""May this pod run on this node? None where what decides it is not visible."""

from collections.abc import Iterable

from gputriage import lazy_re
from gputriage.evidence.cluster import Node
from gputriage.evidence.placement import Affinity, LabelRule, PodRequest, Taint, Toleration

_BLOCKING_EFFECTS = ("NoSchedule", "NoExecute")
# These taints say that a node is down or leaving. They do not reserve it for some workloads.
_LIFECYCLE_TAINTS = ("node.kubernetes.io/", "node.cloudprovider.kubernetes.io/", "ToBeDeleted")
_INTEGER = lazy_re.compile(r"[-+]?[0-9]{1,63}")


def admits(node: Node, pod: PodRequest, *, once_healthy: bool = False) -> bool | None:
    taints = [
        taint
        for taint in node.taints
        if taint.effect in _BLOCKING_EFFECTS
        and not (once_healthy and (node.maintenance or taint.key.startswith(_LIFECYCLE_TAINTS)))
    ]
    if taints and pod.tolerations is not None:
        if untolerated(taints, pod):
            return False
    elif taints:
        return None
    # A label that the platform does not show is assumed to match. If it did not, the scheduler
    # would say so, and the scheduler's message is read first.
    return not pod.affinity or allows(pod.affinity, node)


def untolerated(taints: Iterable[Taint], pod: PodRequest) -> list[Taint]:
    return [
        taint
        for taint in taints
        if taint.effect in _BLOCKING_EFFECTS
        and not any(_tolerates(each, taint) for each in pod.tolerations or ())
    ]


def allows(affinity: Affinity, node: Node) -> bool:
    return any(not broken_rules(term, node) for term in affinity)


def _tolerates(toleration: Toleration, taint: Taint) -> bool:
    if toleration.effect and toleration.effect != taint.effect:
        return False
    if toleration.operator == "Exists":
        return toleration.key in ("", taint.key)
    rule = LabelRule(
        toleration.key, toleration.operator.replace("Equal", "In"), (toleration.value,)
    )
    return toleration.key == taint.key and holds(rule, taint.value)


def broken_rules(term: Iterable[LabelRule], node: Node) -> list[LabelRule]:
    return [
        rule
        for rule in term
        if (node.shows_all_labels or rule.key in node.labels)
        and not holds(rule, node.labels.get(rule.key))
    ]


def holds(rule: LabelRule, value: str | None) -> bool:
    match rule.operator:
        case "In":
            return value in rule.values
        case "NotIn":
            return value not in rule.values
        case "Exists":
            return value is not None
        case "DoesNotExist":
            return value is None
    number, bound = _as_int64(value or ""), _as_int64(next(iter(rule.values), ""))
    if number is None or bound is None:
        return False
    return number > bound if rule.operator == "Gt" else number < bound


def _as_int64(text: str) -> int | None:
    """Parses an integer as Kubernetes does. `int` alone would accept 1_0, and any length."""
    return int(text) if _INTEGER.fullmatch(text) and -(2**63) <= int(text) < 2**63 else None


def reserving_taints(node: Node) -> list[Taint]:
    """The taints that keep the node for some workloads, as opposed to saying that it is down."""
    blocking = (taint for taint in node.taints if taint.effect in _BLOCKING_EFFECTS)
    return [taint for taint in blocking if not taint.key.startswith(_LIFECYCLE_TAINTS)]
