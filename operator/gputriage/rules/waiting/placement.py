"""The first thing that keeps one pod off one node, where nodes are shown in full."""

import math
from collections.abc import Iterable, Iterator, Mapping
from enum import IntEnum, auto
from functools import lru_cache

from gputriage.evidence.cluster import Node
from gputriage.evidence.placement import HostPort, LabelRule, Pin, PodRequest
from gputriage.rules.waiting.constraints import allows, untolerated

Room = Mapping[str, float | None]

# Far below a millicore, and above the error of adding fractions.
ROUNDING = 1e-6


class Hindrance(IntEnum):
    """Why a pod cannot run on a node. The higher the value, the closer it is to running there."""

    PIN = auto()
    # Checked before taints, so that a tainted CPU node is never offered as the explanation.
    NOT_OFFERED = auto()
    TAINT = auto()
    TOO_LARGE = auto()
    VOLUME = auto()
    # The remaining ones can clear with no change to the pod.
    NODE_DOWN = auto()
    GPUS_LOST = auto()
    NO_ROOM = auto()
    HOST_PORT = auto()
    # It has room, and a rule about other pods keeps it away.
    OTHER_PODS = auto()
    NONE = auto()

    @property
    def is_permanent(self) -> bool:
        return self <= Hindrance.VOLUME

    @property
    def is_usable(self) -> bool:
        """Whether the node could take the pod once other workloads had ended."""
        return self >= Hindrance.NO_ROOM


def hindrances(nodes: Iterable[Node], pod: PodRequest) -> Iterator[tuple[Node, Hindrance]]:
    """Each node's hindrance for the pod.

    Pins rule out most nodes, so that result is reused for every node with the same values of the
    pinned labels.
    """
    keys = {rule.key for pin in pins_of(pod) for term in pin.terms for rule in term}
    pinned_off = set()
    for node in nodes:
        labels = (node.shows_all_labels, *map(node.labels.get, keys))
        found = Hindrance.PIN if labels in pinned_off else hindrance(node, pod)
        if found is Hindrance.PIN:
            pinned_off.add(labels)
        yield node, found


def hindrance(node: Node, pod: PodRequest) -> Hindrance:
    pins = broken_pins(node, pod)
    if any(not pin.is_volume for pin in pins):
        return Hindrance.PIN
    if not_offered(node, pod):
        return Hindrance.NOT_OFFERED
    if untolerated(node.taints, pod):
        return Hindrance.TAINT
    if too_large(node, pod):
        return Hindrance.TOO_LARGE
    if pins:
        return Hindrance.VOLUME
    if node.schedulable is False and not _passes_the_cordon(node, pod):
        return Hindrance.NODE_DOWN
    if lost(node, pod):
        return Hindrance.GPUS_LOST
    if node.spare is not None and short_of(node.spare, pod):
        return Hindrance.NO_ROOM
    return Hindrance.HOST_PORT if taken_ports(node.ports, pod) else Hindrance.NONE


def _passes_the_cordon(node: Node, pod: PodRequest) -> bool:
    # A queue that assigns topology leaves out cordoned nodes.
    return node.is_only_cordoned and pod.passes_cordons and not pod.together


def binds_while_down(node: Node, pod: PodRequest) -> bool:
    """Whether the pod tolerates all that marks the node as out of order."""
    is_let_in = pod.passes_cordons or not node.is_cordoned
    return bool(node.state_taints) and is_let_in and not untolerated(node.state_taints, pod)


def pins_of(pod: PodRequest) -> tuple[Pin, ...]:
    """The pod's own pins, and one for each topology label that its nodes must have."""
    if not (pod.pod_rules or pod.together):
        return pod.pins
    needed = {each.key: each.relation.origin for each in pod.pod_rules if each.needs_the_label}
    needed |= {each.key: each.origin for each in pod.together}
    return (*pod.pins, *(_has_label(key, origin) for key, origin in needed.items()))


@lru_cache(maxsize=256)
def _has_label(key: str, origin: str) -> Pin:
    return Pin(origin, ((LabelRule(key, "Exists"),),))


def broken_pins(node: Node, pod: PodRequest) -> list[Pin]:
    return [pin for pin in pins_of(pod) if not allows(pin.terms, node)]


def size_for(node: Node, pod: PodRequest) -> Room:
    """The node's size. If its GPUs are not advertised, they are assumed to suit the pod."""
    if node.absent is None:
        return node.size
    vendor = node.absent.vendor
    unknown = {each.resource: None for each in pod.accelerators if each.vendor == vendor}
    return {**unknown, **node.size}


def not_offered(node: Node, pod: PodRequest) -> list[str]:
    size = size_for(node, pod)
    return [name for name, _ in pod.needs if name not in size]


def most_for_one_pod(node: Node, pod: PodRequest, resource: str) -> float:
    size = size_for(node, pod).get(resource, 0)
    return min(math.inf if size is None else size, node.most_per_pod.get(resource, math.inf))


def too_large(node: Node, pod: PodRequest) -> list[str]:
    return [
        name for name, amount in pod.needs if amount > most_for_one_pod(node, pod, name) + ROUNDING
    ]


def lost(node: Node, pod: PodRequest) -> list[str]:
    """The resources that the node would have enough of if healthy, but does not offer now."""
    return [
        name
        for name, amount in pod.needs
        if node.size.get(name, 0) is not None and amount > node.allocatable.get(name, 0) + ROUNDING
    ]


def short_of(room: Room, pod: PodRequest) -> list[str]:
    return [
        name
        for name, amount in pod.needs
        if (left := room.get(name, 0)) is not None and amount > left + ROUNDING
    ]


def taken_ports(in_use: Iterable[HostPort], pod: PodRequest) -> list[HostPort]:
    return [
        port
        for other in in_use
        for port in pod.ports
        if (port.number, port.protocol) == (other.number, other.protocol)
        and (port.address == other.address or not port.address or not other.address)
    ]


def sum_up_to(enough: float, amounts: Iterable[float]) -> float:
    """The sum, or a part of it that reaches `enough`. In a large cluster that spares most nodes."""
    total: float = 0
    for amount in amounts:
        total += amount
        if total >= enough:
            break
    return total


def copies(room: Room, pod: PodRequest) -> float:
    """How many such pods one node holds."""
    bounds = (
        max(0, math.floor((left + ROUNDING) / amount))
        for name, amount in pod.needs
        if amount and (left := room.get(name, 0)) is not None
    )
    return min(1 if pod.ports else math.inf, *bounds, math.inf)


def less(room: Room, taken: Mapping[str, float]) -> Room:
    return {
        name: None if left is None else left - taken.get(name, 0) for name, left in room.items()
    }
