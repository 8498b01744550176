"""What the summaries say of waiting work."""

import pytest

from tests.support.cluster import bench
from tests.support.objects import node, pod
from tests.support.scenes import answers, scene_named


def asking_for(resource):
    limits = {resource: "1Gi" if "hugepages" in resource else "1"}
    return pod("p", containers=[{"name": "main", "resources": {"limits": limits}}])


@pytest.mark.parametrize(
    ("resource", "nodes", "ending"),
    [
        ("hugepages-1Gi", 2, "n0, n1 list 0 allocatable, so no such pages are reserved there"),
        ("rdma/ib", 1, "n0 lists 0 allocatable, as after a device plugin has gone"),
    ],
)
async def test_only_a_device_is_blamed_on_a_plugin(resource, nodes, ending):
    nodes = [node(f"n{n}", offers={resource: "0"}) for n in range(nodes)]
    async with bench(*nodes, asking_for(resource)) as made:
        answer = await made.diagnose(job={"id": "team/pod/p"})
    assert answer.summary.endswith(ending)
    if "hugepages" in resource:
        assert "plugin" not in answer.findings[0].next
        assert "instead" not in answer.summary


async def test_a_job_that_its_kubelets_hold_is_not_called_partly_placed():
    _, job = await answers(scene_named("sharing-mahogany"))
    assert job.summary.startswith("mahogany waits: the kubelet on n1 cannot prepare")


async def test_a_single_pod_is_not_counted():
    _, job = await answers(scene_named("workload-hawthorn"))
    assert job.summary.endswith("its own pod holds 1 GPU")
