"""Who holds which GPUs, and what the queues promise."""

import pytest

from tests.support.cluster import bench
from tests.support.kubernetes import running
from tests.support.objects import job, pod, stored
from tests.support.sources import sources_of

GPU = "nvidia.com/gpu"
KUEUE, KAI, VOLCANO = "kueue.x-k8s.io/v1beta2", "scheduling.run.ai/v2", "scheduling.volcano.sh/v1"
CAP = stored("v1", "ResourceQuota", "cap", status={"hard": {f"requests.{GPU}": "4"}})


def cluster_queue(name, *entries, used=0, **spec):
    flavors = [{"resources": [{"name": GPU, **each}]} for each in entries]
    status = {"flavorsUsage": [{"resources": [{"name": GPU, "total": str(used)}]}]}
    spec["resourceGroups"] = [{"flavors": flavors}]
    return stored(KUEUE, "ClusterQueue", name, namespace=None, spec=spec, status=status)


def local_queue(namespace, queue):
    return stored(KUEUE, "LocalQueue", queue, namespace=namespace, spec={"clusterQueue": queue})


def queue(system, name, status=None, **spec):
    return stored(system, "Queue", name, namespace=None, spec=spec, status=status or {})


def group(system, namespace, name):
    return stored(system, "PodGroup", "g", namespace=namespace, spec={"queue": name})


async def quotas_of(*objects, project="", forbidden=()):
    async with bench(*objects) as made, sources_of(made) as sources:
        made.simulator.forbidden = set(forbidden)
        return {quota.name: quota for quota in await sources.quotas.list_quotas(project)}


def figures(quota):
    return tuple(each.get("GPU") for each in (quota.guaranteed, quota.limit, quota.used))


async def test_a_cluster_queue_sums_its_flavors_and_belongs_to_its_local_queues():
    capped = {"nominalQuota": "8", "borrowingLimit": "2"}
    found = await quotas_of(
        cluster_queue("own", capped, capped, used=18, cohortName="all"),
        cluster_queue("shared", capped, {"nominalQuota": 4}, cohortName="all"),
        cluster_queue("unused", {"nominalQuota": "0"}),
        cluster_queue("cpus", {"name": "cpu", "nominalQuota": "9"}),
        *(local_queue(*each) for each in (("a", "own"), ("b", "shared"), ("a", "shared"))),
    )
    assert {n: (q.project, q.shared_by, q.parent, figures(q)) for n, q in found.items()} == {
        "ClusterQueue/own": ("a", (), "all", ("16", "20", "18")),
        "ClusterQueue/shared": ("", ("a", "b"), "all", ("12", None, "0")),
        "ClusterQueue/unused": ("", (), None, ("0", "0", "0")),
    }


async def test_only_kais_leaf_queues_are_quotas():
    status = {"allocated": {GPU: "10500m"}, "allocatedNonPreemptible": {GPU: "2"}}
    gpus = {"gpu": {"quota": 8, "limit": -1}}
    (found,) = (
        await quotas_of(
            queue(KAI, "org", resources=gpus),
            queue(KAI, "nlp", status, parentQueue="org", resources=gpus),
            group(KAI, "a", "nlp"),
        )
    ).values()
    assert (found.name, found.project, found.parent) == ("Queue/nlp", "a", "org")
    assert figures(found) == ("8", None, "10.5")
    assert found.used_by_non_preemptible == {"GPU": "2"}


async def test_a_volcano_queue_is_promised_the_more_of_its_guarantee_and_what_it_deserves():
    stated = {"guarantee": {"resource": {GPU: 2}}, "deserved": {GPU: 4}, "capability": {GPU: 6}}
    found = await quotas_of(
        queue(VOLCANO, "default", {"allocated": {GPU: "5"}}, **stated),
        queue(VOLCANO, "by-weight", weight=1),
        group(VOLCANO, "a", ""),
    )
    assert [(q.project, figures(q)) for q in found.values()] == [("a", ("4", "6", "5"))]


@pytest.mark.parametrize(
    ("asked", "names"),
    [
        ({}, ["ResourceQuota/cap", "ClusterQueue/q"]),
        ({"project": "team"}, ["ResourceQuota/cap"]),
        ({"forbidden": ["clusterqueues"]}, ["ResourceQuota/cap"]),
        ({"forbidden": ["resourcequotas", "localqueues"]}, ["ClusterQueue/q"]),
    ],
)
async def test_a_missing_right_gives_fewer_quotas(asked, names):
    objects = (CAP, cluster_queue("q", {"nominalQuota": "8"}), local_queue("team", "q"))
    assert list(await quotas_of(*objects, **asked)) == names


async def test_a_holder_names_the_pods_that_hold_gpus_by_resource_or_by_claim():
    train, claims = job("train"), [{"name": "gpus", "resourceClaimName": "c"}]
    by_claim = pod("dra", None, running(), nodeName="n", gpus=0, resourceClaims=claims)
    results = [{"driver": d} for d in ("gpu.nvidia.com", "gpu.nvidia.com", "dra.net")]
    status = {
        "allocation": {"devices": {"results": results}},
        "reservedFor": [{"uid": by_claim["metadata"]["uid"]}],
    }
    offer = {"driver": "gpu.nvidia.com", "devices": [{"name": "gpu-0"}]}
    objects = [
        train,
        pod("worker", train, running(), nodeName="n", gpus=4),
        pod("launcher", train, running(), nodeName="n", gpus=0),
        by_claim,
        stored("resource.k8s.io/v1", "ResourceClaim", "c", status=status),
        stored("resource.k8s.io/v1", "ResourceSlice", "s", namespace=None, spec=offer),
    ]
    async with bench(*objects) as made, sources_of(made) as sources:
        holders = (await sources.holders.list_holders("", "")).holders
    assert [(h.gpus, h.pods) for h in holders] == [(4, ("team/worker",)), (2, ("team/dra",))]
