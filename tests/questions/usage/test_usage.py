"""The usage question on Kubernetes, on a real Prometheus."""

import json
from collections import Counter

import pytest

from gputriage.model.grant import EVERYTHING, Grant
from gputriage.model.request import RequestSpec
from gputriage.questions.usage.sentences import _who
from gputriage.simulator import dcgm
from gputriage.simulator.dcgm import Fleet, Hold
from hack.prometheus import prometheus_with
from tests.support.gpu_cluster import bench
from tests.support.kubernetes import ago, running
from tests.support.objects import node, pod, stored, unschedulable
from tests.support.scenes import scene_bench, scene_named

# Each fills a node. By name: its project, the minutes that it has run, and its utilisation.
HOLDERS = {
    "forgotten": ("vision", 660, {660: 80, 540: 0}),
    "bursty": ("speech", 660, {660: 0, 31: 95, 29: 0}),
    "just-started": ("speech", 20, 0),
    "no-samples": ("speech", 660, None),
    "busy": ("speech", 660, 90),
}
FULL = "0/5 nodes are available: 5 Insufficient nvidia.com/gpu."
WAITS = pod("wants", None, unschedulable(FULL, minutes=1), namespace="nlp", minutes=1, gpus=2)
NLP = Grant(projects=frozenset({"nlp"}))


@pytest.fixture(scope="module")
def prometheus():
    sampled = {name: each for name, each in HOLDERS.items() if each[2] is not None}
    holds = [
        Hold(f"{p}/{name}", name, since=age, percent=use) for name, (p, age, use) in sampled.items()
    ]
    nodes = [dcgm.ExporterNode(name, gpus=2) for name in sampled]
    with prometheus_with(Fleet(nodes, holds, minutes=720, step_seconds=60)) as url:
        yield url


def cluster():
    for name, (project, age, _) in HOLDERS.items():
        status = running() | {"startTime": ago(age)}
        yield node(name, gpus=2)
        yield pod(name, None, status, namespace=project, minutes=age, gpus=2, nodeName=name)


def kueue(project, gpus, used):
    def resources(**figures):
        return [{"name": "default", "resources": [{"name": "nvidia.com/gpu", **figures}]}]

    spec = {"resourceGroups": [{"flavors": resources(nominalQuota=str(gpus))}]}
    status = {
        "flavorsUsage": resources(total=str(used)),
        "flavorsReservation": resources(total=str(used)),
    }
    version = "kueue.x-k8s.io/v1beta2"
    yield stored(version, "ClusterQueue", project, namespace=None, spec=spec, status=status)
    yield stored(version, "LocalQueue", "main", namespace=project, spec={"clusterQueue": project})


async def test_a_project_with_no_gpus_says_nothing_of_the_others(prometheus):
    async with bench(prometheus, *cluster(), WAITS) as made:
        answer = await made.diagnose(usage={"project": "gputriage"})
    assert answer.summary.startswith("gputriage holds no GPU and waits for none. Only that project")


async def test_a_project_that_waits_behind_its_own_idle_work(prometheus):
    waits = pod(
        "wants", None, unschedulable(FULL, minutes=1), namespace="vision", minutes=1, gpus=2
    )
    async with bench(prometheus, *cluster(), waits) as made:
        answer = await made.diagnose(usage={})
    expected = "vision waits for 2 GPUs in a, where its own workloads have left 2 GPUs idle for 9h"
    assert answer.summary.startswith(expected)


async def test_who_waits_while_who_idles(prometheus):
    async with bench(prometheus, *cluster(), WAITS) as made:
        answer = await made.diagnose(usage={})
    assert (answer.verdict, answer.reason) == ("DEGRADED", "IdleWhileWorkWaits")
    assert answer.summary.startswith(
        "nlp waits for 2 GPUs in a, where vision has held 2 idle for 9h"
    )
    (idle,) = answer.usage.idle
    assert (idle.name, idle.gpu_hours) == ("forgotten", pytest.approx(18, abs=0.6))
    assert any("no-samples" in gap.message for gap in answer.gaps)
    vision = next(each for each in answer.usage.projects if each.name == "vision")
    assert vision.utilization_percent == pytest.approx(80 * 2 / 11, abs=1)


async def test_idleness_that_harms_nobody_is_a_note(prometheus):
    async with bench(prometheus, *cluster()) as made:
        answer = await made.diagnose(usage={})
    assert (answer.verdict, [f.reason for f in answer.findings]) == ("HEALTHY", ["GpusIdle"])


@pytest.mark.parametrize("grant", [EVERYTHING, NLP], ids=["administrator", "tenant"])
async def test_lost_samples_do_not_put_idle_gpus_to_use(prometheus, grant):
    async def after(earlier):
        spec = RequestSpec.model_validate({"usage": {}})
        return await made.engine.diagnose(made.backend, spec, grant, earlier=earlier.usage)

    async with bench(prometheus, *cluster(), WAITS) as made:
        seen = await made.diagnose(grant, usage={})
    async with bench(None, *cluster(), WAITS) as made:
        blind = await after(await after(seen))
        everything = made.simulator.objects
        made.simulator.objects = [each for each in everything if each is not WAITS]
        nothing_waits = await after(blind)
        made.simulator.objects = [each for each in everything if each["kind"] == "Node"]
        all_gone = await after(blind)
    assert (blind.verdict, blind.usage.pools) == ("UNKNOWN", seen.usage.pools)
    assert "no samples now of 2 GPUs last seen idle" in blind.summary
    assert [(each.name, each.since) for each in blind.usage.idle] == [
        (each.name, each.since) for each in seen.usage.idle
    ]
    for answer in (nothing_waits, all_gone):
        assert (answer.verdict, answer.usage.idle) == ("HEALTHY", [])


