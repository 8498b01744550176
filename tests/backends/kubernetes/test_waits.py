"""Waits that a scheduler's last sentence explains wrongly, or not at all."""

import pytest

from tests.support.cluster import bench
from tests.support.kubernetes import ago, running
from tests.support.objects import event, job, node, pod, stored, unschedulable

SHORT = unschedulable("0/2 nodes are available: 2 Insufficient nvidia.com/gpu.")
TEMPLATE = job("unused")["spec"]["template"]
VOLCANO, KAI, SIBLINGS = (
    "scheduling.volcano.sh/v1beta1",
    "scheduling.run.ai/v2alpha2",
    "scheduling.x-k8s.io/v1alpha1",
)
IN_VOLCANOS_GROUP = {
    "schedulerName": "volcano",
    "annotations": {"scheduling.k8s.io/group-name": "g"},
}
IN_KAIS_GROUP = {"schedulerName": "kai-scheduler", "annotations": {"pod-group-name": "g"}}
CASES = {}


def case(verdict, reason, words, about="pod/p"):
    """The pool's verdict, and the reason and some words of the job's answer."""

    def register(make):
        CASES[make.__name__] = (make, about, verdict, reason, words)

    return register


def lease(name, minutes, namespace="kube-system"):
    spec = {"renewTime": ago(minutes), "leaseDurationSeconds": 15}
    return stored("coordination.k8s.io/v1", "Lease", name, namespace=namespace, spec=spec)


def program(namespace, name):
    return pod(name, None, running(), namespace=namespace, gpus=0, cpu="0", nodeName="control")


def condition(kind, minutes, **more):
    return {"type": kind, "status": "True", "lastTransitionTime": ago(minutes), **more}


def with_a_claim(status=None):
    volumes = [{"name": "data", "persistentVolumeClaim": {"claimName": "data"}}]
    return pod("p", None, status, volumes=volumes)


@case("HEALTHY", "ConfigMissing", "typo")
def a_mistyped_resource_claim():
    return [node("n"), pod("p", resourceClaims=[{"name": "c", "resourceClaimName": "typo"}])]


@case("HEALTHY", "ConfigMissing", "typo")
def a_mistyped_claim_template():
    claims = [{"name": "c", "resourceClaimTemplateName": "typo"}]
    return [node("n"), pod("p", resourceClaims=claims)]


@case("HEALTHY", "SchedulerNotFound", "asks for volcano")
def a_scheduler_that_is_not_installed():
    return [node("n"), pod("p", schedulerName="volcano")]


@case("STUCK", "SchedulerDown", "Lease ran out")
def a_scheduler_that_died_after_it_spoke():
    return [
        node("n"),
        lease("kube-scheduler", 5),
        pod("p", None, SHORT, nodeSelector={"pool": "a"}),
    ]


@case("DEGRADED", "ShortageUnexplained", "there is room for it on n")
def a_selector_that_a_new_node_matches():
    said = unschedulable(
        "0/1 nodes are available: 1 node(s) didn't match Pod's node affinity/selector."
    )
    return [node("n"), pod("p", None, said, nodeSelector={"pool": "a"})]


@case("STUCK", "SchedulerDown", "volcano is down", "vcjob/j")
def a_job_with_no_pods_behind_a_dead_volcano():
    spec, status = {"tasks": [{"template": TEMPLATE}]}, {"state": {"phase": "Pending"}}
    top = stored("batch.volcano.sh/v1alpha1", "Job", "j", spec=spec, status=status)
    group = stored(VOLCANO, "PodGroup", "g", top, spec={"minMember": 1})
    scheduler = program("volcano-system", "volcano-scheduler-1")
    return [node("n"), top, group, scheduler, lease("volcano", 30, "volcano-system")]


@case("HEALTHY", "GangIncomplete", "only 1 of its 4 pods exist")
def kai_subgroups_that_lack_pods():
    parts = [{"name": name, "minMember": 2} for name in "xy"]
    group = stored(KAI, "PodGroup", "g", spec={"minSubGroup": 2, "subGroups": parts})
    member = pod("p", labels={"kai.scheduler/subgroup-name": "x"}, **IN_KAIS_GROUP)
    return [node("n"), group, member, program("kai-scheduler", "kai-scheduler-default-1")]


