"""Jobs whose pods the real controllers and the real scheduler make, place and take away."""

import re
import secrets
from operator import not_
from types import SimpleNamespace

import pytest

from gputriage.engine import Engine
from gputriage.model.backend import DiagnosisBackend
from gputriage.model.findings import UnreadableError
from gputriage.model.grant import EVERYTHING
from gputriage.model.request import RequestSpec
from hack.cluster import ROOT, loopback_cluster
from hack.processes import eventually
from tests.support.controllers import Pods, is_unschedulable, start_controllers
from tests.support.kubernetes import BACKEND, Objects
from tests.support.scheduler import AT_ONCE, pods_path, start_scheduler
from tests.support.sources import sources_of
from tests.support.stage import OWN
from tests.support.watched_api import soon, trails_once, until_announced, watching

pytestmark = pytest.mark.loopback


@pytest.fixture(scope="module")
def cluster():
    """One of this module's own, because the other tests expect that no controller runs."""
    with loopback_cluster() as started:
        start_scheduler(started)
        start_controllers(started)
        yield started


@pytest.fixture(scope="module")
def kubeconfig(cluster):
    """With the rights that an installation gives."""
    admin = Objects(cluster, OWN)
    admin.create("/api/v1/namespaces", {"metadata": {"name": OWN}})
    accounts = f"/api/v1/namespaces/{OWN}/serviceaccounts"
    admin.create(accounts, {"metadata": {"name": "gputriage"}})
    cluster.kubectl("create", "-f", ROOT / "deploy/kubernetes-backend/kubernetes-backend.yaml")
    token = admin.call("POST", f"{accounts}/gputriage/token", {"spec": {}})["status"]["token"]
    return cluster.kubeconfig_for("gputriage", {"token": token})


@pytest.fixture
def objects(cluster, kubelet):
    """A namespace, with a pool and one node of 8 GPUs that are both named after it."""
    name = f"team-{secrets.token_hex(3)}"
    made = Objects(cluster, name, int(kubelet.url.rpartition(":")[2]))
    made.create("/api/v1/namespaces", {"metadata": {"name": name}})
    made.node(name, pool=name)
    return made


@pytest.fixture
def pods(objects):
    return Pods(objects)


@pytest.fixture
def ask(objects, kubeconfig, monkeypatch):
    monkeypatch.setenv("KUBECONFIG", str(kubeconfig))

    async def about(name):
        spec = RequestSpec.model_validate({"job": {"name": name, "project": objects.namespace}})
        async with Engine(None) as engine:
            return await engine.diagnose(DiagnosisBackend.model_validate(BACKEND), spec, EVERYTHING)

    return about


def template(objects, app, **spec):
    """A pod that takes the whole node."""
    spec = objects.pod_spec(8, nodeSelector={"pool": objects.namespace}, **spec)
    return {"metadata": {"labels": {"app": app}}, "spec": spec}


def wait_for_condition(objects, path, condition, reason):
    def has_it():
        conditions = objects.call("GET", path)["status"]["conditions"]
        return (condition, reason) in [(each["type"], each.get("reason")) for each in conditions]

    eventually(has_it, 60, f"{path} to be {reason}")


def wait_for_failure(objects, name, reason):
    path = f"/apis/batch/v1/namespaces/{objects.namespace}/jobs/{name}"
    wait_for_condition(objects, path, "Failed", reason)


def steps(first, last):
    return [f"step {n} loss {3 - n / 1000:.3f}" for n in range(first, last + 1)]


def says(answer, *patterns):
    return all(re.search(pattern, answer.summary, re.IGNORECASE) for pattern in patterns)


def ended_attempts(answer):
    return [each for each in answer.job.attempts or () if each.ending != "Running"]


async def test_a_preempted_job_is_told_who_took_its_place(objects, pods, ask):
    urgent = {"metadata": {"name": "urgent"}, "value": 1000}
    objects.create("/apis/scheduling.k8s.io/v1/priorityclasses", urgent)
    objects.job("birch", template=template(objects, "birch"))
    pods.start("birch", minutes=30)
    objects.job("alder", template=template(objects, "alder", priorityClassName="urgent"))
    pods.finish_deleting("birch")
    pods.start("alder", minutes=0)
    pods.wait_for("birch", is_unschedulable)

    answer = await ask("job/birch")

    assert answer.verdict == "QUEUED", answer.summary
    assert says(answer, "preempted", "alder"), answer.summary
    (attempt,) = answer.job.attempts
    assert (attempt.ending, attempt.by.name) == ("Preempted", "alder")
    assert attempt.nodes == [objects.namespace]
    assert [each.name for each in answer.job.queue.in_the_way] == ["alder"]