async def test_a_tenant_learns_no_other_tenants_names(prometheus):
    quotas = [*kueue("nlp", 4, 0), *kueue("speech", 2, 8)]
    async with bench(prometheus, *cluster(), WAITS, *quotas) as made:
        answer = await made.diagnose(NLP, usage={})
        refused = await made.diagnose(NLP, usage={"project": "vision"})
    assert answer.summary.startswith(
        "nlp waits for 2 GPUs in a, where another project has held 2 idle"
    )
    assert [each.name for each in answer.usage.projects] == ["nlp"]
    text = json.dumps(answer.to_json())
    assert [word for word in (*HOLDERS, "vision", "speech") if f"{word}" in text] == []
    assert refused.reason == "AccessDenied"


@pytest.mark.parametrize(
    ("quotas", "standings", "cause"),
    [
        ({"nlp": (4, 0), "speech": (2, 8)}, ["Starved", "Borrowing"], "speech holds 6 GPUs over quota"),
        ({"nlp": (8, 0), "speech": (8, 8)}, ["Starved", "WithinQuota"], "promise 16 GPUs, and there are 10"),
        ({"nlp": (0, 0), "speech": (2, 8)}, ["WithinQuota", "Borrowing"], "whether they are idle is unknown"),
    ],
)  # fmt: skip
async def test_quotas_are_judged_without_metrics(quotas, standings, cause):
    queues = [each for project, figures in quotas.items() for each in kueue(project, *figures)]
    async with bench(None, *cluster(), WAITS, *queues) as made:
        answer = await made.diagnose(usage={})
    by_name = {each.name: each.standing for each in answer.usage.projects}
    assert [by_name["nlp"], by_name["speech"], by_name["vision"]] == [*standings, None]
    assert cause in answer.summary
    assert "utilization" in [gap.source for gap in answer.gaps]


async def test_a_cap_promises_nothing():
    hard = {"requests.nvidia.com/gpu": "8"}
    cap = stored(
        "v1",
        "ResourceQuota",
        "gpus",
        namespace="nlp",
        spec={"hard": hard},
        status={"hard": hard, "used": {}},
    )
    async with bench(None, *cluster(), WAITS, cap) as made:
        answer = await made.diagnose(usage={"project": "nlp"})
    (nlp,) = answer.usage.projects
    assert (answer.verdict, nlp.quota, nlp.standing) == ("HEALTHY", 8, "WithinQuota")


@pytest.mark.parametrize(("project", "in_the_way"), [("vision", "forgotten"), ("nlp", "busy")])
async def test_a_job_is_told_of_its_own_projects_idle_work_first(prometheus, project, in_the_way):
    objects = [each for each in cluster() if each["metadata"]["name"] in ("forgotten", "busy")]
    waits = pod("wants", None, unschedulable(FULL, minutes=1), namespace=project, minutes=1, gpus=2)
    async with bench(prometheus, *objects, waits) as made:
        queued = await made.diagnose(job={"name": "pod/wants", "project": project})
    assert [each.name for each in queued.job.queue.in_the_way] == [in_the_way]


async def test_what_is_in_a_jobs_way_is_marked_idle(prometheus):
    objects = [each for each in cluster() if each["metadata"]["name"] == "forgotten"]
    async with bench(prometheus, *objects, WAITS) as made:
        queued = await made.diagnose(job={"name": "pod/wants", "project": "nlp"})
        holder = await made.diagnose(job={"name": "pod/forgotten", "project": "vision"})
    assert queued.job.queue.in_the_way[0].idle_since is not None
    assert "GpusIdle" in [row.reason for row in holder.job.health]


@pytest.mark.parametrize(
    "name",
    [
        "kueue-idle-flavor-tainted",
        "kueue-cpu-quota-in-use",
        "kueue-twin-resource-not-covered",
        "kueue-admitted-fragmented",
        "kueue-topology-wrong-holder",
    ],
)
async def test_a_project_that_waits_on_itself_is_not_starved(name):
    async with scene_bench(scene_named(f"kueue/{name}")) as made:
        answer = await made.diagnose(usage={})
    assert "Starved" not in [each.standing for each in answer.usage.projects], answer.summary


async def test_a_project_whose_quota_is_lent_out_is_starved():
    async with scene_bench(scene_named("kueue/kueue-quota-lent-out")) as made:
        answer = await made.diagnose(usage={})
    assert answer.reason == "ProjectStarved"
    assert answer.summary.endswith("vision holds 8 GPUs over quota")


def test_two_projects_are_joined_in_words_with_the_hidden_one_last():
    assert _who(Counter({"another project": 8, "nlp": 4})) == "nlp and another project"
