"""What the report says of GPUs whose metrics prove them faulty."""

from gputriage.model.status import RequestStatus
from gputriage.questions.cluster.question import ClusterQuestion
from gputriage.simulator.dcgm import XID, ExporterNode, Fleet, GpuMetric
from hack.prometheus import prometheus_with
from tests.support import cluster, gpu_cluster
from tests.support.objects import node, pod


def report_of(answer):
    return ClusterQuestion().report(RequestStatus(summary=answer.summary), answer.cluster)


async def test_a_faulty_nodes_gpus_are_not_usable_and_need_no_caveat():
    nodes = [ExporterNode(name, 2) for name in ("bad", "good")]
    with prometheus_with(Fleet(nodes, [], [GpuMetric("bad", 0, XID, {10: 79})], minutes=20)) as url:
        async with gpu_cluster.bench(url, node("bad", gpus=2), node("good", gpus=2)) as made:
            answer = await made.diagnose(cluster={})
    report = report_of(answer)
    assert answer.cluster.pools[0].gpus.allocatable == 4
    assert "2/2/4" in report.body[0].rows[0]
    assert report.caveat == ""


async def test_with_no_metrics_the_report_says_what_it_cannot_see():
    async with cluster.bench(node("n")) as made:
        assert "A bad GPU" in report_of(await made.diagnose(cluster={})).caveat


async def test_one_pools_report_says_which_figures_are_the_whole_clusters():
    waiting = pod("w", gpus=16, nodeSelector={"pool": "b"})
    async with cluster.bench(node("n"), node("m", pool="b"), waiting) as made:
        report = report_of(await made.diagnose(cluster={"pools": ["a"]}))
    assert report.body[-1].lines == ["in the whole cluster, 1 is pending"]
