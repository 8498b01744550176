"""A cluster of 500 nodes and 10,000 pods, whose objects are as large as real ones.

One object of each kind is made through the API by its real writers, so that it has the server's
defaults and managedFields. The others are copies of it.
"""

import copy
import itertools
import uuid
from collections.abc import Iterator

from benchmarks import busy_cluster
from benchmarks.busy_cluster import Body
from hack.cluster import LoopbackCluster
from tests.support.kubernetes import Objects, ago, owned_by
from tests.support.showcase import POOL_LABEL

NODES, PODS, WAITING_JOBS = 500, 10_000, 5
_POOLS, _TEAMS, _PODS_AN_OWNER = 10, 50, 20
# Each daemon has a pod on every node, and the running jobs take every GPU.
_DAEMONS, _RUNNING_JOBS, _SERVERS = 6, 200, 145

_CONTROLLER, _KUBELET = "fieldManager=kube-controller-manager", "fieldManager=kubelet"
_IMAGE = "registry.example.com/research/trainer"
_VARIABLES = (
    "MASTER_ADDR", "MASTER_PORT", "WORLD_SIZE", "NCCL_DEBUG", "NCCL_SOCKET_IFNAME", "NCCL_IB_HCA",
    "OMP_NUM_THREADS", "PYTHONUNBUFFERED", "HF_HOME", "WANDB_PROJECT", "DATA_DIR", "OUTPUT_DIR",
)  # fmt: skip


def fill(cluster: LoopbackCluster) -> None:
    api = Objects(cluster, "default")
    objects = [*_nodes(api), *_daemons(api), *_jobs(api), *_servers(api)]
    assert sum(folder == "pods" for folder, _ in objects) == PODS
    api.clear()
    for plural in ("daemonsets", "deployments", "replicasets"):
        api.call("DELETE", f"/apis/apps/v1/namespaces/default/{plural}")
    for number in range(_TEAMS):
        api.call("POST", "/api/v1/namespaces", {"metadata": {"name": _team(number)}})
    busy_cluster.store(cluster, objects)


def _nodes(api: Objects) -> Iterator[tuple[str, Body]]:
    room = {"cpu": "96", "memory": "1024Gi", "pods": "110", "nvidia.com/gpu": "8"}
    pressures = _conditions("False", "MemoryPressure", "DiskPressure", "PIDPressure")
    images = [[f"{_IMAGE}-{n}@sha256:{n:064}", f"{_IMAGE}-{n}:latest"] for n in range(30)]
    status = {
        "capacity": room,
        "allocatable": room,
        "conditions": pressures + _conditions("True", "Ready"),
        "images": [{"names": names, "sizeBytes": 10**9} for names in images],
    }
    labels = {f"feature.node.kubernetes.io/cpu-cpuid.F{n}": "true" for n in range(40)}
    body = {"metadata": {"name": "model", "labels": labels}, "status": status}
    model = api.call("POST", f"/api/v1/nodes?{_KUBELET}", body)
    for number in range(NODES):
        node = _copy(model, f"n-{number}")
        own = {POOL_LABEL: f"pool-{number % _POOLS}", "kubernetes.io/hostname": f"n-{number}"}
        node["metadata"]["labels"] |= own
        yield "minions", node


def _daemons(api: Objects) -> Iterator[tuple[str, Body]]:
    model = _owner(api, "apps/v1", "DaemonSet", gpus=0)
    pod = _running_pod(api, model)
    for number in range(_DAEMONS):
        daemon = _copy(model, f"agent-{number}", "kube-system")
        yield "daemonsets", daemon
        yield from (("pods", _member(pod, daemon, node, node)) for node in range(NODES))


def _jobs(api: Objects) -> Iterator[tuple[str, Body]]:
    model = _owner(api, "batch/v1", "Job", gpus=1, parallelism=_PODS_AN_OWNER, manualSelector=True)
    running, waiting = _running_pod(api, model), _waiting_pod(api, model)
    gpus = (node for node in range(NODES) for _ in range(8))
    for number in range(_RUNNING_JOBS + WAITING_JOBS):
        job = _copy(model, f"train-{number}", _team(number))
        yield "jobs", job
        for index in range(_PODS_AN_OWNER):
            node = next(gpus, None)
            yield "pods", _member(waiting if node is None else running, job, index, node)


def _servers(api: Objects) -> Iterator[tuple[str, Body]]:
    deployment_model = _owner(api, "apps/v1", "Deployment", gpus=0, replicas=_PODS_AN_OWNER)
    set_model = _owner(api, "apps/v1", "ReplicaSet", gpus=0, replicas=_PODS_AN_OWNER)
    pod, nodes = _running_pod(api, set_model), itertools.cycle(range(NODES))
    for number in range(_SERVERS):
        deployment = _copy(deployment_model, f"serve-{number}", _team(number))
        replica_set = _copy(set_model, f"serve-{number}-7d9c", _team(number))
        replica_set["metadata"] |= owned_by(deployment)
        yield "deployments", deployment
        yield "replicasets", replica_set
        for index in range(_PODS_AN_OWNER):
            yield "pods", _member(pod, replica_set, index, next(nodes))


