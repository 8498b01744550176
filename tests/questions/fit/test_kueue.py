"""A dry run of a manifest that Kueue would have to admit."""

import pytest

from tests.support.cluster import bench
from tests.support.kubernetes import Objects
from tests.support.kueue import GROUP, IN_USE, KueueCluster, quota

LOWER, ANY = "LowerPriority", "Any"


def a_job(gpus, pods=1, queue="main", priority=None, least=None, **pod_spec):
    labels = {f"{GROUP}/queue-name": queue, f"{GROUP}/priority-class": priority}
    annotations = {f"{GROUP}/job-min-parallelism": str(least)} if least else {}
    metadata = {
        "name": "new",
        "labels": {k: v for k, v in labels.items() if v},
        "annotations": annotations,
    }
    spec = {
        "suspend": True,
        "parallelism": pods,
        "template": {"spec": Objects.pod_spec(gpus, **pod_spec)},
    }
    return {"apiVersion": "batch/v1", "kind": "Job", "metadata": metadata, "spec": spec}


async def ask(cluster, workload):
    async with bench(*cluster.objects) as made:
        return await made.diagnose(fit={"project": "ml", "workload": workload})


def outcome(answer):
    return answer.fit.outcome, {each.name for each in answer.fit.preempts or ()}


async def test_the_first_flavor_with_quota_decides_the_pool():
    cluster = KueueCluster()
    cluster.queue("ml", quota(8), quota(8, "b"))
    assert (await ask(cluster, a_job(8))).fit.pool == "a"
    cluster.runs("ml", "holder", 1)
    answer = await ask(cluster, a_job(8))
    assert (answer.fit.outcome, answer.fit.pool) == ("Now", "b")


@pytest.mark.parametrize(("policy", "pool"), [("MayStopSearch", "a"), ("TryNextFlavor", "b")])
async def test_fungibility_decides_between_borrowing_and_the_next_flavor(policy, pool):
    cluster = KueueCluster()
    cluster.cohort("all", quota(8))
    cluster.queue(
        "ml", quota(0), quota(8, "b"), cohort="all", flavorFungibility={"whenCanBorrow": policy}
    )
    assert (await ask(cluster, a_job(8))).fit.pool == pool


@pytest.mark.parametrize(
    ("workload", "words"),
    [
        (a_job(8, pods=2), "allows at most 8"),
        (a_job(1, queue="mian"), "LocalQueue mian does not exist"),
        (a_job(1, priority="high"), "WorkloadPriorityClass high does not exist"),
        (a_job(1, nodeSelector={"pool": "b"}), "node selector rules out the flavor a"),
        (a_job(1, overhead={"memory": "1Gi"}), "memory, which its ClusterQueue ml does not cover"),
    ],
)
async def test_what_would_never_be_admitted(workload, words):
    cluster = KueueCluster()
    cluster.queue("ml", quota(8))
    answer = await ask(cluster, workload)
    assert answer.fit.outcome == "Never"
    assert words in answer.summary


@pytest.mark.parametrize(
    ("spec", "expected"),
    [
        ({"namespaceSelector": {"matchLabels": {"team": "ml"}}}, "Now"),
        ({"namespaceSelector": {"matchLabels": {"team": "vision"}}}, "Never"),
        ({"stopPolicy": "Hold"}, "Wait"),
        ({"admissionChecksStrategy": {"admissionChecks": [{"name": "budget"}]}}, "Wait"),
        (
            {"admissionChecksStrategy": {"admissionChecks": [{"name": "x", "onFlavors": ["b"]}]}},
            "Now",
        ),
    ],
)
async def test_the_settings_of_its_queue(spec, expected):
    cluster = KueueCluster()
    cluster.queue("ml", quota(8), **spec)
    assert (await ask(cluster, a_job(1))).fit.outcome == expected


async def test_a_job_with_no_label_goes_to_the_default_queue():
    cluster = KueueCluster()
    cluster.queue("ml", quota(4))
    cluster.add("LocalQueue", "default", namespace="ml", spec={"clusterQueue": "ml"})
    assert (await ask(cluster, a_job(4, queue=None))).fit.outcome == "Now"
    assert (await ask(cluster, a_job(8, queue=None))).fit.outcome == "Never"


async def test_a_resource_that_kueue_is_seen_to_exclude_needs_no_quota():
    cluster = KueueCluster()
    cluster.queue("ml", quota(8))
    spec = cluster.runs("ml", "holder", 1)["spec"]["podSets"][0]["template"]["spec"]
    spec["containers"][0]["resources"]["limits"]["memory"] = "1Gi"
    assert (await ask(cluster, a_job(1, overhead={"memory": "1Gi"}))).fit.outcome == "Now"