@case("DEGRADED", "PoolFull", "a is full")
def a_kai_shard_that_only_the_pod_group_names():
    shard = {"kai.scheduler/node-pool": "s"}
    nodes = node("n", labels=shard), node("idle", "b")
    group = stored(KAI, "PodGroup", "g", labels=shard, spec={"minMember": 1})
    holder = pod("holder", None, running(), gpus=8, nodeName="n")
    return [*nodes, group, holder, pod("p", None, SHORT, **IN_KAIS_GROUP)]


@case("HEALTHY", "GangIncomplete", "only 1 of its 3 pods exist")
def a_coscheduling_gang_that_lacks_pods():
    group = stored(SIBLINGS, "PodGroup", "g", spec={"minMember": 3})
    return [node("n"), group, pod("p", labels={"scheduling.x-k8s.io/pod-group": "g"})]


def native_group(policy, status=None, **spec):
    spec["schedulingPolicy"] = policy
    return stored("scheduling.k8s.io/v1beta1", "PodGroup", "g", spec=spec, status=status or {})


def native_member(name, status=None, **spec):
    return pod(name, None, status, schedulingGroup={"podGroupName": "g"}, **spec)


def refused_as_a_group(reason, message):
    refusal = {"status": "False", "reason": reason, "message": message}
    return {"conditions": [condition("PodGroupInitiallyScheduled", 30, **refusal)]}


@case("HEALTHY", "GangIncomplete", "only 1 of its 3 pods exist")
def a_native_gang_that_lacks_pods():
    return [node("n"), native_group({"gang": {"minCount": 3}}), native_member("p")]


@case("HEALTHY", "ConfigMissing", "PodGroup g does not exist")
def a_pod_whose_native_group_is_missing():
    return [node("n"), native_member("p")]


@case("DEGRADED", "PoolFull", "2 pods")
def a_native_gang_with_room_for_half_of_it():
    refused = refused_as_a_group("Unschedulable", "pod group is unschedulable")
    holder = pod("holder", None, running(), gpus=8, nodeName="m")
    members = [native_member(name, gpus=8) for name in ("p", "q")]
    return [
        node("n"),
        node("m"),
        holder,
        native_group({"gang": {"minCount": 2}}, refused),
        *members,
    ]


@case("HEALTHY", "PlacementMismatch", "failed to parse nodeAffinity")
def a_native_gang_whose_group_has_the_schedulers_error():
    refused = refused_as_a_group("SchedulerError", "failed to parse nodeAffinity")
    members = [native_member(name) for name in ("p", "q")]
    return [node("n"), native_group({"gang": {"minCount": 2}}, refused), *members]


@pytest.mark.parametrize(
    "spec",
    [
        {"schedulingConstraints": {"topology": [{"key": "rack"}]}},
        {"parentCompositePodGroupName": "all"},
    ],
    ids=["topology", "composite"],
)
async def test_a_native_group_with_rules_that_are_not_checked_never_pages(spec):
    refused = refused_as_a_group("Unschedulable", "pod group is unschedulable")
    group = native_group({"gang": {"minCount": 2}}, refused, **spec)
    async with bench(node("n"), group, native_member("p"), native_member("q")) as made:
        assert (await made.diagnose()).verdict != "STUCK"


@case("DEGRADED", "PoolFull", "a is full")
def a_volcano_gang_whose_other_pods_have_succeeded():
    group = stored(
        VOLCANO, "PodGroup", "g", spec={"minMember": 3}, status={"phase": "Running", "succeeded": 2}
    )
    holder = pod("holder", None, running(), gpus=8, nodeName="n")
    return [node("n"), group, holder, pod("p", None, SHORT, **IN_VOLCANOS_GROUP)]


@case("DEGRADED", "PoolFull", "a is full")
def a_volcano_condition_that_a_newer_one_replaces():
    old = condition(
        "Unschedulable", 600, message="pod group is not ready, 1 Pending, 2 minAvailable"
    )
    status = {"phase": "Running", "conditions": [old, condition("Scheduled", 300)]}
    group = stored(VOLCANO, "PodGroup", "g", spec={"minMember": 1}, status=status)
    holder = pod("holder", None, running(), gpus=8, nodeName="n")
    return [node("n"), group, holder, pod("p", None, SHORT, **IN_VOLCANOS_GROUP)]


@case("HEALTHY", "OverQuota", "the queue q")
def a_pod_over_its_volcano_queues_capability():
    queue = stored(
        VOLCANO, "Queue", "q", namespace=None, spec={"capability": {"nvidia.com/gpu": "2"}}
    )
    group = stored(VOLCANO, "PodGroup", "g", spec={"minMember": 1, "queue": "q"})
    return [node("n"), queue, group, pod("p", None, SHORT, gpus=4, **IN_VOLCANOS_GROUP)]


