"""Kueue's Topology-Aware Scheduling, with the expected answers taken from its source."""

import pytest

from tests.support.cluster import bench
from tests.support.kubernetes import Objects, running
from tests.support.objects import job, node, pod, stored

KUEUE = "kueue.x-k8s.io"
VERSION = f"{KUEUE}/v1beta2"
BLOCK, RACK, HOST = "example.test/block", "example.test/rack", "kubernetes.io/hostname"
REFUSAL = 'couldn\'t assign flavors to pod set main: topology "racks" allows to fit only {} pod(s)'
# Two blocks, each with a rack called r1. By node: its block and its rack.
NODES = {
    "n1": ("b1", "r1"),
    "n2": ("b1", "r1"),
    "n3": ("b1", "r1"),
    "n4": ("b2", "r1"),
    "n5": ("b2", "r1"),
    "n6": ("b2", "r1"),
    "n7": ("b2", "r2"),
}
IN_ONE_RACK = {"required-topology": RACK}
IN_PAIRS = {"slice-required-topology": RACK, "slice-size": "2"}


def cluster():
    def of_kueue(kind, name, namespace=None, **spec):
        return stored(VERSION, kind, name, namespace=namespace, spec=spec)

    for name, (block, rack) in NODES.items():
        yield node(name, labels={BLOCK: block, RACK: rack})
    # Kueue does not count a node that lacks a level's label.
    yield node("no-rack", labels={BLOCK: "b2"})
    yield stored("v1", "Namespace", "team", namespace=None)
    yield stored("v1", "ServiceAccount", "default")
    yield of_kueue("Topology", "racks", levels=[{"nodeLabel": k} for k in (BLOCK, RACK, HOST)])
    yield of_kueue("ResourceFlavor", "h100", nodeLabels={"pool": "a"}, topologyName="racks")
    covered = ["cpu", "nvidia.com/gpu"]
    flavor = {"name": "h100", "resources": [{"name": n, "nominalQuota": "500"} for n in covered]}
    groups = [{"coveredResources": covered, "flavors": [flavor]}]
    yield of_kueue("ClusterQueue", "cq", resourceGroups=groups, namespaceSelector={})
    yield of_kueue("LocalQueue", "main", "team", clusterQueue="cq")


def queued(pods, request, fitting=1):
    """A Job whose pods each fill a node, and its Workload."""
    annotations = {f"{KUEUE}/podset-{name}": value for name, value in request.items()}
    template = {"metadata": {"annotations": annotations}, "spec": Objects.pod_spec(8)}
    labels = {f"{KUEUE}/queue-name": "main"}
    owner = job("waits", labels=labels, parallelism=pods, suspend=True, template=template)
    refusal = {"type": "QuotaReserved", "status": "False", "reason": "Pending"}
    refusal["message"] = REFUSAL.format(f"{fitting} out of {pods}")
    pod_set = {"name": "main", "count": pods, "template": template}
    spec = {"queueName": "main", "podSets": [pod_set]}
    return owner, stored(
        VERSION, "Workload", "w", owner, spec=spec, status={"conditions": [refusal]}
    )


def holders(*nodes):
    return [pod(f"on-{name}", None, running(), gpus=1, nodeName=name) for name in nodes]


async def answer_about(*objects):
    async with bench(*cluster(), *objects) as made:
        return await made.diagnose(job={"name": "job/waits", "project": "team"})


def is_told_never(answer):
    return answer.findings[0].next.startswith("Waiting will not help")


@pytest.mark.parametrize(
    ("pods", "request_", "words"),
    [
        (4, IN_ONE_RACK, "no rack holds 4 pods"),
        (5, {"required-topology": BLOCK}, "no block holds 5 pods"),
        (8, {"preferred-topology": RACK}, "8 pods"),
        (8, {}, "8 pods"),
        (6, IN_PAIRS, "room for at most 2"),
        (2, {"required-topology": "example.test/row"}, "has only example.test/block"),
    ],
)
async def test_what_the_empty_topology_cannot_hold_never_starts(pods, request_, words):
    answer = await answer_about(*queued(pods, request_))
    assert is_told_never(answer), answer.summary
    assert words in answer.summary
    assert answer.job.queue.in_the_way is None


@pytest.mark.parametrize(
    ("pods", "request_", "busy", "in_the_way"),
    [
        (3, IN_ONE_RACK, ("n1", "n2", "n4"), {"on-n4"}),
        (4, {"required-topology": BLOCK}, ("n1", "n4", "n7"), {"on-n4", "on-n7"}),
        (7, {"preferred-topology": RACK}, ("n1", "no-rack"), {"on-n1"}),
        (4, IN_PAIRS, ("n1", "n2", "n4"), {"on-n1"}),
    ],
)
async def test_the_work_that_breaks_up_a_domain_is_named(pods, request_, busy, in_the_way):
    answer = await answer_about(*queued(pods, request_), *holders(*busy))
    assert not is_told_never(answer), answer.summary
    assert {each.name for each in answer.job.queue.in_the_way} == in_the_way


async def test_kueue_is_right_where_it_finds_more_room_than_we_do():
    answer = await answer_about(*queued(6, IN_ONE_RACK, fitting=5))
    assert not is_told_never(answer), answer.summary


async def test_nobody_is_named_where_kueue_refuses_what_seems_to_fit():
    answer = await answer_about(*queued(3, IN_ONE_RACK), *holders("n1"))
    assert "topology" in answer.summary
    assert answer.job.queue.in_the_way is None


@pytest.mark.parametrize(
    ("pods", "request_", "busy", "outcome"),
    [
        (3, IN_ONE_RACK, ("n1",), "Now"),
        (3, IN_ONE_RACK, ("n1", "n4"), "Wait"),
        (4, IN_ONE_RACK, (), "Never"),
        (4, {"preferred-topology": RACK}, ("n1", "n4"), "Now"),
        (7, {}, ("n1",), "Wait"),
        (4, IN_PAIRS, ("n1", "n4"), "Now"),
        (6, IN_PAIRS, (), "Never"),
    ],
)
async def test_a_dry_run_foresees_the_topology(pods, request_, busy, outcome):
    manifest, _ = queued(pods, request_)
    async with bench(*cluster(), *holders(*busy)) as made:
        answer = await made.diagnose(fit={"project": "team", "workload": manifest})
    assert answer.fit.outcome == outcome, answer.summary


async def test_each_replica_of_a_server_needs_a_rack_of_its_own():
    def template():
        marks = {f"{KUEUE}/podset-required-topology": RACK, f"{KUEUE}/podset-group-name": "g"}
        return {"metadata": {"annotations": marks}, "spec": Objects.pod_spec(8)}

    async def outcome(replicas, size):
        group = {"size": size, "leaderTemplate": template(), "workerTemplate": template()}
        manifest = {
            "apiVersion": "leaderworkerset.x-k8s.io/v1",
            "kind": "LeaderWorkerSet",
            "metadata": {"name": "serve", "labels": {f"{KUEUE}/queue-name": "main"}},
            "spec": {"replicas": replicas, "leaderWorkerTemplate": group},
        }
        answer = await made.diagnose(fit={"project": "team", "workload": manifest})
        return answer.fit.outcome, answer.summary

    installed = stored(
        "leaderworkerset.x-k8s.io/v1", "LeaderWorkerSet", "other", spec={"replicas": 0}
    )
    async with bench(*cluster(), installed) as made:
        fits, too_large = await outcome(2, 3), await outcome(1, 4)
    assert (fits[0], too_large[0]) == ("Now", "Never"), (fits, too_large)
