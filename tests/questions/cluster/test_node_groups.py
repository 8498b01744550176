"""The list of nodes stays small, and never costs a status anything else."""

from gputriage.engine.cleaning import cap_and_redact
from gputriage.evidence.cluster import Activity, Capacity, Node, Pool
from gputriage.model.request import ClusterTarget
from gputriage.questions.cluster.backlog import Backlog
from gputriage.questions.cluster.judge import judge_cluster
from tests.support.answers import NOW


def status_of(nodes, lists_nodes=True):
    pools = tuple(Pool(name) for name in dict.fromkeys(node.pool for node in nodes))
    backlog = Backlog(Capacity("c", NOW, pools, tuple(nodes)), (), ClusterTarget())
    return cap_and_redact(judge_cluster(backlog, {}, Activity(), (), lists_nodes=lists_nodes))


def test_a_large_pool_is_counted_exactly_in_a_few_entries():
    nodes = [Node(f"gpu-{index:04}", "a100", 8, free_gpus=index % 2) for index in range(500)]
    groups = status_of(nodes).cluster.node_groups
    assert [(each.count, each.free, len(each.names)) for each in groups] == [
        (250, 0, 3),
        (250, 1, 3),
    ]


def test_a_status_that_is_too_large_loses_its_nodes_and_nothing_else():
    nodes = [
        Node(f"{'节点' * 120}-{pool}-{index}", f"p{pool}", 8, free_gpus=8)
        for pool in range(12)
        for index in range(32)
    ]
    assert status_of(nodes) == status_of(nodes, lists_nodes=False)
