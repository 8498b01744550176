import time

import pytest

from hack.processes import eventually
from tests.support.stage import pool_verdicts

pytestmark = pytest.mark.loopback

AT_ONCE = {"pendingThreshold": "0s", "pendingSample": 20}


def start_scheduler(stage):
    flags = {"kubeconfig": stage.cluster.kubeconfig, "leader-elect": "false", "secure-port": 0}
    return stage.stack.enter_context(stage.cluster.start("kube-scheduler", flags))


def wait_for_the_scheduler(objects):
    def has_seen_all():
        pods = objects.call("GET", f"/api/v1/namespaces/{objects.namespace}/pods")["items"]
        return all(pod["spec"].get("nodeName") or pod["status"].get("conditions") for pod in pods)

    eventually(has_seen_all, 60)


def classes(status):
    return {w["name"]: (w["class"], w["reason"]) for w in status["cluster"]["pending"]["workloads"]}


def test_pools_under_the_real_scheduler(stage, objects):
    for name, used in {"full-1": 8, "split-1": 4, "split-2": 4, "idle-1": 0}.items():
        objects.node(name, pool=name[:-2])
        objects.pod(f"on-{name}", gpus=used, nodeName=name)
    objects.node("reserved-1", pool="reserved", taints=[{"key": "team", "effect": "NoSchedule"}])
    objects.pod("waits", nodeSelector={"pool": "full"})
    objects.pod("mistyped", nodeSelector={"pool": "idel"})
    objects.pod("whole-node", gpus=8, nodeSelector={"pool": "split"})
    objects.pod("untolerated", nodeSelector={"pool": "reserved"})
    objects.pod("gated", nodeSelector={"pool": "idle"}, schedulingGates=[{"name": "example.com/x"}])
    scheduler = start_scheduler(stage)
    stage.start_operator()
    wait_for_the_scheduler(objects)

    status = stage.ask("pools", cluster=AT_ONCE)
    expected = {"full": "DEGRADED", "split": "DEGRADED", "idle": "HEALTHY", "reserved": "HEALTHY"}
    assert pool_verdicts(status) == expected
    assert classes(status) == {
        "waits": ("CAPACITY", "PoolFull"),
        "mistyped": ("SPEC", "PlacementMismatch"),
        "whole-node": ("CAPACITY", "Fragmented"),
        "untolerated": ("SPEC", "PlacementMismatch"),
        "gated": ("SPEC", "WaitingOnPurpose"),
    }
    queued = stage.ask("why", job={"name": "pod/mistyped", "project": objects.namespace})
    assert (queued["verdict"], queued["job"]["queue"]["class"]) == ("QUEUED", "SPEC")
    assert "selector needs pool=idel, but the GPU nodes have pool=full, idle" in queued["summary"]

    scheduler.kill()
    objects.pod("fits", nodeSelector={"pool": "idle"})
    assert pool_verdicts(stage.rerun("pools")) == expected | {"idle": "STUCK"}
    start_scheduler(stage)
    wait_for_the_scheduler(objects)
    assert pool_verdicts(stage.rerun("pools")) == expected


def test_silent_pods_that_must_not_page(stage, objects):
    objects.node("a-1")
    objects.node("a-2", unschedulable=True)
    objects.node("a-3", usable=7)
    objects.pod("cpu-hog", cpu="100")
    objects.pod("typo", schedulerName="volcanoo")
    for api_group, mark, size, count in [
        ("scheduling.run.ai", "pod-group-name", 3, 2),
        ("scheduling.volcano.sh", "scheduling.k8s.io/group-name", 2, 2),
    ]:
        name = api_group.split(".")[1]
        objects.custom(api_group, "PodGroup", name, spec={"minMember": size})
        for index in range(count):
            objects.pod(
                f"{name}-{index}",
                gpus=1 if size == 3 else 8,
                metadata={"annotations": {mark: name}},
            )
    stage.start_operator()

    status = stage.ask("pools", cluster=AT_ONCE)
    assert (status["verdict"], status["reason"]) == ("DEGRADED", "GpusUnschedulable")
    assert status["cluster"]["pools"][0]["gpus"] == {
        "total": 24,
        "allocatable": 15,
        "allocated": 0,
        "free": 15,
    }
    assert classes(status) == {
        "cpu-hog": ("SPEC", "RequestTooLarge"),
        "typo": ("SPEC", "SchedulerNotFound"),
        "run": ("SPEC", "GangIncomplete"),
        "volcano": ("CAPACITY", "NodesUnavailable"),
    }


def test_dead_nodes_and_device_plugins_are_not_the_users_fault(stage, objects):
    lost = {"key": "node.kubernetes.io/unreachable", "effect": "NoSchedule"}
    objects.node("down-1", pool="down", ready="Unknown", taints=[lost])
    objects.node("plugin-1", pool="plugin", gpus=0)
    stage.cluster.kubectl("label", "node", "plugin-1", "nvidia.com/gpu.count=8")
    for pool in ("down", "plugin"):
        objects.pod(f"wants-{pool}", nodeSelector={"pool": pool})
    start_scheduler(stage)
    stage.start_operator()
    wait_for_the_scheduler(objects)

    status = stage.ask("pools", cluster=AT_ONCE)
    assert {pool["reason"] for pool in status["cluster"]["pools"]} == {"NoSchedulableGpus"}
    assert classes(status) == {
        "wants-down": ("CAPACITY", "NodesUnavailable"),
        "wants-plugin": ("PLATFORM", "GpusUnschedulable"),
    }


def test_a_pod_waits_only_from_when_its_gates_went(stage, objects):
    objects.node("a-1")
    objects.pod("released", schedulingGates=[{"name": "example.com/x"}])
    stage.start_operator()
    time.sleep(6)
    path = f"/api/v1/namespaces/{objects.namespace}/pods/released"
    objects.call("PATCH", path, {"spec": {"schedulingGates": None}})
    assert stage.ask("pools", cluster={"pendingThreshold": "5s"})["verdict"] == "HEALTHY"
    eventually(lambda: stage.rerun("pools")["verdict"] == "STUCK")
