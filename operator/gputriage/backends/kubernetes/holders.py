"""The workloads that hold GPUs, and the ResourceQuotas that bound them."""

from collections import Counter, defaultdict
from collections.abc import Callable
from datetime import timedelta

from gputriage.backends import wire
from gputriage.backends.kubernetes.accelerators import Catalogue
from gputriage.backends.kubernetes.families import Family
from gputriage.backends.kubernetes.gates.admission import QUOTAS
from gputriage.backends.kubernetes.lookup import read_graph
from gputriage.backends.kubernetes.pods import PODS, Pod
from gputriage.backends.kubernetes.survey import Survey
from gputriage.backends.wire import Row
from gputriage.evidence.holders import Holder, HolderList
from gputriage.evidence.quotas import Quantities, Quota

_NAMES = {"requests.cpu": "CPU", "requests.memory": "Memory"}


class KubernetesHolders:
    def __init__(self, survey: Callable[[str], Survey]) -> None:
        self._survey = survey

    async def list_holders(self, scope: str) -> HolderList:
        survey = self._survey("")
        graph = await read_graph(survey, await survey.require(PODS))
        holders = (_holder(family, survey.catalogue) for family in graph.families())
        return HolderList(tuple(each for each in holders if each.gpus), tuple(survey.gaps.values()))

    async def list_quotas(self, project: str) -> tuple[Quota, ...]:
        survey = self._survey(project)
        return tuple(_quota(row, survey.catalogue) for row in await survey.require(QUOTAS))


def _holder(family: Family[Pod], catalogue: Catalogue) -> Holder:
    pods = [pod for pod in family.pods if pod.is_placed]
    nodes: dict[str, Counter[str]] = defaultdict(Counter)
    for pod in pods:
        nodes[pod.node].update(pod.needs)
    ends = [
        p.started + timedelta(seconds=p.deadline_seconds)
        for p in pods
        if p.started and p.deadline_seconds
    ]
    return Holder(
        id=family.top.id,
        name=family.top.name,
        project=family.top.namespace,
        gpus=sum(catalogue.gpus_in(pod.needs) for pod in pods),
        nodes={node: dict(amounts) for node, amounts in nodes.items()},
        since=min((pod.started for pod in pods if pod.started), default=None),
        priority=next((pod.priority for pod in pods), None),
        ends_by=max(ends) if ends and len(ends) == len(pods) else None,
    )


def _quota(row: Row, catalogue: Catalogue) -> Quota:
    def figures(part: str) -> Quantities:
        stated = wire.mapping(row, "status", part)
        gpus = catalogue.among({key.removeprefix("requests."): 1 for key in stated})
        names = _NAMES | {f"requests.{each.resource}": "GPU" for each in gpus[:1]}
        return {name: stated[key] for key, name in names.items() if key in stated}

    name, namespace = (wire.text(row, "metadata", key) for key in ("name", "namespace"))
    return Quota(f"ResourceQuota/{name}", namespace, limit=figures("hard"), used=figures("used"))
