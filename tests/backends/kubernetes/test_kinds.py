"""Each kind of job, in each of its phases."""

import pytest

from tests.support.cluster import bench
from tests.support.kubernetes import Objects, ago, failed, running
from tests.support.objects import job, node, pod, stored

OOM = "torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 2.00 GiB"
RESET = "RuntimeError: [gloo/transport/tcp/pair.cc:598] Connection closed by peer [10.0.0.2]:4242"
STEPS = [f"step {n} loss {3 - n / 100:.3f}" for n in range(1, 31)]
SUCCEEDED_POD = failed(0) | {"phase": "Succeeded"}


def condition(type_, minutes=5):
    return {"conditions": [{"type": type_, "status": "True", "lastTransitionTime": ago(minutes)}]}


BATCH = ("batch/v1", "Job")
JOBSET = ("jobset.x-k8s.io/v1alpha2", "JobSet")
KUBEFLOW = (condition("Succeeded"), condition("Failed"))
# From the job down to the owner of its pods, then its status on success and on failure.
KINDS = {
    "job": ([BATCH], condition("Complete"), condition("Failed")),
    "jobset": ([JOBSET, BATCH], condition("Completed"), condition("Failed")),
    "pytorchjob": ([("kubeflow.org/v1", "PyTorchJob")], *KUBEFLOW),
    "tfjob": ([("kubeflow.org/v1", "TFJob")], *KUBEFLOW),
    "mpijob": ([("kubeflow.org/v2beta1", "MPIJob")], *KUBEFLOW),
    "trainjob": (
        [("trainer.kubeflow.org/v1alpha1", "TrainJob"), JOBSET, BATCH],
        condition("Complete"),
        condition("Failed"),
    ),
    "rayjob": (
        [("ray.io/v1", "RayJob"), ("ray.io/v1", "RayCluster")],
        {"jobStatus": "SUCCEEDED", "jobDeploymentStatus": "Complete"},
        {"jobStatus": "FAILED", "jobDeploymentStatus": "Failed"},
    ),
    "job.batch.volcano.sh": (
        [("batch.volcano.sh/v1alpha1", "Job")],
        {"state": {"phase": "Completed"}},
        {"state": {"phase": "Failed"}},
    ),
}
every_kind = pytest.mark.parametrize("kind", KINDS)


def family(kind, name, status=None, pods=(), **spec):
    (top, *below), *_ = KINDS[kind]
    made = [stored(*top, name, spec=spec, status=status or {})]
    for each in below:
        made.append(stored(*each, f"{name}-part", made[-1], spec={"parallelism": 2}))
    return made + [
        pod(f"{name}-{i}", made[-1], s, gpus=4, nodeName="n") for i, s in enumerate(pods)
    ]


@every_kind
async def test_a_kind_is_read_in_each_phase_and_a_watch_counts_it_once(kind):
    _, success, failure = KINDS[kind]
    objects = [
        *family(kind, "new"),
        *family(kind, "starting", pods=[{"phase": "Pending"}]),
        *family(kind, "running", pods=[running(), running()]),
        *family(kind, "done", success, [SUCCEEDED_POD]),
        *family(kind, "broken", failure, [failed()]),
        *(deleted := family(kind, "deleted", pods=[running()])),
    ]
    deleted[0]["metadata"]["deletionTimestamp"] = ago(1)
    expected = {
        "new": ("QUEUED", "NotYetAdmitted"),
        "starting": ("QUEUED", "Starting"),
        "running": ("HEALTHY", "Progressing"),
        "done": ("SUCCEEDED", "JobSucceeded"),
        "broken": ("FAILED", "CudaOutOfMemory"),
        "deleted": ("STOPPED", "JobStopped"),
    }
    async with bench(node("n", gpus=64), *objects) as made:
        made.simulator.logs = {"running-0": STEPS, "running-1": STEPS, "broken-0": [OOM]}
        answers = {name: await made.diagnose(job={"name": f"{kind}/{name}"}) for name in expected}
        watch = (await made.diagnose(watch={})).watch
    assert {name: (each.verdict, each.reason) for name, each in answers.items()} == expected
    alive = answers["running"].job
    assert (alive.demand.pods, alive.demand.gpus, alive.pods.total, alive.progress.step) == (
        2,
        8,
        2,
        30,
    )
    counts = (
        watch.total,
        watch.queued,
        watch.running,
        watch.succeeded,
        watch.failed,
        watch.stopped,
    )
    assert counts == (6, 2, 1, 1, 1, 1)
    assert {p.name: (p.kind, p.id) for p in watch.problems} == {
        "new": ("NeverStarted", answers["new"].job.id),
        "starting": ("StartupSlow", answers["starting"].job.id),
        "broken": ("Failed", answers["broken"].job.id),
    }


