"""A working cluster of any size, with 25 pods a node, and changes to it that never stop."""

import base64
import contextlib
import itertools
import json
import random
import threading
import time
import urllib.request
import uuid
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from hack.cluster import LoopbackCluster
from tests.support.kubernetes import Objects, ago, container, owned_by

Body = dict[str, Any]

_DAEMONS, _TRAINERS, _SERVERS = 9, 8, 8
_PODS_AN_OWNER, _TEAMS, _POOLS = 16, 100, 20
# For each 100 nodes.
_WAITING, _CHANGES_A_SECOND = 5, 1


def _object(version: str, kind: str, name: str, namespace: str = "", **more: Any) -> Body:
    metadata = {"name": name, "uid": str(uuid.uuid4()), "creationTimestamp": ago(90), **more}
    metadata |= {"namespace": namespace} if namespace else {}
    return {"apiVersion": version, "kind": kind, "metadata": metadata}


def _conditions(status: str, *kinds: str) -> list[Body]:
    return [{"type": kind, "status": status, "lastTransitionTime": ago(80)} for kind in kinds]


def _node(index: int) -> Body:
    labels = {f"feature.node.kubernetes.io/cpu-{n}": "true" for n in range(40)}
    room = {"cpu": "64", "memory": "512Gi", "pods": "110", "nvidia.com/gpu": "8"}
    pressures = _conditions("False", "MemoryPressure", "DiskPressure", "PIDPressure")
    status = {
        "capacity": room,
        "allocatable": room,
        "conditions": _conditions("True", "Ready") + pressures,
        "images": [{"names": [f"registry.example.com/image-{n}:latest"]} for n in range(30)],
    }
    labels |= {"pool": f"p-{index % _POOLS}", "kubernetes.io/hostname": f"n-{index}"}
    return _object("v1", "Node", f"n-{index}", labels=labels) | {"status": status}


def _spec(gpus: int, **more: Any) -> Body:
    spec: Body = Objects.pod_spec(gpus, **more)
    spec["containers"][0]["env"] = [{"name": f"SETTING_{n}", "value": "x" * 40} for n in range(30)]
    return spec


def _owner(version: str, kind: str, name: str, namespace: str, gpus: int) -> Body:
    size = {"parallelism" if kind == "Job" else "replicas": _PODS_AN_OWNER}
    spec = {"template": {"spec": _spec(gpus)}, "selector": {"matchLabels": {"app": name}}, **size}
    return _object(version, kind, name, namespace) | {"spec": spec}


def _pod(owner: Body, index: int, gpus: int, node: int) -> Body:
    name, namespace = (owner["metadata"][key] for key in ("name", "namespace"))
    status = {
        "phase": "Running",
        "startTime": ago(80),
        "conditions": _conditions("True", "PodScheduled", "Initialized", "Ready"),
        "containerStatuses": [container(running={"startedAt": ago(80)})],
    }
    pod = _object(
        "v1", "Pod", f"{name}-{index}", namespace, labels={"app": name}, **owned_by(owner)
    )
    return pod | {"spec": _spec(gpus, nodeName=f"n-{node}"), "status": status}


def stored_objects(nodes: int) -> Iterator[tuple[str, Body]]:
    """Each with its folder in etcd."""
    yield from (("namespaces", _object("v1", "Namespace", _team(n))) for n in range(_TEAMS))
    yield from (("minions", _node(index)) for index in range(nodes))
    for number in range(_DAEMONS):
        daemons = _object("apps/v1", "DaemonSet", f"agent-{number}", "kube-system")
        yield from (("pods", _pod(daemons, node, 0, node)) for node in range(nodes))
    kinds = (("batch/v1", "Job", _TRAINERS, 1), ("apps/v1", "ReplicaSet", _SERVERS, 0))
    for version, kind, each, gpus in kinds:
        for number in range(nodes * each // _PODS_AN_OWNER):
            owner = _owner(version, kind, f"{kind.lower()}-{number}", _team(number), gpus)
            yield f"{kind.lower()}s", owner
            for index in range(_PODS_AN_OWNER):
                yield "pods", _pod(owner, index, gpus, (number * _PODS_AN_OWNER + index) // each)
    for index in range(waiting(nodes)):
        spec = _spec(1, nodeSelector={"pool": f"p-{index % _POOLS}"})
        yield "pods", _object("v1", "Pod", f"waits-{index}", _team(index)) | {"spec": spec}


def _team(number: int) -> str:
    return f"team-{number % _TEAMS}"


def waiting(nodes: int) -> int:
    return nodes * _WAITING // 100


def fill(cluster: LoopbackCluster, nodes: int) -> None:
    store(cluster, stored_objects(nodes))


def store(cluster: LoopbackCluster, objects: Iterable[tuple[str, Body]]) -> None:
    """Straight into etcd: through the API, 50,000 pods and their statuses take ten minutes."""
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def put(folder: str, body: Body) -> Body:
        place = (folder, body["metadata"].get("namespace"), body["metadata"]["name"])
        parts = {"key": "/registry/" + "/".join(filter(None, place)), "value": json.dumps(body)}
        return {"requestPut": {k: base64.b64encode(v.encode()).decode() for k, v in parts.items()}}

    cluster.api_server.kill()
    puts = itertools.starmap(put, objects)
    while batch := list(itertools.islice(puts, 128)):
        opener.open(f"{cluster.etcd}/v3/kv/txn", json.dumps({"success": batch}).encode()).close()
    cluster.start_api_server()


@contextlib.contextmanager
def churn(cluster: LoopbackCluster, nodes: int) -> Iterator[None]:
    """Nodes' heartbeats, and GPU pods that go back to Pending or start again."""
    api, stop, chance = Objects(cluster, "default"), threading.Event(), random.Random(1)

    def change() -> None:
        if chance.random() < 0.3:
            path = f"/api/v1/nodes/n-{chance.randrange(nodes)}"
            beat = _node(0)["status"]["conditions"]
            status: Body = {"conditions": [c | {"lastHeartbeatTime": ago(0)} for c in beat]}
        else:
            job = chance.randrange(nodes * _TRAINERS // _PODS_AN_OWNER)
            pod = f"job-{job}-{chance.randrange(_PODS_AN_OWNER)}"
            path = f"/api/v1/namespaces/{_team(job)}/pods/{pod}"
            status = {"phase": chance.choice(("Pending", "Running")), "startTime": ago(0)}
        api.call("PATCH", f"{path}/status", {"status": status})

    def keep_changing() -> None:
        due = time.monotonic()
        while not stop.wait(max(0, due - time.monotonic())):
            change()
            due += 100 / nodes / _CHANGES_A_SECOND

    # So that a refusal shows now, and not after the measurement.
    for _ in range(10):
        change()
    with ThreadPoolExecutor(1) as pool:
        changing = pool.submit(keep_changing)
        try:
            yield
        finally:
            stop.set()
        changing.result()
