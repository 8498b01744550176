"""One cluster, described once and served by each platform's bench."""

import contextlib
from collections.abc import Callable
from dataclasses import dataclass

from gputriage.simulator.server import PLANTED_SECRET
from tests.support import cluster, dlc, runai
from tests.support.kubernetes import ago, failed, running
from tests.support.objects import NAMESPACE, event, job, node, pod, stored, unschedulable

GPU_LIMIT = 64


@dataclass(frozen=True)
class Wait:
    name: str
    gpus: int = 8
    pods: int = 1
    minutes: int = 40
    # What the scheduler says of it.
    told: str = ""


@dataclass(frozen=True)
class World:
    """One pool of 8-GPU nodes. On node n0 the job on-n0 holds `held[0]` GPUs, and so on."""

    held: tuple[int, ...] = (8, 4)
    waits: tuple[Wait, ...] = (Wait("waits"),)
    # Nodes that are down, after the others.
    down: int = 0

    @property
    def nodes(self):
        each = [(gpus, True) for gpus in self.held] + [(0, False)] * self.down
        return [(f"n{index}", gpus, is_up) for index, (gpus, is_up) in enumerate(each)]

    @property
    def holders(self):
        return [(f"on-{name}", name, gpus) for name, gpus, _ in self.nodes if gpus]


def _on_runai(world):
    down = {"status": "NotReady", "conditions": ["NodeNotReady"]}
    nodes = [{"name": n, "allocated": gpus} | ({} if up else down) for n, gpus, up in world.nodes]
    logs = [{"lines": ["working"]}]
    workloads = [
        {"name": name, "phase": "Running", "pods": [gpus], "node": where, "logs": logs}
        for name, where, gpus in world.holders
    ]
    for wait in world.waits:
        events = [{"minutes": 1, "message": wait.told}] if wait.told else []
        size = {"pods": [wait.gpus] * wait.pods}
        workloads.append({"name": wait.name, "minutes": wait.minutes, "events": events} | size)
    quota = {"project": "nlp", "deserved": 16, "limit": GPU_LIMIT}
    quotas = [quota | {"allocated": sum(world.held)}]
    return runai.bench({"nodes": nodes, "workloads": workloads, "quotas": quotas})


def _on_dlc(world):
    nodes = [
        {"name": name, "allocated": gpus, "status": "Ready" if is_up else "NotReady"}
        for name, gpus, is_up in world.nodes
    ]
    jobs = [
        {"name": name, "workers": 1, "gpus": gpus, "pods": {"master-0": {"node": where}}}
        for name, where, gpus in world.holders
    ]
    for wait in world.waits:
        size = {"workers": wait.pods, "gpus": wait.gpus, "minutes": wait.minutes}
        events = [wait.told] if wait.told else []
        jobs.append({"name": wait.name, "status": "Queuing", "events": events} | size)
    quota = {"name": "q", "nodes": nodes, "limit": GPU_LIMIT}
    return dlc.bench({"quotas": [quota], "jobs": [each | {"quota": "q"} for each in jobs]})


def _kubernetes_objects(world):
    objects = [node(name, ready=str(is_up)) for name, _, is_up in world.nodes]
    for name, where, gpus in world.holders:
        objects.append(
            pod(name, None, running() | {"startTime": ago(60)}, gpus=gpus, nodeName=where)
        )
    for wait in world.waits:
        status = unschedulable(wait.told) if wait.told else None
        size = {"gpus": wait.gpus, "minutes": wait.minutes}
        if wait.pods == 1:
            objects.append(pod(wait.name, None, status, **size))
            continue
        owner = stored("kubeflow.org/v1", "PyTorchJob", wait.name, minutes=wait.minutes)
        least = {"spec": {"minMember": wait.pods}, "status": {"phase": "Inqueue"}}
        objects += [
            owner,
            stored("scheduling.volcano.sh/v1beta1", "PodGroup", wait.name, owner, **least),
        ]
        gang = {
            "annotations": {"scheduling.k8s.io/group-name": wait.name},
            "schedulerName": "volcano",
        }
        objects += [
            pod(f"{wait.name}-{n}", owner, status, **gang, **size) for n in range(wait.pods)
        ]
    hard, used = ({"requests.nvidia.com/gpu": str(n)} for n in (GPU_LIMIT, sum(world.held)))
    quota = {"spec": {"hard": hard}, "status": {"hard": hard, "used": used}}
    objects.append(stored("v1", "Namespace", NAMESPACE, namespace=None))
    return [*objects, stored("v1", "ResourceQuota", "gpus", **quota)]


@contextlib.asynccontextmanager
async def _kubernetes_lab():
    told = "0/2 nodes are available: 2 Insufficient nvidia.com/gpu."
    waits = (Wait("silent", 2), Wait("told", told=told), Wait("gang", pods=2))
    broken = job("broken", status={"conditions": [{"type": "Failed", "status": "True"}]})
    attempt = pod("broken-0", broken, failed(), nodeName="n2")
    picky = pod("picky", nodeSelector={"pool": "a"}, tolerations=[{"operator": "Exists"}])
    objects = _kubernetes_objects(World(waits=waits, down=1))
    objects += [broken, attempt, picky, event(attempt, "Killing", "Stopping container main")]
    for each in objects:
        spec = each.get("spec", {})
        for container in spec.get("template", each).get("spec", {}).get("containers", ()):
            container["env"] = [{"name": "DATASET_LOGIN", "value": PLANTED_SECRET}]
            container["command"] = ["train", PLANTED_SECRET]
            each["metadata"]["annotations"] = each["metadata"]["annotations"] | {
                "kubectl.kubernetes.io/last-applied-configuration": PLANTED_SECRET
            }
    async with cluster.bench(*objects) as bench:
        bench.simulator.logs["broken-0"] = ["KeyError: 'label'"]
        yield bench


@dataclass(frozen=True)
class Benches:
    project: str
    of_world: Callable
    # Jobs in many states, each with PLANTED_SECRET in its environment and its command.
    lab: Callable
    # What a job's name takes in front, for a job of one pod and for one of several.
    prefixes: tuple[str, str] = ("", "")
    token_exchange: str = ""

    def job(self, wait):
        return {"name": self.prefixes[wait.pods > 1] + wait.name, "project": self.project}


BENCHES = {
    "runai": Benches("nlp", _on_runai, runai.bench, token_exchange="POST /api/v1/token"),
    "dlc": Benches("1001", _on_dlc, dlc.bench),
    "kubernetes": Benches(
        NAMESPACE,
        lambda world: cluster.bench(*_kubernetes_objects(world)),
        _kubernetes_lab,
        prefixes=("pod/", "pytorchjob/"),
    ),
}
