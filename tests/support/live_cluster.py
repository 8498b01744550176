"""A cluster with the real scheduler and controllers, to which workloads are submitted in turn."""

import contextlib
import json
import threading

from urllib3.exceptions import HTTPError

from hack.cluster import loopback_cluster
from hack.processes import eventually
from tests.support.controllers import start_controllers
from tests.support.kubernetes import Objects
from tests.support.random_cluster import NEVER_PREEMPT, PRIORITIES
from tests.support.random_manifests import CASE, POD, RUNTIME_CLASSES, SERVER
from tests.support.random_rules import NAMESPACES
from tests.support.scheduler import AT_ONCE, logged_in, pods_path, scheduled, start_scheduler

# Only a disagreement, or a fault, waits this long.
PATIENCE = 60
_SCHEDULER_FLAGS = {
    # Victims are then deleted before their preemptor is marked, so none is lost later.
    "feature-gates": "SchedulerAsyncPreemption=false",
    # The end of a pod that repelled another does not always wake that one. It then waits for the
    # scheduler's sweep, every 30 seconds, of the pods that have been refused for this long.
    "pod-max-in-unschedulable-pods-duration": "1s",
}


@contextlib.contextmanager
def live_cluster():
    with loopback_cluster() as cluster, logged_in(cluster):
        start_scheduler(cluster, _SCHEDULER_FLAGS)
        flags = {"kube-api-qps": 1000, "kube-api-burst": 1000, "resource-quota-sync-period": "2s"}
        start_controllers(cluster, "resourcequota", flags=flags)
        live = LiveCluster(cluster)
        live.create_classes()
        yield live


def node_of(pod):
    return pod["spec"].get("nodeName")


def is_ending(pod):
    return "deletionTimestamp" in pod["metadata"]


