"""The pools' utilisation, from that of their nodes."""

from collections import defaultdict
from collections.abc import Sequence

from gputriage.evidence.cluster import Activity, Node
from gputriage.evidence.gpu_use import NodeUtilization
from gputriage.rules.nodes.hosts import Hosts
from gputriage.rules.usage.idleness import weighted_mean


def as_activity(samples: NodeUtilization, nodes: Sequence[Node]) -> Activity:
    hosts = Hosts(node.name for node in nodes)
    percent = {hosts.node_of(host): value for host, value in samples.percent.items()}
    pools: dict[str, list[tuple[float, float]]] = defaultdict(list)
    for node in nodes:
        if node.name in percent:
            pools[node.pool].append((percent[node.name], node.gpus))
    return Activity(
        utilization=weighted_mean([each for weighed in pools.values() for each in weighed]),
        pool_utilization={pool: weighted_mean(weighed) for pool, weighed in pools.items()},
        gaps=samples.gaps,
    )