async def test_a_preempted_pod_and_a_job_with_no_time_to_live_leave_their_endings(
    objects, pods, kubeconfig, monkeypatch
):
    monkeypatch.setenv("KUBECONFIG", str(kubeconfig))
    birch, alder = (f"{objects.namespace}/job/{name}" for name in ("birch", "alder"))
    first = {"metadata": {"name": "first"}, "value": 1000}
    objects.create("/apis/scheduling.k8s.io/v1/priorityclasses", first)
    objects.job("birch", template=template(objects, "birch", terminationGracePeriodSeconds=0))
    pods.start("birch", minutes=30)
    announced = []
    async with watching(DiagnosisBackend.model_validate(BACKEND), announced) as sources:
        urgent = template(objects, "alder", priorityClassName="first")
        objects.job("alder", template=urgent, backoffLimit=0, ttlSecondsAfterFinished=0)
        name = pods.start("alder", minutes=5)
        await until_announced(announced, birch)
        assert alder not in announced
        victim = await sources.trails.trace_job(birch)

        pods.fail(name, 137, reason="OOMKilled")
        await until_announced(announced, alder)
        # The garbage collector's part: the pods go first, and then the Job that waits for them.
        path = f"/apis/batch/v1/namespaces/{objects.namespace}/jobs/alder"
        eventually(lambda: "deletionTimestamp" in objects.call("GET", path)["metadata"])
        objects.call("DELETE", pods_path(objects.namespace, name), AT_ONCE)
        objects.call("PATCH", path, {"metadata": {"finalizers": None}})
        await soon(lambda: sources.jobs.get(alder), not_)
        await soon(lambda: sources.pods.describe_pods(objects.namespace, (name,)), not_)
        trails = await trails_once(sources, lambda found: alder in {each.id for each in found})
        failure = await sources.trails.trace_job(alder)

    uid = objects.call("GET", f"/api/v1/namespaces/{objects.namespace}")["metadata"]["uid"]
    assert failure.trail in trails
    assert (failure.job.state, failure.job.reason_code) == ("failed", "BackoffLimitExceeded")
    assert [(p.exit_code, p.sub_status, p.is_gone) for p in failure.job.pods] == [
        (137, "OOMKilled", True)
    ]
    assert [(each.ending, each.by.name) for each in victim.job.interruptions] == [
        ("Preempted", "alder")
    ]
    assert not any(each.is_running for each in victim.job.pods)
    for trail in (victim.trail, failure.trail):
        held = min(trail.holds, key=lambda hold: hold.started)
        assert (held.gpus, trail.project_uid) == (8, uid)
        assert held.started < trail.last_bad_ending
        assert held.ended


async def test_a_job_that_a_drain_failed_is_told_of_the_drain(objects, pods, ask):
    node = objects.namespace
    objects.job("birch", template=template(objects, "birch"), backoffLimit=0)
    name = pods.start("birch", minutes=30)
    objects.call("PATCH", f"/api/v1/nodes/{node}", {"spec": {"unschedulable": True}})
    eviction = {"apiVersion": "policy/v1", "kind": "Eviction", "metadata": {"name": name}}
    objects.call("POST", f"{pods_path(objects.namespace, name)}/eviction", eviction)
    pods.finish_deleting("birch")
    wait_for_failure(objects, "birch", "BackoffLimitExceeded")

    answer = await ask("job/birch")

    assert answer.verdict == "FAILED", answer.summary
    assert says(answer, "drain|cordon", node), answer.summary
    assert not says(answer, "launcher"), answer.summary
    (attempt,) = answer.job.attempts
    assert (attempt.ending, attempt.nodes) == ("Evicted", [node])


async def test_a_failure_policy_is_named_with_the_crash_that_set_it_off(
    objects, pods, kubelet, ask
):
    rule = {"action": "FailJob", "onExitCodes": {"operator": "In", "values": [42]}}
    objects.job("birch", template=template(objects, "birch"), podFailurePolicy={"rules": [rule]})
    name = pods.start("birch", minutes=30)
    kubelet.logs[name] = [*steps(1, 40), "OSError: [Errno 28] No space left on device"]
    pods.fail(name, 42)
    wait_for_failure(objects, "birch", "PodFailurePolicy")

    answer = await ask("job/birch")

    assert (answer.verdict, answer.job.failure.reason) == ("FAILED", "DiskFull"), answer.summary
    assert says(answer, "space", "failure ?policy"), answer.summary
    assert answer.job.failure.exit_code == 42
    (attempt,) = answer.job.attempts
    assert (attempt.ending, attempt.reason, attempt.last_step) == ("Failed", "DiskFull", 40)


