"""The schedulers and controllers, and the signs of their life."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import lru_cache

from gputriage.backends import wire
from gputriage.backends.kubernetes.accelerators import Catalogue
from gputriage.backends.kubernetes.messages import condition
from gputriage.backends.kubernetes.pods import KAI_POOL_LABEL, Pod
from gputriage.backends.kubernetes.requests import DEFAULT_SCHEDULER
from gputriage.backends.kubernetes.views import View
from gputriage.backends.wire import Row
from gputriage.evidence.cluster import Keeper

KAI, KUEUE, VOLCANO = "kai-scheduler", "kueue", "volcano"
BUILT_IN_CONTROLLERS = "kube-controller-manager"

# Anywhere else, a tenant could run a pod or write a Lease under a scheduler's name.
_SYSTEM_NAMESPACE = re.compile(
    r"(?:kube|openshift)-.+|.+-(?:system|operator|scheduler)|scheduler-plugins"
    r"|volcano|kueue|runai|hami|yunikorn|kubeflow|kuberay|karpenter"
)
_CONTROL_PLANE = r"(?:kube-system|openshift-[-\w]+)/(?:openshift-)?"


@dataclass(frozen=True)
class _Program:
    name: str
    # These match namespace/name: of its Lease, and of its pods or one of their app labels.
    lease: str
    pods: str
    places_pods: bool = False
    is_default: bool = False


def _anywhere(name: str, lease: str, pods: str, *, places_pods: bool = False) -> _Program:
    return _Program(name, f".+/{lease}", rf".+/(?:[-\w]+-)?(?:{pods})(?:-.+)?", places_pods)


def _in_the_control_plane(name: str, program: str, *, places_pods: bool = False) -> _Program:
    where = _CONTROL_PLANE + program
    return _Program(name, where, f"{where}(?:-(?!guard|operator).+)?", places_pods, is_default=True)


_PROGRAMS = (
    _in_the_control_plane(DEFAULT_SCHEDULER, "kube-scheduler", places_pods=True),
    _in_the_control_plane(BUILT_IN_CONTROLLERS, BUILT_IN_CONTROLLERS),
    _anywhere(VOLCANO, "volcano", "volcano-scheduler", places_pods=True),
    _Program(
        KAI,
        f".+/{KAI}",
        rf".+/{KAI}(?:-default.*|-\w{{8,10}}-\w{{5}})?|{KAI}/scheduler(?:-.+)?",
        True,
    ),
    _anywhere("runai-scheduler", "runai-scheduler", "runai-scheduler", places_pods=True),
    _anywhere("hami-scheduler", "hami-scheduler", "hami-scheduler", places_pods=True),
    _anywhere("yunikorn", "yunikorn", "yunikorn-scheduler", places_pods=True),
    _anywhere(KUEUE, r"c1f6bfd2\.kueue\.x-k8s\.io", "kueue-controller-manager"),
    _anywhere("volcano-controllers", "vc-controller-manager", "volcano-controllers?"),
    _anywhere("training-operator", "-", "training-operator"),
    _anywhere("kubeflow-trainer", "-", "trainer-controller-manager"),
    _anywhere("mpi-operator", "mpi-operator", "mpi-operator"),
    _anywhere("kuberay-operator", "ray-operator-leader", "kuberay-operator"),
    _anywhere("jobset-controller", "-", "jobset-controller"),
    _anywhere("lws-controller", "-", "lws-controller"),
)
_CONTROLLERS = frozenset(each.name for each in _PROGRAMS if not each.places_pods)
_ANY_LEASE = re.compile("|".join(each.lease for each in _PROGRAMS))
_AUTOSCALERS = re.compile(r".+/(?:[-\w]+-)?(?:cluster-autoscaler|karpenter)(?:-.+)?")


def _lease(row: Row) -> tuple[str, datetime] | None:
    namespace, name = (wire.text(row, "metadata", key) for key in ("namespace", "name"))
    renewed = wire.moment(row, "spec", "renewTime")
    if not (renewed and _SYSTEM_NAMESPACE.fullmatch(namespace)):
        return None
    seconds = wire.integer(row, "spec", "leaseDurationSeconds") or 0
    return f"{namespace}/{name}", renewed + timedelta(seconds=seconds)


LEASES = View("coordination.k8s.io", "leases", _lease, fields="metadata.namespace!=kube-node-lease")


@lru_cache(maxsize=1024)
def keeper_name(scheduler: str, shard: str = "") -> str:
    """Each shard of KAI is a program of its own."""
    if scheduler in _CONTROLLERS or scheduler.startswith(f"{KAI}-"):
        # The program that we know by this name does not answer to it as a schedulerName.
        return f'"{scheduler}"'
    return f"{KAI}-{shard}" if scheduler == KAI and shard else scheduler


def is_a_keepers_lease(name: str) -> bool:
    return "sched" in name or _ANY_LEASE.fullmatch(name) is not None


def could_be_a_keeper(pod: Pod, catalogue: Catalogue) -> bool:
    return (
        not (pod.owner and pod.owner.kind in ("DaemonSet", "Job"))
        and pod.phase != "Failed"
        and _is_a_system_namespace(pod.namespace)
        and not catalogue.among(pod.needs)
    )


@lru_cache(maxsize=16_384)
def _is_a_system_namespace(name: str) -> bool:
    return _SYSTEM_NAMESPACE.fullmatch(name) is not None


class Keepers:
    def __init__(
        self, pods: Sequence[Pod], leases: Iterable[tuple[str, datetime]], catalogue: Catalogue
    ) -> None:
        self._pods, self._leases = pods, dict(leases)
        namespaces = set(filter(_is_a_system_namespace, {pod.namespace for pod in pods}))
        self._system_pods = [
            pod for pod in pods if pod.namespace in namespaces and could_be_a_keeper(pod, catalogue)
        ]

    @property
    def has_autoscaler(self) -> bool:
        names = (*self._leases, *(f"{pod.namespace}/{pod.name}" for pod in self._system_pods))
        return any(map(_AUTOSCALERS.fullmatch, names))

    def all(self, shards: Mapping[str, str]) -> tuple[Keeper, ...]:
        """`shards` gives the KAI shard of each node that is in one."""
        work: dict[str, list[Pod]] = defaultdict(list)
        for pod in self._pods:
            # A kubelet starts its static pods with no scheduler.
            if not (pod.is_self_placed or (pod.owner and pod.owner.kind == "Node")):
                labelled = (
                    wire.text(pod.row, "metadata", "labels", KAI_POOL_LABEL) if pod.row else ""
                )
                work[keeper_name(pod.scheduler, shards.get(pod.node, labelled))].append(pod)
        programs = {program.name: program for program in _PROGRAMS}
        for name in (keeper_name(KAI, shard) for shard in set(shards.values())):
            programs[name] = _anywhere(name, re.escape(name), re.escape(name), places_pods=True)
        known = [
            self._keeper(each, work.get(each.name, []) if each.places_pods else [])
            for each in programs.values()
        ]
        taken = {pod for keeper in known for pod in keeper.pods}
        others = [
            self._other(name, pods, taken) for name, pods in work.items() if name not in programs
        ]
        return (*known, *others)

    def _other(self, name: str, work: Sequence[Pod], taken: set[str]) -> Keeper:
        """A pod of the same name may well serve under another, so it can prove only an outage."""
        pods = rf".+/{re.escape(name)}(?:-\w+){{0,2}}" if "sched" in name else "-"
        found = self._keeper(_Program(name, f".+/{re.escape(name)}", pods, places_pods=True), work)
        if taken.intersection(found.pods):
            found = self._keeper(_Program(name, "-", "-", places_pods=True), work)
        return replace(found, pods_are_certain=False)

    def _keeper(self, program: _Program, work: Sequence[Pod]) -> Keeper:
        pattern = re.compile(program.pods)
        own = [
            pod
            for pod in self._system_pods
            if any(pattern.fullmatch(f"{pod.namespace}/{name}") for name in (pod.name, *pod.apps))
        ]
        is_unready = bool(own) and all(pod.unready_since for pod in own)
        leases = (ends for name, ends in self._leases.items() if re.fullmatch(program.lease, name))
        return Keeper(
            name=program.name,
            places_pods=program.places_pods,
            is_default=program.is_default,
            placed_in=tuple(sorted({pod.namespace for pod in work if pod.is_placed})),
            last_placed=_latest(pod.handled for pod in work if pod.node),
            last_handled=_latest(pod.handled for pod in work),
            has_refused=any(pod.is_waiting and _was_refused(pod) for pod in work if not pod.node),
            lease_ends=_latest(leases),
            pods=tuple(f"{pod.namespace}/{pod.name}" for pod in own),
            pods_are_certain=bool(own),
            unready_since=_latest(pod.unready_since for pod in own) if is_unready else None,
            trouble=f"its pod {own[0].namespace}/{own[0].name} is not ready ({own[0].trouble})"
            if is_unready
            else "",
        )


def _was_refused(pod: Pod) -> bool:
    reason = wire.text(condition(pod.row, "PodScheduled", "False"), "reason")
    return reason not in ("", "SchedulingGated")


def _latest(times: Iterable[datetime | None]) -> datetime | None:
    return max(filter(None, times), default=None)
