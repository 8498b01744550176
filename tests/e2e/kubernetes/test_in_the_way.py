"""The workloads that an answer names are just those that the real scheduler needs gone, or evicts."""

import itertools
import time
from random import Random

import pytest

from gputriage.model.backend import DiagnosisBackend
from gputriage.model.grant import EVERYTHING
from gputriage.model.request import RequestSpec
from hack.cluster import loopback_cluster
from tests.support.kubernetes import BACKEND, Objects
from tests.support.scheduler import (
    AT_ONCE,
    checking,
    handled,
    pods_path,
    start_as_a_kubelet,
    start_scheduler,
)

pytestmark = pytest.mark.loopback

TAINT = {"key": "reserved", "effect": "NoSchedule"}


@pytest.fixture(scope="module")
def own_cluster():
    with loopback_cluster() as started:
        start_scheduler(started)
        yield started


@pytest.fixture
def objects(own_cluster):
    made = Objects(own_cluster, "default")
    yield made
    made.clear()


def fill(objects, random):
    """Each job's pods, as their nodes and sizes. No node is left with over 3 GPUs free."""
    jobs = {}
    for node in ("a-1", "a-2", "a-3"):
        objects.node(node)
        gpus = cpus = 0
        while gpus < 5:
            size = {"gpus": random.choice((0, 1, 1, 2, 3)), "cpu": random.choice((1, 1, 20))}
            if cpus + size["cpu"] < 56 or (size["cpu"] == 1 and cpus < 63):
                gpus, cpus = gpus + size["gpus"], cpus + size["cpu"]
                pod = size | {"cpu": str(size["cpu"]), "nodeName": node}
                jobs.setdefault(f"job-{random.randrange(9)}", []).append(pod)
    # The easiest node to empty is one that the job may not use.
    objects.node("a-4", taints=[TAINT])
    return jobs | {"reserved": [{"gpus": 1, "nodeName": "a-4"}]}


def run(objects, owner, pods):
    for number, spec in enumerate(pods):
        name = f"{owner['metadata']['name']}-{number}"
        start_as_a_kubelet(objects, objects.pod(name, owner, **spec), minutes=30)


def end(objects, name, pods):
    for number in range(len(pods)):
        objects.call("DELETE", pods_path("default", f"{name}-{number}"), AT_ONCE)


def is_refused_afresh(objects, name, size):
    """The scheduler may not yet have seen the last deletion, so only a placement is proof."""
    objects.pod(name, **size)
    is_placed = handled(objects, name, is_bound=True, seconds=0.3)["spec"].get("nodeName")
    objects.call("DELETE", pods_path("default", name), AT_ONCE)
    return not is_placed


@pytest.mark.parametrize("seed", range(6))
async def test_it_binds_once_the_named_workloads_end_and_not_with_any_one_left(objects, seed):
    random = Random(seed)
    jobs, size = fill(objects, random), {"gpus": random.choice((4, 6, 8)), "cpu": "40"}
    owners = {name: objects.job(name) for name in jobs}
    for name, pods in jobs.items():
        run(objects, owners[name], pods)
    objects.pod("waits", **size)
    assert not handled(objects, "waits")["spec"].get("nodeName")

    async with checking(objects.cluster) as checks:
        spec = RequestSpec.model_validate({"job": {"name": "pod/waits", "project": "default"}})
        answer = await checks.engine.diagnose(
            DiagnosisBackend.model_validate(BACKEND), spec, EVERYTHING
        )
    named = [each.name for each in answer.job.queue.in_the_way]
    assert named
    objects.call("DELETE", pods_path("default", "waits"), AT_ONCE)

    attempts = (f"attempt-{n}" for n in itertools.count())
    for left in named:
        others = [name for name in named if name != left]
        for name in others:
            end(objects, name, jobs[name])
        assert is_refused_afresh(objects, next(attempts), size), f"{left} was not in the way"
        for name in others:
            run(objects, owners[name], jobs[name])

    objects.pod("waits", **size)
    assert not handled(objects, "waits")["spec"].get("nodeName")
    for name in named:
        end(objects, name, jobs[name])
    assert handled(objects, "waits", is_bound=True)["spec"].get("nodeName")


@pytest.fixture(scope="module")
def priority_classes(own_cluster):
    made = Objects(own_cluster, "default")
    values = {"scavenger": -10, "low": 10, "urgent": 100, "highest": 1000}
    for name, value in values.items():
        body = {"metadata": {"name": name}, "value": value}
        made.call("POST", "/apis/scheduling.k8s.io/v1/priorityclasses", body)
    return list(values)


def preempted_for(objects, name):
    """Removes the pods that the scheduler evicts, as a kubelet would, until the named one is placed."""
    deadline, ending = time.monotonic() + 30, set()
    while time.monotonic() < deadline:
        pods = {
            p["metadata"]["name"]: p for p in objects.call("GET", pods_path("default"))["items"]
        }
        now = {key for key, each in pods.items() if "deletionTimestamp" in each["metadata"]}
        for each in now:
            objects.call("DELETE", pods_path("default", each), AT_ONCE)
        ending |= now
        if pods[name]["spec"].get("nodeName"):
            return ending
        time.sleep(0.02)
    raise TimeoutError(f"{name} was never placed, after the end of {ending}")


@pytest.mark.parametrize("seed", range(4))
async def test_the_scheduler_preempts_those_that_were_named(objects, priority_classes, seed):
    random, ages = Random(seed), itertools.count(10)
    for node in ("a-1", "a-2", "a-3"):
        objects.node(node)
        # The first node has only pods that may be preempted, so the job can always start.
        classes = priority_classes[:2] if node == "a-1" else priority_classes
        for number, (gpus, cpu) in enumerate([(4, 1), (2, 1), (1, 1), (1, 20), (0, 30)]):
            spec = {"nodeName": node, "priorityClassName": random.choice(classes)}
            made = objects.pod(f"{node}-{number}", gpus=gpus, cpu=str(cpu), **spec)
            start_as_a_kubelet(objects, made, minutes=next(ages))
    size = {"gpus": random.choice((2, 3, 5)), "cpu": "35", "priorityClassName": "urgent"}
    manifest = {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "urgent"}}

    async with checking(objects.cluster) as checks:
        target = {"project": "default", "workload": manifest | {"spec": objects.pod_spec(**size)}}
        answer = await checks.engine.diagnose(
            DiagnosisBackend.model_validate(BACKEND),
            RequestSpec.model_validate({"fit": target}),
            EVERYTHING,
        )
    named = {each.name for each in answer.fit.preempts or ()}
    assert named, answer.summary
    objects.pod("urgent", **size)
    assert preempted_for(objects, "urgent") == named
