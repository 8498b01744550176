import json

import pytest

from hack.processes import eventually
from tests.support.kubernetes import container, exited, failed, running
from tests.support.stage import OWN

pytestmark = pytest.mark.loopback

OOM = "torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 2.00 GiB"


def children(stage):
    return stage.cluster.get("dr", "-n", OWN, "-l", "gputriage.dev/watch=batch")["items"]


def problem_events(stage):
    return [event for event in stage.events("batch") if "(see dr/" in event["note"]]


def crash(objects, kubelet, name, last_line=OOM):
    job = objects.job(name)
    kubelet.logs[name] = [last_line]
    objects.pod(name, job, failed(), nodeName="gpu-1")
    objects.fail(job)


def test_a_failure_is_kept_in_a_child_after_its_logs_are_gone(stage, objects, kubelet):
    objects.node("gpu-1")
    objects.pod("alive", objects.job("alive"), running(5), nodeName="gpu-1")
    operator = stage.start_operator()
    status = stage.ask("batch", watch={"project": objects.namespace}, interval="10s")
    assert (status["verdict"], status["watch"]["running"], kubelet.calls) == ("HEALTHY", 1, [])

    crash(objects, kubelet, "crashed")
    (problem,) = stage.status("batch", verdict="DEGRADED")["watch"]["problems"]
    child = stage.status(problem["request"], verdict="FAILED")
    assert "Tried to allocate" in json.dumps(child["findings"])
    assert operator.series("watch_jobs", state="failed")[0][1] == 1
    eventually(lambda: problem_events(stage))

    kubelet.logs.clear()
    operator.kill()
    stage.start_operator()
    assert stage.rerun("batch")["watch"]["problems"] == [problem]
    (kept,) = children(stage)
    assert kept["status"] == child
    assert kept["metadata"]["ownerReferences"][0]["name"] == "batch"
    assert len(problem_events(stage)) == 1


def test_a_storm_is_one_finding_and_a_later_failure_is_still_noticed(stage, objects, kubelet):
    objects.node("gpu-1")
    objects.many(lambda index: crash(objects, kubelet, f"sweep-{index}"), 500)
    stage.start_operator()
    stage.ask("batch", watch={"project": objects.namespace})
    status = stage.rerun("batch")
    assert (status["verdict"], status["watch"]["failed"]) == ("FAILED", 500)
    (finding,) = status["findings"]
    assert finding["message"].startswith("500 jobs failed; the 20 diagnosed are alike")
    assert (len(children(stage)), status["omitted"]["watch.problems"]) == (20, 480)
    eventually(lambda: len(problem_events(stage)) == 20)

    crash(objects, kubelet, "other", "OSError: [Errno 28] No space left on device")
    assert stage.rerun("batch")["watch"]["problems"][0]["name"] == "other"
    assert len(children(stage)) == 21


def test_a_dead_batch_is_stuck_and_its_children_expire(stage, objects, kubelet):
    objects.node("gpu-1")
    objects.job("no-pods")
    objects.pod("silent", objects.job("silent"), running(), nodeName="gpu-1")
    kubelet.logs["silent"], kubelet.silent = (
        [f"step {n} loss 2.{99 - n}" for n in range(9)],
        {"silent"},
    )
    stage.start_operator()
    watch = {"project": objects.namespace, "pendingThreshold": "0s", "keep": "1s"}
    status = stage.ask("batch", watch=watch)
    assert (status["verdict"], status["watch"]["problemCounts"]) == (
        "STUCK",
        {"Hung": 1, "NeverStarted": 1},
    )

    eventually(lambda: not children(stage))
    assert stage.rerun("batch")["verdict"] == "STUCK"
    assert (children(stage), len(problem_events(stage))) == ([], 2)

    objects.job("held-by-kueue", suspend=True)
    assert stage.rerun("batch")["verdict"] == "DEGRADED"


def test_a_job_in_a_volcano_queue_is_not_dead_and_a_crash_loop_is_a_problem(
    stage, objects, kubelet
):
    job = objects.custom("kubeflow.org", "PyTorchJob", "queued")
    objects.custom("scheduling.volcano.sh", "PodGroup", "queued", job, status={"phase": "Pending"})
    stage.start_operator()
    status = stage.ask("batch", watch={"project": objects.namespace, "pendingThreshold": "0s"})
    assert (status["verdict"], status["watch"]["problemCounts"]) == (
        "DEGRADED",
        {"QueuedTooLong": 1},
    )

    objects.node("gpu-1")
    looping = container(
        restarts=40, last={"terminated": exited(1)}, waiting={"reason": "CrashLoopBackOff"}
    )
    objects.pod(
        "loop", status={"phase": "Running", "containerStatuses": [looping]}, nodeName="gpu-1"
    )
    kubelet.logs = {"loop": [OOM], "loop/previous": [OOM]}
    problem = stage.rerun("batch")["watch"]["problems"][0]
    assert problem["kind"] == "CrashLooping"
    assert stage.status(problem["request"])["job"]["failure"]["category"] == "OutOfMemory"