@case("HEALTHY", "OverQuota", "allows at most 4", "jobset/s")
def a_quota_that_refuses_a_child_jobs_pods_for_ever():
    child_spec = job("unused", gpus=8)["spec"]
    spec = {"replicatedJobs": [{"name": "w", "template": {"spec": child_spec}}]}
    top = stored("jobset.x-k8s.io/v1alpha2", "JobSet", "s", spec=spec)
    child, gpus = job("s-w-0", top, gpus=8), "requests.nvidia.com/gpu"
    said = f'Error creating: pods "x" is forbidden: exceeded quota: q, requested: {gpus}=8, used: {gpus}=0, limited: {gpus}=4'
    return [node("n"), top, child, event(child, "FailedCreate", said)]


@case("HEALTHY", "RequestTooLarge", "needs 16 GPUs in one pod; the largest node in a has 8")
def more_gpus_than_any_node_has():
    return [node("n"), node("m"), pod("p", None, SHORT, gpus=16)]


@case("HEALTHY", "RequestTooLarge", "needs 640 CPUs in one pod")
def more_cpus_than_any_node_has():
    return [node("n"), pod("p", None, SHORT, gpus=0, cpu="640")]


def _indexed(placed):
    top = job("j", gpus=8, completionMode="Indexed", completions=3, parallelism=3)
    pods = [pod(f"on-{name}", top, running(), gpus=8, nodeName=name) for name in placed]
    pods += [pod(f"p{n}", top, SHORT, gpus=8) for n in range(3 - len(placed))]
    return [node("n"), node("m"), top, *pods]


@case("HEALTHY", "RequestTooLarge", "24 GPUs in all", "job/j")
def a_gang_larger_than_its_pool():
    return _indexed(placed="")


@case("HEALTHY", "RequestTooLarge", "2 of its 3 pods hold 16 GPUs", "job/j")
def a_gang_that_holds_the_whole_pool_itself():
    return _indexed(placed="nm")


@case("HEALTHY", "NoReasonReported", "its volume claim data is not bound yet")
def a_volume_that_is_being_made():
    mode = {"volumeBindingMode": "WaitForFirstConsumer"}
    storage = stored("storage.k8s.io/v1", "StorageClass", "c", namespace=None, **mode)
    claim = stored("v1", "PersistentVolumeClaim", "data", spec={"storageClassName": "c"})
    return [node("n"), storage, claim, with_a_claim()]


@case("HEALTHY", "VolumeUnavailable", "zone=far")
def a_volume_in_another_zone_beside_a_cordoned_cpu_node():
    term = {"matchExpressions": [{"key": "zone", "operator": "In", "values": ["far"]}]}
    reach = {"nodeAffinity": {"required": {"nodeSelectorTerms": [term]}}}
    volume = stored("v1", "PersistentVolume", "v", namespace=None, spec=reach)
    claim = stored("v1", "PersistentVolumeClaim", "data", spec={"volumeName": "v"})
    cpus = node("c", "cpu", gpus=None, unschedulable=True), node("d", "cpu", gpus=None)
    return [node("n"), *cpus, volume, claim, with_a_claim(SHORT)]


@case("HEALTHY", "PlacementMismatch", "didn't match pod anti-affinity")
def anti_affinity_beside_a_cordoned_cpu_node():
    said = "0/3 nodes are available: 2 node(s) were unschedulable, 1 node(s) didn't match pod anti-affinity rules."
    cpus = [node(name, "cpu", gpus=None, unschedulable=True) for name in "cd"]
    return [node("n"), *cpus, pod("p", None, unschedulable(said))]


@case(
    "DEGRADED", "NodesUnavailable", "p waits: it does not tolerate the taint team:NoSchedule on 2"
)
def a_taint_on_every_node_but_a_cordoned_one():
    tainted = [node(name, taints=[{"key": "team", "effect": "NoSchedule"}]) for name in "nm"]
    return [*tainted, node("c", unschedulable=True), pod("p", None, SHORT)]


@case("HEALTHY", "VolumeUnavailable", "enough free storage")
def too_little_storage():
    said = unschedulable("0/1 nodes are available: 1 node(s) did not have enough free storage.")
    return [node("n"), pod("p", None, said)]


