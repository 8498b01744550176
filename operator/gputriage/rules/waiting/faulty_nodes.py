"""What faulty nodes mean for a workload.

No GPU of a faulty node counts as free. But the scheduler does not know of the fault, and goes on
placing pods there until the node is cordoned, so an answer must say both.
"""

from collections.abc import Sequence

from gputriage.evidence.cluster import Node
from gputriage.evidence.placement import PodRequest
from gputriage.rules.waiting.outlook import Outlook, packs, shortfall
from gputriage.rules.waiting.phrases import gpus_on, names_of
from gputriage.rules.waiting.placement import Room, short_of, taken_ports
from gputriage.rules.waiting.prospects import Prospects
from gputriage.rules.wording import agree


def named(nodes: Sequence[Node]) -> str:
    return f"the faulty {agree(len(nodes), 'node', 'nodes')} {names_of(nodes)}"


def left_out(nodes: Sequence[Node]) -> str:
    """A clause to follow a count of free GPUs. Empty if there are no faulty nodes."""
    gpus = gpus_on(nodes, lambda node: node.gpus - node.withdrawn_gpus)
    return f"; this leaves out {gpus} on {named(nodes)}" if nodes else ""


def with_room(outlook: Outlook) -> list[Node]:
    """The faulty nodes on which the scheduler sees room for one of the workload's pods."""
    return _distinct([node for each in outlook.leading for node in _with_room_for(each, outlook)])


def would_be_used_now(outlook: Outlook) -> bool:
    """Whether the scheduler sees room for the workload only because of the faulty nodes."""

    def nodes_of(kind: Prospects) -> list[Node]:
        return [*kind.with_room, *_with_room_for(kind, outlook)]

    if outlook.fits_now or not with_room(outlook):
        return False
    return packs(outlook.at_once, nodes_of, _as_the_scheduler_sees, outlook.neighbours.now)


def explain(outlook: Outlook) -> tuple[str, str]:
    """For a workload that lacks room: a clause to add, and the next step if waiting is not it."""
    if not (nodes := _distinct([node for each in outlook.leading for node in each.faulty])):
        return "", ""
    words, names = left_out(nodes), names_of(nodes)
    needs_them = shortfall(outlook.least, lambda each: each.sound, outlook.emptied) is not None
    if needs_them:
        words += ", and the working nodes could not hold it even if they were empty"
    if would_be_used_now(outlook):
        words += "; the scheduler does not know of the fault, and can place it there now"
        return words, f"Have {names} {'repaired' if needs_them else 'cordoned'} before it starts"
    if needs_them:
        return words, (
            f"Ask for less, or have {names} repaired. The scheduler does not know of the fault, "
            "and would place pods there once running work ends"
        )
    return words, ""


def _with_room_for(kind: Prospects, outlook: Outlook) -> list[Node]:
    pod, view = kind.pod, outlook.neighbours.now.view_of(kind.pod)
    return [
        node
        for node in kind.faulty
        if not short_of(_as_the_scheduler_sees(node, pod), pod)
        if not (taken_ports(node.ports, pod) or view.objection(node))
    ]


def _as_the_scheduler_sees(node: Node, _: PodRequest) -> Room:
    return node.spare_despite_fault or node.spare or {}


def _distinct(nodes: Sequence[Node]) -> list[Node]:
    return list({node.name: node for node in nodes}.values())
