"""Nodes, pods and jobs for a real API server, and a stand-in for the kubelet's log endpoint."""

import json
import re
import ssl
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

from aiohttp import web

from gputriage.simulator.server import Simulator

BACKEND = {
    "apiVersion": "gputriage.dev/v1alpha1",
    "kind": "DiagnosisBackend",
    "metadata": {"name": "default"},
    "spec": {"kubernetes": {"poolLabel": "pool"}, "requestsPerSecond": 1000},
}


def ago(minutes):
    return (datetime.now(UTC) - timedelta(minutes=minutes)).strftime("%Y-%m-%dT%H:%M:%SZ")


def as_of_now(objects, collected):
    """A table's times are those of when its tests were collected, which may be minutes ago."""
    shift = datetime.now(UTC) - collected

    def moved(found):
        return (datetime.fromisoformat(found[0]) + shift).strftime("%Y-%m-%dT%H:%M:%SZ")

    return json.loads(re.sub(r"\d{4}-\d\d-\d\dT[\d:]{8}Z", moved, json.dumps(objects)))


class Kubelet(Simulator):
    """`logs` maps a pod, or "pod/container", or "pod/previous", to its lines."""

    def __init__(self, authority):
        tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        authority.issue_cert("127.0.0.1").configure_cert(tls)
        super().__init__(tls=tls)
        self.logs = {}
        self.silent = set()

    def routes(self):
        return [web.get("/containerLogs/{namespace}/{pod}/{container}", self._log)]

    async def _log(self, request):
        pod = request.match_info["pod"]
        key = f"{pod}/previous" if request.query.get("previous") else pod
        lines = self.logs.get(f"{pod}/{request.match_info['container']}", self.logs.get(key))
        if lines is None:
            raise web.HTTPNotFound(text="no such log")
        if "sinceTime" in request.query and pod in self.silent:
            lines = []
        return web.Response(
            text="".join(f"{x}\n" for x in lines[-int(request.query.get("tailLines", 0)) :])
        )


class Objects:
    """Writes straight to the API, which is far quicker than a kubectl for each object."""

    def __init__(self, cluster, namespace, kubelet_port=1):
        self.cluster, self.namespace, self.kubelet_port = cluster, namespace, kubelet_port

    def call(self, method, path, body=None):
        return self.cluster.call(method, path, body).json()

    def create(self, path, body, status=None):
        made = self.call("POST", path, body)
        if status:
            self.call("PATCH", f"{path}/{body['metadata']['name']}/status", {"status": status})
        return made

    def many(self, make, count):
        with ThreadPoolExecutor(8) as pool:
            return list(pool.map(make, range(count)))

    def node(self, name, pool="a", gpus=8, usable=None, ready="True", ready_since=None, **spec):
        room = {"cpu": "64", "memory": "512Gi", "pods": "110"}
        status = {
            "capacity": room | {"nvidia.com/gpu": str(gpus)},
            "allocatable": room | {"nvidia.com/gpu": str(gpus if usable is None else usable)},
            "conditions": [{"type": "Ready", "status": ready, "lastTransitionTime": ready_since}],
            "addresses": [{"type": "InternalIP", "address": "127.0.0.1"}],
            "daemonEndpoints": {"kubeletEndpoint": {"Port": self.kubelet_port}},
        }
        metadata = {"name": name, "labels": {"pool": pool}}
        return self.create("/api/v1/nodes", {"metadata": metadata, "spec": spec, "status": status})

    @staticmethod
    def pod_spec(gpus=1, cpu="1", **spec):
        resources = {"limits": {"nvidia.com/gpu": str(gpus), "cpu": cpu}}
        container = {"name": "main", "image": "trainer", "resources": resources}
        return {"containers": [container], "restartPolicy": "Never", **spec}

    def pod(self, name, owner=None, status=None, metadata=None, **spec):
        metadata = {"name": name, **owned_by(owner), **(metadata or {})}
        body = {"metadata": metadata, "spec": self.pod_spec(**spec)}
        return self.create(f"/api/v1/namespaces/{self.namespace}/pods", body, status)

    def job(self, name, owner=None, **spec):
        body = {
            "metadata": {"name": name, **owned_by(owner)},
            "spec": {"template": {"spec": self.pod_spec()}, **spec},
        }
        return self.create(f"/apis/batch/v1/namespaces/{self.namespace}/jobs", body)

    def fail(self, job, minutes=0):
        ending = {
            "status": "True",
            "reason": "BackoffLimitExceeded",
            "lastTransitionTime": ago(minutes),
        }
        conditions = [{"type": kind, **ending} for kind in ("FailureTarget", "Failed")]
        path = f"/apis/batch/v1/namespaces/{self.namespace}/jobs/{job['metadata']['name']}/status"
        self.call("PATCH", path, {"status": {"startTime": ago(60), "conditions": conditions}})

    def custom(self, group, kind, name, owner=None, **fields):
        """An object of a kind that is installed on first use, with no schema."""
        plural = f"{kind.lower()}s"
        schema = {"type": "object", "x-kubernetes-preserve-unknown-fields": True}
        version = {
            "name": "v1",
            "served": True,
            "storage": True,
            "schema": {"openAPIV3Schema": schema},
        }
        names = {"kind": kind, "plural": plural}
        self.cluster.apply(
            {
                "apiVersion": "apiextensions.k8s.io/v1",
                "kind": "CustomResourceDefinition",
                "metadata": {
                    "name": f"{plural}.{group}",
                    "annotations": {"api-approved.kubernetes.io": "unapproved"},
                },
                "spec": {
                    "group": group,
                    "scope": "Namespaced",
                    "names": names,
                    "versions": [version],
                },
            }
        )
        self.cluster.kubectl("wait", "--for=condition=Established", f"crd/{plural}.{group}")
        body = {
            "apiVersion": f"{group}/v1",
            "kind": kind,
            "metadata": {"name": name, **owned_by(owner)},
        }
        return self.create(f"/apis/{group}/v1/namespaces/{self.namespace}/{plural}", body | fields)

    def clear(self):
        now = {"gracePeriodSeconds": 0, "propagationPolicy": "Background"}
        self.call("DELETE", f"/apis/batch/v1/namespaces/{self.namespace}/jobs", now)
        self.call("DELETE", f"/api/v1/namespaces/{self.namespace}/pods", now)
        self.call("DELETE", "/api/v1/nodes")


def owned_by(owner):
    if owner is None:
        return {}
    reference = {key: owner["metadata"][key] for key in ("name", "uid")}
    reference |= {"apiVersion": owner["apiVersion"], "kind": owner["kind"], "controller": True}
    return {"ownerReferences": [reference]}


def container(name="main", restarts=0, last=None, **state):
    fixed = {"name": name, "image": "trainer", "imageID": "", "ready": False}
    return fixed | {"restartCount": restarts, "state": state, "lastState": last or {}}


def exited(code, minutes=0, **more):
    return {"exitCode": code, "startedAt": ago(60), "finishedAt": ago(minutes), **more}


def failed(code=1, minutes=0, **more):
    return {
        "phase": "Failed",
        "containerStatuses": [container(terminated=exited(code, minutes, **more))],
    }


def running(minutes=60):
    return {
        "phase": "Running",
        "containerStatuses": [container(running={"startedAt": ago(minutes)})],
    }
