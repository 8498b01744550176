"""The workloads that hold a part of a node, and the quotas that bound them."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from datetime import datetime, timedelta

from gputriage.backends import wire
from gputriage.backends.kubernetes.accelerators import Catalogue
from gputriage.backends.kubernetes.cache.survey import Survey
from gputriage.backends.kubernetes.holders.charges import Charges, charges_of
from gputriage.backends.kubernetes.holders.queue_quotas import queue_quotas
from gputriage.backends.kubernetes.nodes.dra import gpus_by_pod
from gputriage.backends.kubernetes.pods.pod import PODS, Pod
from gputriage.backends.kubernetes.waiting.gates.admission import QUOTAS
from gputriage.backends.kubernetes.workloads.families import Family
from gputriage.backends.kubernetes.workloads.lookup import read_graph
from gputriage.backends.wire import Row
from gputriage.evidence.holders import Holder, HolderList, PlacedPod
from gputriage.evidence.placement import HostPort
from gputriage.evidence.quotas import Quantities, Quota
from gputriage.model.findings import Gap

_SYSTEM_PRIORITY = 2_000_000_000
_NAMES = {"requests.cpu": "CPU", "requests.memory": "Memory"}


class KubernetesHolders:
    def __init__(self, survey: Callable[[str], Survey]) -> None:
        self._survey = survey

    async def project_of(self, namespace: str) -> str | None:
        return namespace

    async def list_holders(self, scope: str, project: str) -> HolderList:
        survey, gaps = self._survey(""), list[Gap]()
        if await survey.read(PODS) is None and project:
            gaps.append(survey.gaps[PODS])
            survey = self._survey(project)
        pods = [pod for pod in await survey.require(PODS) if _could_end(pod)]
        graph = await read_graph(survey, pods)
        claimed = await gpus_by_pod(survey) if any(pod.may_ask_indirectly for pod in pods) else {}
        holders = [
            _holder(family, await charges_of(family, survey), claimed, survey.catalogue)
            for family in graph.families()
            if family.pods
        ]
        return HolderList(tuple(holders), (*gaps, *survey.gaps.values()))

    async def list_quotas(self, project: str) -> tuple[Quota, ...]:
        """Includes queues only when all projects are listed. A waiting job gets its own from a gate."""
        survey = self._survey(project)
        queues = [] if project else await queue_quotas(survey)
        rows = await (survey.read(QUOTAS) if queues else survey.require(QUOTAS))
        return (*(_quota(row, survey.catalogue) for row in rows or ()), *queues)


def _could_end(pod: Pod) -> bool:
    is_the_clusters_own = pod.belongs_to_its_node or (pod.priority or 0) >= _SYSTEM_PRIORITY
    return pod.is_placed and not is_the_clusters_own


def _holder(
    family: Family[Pod], charges: Charges, claimed: Mapping[str, float], catalogue: Catalogue
) -> Holder:
    gpus = {
        pod.name: catalogue.gpus_in(pod.needs) or claimed.get(pod.uid, 0) for pod in family.pods
    }
    nodes: dict[str, Counter[str]] = defaultdict(Counter)
    ports: dict[str, tuple[HostPort, ...]] = defaultdict(tuple)
    for pod in family.pods:
        nodes[pod.node].update(pod.needs)
        ports[pod.node] += pod.ports
    return Holder(
        id=family.top.id,
        name=family.top.name,
        project=family.top.namespace,
        gpus=round(sum(gpus.values()), 3),
        nodes={node: dict(amounts) for node, amounts in nodes.items()},
        since=min((pod.started for pod in family.pods if pod.started), default=None),
        priority=family.pods[0].priority,
        preemptible=charges.preemptible,
        ends_by=_deadline(family),
        quotas=charges.quotas,
        charged=charges.charged,
        ports={node: each for node, each in ports.items() if each},
        pods=tuple(f"{family.top.namespace}/{name}" for name, held in gpus.items() if held),
        placed=tuple(
            PlacedPod(pod.node, pod.needs, pod.priority or 0, pod.started, pod.ports)
            for pod in family.pods
        ),
    )


def _deadline(family: Family[Pod]) -> datetime | None:
    """The workload's own deadline, or else its pods' latest if they all have one."""
    of_pods = [
        pod.started + timedelta(seconds=pod.deadline_seconds)
        for pod in family.pods
        if pod.started and pod.deadline_seconds
    ]
    last_pod = max(of_pods) if len(of_pods) == len(family.pods) else None
    return min(filter(None, (family.top.ends_by, last_pod)), default=None)


def _quota(row: Row, catalogue: Catalogue) -> Quota:
    def figures(part: str) -> Quantities:
        stated = wire.mapping(row, "status", part)
        gpus = catalogue.among({key.removeprefix("requests."): 1 for key in stated})
        names = _NAMES | {f"requests.{each.resource}": "GPU" for each in gpus[:1]}
        return {name: stated[key] for key, name in names.items() if key in stated}

    name, namespace = (wire.text(row, "metadata", key) for key in ("name", "namespace"))
    return Quota(f"ResourceQuota/{name}", namespace, limit=figures("hard"), used=figures("used"))
