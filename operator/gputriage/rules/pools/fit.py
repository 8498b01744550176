"""Does a workload fit on a pool's free GPUs, pod by pod?"""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

from gputriage.model.cluster_evidence import Node, PendingWorkload, PodRequest
from gputriage.rules.pools.constraints import admits

_ROUNDING = 1e-6


class Fit(Enum):
    YES = auto()
    # It would fit, or not, depending on something that could not be read.
    UNKNOWN = auto()
    # Enough GPUs are free in all, but not on single nodes.
    SPLIT = auto()
    FULL = auto()
    # No node would take it even if all were empty and healthy.
    RULED_OUT = auto()

    @property
    def possible(self) -> bool:
        return self in (Fit.YES, Fit.UNKNOWN)


@dataclass(frozen=True, slots=True)
class _Slot:
    node: Node
    free: int


class Room:
    """The free GPUs of one pool: those known to be free, and those that may be."""

    def __init__(self, nodes: Sequence[Node]) -> None:
        self.nodes = sorted(nodes, key=lambda node: node.name)
        self._surely = [_Slot(n, free) for n in self.nodes if (free := _surely_free(n))]
        self._at_most = [_Slot(n, free) for n in self.nodes if (free := _at_most_free(n))]
        self._answers: dict[object, Fit] = {}
        self.surely_free = sum(slot.free for slot in self._surely)
        self.most_on_one_node = max((slot.free for slot in self._at_most), default=0)
        is_exact = self.surely_free == sum(slot.free for slot in self._at_most)
        self.free = self.surely_free if is_exact else None

    def fit(self, workload: PendingWorkload) -> Fit:
        shape = (workload.pods, workload.total_gpus, workload.gang, workload.pod_count)
        if (answer := self._answers.get(shape)) is None:
            answer = self._answers[shape] = self._fit(workload)
        return answer

    def _fit(self, workload: PendingWorkload) -> Fit:
        if workload.pods is None:
            return self._fit_unread_pods(workload)
        pods = Counter(workload.pods)
        if workload.gang:
            return self._fit_together(pods)
        # Any one pod could start, so the best answer counts. Fit lists them best first.
        answers = (self._fit_together(Counter([pod])) for pod in pods)
        return min(answers, key=lambda fit: fit.value, default=Fit.FULL)

    def _fit_unread_pods(self, workload: PendingWorkload) -> Fit:
        """Never YES: the pods may carry constraints. A sole pod's size is still known."""
        if workload.pod_count == 1 and workload.gang:
            pod = PodRequest(workload.total_gpus, tolerations=None)
            fit = self._fit_together(Counter([pod]))
            return Fit.UNKNOWN if fit.possible else fit
        return Fit.UNKNOWN if self._at_most else Fit.FULL

    def _fit_together(self, pods: Counter[PodRequest]) -> Fit:
        if self.nodes and any(
            all(admits(node, pod, once_healthy=True) is False for node in self.nodes)
            for pod in pods
        ):
            return Fit.RULED_OUT
        wanting = Counter({pod: n for pod, n in pods.items() if pod.gpus != 0})
        if not wanting:
            return Fit.FULL
        if _pack(wanting, self._surely, hopeful=False):
            return Fit.YES
        if _pack(wanting, self._at_most, hopeful=True):
            return Fit.UNKNOWN
        usable = sum(
            slot.free
            for slot in self._surely
            if all(admits(slot.node, pod) is not False for pod in wanting)
        )
        needed = sum(_size(pod) * n for pod, n in wanting.items())
        return Fit.SPLIT if needed <= usable else Fit.FULL


def _surely_free(node: Node) -> int:
    return min(node.idle_gpus or 0, node.gpus) if node.schedulable else 0


def _at_most_free(node: Node) -> int:
    if node.schedulable is False:
        return 0
    if node.idle_gpus is not None:
        return min(node.idle_gpus, node.gpus)
    return max(0, node.gpus - math.ceil((node.allocated_gpus or 0) - _ROUNDING))


def _size(pod: PodRequest) -> float:
    if pod.gpus is None:
        # With unknown demand, any free GPU counts as room.
        return _ROUNDING * 10
    return pod.gpus if pod.gpus < 1 else math.ceil(pod.gpus - _ROUNDING)


def _pack(pods: Counter[PodRequest], slots: list[_Slot], *, hopeful: bool) -> bool:
    """Largest pods first, each on the fullest node that holds it. Exact for pods of one size."""
    # Per node: whole devices left, and what is left of the device that fractions last shared.
    whole = [slot.free for slot in slots]
    shared = [0.0] * len(slots)
    for pod, left in sorted(pods.items(), key=lambda item: (-_size(item[0]), repr(item[0]))):
        size = _size(pod)
        for index in sorted(range(len(slots)), key=whole.__getitem__):
            allowed = admits(slots[index].node, pod)
            if allowed or (hopeful and allowed is None):
                while left and (size <= shared[index] + _ROUNDING or size <= whole[index]):
                    if size > shared[index] + _ROUNDING:
                        whole[index] -= math.ceil(size)
                        shared[index] = size if size >= 1 else 1.0
                    shared[index] -= size
                    left -= 1
            if not left:
                break
        if left:
            return False
    return True
