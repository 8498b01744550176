import json
from datetime import UTC, datetime, timedelta

import pytest
import yaml

from gputriage.cli.simulated import request, runai_backend
from gputriage.simulator.runai import RunaiScenario, RunaiSimulator
from gputriage.simulator.server import in_thread
from tests.support.cli import gputriage
from tests.support.kubernetes import BACKEND, container, exited, failed, running

pytestmark = pytest.mark.loopback

STEPS = [f"step {n} loss {3 - n / 100:.3f}" for n in range(1, 31)]
OOM = "torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 2.00 GiB"
RESET = "RuntimeError: [gloo/transport/tcp/pair.cc:598] Connection closed by peer [10.0.0.2]:4242"
FAILED = {"conditions": [{"type": "Failed", "status": "True"}]}


def diagnose(stage, *documents):
    """With the operator's own rights, and no operator."""
    text = yaml.safe_dump_all([BACKEND, *documents]).encode()
    done = gputriage(
        "diagnose", "-f", "-", "-o", "json", stdin=text, env={"KUBECONFIG": str(stage.kubeconfig)}
    )
    return {item["metadata"]["name"]: item["status"] for item in json.loads(done.stdout)["items"]}


def test_every_kind_finds_its_pods_through_owners(stage, objects, kubelet):
    objects.node("gpu-1")
    train = objects.custom("trainer.kubeflow.org", "TrainJob", "train", status=FAILED)
    jobset = objects.custom("jobset.x-k8s.io", "JobSet", "train", train, status=FAILED)
    ray = objects.custom("ray.io", "RayJob", "ray", status={"jobStatus": "FAILED"})
    plain = objects.job("plain", parallelism=2)
    objects.fail(plain)
    owners = {
        "plain": plain,
        "trainjob/train": objects.job("train-node", jobset, parallelism=2),
        "pytorchjob.kubeflow.org/torch": objects.custom(
            "kubeflow.org", "PyTorchJob", "torch", status=FAILED
        ),
        "MPIJob/mpi": objects.custom("kubeflow.org", "MPIJob", "mpi", status=FAILED),
        "rayjobs/ray": objects.custom("ray.io", "RayCluster", "ray-cluster", ray),
    }
    for owner in owners.values():
        for index, last_line in enumerate((RESET, OOM)):
            name = f"{owner['metadata']['name']}-{index}"
            objects.pod(name, owner, failed(minutes=index), nodeName="gpu-1")
            kubelet.logs[name] = [*STEPS, last_line]
    owners |= {"jobset/train": owners["trainjob/train"]}

    asked = [
        request(f"r{i}", job={"name": name, "project": objects.namespace})
        for i, name in enumerate(owners)
    ]
    answers = diagnose(stage, *asked, request("gone", job={"name": "nope"}))
    assert answers.pop("gone")["reason"] == "JobNotFound"
    for owner, status in zip(owners.values(), answers.values(), strict=True):
        failure = status["job"]["failure"]
        assert (failure["category"], failure["pod"]) == (
            "OutOfMemory",
            f"{owner['metadata']['name']}-1",
        )
        assert (failure["node"], failure["exitCode"]) == ("gpu-1", 1)


def test_the_states_of_a_bare_pod(stage, objects, kubelet):
    objects.node("gpu-1")
    objects.node("gpu-2", ready="False")
    pulling = {
        "waiting": {"reason": "ImagePullBackOff", "message": 'Back-off pulling image "trainer"'}
    }
    looping = container(
        restarts=4, last={"terminated": exited(1)}, waiting={"reason": "CrashLoopBackOff"}
    )
    statuses = {
        "healthy": running(),
        "hung": running(),
        "killed": failed(137, reason="OOMKilled"),
        "message": failed(message=OOM),
        "evicted": {"phase": "Failed", "reason": "Evicted", "message": "The node was shut down"},
        "pulling": {"phase": "Pending", "containerStatuses": [container(**pulling)]},
        "looping": {"phase": "Running", "containerStatuses": [looping]},
    }
    for name, status in statuses.items():
        objects.pod(name, status=status, nodeName="gpu-2" if name == "evicted" else "gpu-1")
    init = {"phase": "Failed", "initContainerStatuses": [container("fetch", terminated=exited(1))]}
    objects.pod(
        "init", status=init, nodeName="gpu-1", initContainers=[{"name": "fetch", "image": "x"}]
    )
    kubelet.logs = dict.fromkeys(("healthy", "hung", "killed", "looping"), STEPS) | {
        "init/fetch": ["cp: error writing '/data/x': No space left on device"],
        "looping/previous": ["ModuleNotFoundError: No module named 'deepspeed'"],
    }
    kubelet.silent = {"hung"}

    asked = [
        request(name, job={"id": f"{objects.namespace}/pod/{name}"}) for name in (*statuses, "init")
    ]
    earlier = request("earlier", job={"name": "pod/looping", "scenario": "Failure"})
    answers = diagnose(stage, *asked, earlier)
    assert {
        n: (s["verdict"], s["job"].get("failure", {}).get("category")) for n, s in answers.items()
    } == {
        "healthy": ("HEALTHY", None),
        "hung": ("HUNG", None),
        "killed": ("FAILED", "OutOfMemory"),
        "message": ("FAILED", "OutOfMemory"),
        "evicted": ("FAILED", "Resource"),
        "pulling": ("QUEUED", None),
        "looping": ("DEGRADED", "Runtime"),
        "init": ("FAILED", "Storage"),
        "earlier": ("DEGRADED", "Runtime"),
    }
    assert answers["healthy"]["job"]["progress"]["step"] == 30
    assert answers["pulling"]["reason"] == "ImageUnavailable"
    assert answers["evicted"]["findings"][-1]["reason"] == "NodeUnhealthy"