class LiveCluster:
    def __init__(self, cluster):
        self.objects = Objects(cluster, "default")
        self._changed = threading.Condition()
        self._pods = self._watch("/api/v1/pods?")
        self._failures = self._watch("/api/v1/events?fieldSelector=reason%3DFailedCreate&")

    def _watch(self, path):
        """The objects by uid, kept up to date. Polling would cost more CPU than all the rest."""
        known = {}
        stream = self.objects.cluster.call(
            "GET", f"{path}watch=true&resourceVersion=0&timeoutSeconds=86400", stream=True
        )

        def follow():
            with stream, contextlib.suppress(HTTPError):
                for change in map(json.loads, stream):
                    with self._changed:
                        assert change["type"] != "ERROR", change
                        uid = change["object"]["metadata"]["uid"]
                        known[uid] = change["object"]
                        if change["type"] == "DELETED":
                            del known[uid]
                        self._changed.notify_all()

        threading.Thread(target=follow, daemon=True).start()
        return known

    def until(self, condition):
        """What the condition returns, once that is true or patience has run out."""
        with self._changed:
            return self._changed.wait_for(condition, PATIENCE)

    def pods(self):
        with self._changed:
            return list(self._pods.values())

    def named(self, name):
        return next((each for each in self.pods() if each["metadata"]["name"] == name), None)

    def pods_of(self, case):
        return [p for p in self.pods() if p["metadata"].get("labels", {}).get(CASE) == case.name]

    def failure_of(self, case):
        """The API server's words, if it refused a pod to the case's controller."""
        with self._changed:
            names = ((e["involvedObject"]["name"], e["message"]) for e in self._failures.values())
            return next(
                (words for name, words in names if f"{name}-".startswith(f"{case.name}-")), ""
            )

    def each(self, act, items):
        items = list(items)
        return self.objects.many(lambda index: act(items[index]), len(items))

    def create_classes(self):
        for name, fields in RUNTIME_CLASSES.items():
            body = {"metadata": {"name": name}, "handler": name, **fields}
            self.objects.create("/apis/node.k8s.io/v1/runtimeclasses", body)
        for name, value in PRIORITIES.items():
            body = {"metadata": {"name": name}, "value": value, "globalDefault": name == "probe"}
            body |= {"preemptionPolicy": "Never"} if name in NEVER_PREEMPT else {}
            self.objects.create("/apis/scheduling.k8s.io/v1/priorityclasses", body)
        for name, labels in NAMESPACES.items():
            if name != "default":
                self.create_namespace(name)
            path = f"/api/v1/namespaces/{name}"
            self.objects.call("PATCH", path, {"metadata": {"labels": labels}})

    def create_namespace(self, name):
        self.objects.create("/api/v1/namespaces", {"metadata": {"name": name}})

    def create_pod(self, name, pod):
        body = {"metadata": {"name": name, "labels": pod.labels}, "spec": pod.spec}
        uid = self.objects.create(pods_path(pod.namespace), body)["metadata"]["uid"]
        if pod.is_ending:
            # With no kubelet, it stays until it is deleted at once.
            self.objects.call("DELETE", pods_path(pod.namespace, name))
        assert self.until(lambda: uid in self._pods)

    def remove(self, pod):
        """At once, as its kubelet would once its containers had stopped."""
        metadata = pod["metadata"]
        path = pods_path(metadata["namespace"], metadata["name"])
        # A controller may have been quicker. The wait below shows whether the pod has gone.
        with contextlib.suppress(AssertionError):
            if metadata.get("finalizers"):
                self.objects.call("PATCH", path, {"metadata": {"finalizers": None}})
            self.objects.call("DELETE", path, AT_ONCE)
        assert self.until(lambda: metadata["uid"] not in self._pods), metadata

    def create_volume(self, name, labels, required):
        access, size = {"accessModes": ["ReadWriteMany"]}, {"storage": "1Gi"}
        volume = access | {
            "capacity": size,
            "hostPath": {"path": "/data"},
            "claimRef": {"namespace": "default", "name": name},
            "nodeAffinity": required and {"required": required},
        }
        body = {"metadata": {"name": name, "labels": labels}, "spec": volume}
        self.objects.create("/api/v1/persistentvolumes", body)
        metadata = {"name": name, "annotations": {"pv.kubernetes.io/bind-completed": "yes"}}
        claim = access | {"resources": {"requests": size}, "volumeName": name}
        path = "/api/v1/namespaces/default/persistentvolumeclaims"
        self.objects.create(path, {"metadata": metadata, "spec": claim}, {"phase": "Bound"})

    def catch_up(self, name):
        """Once the scheduler places a pod on the newest node and volume, it has seen all before."""

        def is_bound(**spec):
            uid = self.objects.pod(name, nodeSelector={"pool": name}, **spec)["metadata"]["uid"]
            awaited = node_of if spec else scheduled
            assert self.until(lambda: uid in self._pods and awaited(self._pods[uid]))
            self.remove(pod := self._pods[uid])
            return node_of(pod)

        self.objects.node(name, pool=name)
        self.create_volume(name, {}, None)
        assert is_bound(volumes=[{"name": "data", "persistentVolumeClaim": {"claimName": name}}])
        # A case must not land here while the scheduler has yet to hear that the node is gone.
        self.objects.call("DELETE", f"/api/v1/nodes/{name}")
        eventually(lambda: not is_bound(), PATIENCE)

    def catch_up_on_pods(self):
        """A preemptor would evict for a pod that has gone, if the scheduler had not heard of that."""
        self.objects.pod("marker", nodeSelector={"pool": "none"})
        assert self.until(lambda: (pod := self.named("marker")) and scheduled(pod))
        self.remove(self.named("marker"))

    def quota_use(self, namespace):
        quotas = self.objects.call("GET", f"/api/v1/namespaces/{namespace}/resourcequotas")["items"]
        return {each["metadata"]["name"]: each["status"].get("used") for each in quotas}

    def submit(self, case):
        """The API server's words, if it refuses the manifest."""
        try:
            self.objects.create(_path_of(case), case.manifest())
        except AssertionError as error:
            status = json.loads(str(error))
            if status["reason"] not in ("Forbidden", "Invalid"):
                raise
            return status["message"]
        return ""

    def withdraw(self, case):
        """No garbage collector runs, and a controller must not replace the pods that go."""
        path, namespace = f"{_path_of(case)}/{case.name}", case.pod.namespace
        selected = f"labelSelector={CASE}%3D{case.name}"
        if case.kind == SERVER:
            self.objects.call("PATCH", path, {"spec": {"replicas": 0}})
            sets = f"/apis/apps/v1/namespaces/{namespace}/replicasets?{selected}"
            eventually(lambda: all(map(_is_scaled_away, self.objects.call("GET", sets)["items"])))
        elif case.kind != POD:
            self.objects.call("DELETE", path, AT_ONCE)
        pods = self.objects.call("GET", f"{pods_path(namespace)}?{selected}")["items"]
        # The pods that wait go first, or they would take the place of those that go.
        for pod in sorted(pods, key=lambda each: bool(node_of(each))):
            self.remove(pod)

    def clear(self, namespaces):
        for namespace in namespaces:
            for plural in ("deployments", "replicasets"):
                self.objects.call("DELETE", f"/apis/apps/v1/namespaces/{namespace}/{plural}")
            for plural in ("limitranges", "resourcequotas"):
                self.objects.call("DELETE", f"/api/v1/namespaces/{namespace}/{plural}")
        self.objects.call("DELETE", "/api/v1/nodes")


def _path_of(case):
    namespace = case.pod.namespace
    if case.kind == POD:
        return pods_path(namespace)
    group, plural = ("apps", "deployments") if case.kind == SERVER else ("batch", "jobs")
    return f"/apis/{group}/v1/namespaces/{namespace}/{plural}"


def _is_scaled_away(replica_set):
    is_seen = (
        replica_set["status"].get("observedGeneration") == replica_set["metadata"]["generation"]
    )
    return is_seen and not replica_set["spec"]["replicas"]
