import json
import time

import pytest

from gputriage.model.grant import EVERYTHING, Grant
from gputriage.model.request import RequestSpec
from gputriage.simulator.faults import InjectedFault
from gputriage.simulator.runai.scenario import SHORTAGE
from gputriage.simulator.server import PLANTED_SECRET
from tests.support.runai import bench, diagnose

NODES = [{"name": "gpu-1", "allocated": 8}]


def one(**workload):
    return {"nodes": NODES, "workloads": [{"name": "job", **workload}]}


@pytest.mark.parametrize(
    ("name", "pending_class", "words"),
    [
        ("detector", "SPEC", "pinned to node type h100"),
        ("sft-large", "CAPACITY", "shortage"),
        ("embedder", "SCHEDULER_SUSPECT", "gives no reason"),
    ],
)
async def test_a_pending_workload_gets_its_class(name, pending_class, words):
    result = await diagnose(job={"name": name})
    assert (result.verdict, result.job.queue.class_) == ("QUEUED", pending_class)
    assert words in result.summary
    assert PLANTED_SECRET not in result.model_dump_json()


async def test_a_quota_block_comes_with_the_projects_figures():
    scenario = one(pods=[8], fields={"phaseReason": "NonPreemptibleOverQuota"})
    scenario["quotas"] = [{"project": "nlp", "deserved": 16, "allocated": 12}]
    (check,) = (await diagnose(scenario, job={"name": "job"})).job.queue.checks
    assert (check.passed, check.used, check.limit, check.gap) == (False, "12", "16", "4")


@pytest.mark.parametrize(("gpus", "is_permanent"), [(8, None), (16, True)])
async def test_only_a_pod_larger_than_every_node_is_proved_never_to_start(gpus, is_permanent):
    result = await diagnose(one(pods=[gpus]), job={"name": "job"})
    assert result.job.queue.is_permanent is is_permanent


async def test_an_initialising_workload_names_what_it_waits_on():
    events = [
        {"minutes": 9, "reason": "Failed", "message": 'Failed to pull image "x": not found'},
        {"minutes": 8, "reason": "Pulling", "type": "Normal", "message": 'Pulling image "x"'},
    ]
    result = await diagnose(one(phase="Initializing", events=events), job={"name": "job"})
    assert (result.verdict, result.reason) == ("QUEUED", "ImageUnavailable")


async def test_a_running_workload_states_that_it_has_no_logs():
    scenario = one(phase="Running", minutes=90, node="gpu-1", utilization=93)
    result = await diagnose(scenario, job={"name": "job"})
    assert result.verdict == "UNKNOWN"
    ratings = {row.dimension: row.rating for row in result.job.health}
    assert (len(ratings), ratings["Hang"], ratings["Utilization"]) == (5, "NotApplicable", "OK")
    assert "logsBackend" in result.gaps[0].message


async def test_an_exit_code_goes_to_its_pod():
    issues = json.dumps([{"pod": "job-1", "cause": "container 'main' was OOMKilled"}])
    scenario = one(phase="Failed", pods=[1, 1], fields={"additionalFields": {"issues": issues}})
    failure = (await diagnose(scenario, job={"name": "job"})).job.failure
    assert (failure.category, failure.pod) == ("OutOfMemory", "job-1")


async def test_an_eviction_is_tied_to_its_node_and_gets_no_advice_on_the_program():
    result = await diagnose(job={"name": "segmenter", "project": "vision"})
    assert (result.verdict, result.job.failure.category) == ("FAILED", "Resource")
    assert "train-3 (NodeNotReady)" in result.findings[1].message
    assert [f.next for f in result.findings if f.next] == [
        "Tell the platform administrator that its node went down. Submit it again."
    ]


@pytest.mark.parametrize(
    "job_id", ["11111111-1111-4111-8111-111111111111", "pods", "../clusters", ".."]
)
async def test_an_unknown_id_is_not_found(job_id):
    assert (await diagnose(job={"id": job_id})).reason == "JobNotFound"


async def test_a_shared_name_is_never_guessed():
    scenario = {
        "nodes": NODES,
        "workloads": [{"name": "job"}, {"name": "job", "project": "vision"}],
    }
    assert (await diagnose(scenario, job={"name": "job"})).reason == "JobAmbiguous"
    assert (await diagnose(scenario, job={"name": "job", "project": "nlp"})).verdict == "QUEUED"


@pytest.mark.parametrize(
    ("watch", "verdict", "counts"),
    [
        ({"project": "search"}, "STUCK", {"QueuedTooLong": 2}),
        ({"project": "nlp", "namePrefix": "sft"}, "DEGRADED", {"QueuedTooLong": 3}),
        ({"namePrefix": "pretrain"}, "HEALTHY", {}),
        ({"namePrefix": "tracker"}, "FAILED", {"Failed": 1}),
        ({"namePrefix": "tracker", "since": "10m"}, "HEALTHY", {}),
    ],
)
async def test_watches_on_the_lab_cluster(watch, verdict, counts):
    result = await diagnose(watch=watch)
    assert (result.verdict, result.watch.problem_counts) == (verdict, counts)


async def test_a_watch_is_not_stuck_on_evidence_that_it_could_not_read():
    result = await diagnose(faults=[InjectedFault(path="/events")], watch={"project": "search"})
    assert result.verdict == "DEGRADED"
    assert result.gaps


