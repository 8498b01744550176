"""Reads the nodes and every live pod, and from them the pools and their free GPUs."""

import asyncio
from collections.abc import Callable, Sequence
from datetime import datetime

from gputriage.backends.kubernetes.accelerators import Catalogue
from gputriage.backends.kubernetes.cache.survey import Survey
from gputriage.backends.kubernetes.control_plane.components import KUEUE, LEASES, Components
from gputriage.backends.kubernetes.control_plane.leases import confirm_lapses
from gputriage.backends.kubernetes.kinds.apps import DEPLOYMENT
from gputriage.backends.kubernetes.nodes.dra import devices_by_node
from gputriage.backends.kubernetes.nodes.growth import can_grow
from gputriage.backends.kubernetes.nodes.known_nodes import KnownNodes
from gputriage.backends.kubernetes.nodes.node import NODES
from gputriage.backends.kubernetes.nodes.pool_labels import DEFAULT_POOL
from gputriage.backends.kubernetes.pods.pod import KAI_POOL_LABEL, PODS, Pod
from gputriage.backends.kubernetes.workloads import kueue_workloads
from gputriage.backends.kubernetes.workloads.families import kind_of
from gputriage.evidence.base import or_gap
from gputriage.evidence.cluster import Capacity, Pool
from gputriage.model.findings import Gap


class KubernetesCapacity:
    def __init__(self, survey: Callable[[str], Survey], nodes: KnownNodes) -> None:
        self._survey, self._nodes = survey, nodes

    async def read_capacity(self, scope: str) -> Capacity:
        return await self._read(needs_recent_work=True)

    async def read_room(self) -> Capacity:
        return await self._read(needs_recent_work=False)

    async def _read(self, *, needs_recent_work: bool) -> Capacity:
        survey, gaps = self._survey(""), list[Gap]()
        rows, pods, devices = await asyncio.gather(
            survey.require(NODES),
            or_gap(survey.require(PODS), "pods", gaps),
            devices_by_node(survey),
        )
        leases = await survey.read(LEASES) or ()
        await confirm_lapses(leases, survey)
        nodes = self._nodes.translate(rows, pods, devices, survey.catalogue)
        deployments = await survey.read(DEPLOYMENT.view)
        components = Components(pods or (), leases, deployments, survey.catalogue)
        shards = {n.name: n.labels[KAI_POOL_LABEL] for n in nodes if KAI_POOL_LABEL in n.labels}
        known = None if needs_recent_work or shards else components.if_untroubled(survey.now)
        if known is None:
            known = components.all(shards, await _last_acts(pods or (), components, survey))
        admitted = (pod.created for pod in _with_gpus(pods or (), survey.catalogue))
        return Capacity(
            id=await survey.store.api.host(),
            as_of=survey.now,
            pools=tuple(
                Pool(name, is_default=name == DEFAULT_POOL)
                for name in sorted({n.pool for n in nodes})
            ),
            nodes=tuple(nodes),
            components=() if pods is None else known,
            can_grow=await can_grow(nodes, pods, components, survey),
            last_admitted=max(admitted, default=None),
            gaps=(*gaps, *survey.gaps.values()),
        )


async def _last_acts(
    pods: Sequence[Pod], components: Components, survey: Survey
) -> dict[str, datetime]:
    """When each controller last created a pod, and when Kueue last judged a job."""
    controllers: dict[tuple[str, str], str] = {}
    latest: dict[str, datetime] = {}
    for pod in pods:
        if pod.owner:
            kind = (pod.owner.api_version, pod.owner.kind)
            if kind not in controllers:
                controllers[kind] = kind_of(pod.owner).controller
            name = controllers[kind]
            latest[name] = max(pod.created, latest.get(name, pod.created))
    if components.shows(KUEUE) and (judged := await kueue_workloads.last_activity(survey)):
        latest[KUEUE] = judged
    return latest


def _with_gpus(pods: Sequence[Pod], catalogue: Catalogue) -> list[Pod]:
    # Pods with equal requests share one mapping, so only a few mappings need checking.
    distinct = {id(pod.needs): pod.needs for pod in pods}
    wanted = {key for key, needs in distinct.items() if catalogue.among(needs)}
    return [pod for pod in pods if id(pod.needs) in wanted]
