"""Puts unscheduled pods together into workloads: a gang, or else each pod by itself."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import datetime

from gputriage.backends import wire
from gputriage.backends.kubernetes.messages import why_group_waits, why_unscheduled
from gputriage.backends.kubernetes.requests import pod_request
from gputriage.backends.wire import Row
from gputriage.evidence.messages import Message
from gputriage.evidence.placement import LabelRule, PodRequest
from gputriage.evidence.waiting import PendingWorkload

KAI_POOL_LABEL = "kai.scheduler/node-pool"

# Where a pod names its gang, and the API group of that PodGroup.
_GANG_MARKS = (
    ("annotations", "pod-group-name", "scheduling.run.ai"),
    ("annotations", "scheduling.k8s.io/group-name", "scheduling.volcano.sh"),
    ("annotations", "scheduling.volcano.sh/group-name", "scheduling.volcano.sh"),
)


@dataclass(frozen=True, slots=True)
class GangKey:
    api_group: str
    namespace: str
    name: str


@dataclass(frozen=True, slots=True)
class WaitingPod:
    namespace: str
    name: str
    uid: str
    created: datetime
    request: PodRequest
    scheduler: str
    gang: GangKey | None
    messages: tuple[Message, ...]

    @property
    def id(self) -> str:
        return f"{self.namespace}/pod/{self.name}"


def gang_of(pod: Row) -> GangKey | None:
    metadata = pod.get("metadata")
    for section, key, api_group in _GANG_MARKS:
        if name := wire.text(metadata, section, key):
            return GangKey(api_group, wire.text(metadata, "namespace"), name)
    return None


def _within_its_shard(pod: Row, request: PodRequest) -> PodRequest:
    """A shard of KAI sees only the nodes that are labelled as the pod is."""
    if wire.text(pod, "spec", "schedulerName") != "kai-scheduler":
        return request
    shard = wire.text(pod, "metadata", "labels", KAI_POOL_LABEL)
    rule = (
        LabelRule(KAI_POOL_LABEL, "In", (shard,))
        if shard
        else LabelRule(KAI_POOL_LABEL, "DoesNotExist")
    )
    return replace(request, affinity=tuple((*term, rule) for term in request.affinity or ((),)))


def waiting_pod(pod: Row, now: datetime) -> WaitingPod:
    metadata = pod.get("metadata")
    return WaitingPod(
        namespace=wire.text(metadata, "namespace"),
        name=wire.text(metadata, "name"),
        uid=wire.text(metadata, "uid"),
        created=wire.moment(metadata, "creationTimestamp") or now,
        request=_within_its_shard(pod, pod_request(pod)),
        scheduler=wire.text(pod, "spec", "schedulerName") or "default-scheduler",
        gang=gang_of(pod),
        messages=why_unscheduled(pod),
    )


@dataclass(frozen=True)
class Grouping:
    # A gang whose API group is in `unread` has no entry, and its size is not known.
    groups: Mapping[GangKey, Row]
    unread: Collection[str]
    bound: Counter[GangKey]

    def workloads(
        self, pods: list[WaitingPod]
    ) -> Iterator[tuple[PendingWorkload, list[WaitingPod]]]:
        members: dict[GangKey | str, list[WaitingPod]] = defaultdict(list)
        for pod in sorted(pods, key=lambda pod: pod.name):
            members[pod.gang or pod.uid].append(pod)
        for together in members.values():
            workload, gang = self._workload(together), together[0].gang
            yield (self._as_gang(workload, gang) if gang else workload), together

    def _workload(self, pods: list[WaitingPod]) -> PendingWorkload:
        first = pods[0]
        messages = tuple(dict.fromkeys(m for pod in pods for m in pod.messages))[:20]
        return PendingWorkload(
            id=first.id,
            name=first.gang.name if first.gang and len(pods) > 1 else first.name,
            since=max(pod.created for pod in pods),
            project=first.namespace,
            goes_where_allowed=True,
            scheduler=first.scheduler,
            total_gpus=sum(pod.request.gpus or 0 for pod in pods),
            by_memory=any(pod.request.by_memory for pod in pods),
            pod_count=len(pods),
            pods=tuple(pod.request for pod in pods),
            kind="Pod",
            handle={"name": first.name, "uid": first.uid},
            messages=messages,
        )

    def _as_gang(self, workload: PendingWorkload, key: GangKey) -> PendingWorkload:
        if key.api_group in self.unread:
            return replace(workload, pods=None)
        group = self.groups.get(key)
        if group is None:
            return workload
        waiting, bound = workload.pods or (), self.bound[key]
        minimum = wire.integer(group, "spec", "minMember") or 1
        needed = minimum - bound
        # An elastic gang starts once its minimum fits. The largest pods are the safe choice.
        largest = sorted(waiting, key=lambda pod: -(pod.gpus or 0))
        return replace(
            workload,
            gang=needed > 1,
            pods=tuple(largest[:needed]) if needed > 1 else waiting,
            pod_count=max(minimum, bound + len(waiting)),
            missing_pods=max(0, needed - len(waiting)),
            messages=workload.messages + why_group_waits(group),
        )
