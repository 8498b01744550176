"""What a namespace's ResourceQuotas would say to new pods."""

from collections import defaultdict
from collections.abc import Iterator

from gputriage.backends import wire
from gputriage.backends.kubernetes.cache.survey import Survey
from gputriage.backends.kubernetes.pods.requests import REQUIRED, amounts
from gputriage.backends.kubernetes.proposals.limit_ranges import of_the_pod
from gputriage.backends.kubernetes.waiting.gates.admission import QUOTAS
from gputriage.backends.kubernetes.waiting.work import Work
from gputriage.backends.wire import Row
from gputriage.evidence.placement import LabelRule
from gputriage.evidence.quotas import CheckKind, QuotaReading
from gputriage.model.quantity import format_like
from gputriage.model.reasons import Gate, Reason
from gputriage.rules.waiting.constraints import holds
from gputriage.rules.waiting.quota import shortages

# A quota on one of these refuses a container that does not state it.
_MUST_BE_STATED = {
    f"{prefix}{name}": (part, name)
    for prefix, part in (("", "requests"), ("requests.", "requests"), ("limits.", "limits"))
    for name in ("cpu", "memory")
}
_PREFERRED = "preferredDuringSchedulingIgnoredDuringExecution"


async def foresee(work: Work, survey: Survey, *, states_all: bool) -> None:
    """`states_all` is false for a mere size, which says nothing of CPU and memory."""
    quotas = await survey.read(QUOTAS)
    if quotas is None:
        work.could_not_read(survey.gaps[QUOTAS])
    kind = work.family.top.kind
    for quota in quotas or ():
        title = f"ResourceQuota {wire.text(quota, 'metadata', 'name')}"
        limit, used = wire.mapping(quota, "spec", "hard"), wire.mapping(quota, "status", "used")
        wanted: dict[str, float] = defaultdict(float)
        if kind.group and not _scopes_of(quota):
            wanted[f"count/{kind.plural}.{kind.group}"] = 1
        for pod, count in _needed_pods(work):
            if all(_is_in_scope(pod["spec"], scope) for scope in _scopes_of(quota)):
                for name, each in _charges(pod["spec"]).items():
                    wanted[name] += each * count
                if states_all:
                    _require_statements(work, pod["spec"], limit, title)
        demand = {name: format_like(wanted[name], limit[name]) for name in limit if wanted[name]}
        if demand:
            in_use = {name: used.get(name, "0") for name in limit}
            reading = QuotaReading(title, CheckKind.OWN, None, in_use, limit, demand=demand)
            work.checks.append(reading)
            if shortages(reading, {}):
                work.hold(Gate.ADMISSION, "")


def _needed_pods(work: Work) -> Iterator[tuple[Row, int]]:
    left = work.needed
    for ask in work.asks:
        if count := min(ask.count, left):
            yield ask.row, count
        left -= count


def _charges(spec: Row) -> dict[str, float]:
    overhead = amounts(spec.get("overhead"))
    charges = {"pods": 1.0, "count/pods": 1.0}
    requests = of_the_pod(spec, "requests")
    for name in requests | overhead:
        amount = requests.get(name, 0) + overhead.get(name, 0)
        charges[f"requests.{name}"] = amount
        if "/" not in name:
            charges[name] = amount
    for name, amount in of_the_pod(spec, "limits").items():
        # A quota counts devices by their requests alone.
        if "/" not in name:
            charges[f"limits.{name}"] = amount + (overhead.get(name, 0) if amount else 0)
    return charges


def _require_statements(work: Work, spec: Row, limit: dict[str, str], title: str) -> None:
    containers = [*wire.rows(spec, "containers"), *wire.rows(spec, "initContainers")]
    for part, name in (_MUST_BE_STATED[key] for key in limit if key in _MUST_BE_STATED):
        silent = [each for each in containers if name not in each["resources"][part]]
        if silent and not wire.dig(spec, "resources"):
            words = f"its pods would be refused, as its container {wire.text(silent[0], 'name')} "
            words += f"has no {name} in its {part}, which the {title} demands"
            work.block(Reason.POLICY_DENIED, words, f"Set resources.{part}.{name}")
            work.hold(Gate.ADMISSION, "")
            return


def _scopes_of(quota: Row) -> list[LabelRule]:
    plain = [LabelRule(name, "Exists") for name in wire.texts(quota, "spec", "scopes")]
    return plain + [
        LabelRule(
            wire.text(each, "scopeName"), each.get("operator", ""), wire.texts(each, "values")
        )
        for each in wire.rows(quota, "spec", "scopeSelector", "matchExpressions")
    ]


def _is_in_scope(spec: Row, scope: LabelRule) -> bool:
    if scope.key == "PriorityClass":
        return holds(scope, wire.text(spec, "priorityClassName") or None)
    has_a_deadline = wire.integer(spec, "activeDeadlineSeconds") is not None
    stated = of_the_pod(spec, "requests") | of_the_pod(spec, "limits")
    is_best_effort = not (stated.get("cpu") or stated.get("memory"))
    return {
        "Terminating": has_a_deadline,
        "NotTerminating": not has_a_deadline,
        "BestEffort": is_best_effort,
        "NotBestEffort": not is_best_effort,
        "CrossNamespacePodAffinity": _looks_at_other_namespaces(spec),
    }.get(scope.key, False)


def _looks_at_other_namespaces(spec: Row) -> bool:
    terms: list[object] = []
    for part in (wire.dig(spec, "affinity", key) for key in ("podAffinity", "podAntiAffinity")):
        terms += wire.rows(part, REQUIRED)
        terms += (each.get("podAffinityTerm") for each in wire.rows(part, _PREFERRED))
    return any(
        wire.dig(each, "namespaces") or wire.dig(each, "namespaceSelector") is not None
        for each in terms
    )
