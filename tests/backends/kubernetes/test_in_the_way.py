"""What is in a job's way in a quota, under anti-affinity, and for a scheduler that preempts."""

import json
from datetime import UTC, datetime

import pytest

from gputriage.evidence.holders import Holder
from gputriage.model.findings import Finding
from gputriage.model.grant import EVERYTHING, Grant
from gputriage.questions.wait_advice import after_the_line
from gputriage.questions.wait_rows import LineAhead
from gputriage.rules.usage.idleness import Busyness
from gputriage.rules.waiting.in_the_way.holders import InTheWay
from gputriage.rules.waiting.in_the_way.queue_position import QueuePosition
from tests.support.cluster import bench
from tests.support.kubernetes import ago, running
from tests.support.kueue import IN_USE, KueueCluster, quota
from tests.support.objects import job, node, pod, stored, unschedulable

FULL = unschedulable("0/2 nodes are available: 2 Insufficient nvidia.com/gpu.", minutes=5)
GPUS = "requests.nvidia.com/gpu"


def runs(name, on, gpus, minutes=60, **spec):
    status = running(minutes) | {"startTime": ago(minutes)}
    return pod(name, None, status, gpus=gpus, nodeName=on, **spec)


async def answer_about(name, *objects, grant=EVERYTHING):
    async with bench(*objects) as made:
        return await made.diagnose(grant, job={"name": name, "project": "team"})


def named(answer):
    return {each.name for each in answer.job.queue.in_the_way or ()}


def outcome(answer):
    return next(each.message for each in answer.findings if each.reason == "InTheWay")


async def test_pods_that_can_never_start_are_named_before_running_work():
    figures = {"hard": {GPUS: "24"}, "used": {GPUS: "21"}}
    answer = await answer_about(
        "job/waits",
        node("n1"),
        node("n2"),
        stored("v1", "ResourceQuota", "gpus", spec={"hard": figures["hard"]}, status=figures),
        runs("busy", "n1", 4),
        pod("too-large", None, FULL, gpus=9),
        pod("only-waits", None, FULL, gpus=8, nodeSelector={"kubernetes.io/hostname": "n1"}),
        job("waits", gpus=4),
    )
    assert named(answer) == {"too-large"}
    assert "which has reserved 9 GPUs but runs on none. " in outcome(answer)
    assert answer.findings[0].next.startswith("Delete or fix pod/too-large, which can never start.")


def resource_quota(hard, used):
    figures = {"hard": {GPUS: str(hard)}, "used": {GPUS: str(used)}}
    return stored("v1", "ResourceQuota", "gpus", spec={"hard": figures["hard"]}, status=figures)


@pytest.mark.parametrize(
    ("holders", "step"),
    [
        ([runs("busy", "n1", 8), runs("more", "n2", 5)], "Wait for running jobs to end"),
        (
            [runs("busy", "n1", 4), pod("typo", None, FULL, gpus=9)],
            "Delete or fix pod/typo, which can never start; then wait for the end of team/busy.",
        ),
        ([runs("busy", "n1", 1)], "Ask for less, or have the quota raised"),
    ],
)
async def test_it_is_told_to_wait_only_where_that_can_be_enough(holders, step):
    waits = job("waits", gpus=6, parallelism=2, completions=2, completionMode="Indexed")
    nodes = [node(name) for name in ("n1", "n2", "n3", "n4")]
    answer = await answer_about("job/waits", *nodes, resource_quota(13, 13), *holders, waits)
    assert answer.findings[0].next.startswith(step), answer.summary


@pytest.mark.parametrize(("project", "is_named"), [("team", True), ("other", False)])
def test_only_its_own_idle_work_is_for_it_to_stop(project, is_named):
    holder = Holder(f"{project}/statefulset/lab", "lab", project, 8, {"n1": {}})
    idle = {holder.id: Busyness(0, 0, idle_since=datetime(2026, 1, 1, tzinfo=UTC))}
    line = LineAhead(None, InTheWay([holder], makes_room=True), idle, project="team")
    full = Finding(reason="PoolFull", severity="Warning", subject="job/a", message="it is full")
    (advised,) = after_the_line([full], line)
    assert (advised.next or "").startswith("Stop statefulset/lab, which is idle") == is_named


@pytest.mark.parametrize(
    ("grant", "step"),
    [(EVERYTHING, "kubectl "), (Grant(projects=frozenset({"team"})), "Tell the cluster's admin")],
)
async def test_a_tenant_is_not_told_to_look_at_the_control_plane(grant, step):
    spec = {"renewTime": ago(30), "leaseDurationSeconds": 15}
    lease = stored(
        "coordination.k8s.io/v1", "Lease", "kube-scheduler", namespace="kube-system", spec=spec
    )
    answer = await answer_about(
        "pod/waits", node("n1"), lease, pod("waits", minutes=5), grant=grant
    )
    assert (answer.reason, answer.findings[0].next[: len(step)]) == ("SchedulerDown", step)


