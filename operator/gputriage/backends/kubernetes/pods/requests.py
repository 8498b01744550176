"""What a pod asks of a node, counted as the scheduler counts it."""

import re
from collections import Counter
from dataclasses import replace
from functools import lru_cache

from gputriage.backends import placement, wire
from gputriage.backends.kubernetes.accelerators import NVIDIA_GPU, PORTION, Catalogue, is_an_amount
from gputriage.backends.kubernetes.pods.priority import preempts_on_its_own, priority_of
from gputriage.backends.wire import Row
from gputriage.evidence.placement import (
    Affinity,
    HostPort,
    LabelRule,
    Pin,
    PodRequest,
    Taint,
    Toleration,
)
from gputriage.model.quantity import parse_quantity
from gputriage.rules.waiting.constraints import untolerated

DEFAULT_SCHEDULER = "default-scheduler"
# The key for a node's name among its labels. No real label can start with a dot.
NAME_FIELD = ".metadata.name"
REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution"

_CORDON = Taint("node.kubernetes.io/unschedulable", "NoSchedule")
_LABEL_VALUE = re.compile(r"(?:[A-Za-z0-9](?:[-\w.]{0,61}[A-Za-z0-9])?)?", re.ASCII)
# The API server accepts any number, but a quantity is only defined up to this value.
_LARGEST = float(2**63 - 1)
_ENORMOUS = re.compile(r"[0-9]{21}|[1-9][0-9.]*[eE]\+?[1-9][0-9]{2}")


@lru_cache(maxsize=4096)
def _parse(text: str) -> float:
    return _LARGEST if _ENORMOUS.match(text) else parse_quantity(text) or 0


def amounts(quantities: object) -> dict[str, float]:
    items = quantities.items() if isinstance(quantities, dict) else ()
    return {name: _parse(str(text)) for name, text in items}


def container_needs(container: Row) -> dict[str, float]:
    resources = container.get("resources")
    return amounts(wire.dig(resources, "limits")) | amounts(wire.dig(resources, "requests"))


def _is_sidecar(container: Row) -> bool:
    return container.get("restartPolicy") == "Always"


def pod_needs(pod: object) -> dict[str, float]:
    """The requests of a pod or template. An init container runs only beside earlier sidecars."""
    spec, granted = wire.dig(pod, "spec"), _granted(wire.dig(pod, "status"))
    total: Counter[str] = Counter()
    peak: Counter[str] = Counter()
    for container in wire.rows(spec, "initContainers"):
        needs = Counter(container_needs(container))
        peak |= total + needs
        total += needs if _is_sidecar(container) else Counter()
    for container in wire.rows(spec, "containers"):
        # During a resize, a container holds the larger of its old and new request.
        own, has = container_needs(container), granted.get(wire.text(container, "name"))
        total.update(Counter(own) | Counter(has) if has and has != own else own)
    whole: dict[str, float] = dict(total | peak if peak else +total)
    whole |= amounts(wire.dig(spec, "resources", "requests"))
    for name, amount in amounts(wire.dig(spec, "overhead")).items():
        whole[name] = whole.get(name, 0) + amount
    return whole | {"pods": 1}


def _granted(status: object) -> dict[str, dict[str, float]]:
    return {
        wire.text(each, "name"): amounts(wire.dig(each, "resources", "requests"))
        for each in wire.rows(status, "containerStatuses")
    }


def host_ports(spec: object) -> tuple[HostPort, ...]:
    containers = [
        *wire.rows(spec, "containers"),
        *filter(_is_sidecar, wire.rows(spec, "initContainers")),
    ]
    key = "containerPort" if wire.dig(spec, "hostNetwork") is True else "hostPort"
    return tuple(
        HostPort(
            number,
            wire.text(port, "protocol") or "TCP",
            wire.text(port, "hostIP").replace("0.0.0.0", ""),
        )
        for container in containers
        for port in wire.rows(container, "ports")
        if (number := wire.integer(port, key))
    )


def scheduler_of(pod: object) -> str:
    return wire.text(pod, "spec", "schedulerName") or DEFAULT_SCHEDULER