@every_kind
async def test_the_first_cause_is_sought_in_a_jobs_own_pods_alone(kind):
    ours = family(kind, "ours", KINDS[kind][2], [failed(1), failed(3, minutes=1)], parallelism=2)
    theirs = family(kind, "ours-too", KINDS[kind][2], [failed(minutes=9)])
    async with bench(node("n"), *ours, *theirs) as made:
        made.simulator.logs = {"ours-0": [RESET], "ours-1": [OOM], "ours-too-0": ["KeyError: 'x'"]}
        failure = (await made.diagnose(job={"name": f"{kind}/ours"})).job.failure
    assert (failure.category, failure.pod, failure.node, failure.exit_code) == (
        "OutOfMemory",
        "ours-1",
        "n",
        3,
    )
    assert {each.name for each in failure.affected_pods} == {"ours-0", "ours-1"}


@pytest.mark.parametrize(
    ("kind", "spec"),
    [(kind, {"suspend": True}) for kind in ("job", "jobset", "trainjob", "rayjob")]
    + [(kind, {"runPolicy": {"suspend": True}}) for kind in ("pytorchjob", "tfjob", "mpijob")],
)
async def test_a_suspended_job_waits_on_purpose(kind, spec):
    async with bench(node("n"), *family(kind, "j", **spec)) as made:
        answer = await made.diagnose(job={"name": f"{kind}/j"})
    assert (answer.verdict, answer.reason, answer.job.queue.class_) == (
        "QUEUED",
        "WaitingOnPurpose",
        "SPEC",
    )


@pytest.mark.parametrize(
    ("kind", "status"),
    [
        ("rayjob", {"jobStatus": "STOPPED", "jobDeploymentStatus": "Complete"}),
        ("job.batch.volcano.sh", {"state": {"phase": "Aborted"}}),
        ("job.batch.volcano.sh", {"state": {"phase": "Terminated"}}),
    ],
)
async def test_a_job_that_someone_ended_is_stopped(kind, status):
    async with bench(*family(kind, "j", status)) as made:
        assert (await made.diagnose(job={"name": f"{kind}/j"})).verdict == "STOPPED"


async def test_demand_comes_from_the_spec_before_any_pod_exists():
    def role(replicas, gpus):
        return {"replicas": replicas, "template": {"spec": Objects.pod_spec(gpus)}}

    roles = {"Master": role(1, 2), "Worker": role(3, 8)}
    objects = [
        job("plain", gpus=2, parallelism=3),
        *family("pytorchjob", "t", pytorchReplicaSpecs=roles),
    ]
    async with bench(*objects) as made:
        demands = [
            (await made.diagnose(job={"name": n})).job.demand for n in ("plain", "pytorchjob/t")
        ]
    assert [(each.pods, each.gpus) for each in demands] == [(3, 6), (4, 26)]


async def test_a_job_is_named_as_in_kubectl():
    objects = [job("j"), *family("job.batch.volcano.sh", "j"), *family("pytorchjob", "j")]
    objects += [pod("p"), pod("p", namespace="other")]
    expected = {
        "j": "team/job/j",
        "jobs.batch/j": "team/job/j",
        "vcjob/j": "team/job.batch.volcano.sh/j",
        "PyTorchJob/j": "team/pytorchjob.kubeflow.org/j",
        "pytorchjobs.v1.kubeflow.org/j": "team/pytorchjob.kubeflow.org/j",
        "po/p": "JobAmbiguous",
        "nope": "JobNotFound",
        "pod/Not A Name": "JobNotFound",
    }
    async with bench(node("n"), *objects) as made:
        answers = {name: await made.diagnose(job={"name": name}) for name in expected}
        in_other = await made.diagnose(job={"name": "pod/p", "project": "other"})
        by_id = await made.diagnose(job={"id": "team/job.batch.volcano.sh/j"})
    assert {name: a.job.id if a.job else a.reason for name, a in answers.items()} == expected
    assert (in_other.job.id, by_id.job.id) == ("other/pod/p", expected["vcjob/j"])


async def test_a_watch_leaves_out_services_other_namespaces_and_jobs_that_ended_long_ago():
    objects = [
        job("recent", status=condition("Complete", 30)),
        job("old", status=condition("Failed", 180), minutes=600),
        pod("trainer", None, running(5), nodeName="n"),
        pod("service", None, running(5), gpus=0, restartPolicy="Always", nodeName="n"),
        pod("elsewhere", None, failed(), namespace="other", nodeName="n"),
    ]
    async with bench(node("n"), *objects) as made:
        answer = await made.diagnose(watch={"project": "team", "since": "1h"})
    watch = answer.watch
    assert (answer.verdict, watch.total, watch.running, watch.succeeded) == ("HEALTHY", 2, 1, 1)
