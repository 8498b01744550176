"""Reads the nodes and every live pod, and from them the pools and their free GPUs."""

import asyncio
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace

from gputriage.backends import wire
from gputriage.backends.kubernetes import pool_labels
from gputriage.backends.kubernetes.dra import NodeDevices, devices_by_node
from gputriage.backends.kubernetes.keepers import LEASES, Keepers
from gputriage.backends.kubernetes.nodes import NODES, full_node
from gputriage.backends.kubernetes.pods import KAI_POOL_LABEL, PODS, Pod
from gputriage.backends.kubernetes.pool_labels import DEFAULT_POOL
from gputriage.backends.kubernetes.survey import Survey
from gputriage.evidence.base import or_gap
from gputriage.evidence.cluster import Capacity, Node, Pool
from gputriage.model.findings import Gap


class KubernetesCapacity:
    def __init__(self, survey: Callable[[str], Survey], pool_label: str) -> None:
        self._survey, self._pool_label = survey, pool_label

    async def read_capacity(self, scope: str) -> Capacity:
        survey, gaps = self._survey(""), list[Gap]()
        rows, pods, devices = await asyncio.gather(
            survey.require(NODES),
            or_gap(survey.require(PODS), "pods", gaps),
            devices_by_node(survey),
        )
        leases = await survey.read(LEASES) or ()
        on_node: dict[str, list[Pod]] = defaultdict(list)
        for pod in pods or ():
            on_node[pod.node].append(pod)

        nodes: list[Node] = []
        for row in rows:
            name = wire.text(row, "metadata", "name")
            own_devices = None if devices is None else devices.get(name, NodeDevices())
            own_pods = None if pods is None else on_node[name]
            nodes.append(full_node(row, own_pods, own_devices, survey.catalogue))
        keys = pool_labels.in_use(self._pool_label, (node.labels for node in nodes))
        nodes = [
            replace(n, pool=pool_labels.pool_in(n.labels, keys) or DEFAULT_POOL) for n in nodes
        ]

        keepers = Keepers(pods or (), leases, survey.catalogue)
        shards = {n.name: n.labels[KAI_POOL_LABEL] for n in nodes if KAI_POOL_LABEL in n.labels}
        is_in_a_cloud = any(pool_labels.pool_in(n.labels, pool_labels.OF_CLOUDS) for n in nodes)
        admitted = (pod.created for pod in pods or () if survey.catalogue.among(pod.needs))
        return Capacity(
            id=await survey.store.api.host(),
            as_of=survey.now,
            pools=tuple(
                Pool(name, is_default=name == DEFAULT_POOL)
                for name in sorted({n.pool for n in nodes})
            ),
            nodes=tuple(nodes),
            keepers=() if pods is None else keepers.all(shards),
            can_grow=keepers.has_autoscaler or is_in_a_cloud,
            last_admitted=max(admitted, default=None),
            gaps=(*gaps, *survey.gaps.values()),
        )