async def test_each_of_three_restarts_has_its_own_cause(objects, pods, kubelet, ask):
    objects.job("birch", template=template(objects, "birch"))
    runs = [
        ([*steps(1, 50), "torch.OutOfMemoryError: CUDA out of memory."], 1, "Error"),
        ([*steps(41, 90), "OSError: [Errno 28] No space left on device"], 1, "Error"),
        (steps(81, 130), 137, "OOMKilled"),
    ]
    # The controller counts its back-off from a pod's end, so endings in the past cost no wait.
    for minutes, (log, code, reason) in zip((40, 30, 20), runs, strict=True):
        name = pods.start("birch", minutes)
        kubelet.logs[name] = log
        pods.fail(name, code, minutes - 9, reason)
    kubelet.logs[pods.start("birch", minutes=10)] = steps(121, 170)

    answer = await ask("job/birch")

    assert answer.verdict == "DEGRADED", answer.summary
    assert says(answer, "OOM|host memory|memory limit"), answer.summary
    assert [
        (each.number, each.ending, each.reason, each.first_step, each.last_step)
        for each in ended_attempts(answer)
    ] == [
        (1, "Failed", "CudaOutOfMemory", 1, 50),
        (2, "Failed", "DiskFull", 41, 90),
        (3, "Failed", "OomKilled", 81, 130),
    ]
    assert (answer.job.attempts[-1].number, answer.job.attempts[-1].ending) == (4, "Running")


async def test_a_rollout_waits_for_the_gpus_of_its_own_old_replica(objects, pods, kubelet, ask):
    deployments = f"/apis/apps/v1/namespaces/{objects.namespace}/deployments"
    pod = template(objects, "birch", restartPolicy="Always")
    spec = {"selector": {"matchLabels": {"app": "birch"}}, "template": pod}
    objects.create(deployments, {"metadata": {"name": "birch"}, "spec": spec})
    kubelet.logs[pods.start("birch", minutes=120)] = ["INFO:     Application startup complete."]
    path = f"{deployments}/birch"
    wait_for_condition(objects, path, "Progressing", "NewReplicaSetAvailable")
    pod["spec"]["containers"][0]["image"] = "trainer:2"
    objects.call("PATCH", path, {"spec": {"template": pod, "progressDeadlineSeconds": 1}})
    pods.wait_for("birch", is_unschedulable)
    wait_for_condition(objects, path, "Progressing", "ProgressDeadlineExceeded")

    answer = await ask("deployment/birch")

    assert answer.verdict == "DEGRADED", answer.summary
    assert says(answer, "rollout|update", r"\b(old|own)\b", "GPU"), answer.summary
    assert (answer.job.replicas.ready, answer.job.replicas.wanted) == (1, 1)
    assert ended_attempts(answer) == []


async def test_a_tenant_who_may_only_get_their_namespace_has_its_uid(cluster, objects, monkeypatch):
    name = objects.namespace
    objects.pod("birch", nodeName=name)
    rbac = f"/apis/rbac.authorization.k8s.io/v1/namespaces/{name}"
    rules = [
        {"apiGroups": [""], "resources": ["pods"], "verbs": ["list"]},
        {"apiGroups": [""], "resources": ["namespaces"], "verbs": ["get"]},
    ]
    tenant = {"metadata": {"name": "tenant"}}
    objects.create(f"{rbac}/roles", tenant | {"rules": rules})
    account = {"kind": "ServiceAccount", "name": "tenant", "namespace": name}
    binding = {"roleRef": {"kind": "Role", "name": "tenant"}, "subjects": [account]}
    objects.create(f"{rbac}/rolebindings", tenant | binding)
    accounts = f"/api/v1/namespaces/{name}/serviceaccounts"
    objects.create(accounts, tenant)
    token = objects.call("POST", f"{accounts}/tenant/token", {"spec": {}})["status"]["token"]
    monkeypatch.setenv("KUBECONFIG", str(cluster.kubeconfig_for(name, {"token": token})))

    async with sources_of(
        SimpleNamespace(backend=DiagnosisBackend.model_validate(BACKEND))
    ) as sources:
        (trail,) = (await sources.trails.list_trails(name, 60)).trails
        with pytest.raises(UnreadableError, match="forbidden"):
            await sources.trails.list_trails("", 60)

    uid = objects.call("GET", f"/api/v1/namespaces/{name}")["metadata"]["uid"]
    assert (trail.name, trail.project_uid) == ("birch", uid)
