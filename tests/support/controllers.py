"""The real workload controllers, and the part that a kubelet plays in a pod's life."""

from hack.processes import eventually
from tests.support.kubernetes import ago, container
from tests.support.scheduler import AT_ONCE, pods_path


def start_controllers(cluster, *more, flags=None):
    """Those of Jobs and Deployments only. The node controllers would miss the kubelets."""
    names = ("job", "ttl-after-finished", "deployment", "replicaset", *more)
    usual = {
        "kubeconfig": cluster.kubeconfig,
        "controllers": ",".join(f"{name}-controller" for name in names),
        "leader-elect": "false",
        "secure-port": 0,
    }
    return cluster.start("kube-controller-manager", usual | (flags or {}))


class Pods:
    """The pods of one namespace. Each method but `wait_for` writes what a kubelet would."""

    def __init__(self, objects):
        self._objects = objects

    def _path(self, name=""):
        return pods_path(self._objects.namespace, name)

    def wait_for(self, app, condition):
        """The name of a pod with this `app` label that meets the condition."""

        def found():
            pods = self._objects.call("GET", f"{self._path()}?labelSelector=app%3D{app}")["items"]
            return next((pod["metadata"]["name"] for pod in pods if condition(pod)), None)

        return eventually(found, 60, f"a pod of {app} that {condition.__name__}")

    def _write(self, name, status):
        # A merge patch replaces a list, so the conditions that others wrote are sent again.
        ours = {each["type"] for each in status["conditions"]}
        before = self._objects.call("GET", self._path(name))["status"].get("conditions", ())
        status["conditions"] += [each for each in before if each["type"] not in ours]
        self._objects.call("PATCH", f"{self._path(name)}/status", {"status": status})

    def start(self, app, minutes):
        """Starts the next pod that the scheduler places, as of some minutes ago."""
        name, at = self.wait_for(app, is_placed), ago(minutes)
        status = {
            "phase": "Running",
            "startTime": at,
            "conditions": [{"type": "Ready", "status": "True", "lastTransitionTime": at}],
            "containerStatuses": [container(running={"startedAt": at}) | {"ready": True}],
        }
        self._write(name, status)
        return name

    def fail(self, name, code, minutes=0, reason="Error"):
        started = self._objects.call("GET", self._path(name))["status"]["startTime"]
        at = ago(minutes)
        ending = {"exitCode": code, "reason": reason, "startedAt": started, "finishedAt": at}
        status = {
            "phase": "Failed",
            "conditions": [{"type": "Ready", "status": "False", "lastTransitionTime": at}],
            "containerStatuses": [container() | {"state": {"terminated": ending}}],
        }
        self._write(name, status)

    def finish_deleting(self, app):
        """Ends the pod that someone has deleted with SIGTERM, and removes it."""
        name = self.wait_for(app, is_deleted)
        self.fail(name, 143)
        self._objects.call("DELETE", self._path(name), AT_ONCE)
        by_name = f"{self._path()}?fieldSelector=metadata.name%3D{name}"
        eventually(lambda: not self._objects.call("GET", by_name)["items"])


def is_placed(pod):
    return pod["status"]["phase"] == "Pending" and "nodeName" in pod["spec"]


def is_deleted(pod):
    return "deletionTimestamp" in pod["metadata"]


def is_unschedulable(pod):
    conditions = pod["status"].get("conditions", ())
    is_refused = any(each.get("reason") == "Unschedulable" for each in conditions)
    return is_refused and "nodeName" not in pod["spec"]
