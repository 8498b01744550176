"""The nodes that a workload may use, as they would be once some holders had ended."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import replace

from gputriage.evidence.cluster import Node
from gputriage.evidence.holders import Holder
from gputriage.evidence.placement import PodRequest
from gputriage.rules.waiting.constraints import admits
from gputriage.rules.waiting.outlook import packs
from gputriage.rules.waiting.placement import Room, copies, taken_ports
from gputriage.rules.waiting.pools import Waiting
from gputriage.rules.waiting.prospects import Prospects

# The name of GPUs among a holder's resources, on platforms that do not show nodes in full.
GPU = "GPU"
# The ids of the holders that are assumed to have ended.
Ended = Set[str]


class NodeLayout:
    def __init__(
        self,
        pods: Mapping[Prospects, int],
        nodes: Mapping[Prospects, Sequence[Node]],
        holders: Sequence[Holder],
    ) -> None:
        self.pods, self.nodes = pods, nodes
        self.on_node: dict[str, list[Holder]] = defaultdict(list)
        for holder in holders:
            for name in holder.nodes or ():
                self.on_node[name].append(holder)

    def fits(self, ended: Ended) -> bool:
        return packs(self.pods, self.nodes.__getitem__, lambda n, pod: self._room(n, pod, ended))

    def places(self, node: Node, pod: PodRequest, ended: Ended) -> float:
        return copies(self._room(node, pod, ended), pod)

    def _room(self, node: Node, pod: PodRequest, ended: Ended) -> Room:
        gone = [holder for holder in self.on_node[node.name] if holder.id in ended]
        if pod.ports:
            freed = Counter(port for each in gone for port in each.ports.get(node.name, ()))
            if taken_ports(Counter(node.ports) - freed, pod):
                return {}
        needs = dict(pod.needs)
        room = {name: left for name, left in (node.spare or {}).items() if name in needs}
        for holder in gone:
            for name, amount in (holder.nodes or {})[node.name].items():
                if (left := room.get(name)) is not None:
                    room[name] = left + amount
        return room if node.size else room | {GPU: self._free_devices(node, gone)}

    def _free_devices(self, node: Node, gone: Sequence[Holder]) -> int:
        """The node's free whole GPUs once the holders in `gone` have ended.

        Nothing says which fractions share a GPU, so no shared GPU is free until all fractions have
        ended.
        """
        every, ended = (
            [_held(h, node, GPU) for h in each] for each in (self.on_node[node.name], gone)
        )
        free = (node.free_gpus or 0) + sum(int(gpus) for gpus in ended if not gpus % 1)
        shared, ended_shared = ([gpus for gpus in each if gpus % 1] for each in (every, ended))
        if len(shared) == len(ended_shared):
            free += math.ceil(round(sum(shared), 6))
        return min(free, node.gpus)


def _held(holder: Holder, node: Node, resource: str) -> float:
    return (holder.nodes or {})[node.name].get(resource, 0)


def node_layouts(
    waiting: Waiting, holders: Sequence[Holder]
) -> Iterator[tuple[str | None, NodeLayout]]:
    """One layout for each pool that the workload could use, or a single one if it may span pools."""
    workload, outlook = waiting.workload, waiting.outlook
    if outlook and workload.standing:
        wanted, pods = workload.standing.needed, Counter[Prospects]()
        for each, count in outlook.kinds.items():
            pods[each] = min(count, wanted - pods.total()) if each.eligible else 0
        if +pods and all(node.spare is not None for each in +pods for node in each.usable):
            yield None, NodeLayout(+pods, {each: each.usable for each in +pods}, holders)
    elif waiting.index and workload.pods and all(pod.gpus is not None for pod in workload.pods):
        asking = sorted((pod for pod in workload.pods if pod.gpus), key=lambda pod: pod.gpus or 0)
        counts = Counter(asking if workload.gang else asking[:1])
        kinds = {
            Prospects((), replace(pod, needs=((GPU, pod.gpus or 0), *pod.needs))): count
            for pod, count in counts.items()
        }
        for pool in waiting.fits if kinds else ():
            working = [node for node in waiting.index.free[pool].counted if node.schedulable]
            nodes = {k: [n for n in working if admits(n, k.pod) is not False] for k in kinds}
            if all(node.free_gpus is not None for node in working):
                yield pool, NodeLayout(kinds, nodes, holders)