def _owner(api: Objects, version: str, kind: str, gpus: int, **spec: object) -> Body:
    labels = {"app": "model", "team": "research"}
    pod_spec = _pod_spec(gpus) | {"restartPolicy": "Never" if kind == "Job" else "Always"}
    template = {"metadata": {"labels": labels}, "spec": pod_spec}
    spec |= {"selector": {"matchLabels": labels}, "template": template}
    path = f"/apis/{version}/namespaces/default/{kind.lower()}s"
    made: Body = api.call("POST", path, {"metadata": {"name": kind.lower()}, "spec": spec})
    return made


def _pod_spec(gpus: int) -> Body:
    token = {"sources": [{"serviceAccountToken": {"path": "token", "expirationSeconds": 3607}}]}
    volumes = [
        {"name": "data", "nfs": {"server": "files.example.com", "path": "/datasets"}},
        {"name": "checkpoints", "emptyDir": {}},
        {"name": "shm", "emptyDir": {"medium": "Memory"}},
        {"name": "kube-api-access", "projected": token},
    ]
    limits = {"cpu": "2", "memory": "16Gi"} | ({"nvidia.com/gpu": str(gpus)} if gpus else {})
    container = {
        "name": "main",
        "image": f"{_IMAGE}:2.4.1",
        "command": ["torchrun", "--nnodes=20", "train.py", "--config=/data/run.yaml"],
        "env": [{"name": name, "value": "a-typical-value"} for name in _VARIABLES],
        "ports": [{"name": "rendezvous", "containerPort": 29500}],
        "resources": {"limits": limits},
        "volumeMounts": [{"name": v["name"], "mountPath": f"/{v['name']}"} for v in volumes],
    }
    return {"containers": [container], "volumes": volumes, "serviceAccountName": "default"}


def _new_pod(api: Objects, owner: Body, name: str) -> str:
    """Returns the pod's path."""
    template, pods = owner["spec"]["template"], "/api/v1/namespaces/default/pods"
    metadata = template["metadata"] | owned_by(owner) | {"name": name}
    api.call("POST", f"{pods}?{_CONTROLLER}", template | {"metadata": metadata})
    return f"{pods}/{name}"


def _waiting_pod(api: Objects, owner: Body) -> Body:
    message = f"0/{NODES} nodes are available: {NODES} Insufficient nvidia.com/gpu."
    refusal = _conditions("False", "PodScheduled")[0]
    refusal |= {"reason": "Unschedulable", "message": message}
    path = f"{_new_pod(api, owner, 'waiting')}/status?fieldManager=kube-scheduler"
    made: Body = api.call("PATCH", path, {"status": {"conditions": [refusal]}})
    return made


def _running_pod(api: Objects, owner: Body) -> Body:
    name = owner["metadata"]["name"]
    path = _new_pod(api, owner, name)
    api.call("POST", f"{path}/binding", {"metadata": {"name": name}, "target": {"name": "model"}})
    spec = api.call("GET", path)["spec"]["containers"][0]
    container = {
        "name": spec["name"],
        "image": spec["image"],
        "imageID": f"{_IMAGE}@sha256:{0:064}",
        "containerID": f"containerd://{0:064}",
        "ready": True,
        "started": True,
        "restartCount": 0,
        "state": {"running": {"startedAt": ago(80)}},
        "resources": spec["resources"],
        "volumeMounts": spec["volumeMounts"],
    }
    steps = ("PodReadyToStartContainers", "Initialized", "Ready", "ContainersReady", "PodScheduled")
    status = {
        "phase": "Running",
        "startTime": ago(80),
        "hostIP": "192.0.2.1",
        "podIP": "198.51.100.1",
        "conditions": _conditions("True", *steps),
        "containerStatuses": [container],
    }
    made: Body = api.call("PATCH", f"{path}/status?{_KUBELET}", {"status": status})
    return made


def _conditions(status: str, *kinds: str) -> list[Body]:
    return [{"type": kind, "status": status, "lastTransitionTime": ago(80)} for kind in kinds]


def _copy(model: Body, name: str, namespace: str = "") -> Body:
    made = copy.deepcopy(model)
    metadata = made["metadata"]
    del metadata["resourceVersion"]
    metadata |= {"name": name, "uid": str(uuid.uuid4()), "creationTimestamp": ago(90)}
    metadata |= {"namespace": namespace} if namespace else {}
    return made


def _member(model: Body, owner: Body, index: int, node: int | None) -> Body:
    name, namespace = (owner["metadata"][key] for key in ("name", "namespace"))
    pod = _copy(model, f"{name}-{index}", namespace)
    pod["metadata"] |= owned_by(owner)
    pod["metadata"]["labels"]["app"] = name
    if owner["kind"] == "Job":
        pod["metadata"]["labels"]["batch.kubernetes.io/job-completion-index"] = str(index)
    if node is not None:
        pod["spec"]["nodeName"] = f"n-{node}"
    return pod


def _team(number: int) -> str:
    return f"team-{number % _TEAMS}"