async def test_a_pod_that_repels_it_must_end_as_well_as_one_that_takes_its_room():
    term = {"topologyKey": "zone", "labelSelector": {"matchLabels": {"app": "db"}}}
    apart = {"podAntiAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [term]}}
    answer = await answer_about(
        "pod/waits",
        node("n1", labels={"zone": "a"}),
        node("cpu", pool="cpu", gpus=None, labels={"zone": "a"}),
        runs("busy", "n1", 6),
        runs("small", "n1", 1),
        runs("db", "cpu", 0, labels={"app": "db"}),
        pod("waits", None, FULL, gpus=4, affinity=apart),
    )
    assert named(answer) == {"busy", "db"}, answer.summary


async def test_room_that_others_would_get_first_is_not_promised():
    answer = await answer_about(
        "pod/waits",
        node("n1"),
        runs("busy", "n1", 8),
        pod("earlier", None, FULL, gpus=8, minutes=90),
        pod("waits", None, FULL, gpus=8),
    )
    assert "unless the workload ahead of it takes that room first. " in outcome(answer)


def two_full_nodes():
    yield from (node("n1"), node("n2"))
    yield runs("old", "n1", 4, minutes=90, priority=-5)
    yield runs("young", "n1", 4, minutes=30, priority=-5, namespace="other")
    yield runs("important", "n2", 8, priority=10)


@pytest.mark.parametrize(
    ("spec", "victims"),
    [
        ({"gpus": 4, "priority": 0}, {"young"}),
        ({"gpus": 8, "priority": 100}, {"young", "old"}),
        ({"gpus": 4, "priority": -5}, None),
        ({"gpus": 4, "priority": 100, "preemptionPolicy": "Never"}, None),
        ({"gpus": 4, "priority": 100, "schedulerName": "volcano"}, None),
    ],
)
async def test_a_pod_that_is_yet_to_be_tried_is_told_whom_it_would_preempt(spec, victims):
    answer = await answer_about("pod/waits", *two_full_nodes(), pod("waits", minutes=0, **spec))
    assert ("would preempt" in answer.summary) == bool(victims)
    assert not victims or named(answer) == victims


async def test_a_tenant_does_not_learn_whom_it_would_preempt():
    waits, tenant = pod("waits", minutes=0, gpus=4, priority=0), Grant(projects=frozenset({"team"}))
    answer = await answer_about("pod/waits", *two_full_nodes(), waits, grant=tenant)
    assert "would preempt 1 workload of other projects" in answer.summary
    assert "young" not in json.dumps(answer.to_json())


async def test_a_nominated_pod_waits_for_its_victims():
    objects = list(two_full_nodes())
    objects[-1]["metadata"]["deletionTimestamp"] = ago(0)
    waits = pod("waits", None, FULL | {"nominatedNodeName": "n2"}, gpus=4, priority=100)
    answer = await answer_about("pod/waits", *objects, waits)
    assert "promised the node n2" in answer.summary
    assert "preempts 1 pod of lower priority" in answer.summary
    assert [(each.name, each.is_stopping) for each in answer.job.queue.in_the_way] == [
        ("important", True)
    ]


async def kueue_answer(cluster):
    async with bench(*cluster.objects) as made:
        return await made.diagnose(job={"name": "job/waits", "project": "ml"})


async def test_a_workload_that_has_quota_and_no_pods_is_named():
    cluster = KueueCluster()
    cluster.queue("ml", quota(8))
    cluster.runs("ml", "reserved", 8, ready="False")
    cluster.objects = [each for each in cluster.objects if each["kind"] != "Pod"]
    cluster.waits("ml", "waits", 8, IN_USE)
    answer = await kueue_answer(cluster)
    assert [(each.name, each.reserved_gpus) for each in answer.job.queue.in_the_way] == [
        ("reserved", 8)
    ]


@pytest.mark.parametrize(
    ("running_jobs", "in_the_way"),
    [(["a"], {"a": None, "earlier": True}), (["a", "b"], {"a": None, "b": None})],
)
async def test_work_ahead_in_line_is_named_only_as_a_last_resort(running_jobs, in_the_way):
    cluster = KueueCluster()
    cluster.queue("ml", quota(8 * len(running_jobs)))
    for name in running_jobs:
        cluster.runs("ml", name, 8)
    for name in ("earlier", "waits"):
        cluster.waits("ml", name, 8, IN_USE)
    answer = await kueue_answer(cluster)
    assert {each.name: each.is_ahead for each in answer.job.queue.in_the_way} == in_the_way


async def test_a_figure_for_part_of_a_pool_says_so_and_one_cause_is_for_one_workload():
    pinned = {"gpus": 3, "nodeSelector": {"kubernetes.io/hostname": "n1"}}
    waits = [pod(name, None, FULL, **pinned) for name in ("waits", "waits-too")]
    async with bench(node("n1"), node("n2"), runs("busy", "n1", 6), *waits) as made:
        answer = await made.diagnose(cluster={"pendingThreshold": "1s"})
    assert '2 workloads wait. One is named "waits": ' in answer.summary
    assert "the part of a that suits it has 2 of 8 free" in answer.summary


@pytest.mark.parametrize(
    ("position", "rest"),
    [
        (1, "Otherwise ask for less"),
        (2, "That may not be enough: 1 workload ahead in line may take the room first. You can also ask for less"),
    ],
)  # fmt: skip
def test_advice_to_stop_work_says_if_others_may_get_its_room(position, rest):
    holder = Holder("team/statefulset/lab", "lab", "team", 8, {"n1": {}})
    idle = {holder.id: Busyness(0, 0, idle_since=datetime(2026, 1, 1, tzinfo=UTC))}
    place = QueuePosition(position=position, length=2, is_a_guess=True)
    line = LineAhead(place, InTheWay([holder], makes_room=True), idle, project="team")
    full = Finding(reason="PoolFull", severity="Warning", subject="job/a", message="it is full")
    (advised,) = after_the_line([full], line)
    assert advised.next == f"Stop statefulset/lab, which is idle, unless it is still needed. {rest}"


@pytest.mark.parametrize("spec", [{}, {"activeDeadlineSeconds": 7200}])
async def test_it_says_why_no_start_time_is_known(spec):
    objects = node("n1"), runs("busy", "n1", 8, **spec), pod("waits", None, FULL, gpus=8)
    answer = await answer_about("pod/waits", *objects)
    assert outcome(answer).endswith("known deadline, so no start time is known") is (not spec)
