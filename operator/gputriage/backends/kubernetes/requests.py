"""What a pod asks of a node, counted as the scheduler counts it."""

from collections import Counter
from functools import lru_cache

from gputriage.backends import placement, wire
from gputriage.backends.wire import Row
from gputriage.evidence.placement import Affinity, LabelRule, PodRequest
from gputriage.model.quantity import parse_quantity

GPU_RESOURCES = ("nvidia.com/gpu", "amd.com/gpu")

_parse = lru_cache(maxsize=4096)(parse_quantity)


def amounts(quantities: object) -> dict[str, float]:
    items = quantities.items() if isinstance(quantities, dict) else ()
    return {name: _parse(str(text)) or 0 for name, text in items}


def gpus_in(resources: dict[str, float]) -> float:
    return sum(resources.get(name, 0) for name in GPU_RESOURCES)


def container_needs(container: Row) -> dict[str, float]:
    resources = container.get("resources")
    return amounts(wire.dig(resources, "limits")) | amounts(wire.dig(resources, "requests"))


def pod_needs(spec: object) -> dict[str, float]:
    """Containers and sidecars run together. Other init containers run alone, before them."""
    total: Counter[str] = Counter(pods=1)
    alone = []
    for container in wire.rows(spec, "containers"):
        total.update(container_needs(container))
    for container in wire.rows(spec, "initContainers"):
        if container.get("restartPolicy") == "Always":
            total.update(container_needs(container))
        else:
            alone.append(container_needs(container))
    needs: dict[str, float] = dict(total)
    for name, amount in (item for each in alone for item in each.items()):
        needs[name] = max(needs.get(name, 0), amount)
    for name, amount in amounts(wire.dig(spec, "overhead")).items():
        needs[name] = needs.get(name, 0) + amount
    return needs


def pod_request(pod: Row) -> PodRequest:
    spec, annotations = pod.get("spec"), wire.dig(pod, "metadata", "annotations")
    needs = pod_needs(spec)
    # KAI and Run:ai ask for a part of a device through annotations.
    devices = wire.integer(annotations, "gpu-fraction-num-devices") or 1
    fraction = wire.number(annotations, "gpu-fraction")
    by_memory = bool(wire.text(annotations, "gpu-memory"))
    shared = devices if by_memory or (fraction and devices > 1) else fraction
    return PodRequest(
        gpus=shared or gpus_in(needs),
        by_memory=by_memory,
        tolerations=placement.tolerations(wire.rows(spec, "tolerations")),
        affinity=_affinity(spec),
        needs=tuple(sorted(item for item in needs.items() if item[1])),
    )


def _affinity(spec: object) -> Affinity:
    selector = wire.dig(spec, "nodeSelector")
    pairs = sorted(selector.items()) if isinstance(selector, dict) else []
    always = tuple(LabelRule(key, "In", (str(value),)) for key, value in pairs)
    required = wire.dig(
        spec, "affinity", "nodeAffinity", "requiredDuringSchedulingIgnoredDuringExecution"
    )
    terms = placement.affinity(wire.rows(required, "nodeSelectorTerms"))
    return tuple(always + term for term in terms) or ((always,) if always else ())