def fraction_of(pod: object) -> tuple[float, int, bool]:
    """Reads KAI's and Run:ai's annotations: the GPUs, the devices, and whether it asks by memory."""
    annotations = wire.dig(pod, "metadata", "annotations")
    fraction = wire.number(annotations, "gpu-fraction")
    by_memory = bool(wire.text(annotations, "gpu-memory"))
    if not (fraction or by_memory):
        return 0, 0, False
    devices = wire.integer(annotations, "gpu-fraction-num-devices") or 1
    return (fraction if fraction and devices == 1 else devices), devices, by_memory


def may_ask_indirectly(pod: object) -> bool:
    """True if the pod asks for GPUs by an annotation, or has a claim that may be for GPUs."""
    return bool(wire.dig(pod, "spec", "resourceClaims") or fraction_of(pod)[0])


def pod_request(pod: Row, catalogue: Catalogue) -> PodRequest:
    spec, needs, unchecked = pod.get("spec"), pod_needs(pod), []
    fraction, devices, by_memory = fraction_of(pod)
    if devices and scheduler_of(pod) != DEFAULT_SCHEDULER:
        needs[NVIDIA_GPU] = devices
        unchecked.append("room on GPUs that are already shared")
    accelerators = catalogue.among(needs)
    names = {each.resource for each in accelerators}
    portions = [name for name in needs if PORTION.fullmatch(name) and name not in names]
    if portions or any(map(is_an_amount, names)):
        unchecked.append("how shares are packed on each card")
    if scheduler_of(pod) != DEFAULT_SCHEDULER:
        needs = {n: a for n, a in needs.items() if n not in portions or n.startswith("nvidia.com/")}
    tolerations = placement.tolerations(wire.rows(spec, "tolerations"))
    if not wire.text(pod, "metadata", "uid"):
        # Admission adds these to a template's pods on most clusters.
        tolerations += tuple(Toleration(name, "Exists") for name in needs if "/" in name)
    request = PodRequest(
        gpus=(accelerators and fraction) or catalogue.gpus_in(needs),
        by_memory=by_memory or any(map(is_an_amount, names)),
        tolerations=tolerations,
        needs=tuple(sorted(item for item in needs.items() if item[1])),
        accelerators=accelerators,
        pins=spec_pins(spec),
        ports=host_ports(spec),
        priority=priority_of(pod),
        may_preempt=scheduler_of(pod) == DEFAULT_SCHEDULER and preempts_on_its_own(pod),
        unchecked=tuple(unchecked),
    )
    # Some other schedulers leave out a cordoned node whatever a pod tolerates.
    if scheduler_of(pod) == DEFAULT_SCHEDULER and not untolerated([_CORDON], request):
        return replace(request, passes_cordons=True)
    return request


def equal_to(labels: dict[str, str]) -> tuple[LabelRule, ...]:
    return tuple(LabelRule(key, "In", (value,)) for key, value in sorted(labels.items()))


def node_terms(selector: object, *, sees_fields: bool = True) -> Affinity:
    """A term that is empty, or has a value that no label may have, matches no node."""
    terms = []
    for term in wire.rows(selector, "nodeSelectorTerms"):
        labels, fields = (
            label_rules(term, "matchExpressions"),
            label_rules(term, "matchFields", "."),
        )
        values = (value for rule in labels for value in rule.values)
        if (labels or fields) and all(map(_LABEL_VALUE.fullmatch, values)):
            terms.append(labels + fields if sees_fields else labels)
    return tuple(terms)


def label_rules(term: Row, part: str, prefix: str = "") -> tuple[LabelRule, ...]:
    return tuple(
        LabelRule(
            prefix + wire.text(row, "key"), wire.text(row, "operator"), wire.texts(row, "values")
        )
        for row in wire.rows(term, part)
    )


def spec_pins(spec: object) -> tuple[Pin, ...]:
    pins = []
    if selector := wire.mapping(spec, "nodeSelector"):
        pins.append(Pin("its node selector", (equal_to(selector),)))
    if required := wire.dig(spec, "affinity", "nodeAffinity", REQUIRED):
        pins.append(Pin("its node affinity", node_terms(required)))
    return tuple(pins)