@pytest.mark.parametrize(("least", "expected"), [(None, "Never"), (5, "Never"), (2, "Now")])
async def test_partial_admission(least, expected):
    cluster = KueueCluster()
    cluster.queue("ml", quota(3))
    answer = await ask(cluster, a_job(1, pods=8, least=least))
    assert answer.fit.outcome == expected
    assert ("would admit 3 of its pods" in answer.summary) == (expected == "Now")


@pytest.mark.parametrize(
    ("strategy", "expected"), [("StrictFIFO", "Wait"), ("BestEffortFIFO", "Now")]
)
async def test_it_passes_a_waiting_job_unless_the_line_is_strict(strategy, expected):
    cluster = KueueCluster()
    cluster.queue("ml", quota(8), queueingStrategy=strategy)
    cluster.runs("ml", "holder", 4)
    cluster.waits("ml", "head", 8, IN_USE)
    answer = await ask(cluster, a_job(1))
    assert answer.fit.outcome == expected
    assert answer.fit.queue.position == (2 if expected == "Wait" else None)


async def test_a_wait_for_quota_names_its_holder():
    cluster = KueueCluster()
    cluster.queue("ml", quota(8))
    cluster.runs("ml", "holder", 4)
    answer = await ask(cluster, a_job(8))
    assert outcome(answer) == ("Wait", set())
    assert [each.name for each in answer.fit.queue.in_the_way] == ["holder"]


async def test_it_preempts_the_lowest_and_newest_of_its_queue_and_no_more():
    cluster = KueueCluster()
    cluster.queue("ml", quota(8), preemption={"withinClusterQueue": LOWER})
    for name, gpus, priority in [
        ("old", 2, -1),
        ("recent", 2, -1),
        ("equal", 3, 0),
        ("tiny", 1, -5),
    ]:
        cluster.runs("ml", name, gpus, priority)
    assert outcome(await ask(cluster, a_job(2))) == ("Now", {"recent"})
    assert outcome(await ask(cluster, a_job(6))) == ("Wait", set())


@pytest.mark.parametrize(
    ("preemption", "gpus", "victims"),
    [
        ({}, 4, set()),
        ({"reclaimWithinCohort": ANY}, 4, {"borrower"}),
        ({"reclaimWithinCohort": ANY}, 6, set()),
        ({"reclaimWithinCohort": ANY, "borrowWithinCohort": {"policy": LOWER}}, 6, {"borrower"}),
        (
            {
                "reclaimWithinCohort": ANY,
                "borrowWithinCohort": {"policy": LOWER, "maxPriorityThreshold": -1},
            },
            6,
            set(),
        ),
    ],
)
async def test_it_reclaims_only_from_a_borrower(preemption, gpus, victims):
    cluster = KueueCluster()
    cluster.add("WorkloadPriorityClass", "high", value=9)
    cluster.queue("ml", quota(4), cohort="all", preemption=preemption)
    for name in ("vision", "serve"):
        cluster.queue(name, quota(4), cohort="all")
    cluster.runs("vision", "borrower", 8)
    cluster.runs("serve", "within-its-own", 4, priority=-9)
    answer = await ask(cluster, a_job(gpus, priority="high"))
    assert outcome(answer) == ("Now" if victims else "Wait", victims)


@pytest.mark.parametrize(("held", "victims"), [([2, 2, 2, 2], {"job-3"}), ([8], set())])
async def test_under_fair_sharing_only_victims_of_every_strategy_are_claimed(held, victims):
    cluster = KueueCluster()
    cluster.cohort("all", quota(8))
    ml = cluster.queue("ml", quota(0), cohort="all", preemption={"reclaimWithinCohort": ANY})
    ml["status"]["fairSharing"] = {"weightedShare": 0}
    cluster.queue("vision", quota(0), cohort="all")
    for number, gpus in enumerate(held):
        cluster.runs("vision", f"job-{number}", gpus)
    answer = await ask(cluster, a_job(2))
    assert outcome(answer) == ("Now" if victims else "Wait", victims)
    assert ("preemptionStrategies" in str(answer.fit.not_checked)) == (not victims)


async def test_multikueue_is_not_judged_by_the_nodes_of_this_cluster():
    cluster = KueueCluster()
    cluster.add("AdmissionCheck", "workers", spec={"controllerName": f"{GROUP}/multikueue"})
    cluster.queue("ml", quota(64), admissionChecks=["workers"])
    answer = await ask(cluster, a_job(16))
    assert (answer.fit.outcome, answer.reason) == ("Wait", "AdmissionCheckPending")
