"""Users choose names, so a name in an event is no evidence."""

import pytest

from tests.support import dlc
from tests.support.cluster import bench
from tests.support.kubernetes import failed
from tests.support.objects import event, node, pod, stored

NAMES = (
    "inventory-forecast", "bid-model", "paramount-0", "quota-study", "pulling-data",
    "sanitycheck", "evicted-tenants", "preempted", "oomkilled-repro", "imagepullbackoff-demo",
    "deadlineexceeded-1", "unschedulable", "error-analysis",
)  # fmt: skip


def queued(name):
    job = stored("kubeflow.org/v1", "PyTorchJob", name)
    return [
        job,
        event(job, "PyTorchJobCreated", f"PyTorchJob {name} is created.", "Normal", 3),
        event(job, "SettingUp", f"PyTorchJob team/{name} is not set up yet", minutes=2),
    ]


def placed(name, status=None):
    job = stored("kubeflow.org/v1", "PyTorchJob", name)
    worker = pod(f"{name}-worker-0", job, status, nodeName="n")
    return [
        job,
        worker,
        event(job, "SuccessfulCreatePod", f"Created pod: {name}-worker-0", "Normal", 4),
        event(worker, "Scheduled", f"Successfully assigned team/{name}-worker-0 to n", "Normal", 3),
        event(worker, "AddedInterface", f"Add eth0 to pod {name}-worker-0", "Normal", 2),
    ]


def ended(name):
    message = f"PyTorchJob {name} is failed because 1 Worker replica(s) failed."
    condition = {
        "type": "Failed",
        "status": "True",
        "reason": "PyTorchJobFailed",
        "message": message,
    }
    job, *rest = placed(name, failed())
    job["status"] = {"conditions": [condition]}
    exit_event = event(job, "ExitedWithCode", f"Pod: team.{name}-worker-0 exited with code 1")
    return [job, *rest, exit_event, event(job, "PyTorchJobFailed", message)]


@pytest.mark.parametrize(
    ("objects", "verdict"), [(queued, "QUEUED"), (placed, "QUEUED"), (ended, "FAILED")]
)
async def test_a_name_changes_no_reason_on_kubernetes(objects, verdict):
    async with bench(
        node("n"), *(each for name in ("x1", *NAMES) for each in objects(name))
    ) as made:
        plain = await made.diagnose(job={"name": "pytorchjob/x1"})
        named = {name: await made.diagnose(job={"name": f"pytorchjob/{name}"}) for name in NAMES}
    assert plain.verdict == verdict
    assert {name: each.reason for name, each in named.items()} == dict.fromkeys(NAMES, plain.reason)


@pytest.mark.parametrize("status", ["Queuing", "EnvPreparing", "Failed"])
async def test_a_name_changes_no_reason_on_dlc(status):
    jobs = [
        {"name": name, "status": status, "workers": 1, "events": [f"PyTorchJob {name} is created."]}
        for name in ("x1", *NAMES)
    ]
    async with dlc.bench({"jobs": jobs}) as made:
        reasons = {
            j["name"]: (await made.diagnose(job={"id": made.id_of(j["name"])})).reason for j in jobs
        }
    assert reasons == dict.fromkeys(reasons, reasons["x1"])


async def test_a_real_cause_is_still_read_where_it_is_also_the_name():
    job, worker, *events = ended("evicted")
    evicted = event(worker, "Evicted", "The node was low on resource: memory.")
    async with bench(node("n"), job, worker, *events, evicted) as made:
        failure = (await made.diagnose(job={"name": "pytorchjob/evicted"})).job.failure
    assert (failure.confidence, failure.pod) == ("High", "evicted-worker-0")