def test_a_runai_workload_takes_its_logs_from_the_logs_backend(stage, objects, kubelet):
    objects.node("gpu-1")
    objects.pod("sft-0", status=failed(3), nodeName="gpu-1")
    kubelet.logs["sft-0"] = [*STEPS, OOM]
    workload = {"name": "sft", "phase": "Failed", "fields": {"namespace": objects.namespace}}
    with in_thread(
        RunaiSimulator(RunaiScenario.model_validate({"workloads": [workload]}))
    ) as runai:
        secret, backend = runai_backend(runai, "runai")
        backend["spec"]["runai"]["logsBackend"] = "default"
        status = diagnose(
            stage, secret, backend, request("r", backend="runai", job={"name": "sft"})
        )["r"]
    assert (status["job"]["failure"]["category"], status["job"]["failure"]["exitCode"]) == (
        "OutOfMemory",
        3,
    )
    assert status["gaps"] == []


def test_a_tenant_sees_only_its_own_jobs_and_logs_only_by_grant(stage, objects, kubelet):
    objects.node("gpu-1")
    objects.pod("mine", status=failed(), nodeName="gpu-1")
    kubelet.logs["mine"] = [OOM]
    team, other = objects.namespace, stage.namespace("outsider")
    rules = [
        {"namespaces": [team], "projects": [team]},
        {"namespaces": [other], "projects": [other], "logs": True},
    ]
    # With no memory, only a request can cause a log read.
    stage.apply(BACKEND | {"spec": BACKEND["spec"] | {"access": rules, "history": {"keep": "0s"}}})
    stage.start_operator()

    real, unreal = (
        stage.ask(name, other, job={"id": f"{team}/pod/{name}"}) for name in ("mine", "none")
    )
    assert real["summary"].replace("mine", "none") == unreal["summary"]
    assert (real["reason"], "job" in real, kubelet.calls) == ("JobNotFound", False, [])
    assert stage.ask("watch", other, watch={"project": team})["reason"] == "AccessDenied"

    tenant, admin = (
        stage.ask("r", team, job={"name": "pod/mine"}),
        stage.ask("r", job={"name": "pod/mine"}),
    )
    assert (tenant["reason"], tenant["summary"]) == (admin["reason"], admin["summary"])
    assert "Tried to allocate" in json.dumps(admin)
    assert "Tried to allocate" not in json.dumps([tenant, stage.events("r", team)])


def test_a_hung_job_shows_its_odd_rank(stage, objects, kubelet):
    objects.node("gpu-1")
    job = objects.job("hung", parallelism=3)
    then = datetime.now(UTC) - timedelta(minutes=49)
    for rank in range(3):
        name = f"hung-{rank}"
        objects.pod(name, job, running(), nodeName="gpu-1")
        lines = [f"rank {rank} of 3", *STEPS[: 29 if rank == 1 else 30]]
        kubelet.logs[name] = [f"{then:%FT%T.%f}000Z {line}" for line in lines]
        kubelet.silent.add(name)
    asked = request("hung", job={"name": "hung", "project": objects.namespace})
    status = diagnose(stage, asked)["hung"]
    assert status["verdict"] == "HUNG"
    assert "no output for 49m" in status["summary"]
    why = "stopped at step 29, while 2 other ranks reached step 30"
    assert status["job"]["suspects"] == [{"pod": "hung-1", "rank": 1, "node": "gpu-1", "why": why}]
    assert [(row["ranks"], row["step"]) for row in status["job"]["ranks"]] == [
        ("1", 29),
        ("0, 2", 30),
    ]
    assert status["findings"][0]["next"].startswith(
        f"kubectl exec hung-1 -n {objects.namespace} -- "
    )