@case("HEALTHY", "PlacementMismatch", "the taint nvidia.com/gpu=present:NoSchedule")
def a_missing_toleration_and_a_right_selector():
    taints = [{"key": "nvidia.com/gpu", "value": "present", "effect": "NoSchedule"}]
    return [node("n", taints=taints), pod("p", None, SHORT, nodeSelector={"pool": "a"})]


@case("HEALTHY", "PlacementMismatch", "node selector needs pool=A, but the GPU nodes have pool=a")
def a_selector_in_the_wrong_case():
    return [node("n"), pod("p", None, SHORT, nodeSelector={"pool": "A"})]


@case("STUCK", "NodesUnavailable", "agent-not-ready")
def a_node_whose_network_agent_never_came_up():
    taints = [{"key": "node.cilium.io/agent-not-ready", "effect": "NoSchedule"}]
    return [node("n", taints=taints), pod("p", None, SHORT)]


@case("DEGRADED", "PoolFull", "room which the scheduler keeps on n for pods of the same")
def room_that_is_kept_for_a_preemptor():
    victim = pod("victim", None, running(), gpus=4, nodeName="n")
    victim["metadata"]["deletionTimestamp"] = ago(-60)
    preemptor = pod("urgent", None, SHORT | {"nominatedNodeName": "n"}, gpus=8, namespace="other")
    return [node("n"), victim, preemptor, pod("p", None, SHORT)]


@pytest.mark.parametrize("name", CASES)
async def test_the_pools_verdict_and_the_cause(name):
    make, about, verdict, reason, words = CASES[name]
    async with bench(*make()) as made:
        pools = await made.diagnose()
        answer = await made.diagnose(job={"name": about, "project": "team"})
    assert (pools.verdict, answer.reason) == (verdict, reason), (pools.summary, answer.summary)
    assert words in answer.summary


def _without_allocatable_gpus():
    made = node("n", minutes=1)
    made["status"]["allocatable"]["nvidia.com/gpu"] = "0"
    return made


@pytest.mark.parametrize(
    "only_node",
    [
        node("n", ready="False", minutes=1),
        _without_allocatable_gpus(),
        node("n", taints=[{"key": "ToBeDeletedByClusterAutoscaler", "effect": "NoSchedule"}]),
    ],
    ids=["not ready yet", "no plugin yet", "leaving"],
)
async def test_scaling_from_or_to_zero_is_no_fault(only_node):
    async with bench(only_node) as made:
        answer = await made.diagnose()
    assert answer.verdict == "HEALTHY", answer.summary


async def test_a_node_that_has_moved_to_dra_still_has_its_gpus():
    spec = {"driver": "gpu.nvidia.com", "nodeName": "n", "pool": {"name": "n"}}
    spec["devices"] = [{"name": f"gpu-{n}"} for n in range(2)]
    devices = stored("resource.k8s.io/v1", "ResourceSlice", "s", namespace=None, spec=spec)
    async with bench(node("n", gpus=0, labels={"nvidia.com/gpu.count": "2"}), devices) as made:
        answer = await made.diagnose()
    assert (answer.verdict, answer.cluster.pools[0].gpus.free) == ("HEALTHY", 2)


async def test_time_slices_are_not_counted_as_cards():
    labels = {"nvidia.com/gpu.count": "1", "nvidia.com/gpu.replicas": "10"}
    async with bench(node("n", gpus=10, labels=labels)) as made:
        answer = await made.diagnose()
    assert answer.cluster.pools[0].gpus.total == 1


async def test_a_healthy_pool_says_why_its_young_queue_is_not_judged():
    async with bench(node("n"), pod("p", minutes=2)) as made:
        answer = await made.diagnose()
    assert answer.verdict == "HEALTHY"
    assert "less than the pendingThreshold of 15m" in answer.summary


async def test_a_name_that_is_not_found_gets_the_near_matches():
    async with bench(node("n"), pod("deepseek-0")) as made:
        answer = await made.diagnose(job={"name": "deepseek-0", "project": "team"})
    assert "pod/deepseek-0" in answer.summary


async def test_only_the_platforms_schedulers_are_offered_for_a_mistyped_one():
    placed = [
        pod(name, None, running(), namespace="other", nodeName="n", schedulerName=name)
        for name in ("falcon-scheduler", "second")
    ]
    mistyped = pod("p", schedulerName="typo")
    async with bench(node("n"), lease("second", 0), *placed, mistyped) as made:
        answer = await made.diagnose(job={"id": "team/pod/p"})
    offered = answer.summary.partition("those that do are ")[2]
    assert sorted(offered.split(", ")) == ["default-scheduler", "second"]