async def test_a_watch_that_can_read_no_log_costs_its_lists_and_a_few_tries():
    workloads = [{"name": f"job-{i}", "phase": "Running", "minutes": 90} for i in range(1000)]
    async with bench({"nodes": NODES, "workloads": workloads}) as busy:
        result = await busy.diagnose(watch={})
    assert (result.verdict, result.watch.running) == ("HEALTHY", 1000)
    assert (result.watch.hang_check.covered, [gap.source for gap in result.gaps]) == (0, ["logs"])
    assert len(busy.simulator.calls) < 150


@pytest.mark.parametrize("version", ["2.20", "2.24"])
async def test_a_watch_sees_a_failure_that_has_no_completion_time(version):
    async with bench(one(phase="Failed", fields={"completedAt": None}), version=version) as old:
        assert (await old.diagnose(watch={})).verdict == "FAILED"


@pytest.mark.parametrize(
    "preemptor", ["higher priority workload other/secret", "workload other/secret."]
)
async def test_a_tenant_is_not_told_whom_it_was_preempted_for(preemptor):
    events = [
        {"minutes": 31, "reason": "Evict", "message": f"Pod a/job-0 was preempted by {preemptor}"}
    ]
    async with bench(one(phase="Failed", events=events)) as shared:
        spec = RequestSpec.model_validate({"job": {"name": "job"}})
        tenant = await shared.engine.diagnose(
            shared.backend, spec, Grant(projects=frozenset({"nlp"}))
        )
        assert (
            "secret"
            in (await shared.engine.diagnose(shared.backend, spec, EVERYTHING)).model_dump_json()
        )
    assert "preempted by another workload" in tenant.model_dump_json()
    assert "secret" not in tenant.model_dump_json()


async def test_a_dead_batch_stays_stuck_through_a_failed_read():
    async with bench() as lab:
        assert (await lab.diagnose(watch={"project": "search"})).verdict == "STUCK"
        lab.simulator.faults.append(InjectedFault(path="/events"))
        spec = RequestSpec.model_validate({"watch": {"project": "search"}})
        result = await lab.engine.diagnose(
            lab.backend, spec, EVERYTHING, not_before=time.monotonic()
        )
    assert (result.verdict, [gap.source for gap in result.gaps]) == ("STUCK", ["events"])


async def test_a_large_batch_that_never_started_is_stuck_at_once():
    workloads = [{"name": f"job-{i}", "phase": "Creating"} for i in range(70)]
    assert (await diagnose({"nodes": NODES, "workloads": workloads}, watch={})).verdict == "STUCK"


SUSPECT, FULL = "FreeGpusNotScheduled", "PoolFull"


@pytest.mark.parametrize(
    ("kind", "pods", "asked", "reason"),
    [
        ("Distributed", [1] * 4, {"number": 4}, FULL),
        ("Distributed", [1] * 4, {"min": 2, "max": 4}, SUSPECT),
        ("Distributed", [1] * 4, {"number": 4, "min": 3}, FULL),
        ("Distributed", [0, 1, 1, 1], {"number": 6, "min": 2}, SUSPECT),
        ("Distributed", [4, 1, 1, 1], {"number": 4, "min": 1}, FULL),
        ("Distributed", [1], {"min": 2, "max": 4}, "GangIncomplete"),
        ("Distributed", [1] * 4, {"number": 4, "parallelism": 4}, FULL),
        ("Training", [1] * 4, {"number": 4, "parallelism": 4}, SUSPECT),
        ("Training", [1] * 4, {"parallelism": 4, "completions": 20}, SUSPECT),
        ("Training", [4] * 4, {"parallelism": 4}, FULL),
    ],
)
async def test_only_the_pods_that_must_start_together_need_room(kind, pods, asked, reason):
    scenario = one(type=kind, pods=pods, fields={"requestedPods": asked})
    scenario["nodes"] = [{"name": "gpu-1", "allocated": 6}]
    assert (await diagnose(scenario, job={"name": "job"})).reason == reason
    assert ((await diagnose(scenario)).verdict == "STUCK") is (reason == SUSPECT)


@pytest.mark.parametrize(
    ("kind", "status", "reason"),
    [
        ("Unschedulable", "False", SUSPECT),
        ("Unschedulable", "True", "ShortageUnexplained"),
        ("Unschedulable", "Unknown", "ShortageUnexplained"),
        ("PodScheduled", "False", "ShortageUnexplained"),
        ("SomethingNew", "False", "ShortageUnexplained"),
    ],
)
async def test_a_condition_that_is_over_explains_nothing(kind, status, reason):
    scenario = one(fields={"conditions": [{"type": kind, "status": status, "message": SHORTAGE}]})
    scenario["nodes"] = [{"name": "gpu-1"}]
    assert (await diagnose(scenario, job={"name": "job"})).reason == reason


@pytest.mark.parametrize(
    ("deleted", "faults", "names_the_node"),
    [
        (5, [], True),
        (31, [], True),
        (90, [], False),
        (5, [InjectedFault(path="deleted=true")], False),
    ],
    ids=["cleaned-up", "just-before-it-failed", "an-earlier-attempt", "unreadable"],
)
async def test_a_failure_keeps_the_node_of_a_deleted_pod(deleted, faults, names_the_node):
    evicted = {
        "minutes": 31,
        "reason": "Evicted",
        "message": "The node was low on resource: memory.",
    }
    scenario = one(phase="Failed", node="gpu-1", pods_deleted=deleted, events=[evicted])
    scenario["nodes"] = [{"name": "gpu-1", "status": "NotReady", "conditions": ["MemoryPressure"]}]
    result = await diagnose(scenario, faults, job={"name": "job"})
    assert result.verdict == "FAILED"
    assert (result.job.failure.node == "gpu-1") is names_the_node
