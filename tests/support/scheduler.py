"""A cluster of its own with the real kube-scheduler, and the engine on a clock that can lead."""

import contextlib
import json
import os
import time
from datetime import UTC, datetime, timedelta
from unittest import mock

from gputriage.engine import Engine
from gputriage.model.backend import DiagnosisBackend
from gputriage.model.grant import EVERYTHING
from gputriage.model.request import RequestSpec
from tests.support.kubernetes import BACKEND, ago, running

AT_ONCE = {"gracePeriodSeconds": 0, "propagationPolicy": "Background"}


def start_scheduler(cluster, flags=None, **settings):
    """`settings` are fields of a KubeSchedulerConfiguration."""
    config = {
        "apiVersion": "kubescheduler.config.k8s.io/v1",
        "kind": "KubeSchedulerConfiguration",
        "clientConnection": {"kubeconfig": str(cluster.kubeconfig), "qps": 1000, "burst": 1000},
        "leaderElection": {"leaderElect": False},
    }
    path = cluster.folder / "scheduler.json"
    path.write_text(json.dumps(config | settings))
    usual = {"config": path, "secure-port": 0, "feature-gates": "DRAPartitionableDevices=true"}
    return cluster.start("kube-scheduler", usual | (flags or {}))


def pods_path(namespace, name=""):
    return f"/api/v1/namespaces/{namespace}/pods/{name}".rstrip("/")


def scheduled(pod):
    """Its PodScheduled condition, once a scheduler has written or caused one."""
    for each in pod["status"].get("conditions", ()):
        if each["type"] == "PodScheduled" and each.get("reason") != "SchedulingGated":
            return each
    return None


def handled(objects, name, *, is_bound=False, seconds=30):
    """The pod, once it is placed or refused. With `is_bound`, a refusal is waited out."""
    deadline = time.monotonic() + seconds
    while True:
        pod = objects.call("GET", pods_path(objects.namespace, name))
        is_late = time.monotonic() > deadline
        if pod["spec"].get("nodeName") or (scheduled(pod) and (is_late or not is_bound)):
            return pod
        if is_late:
            raise TimeoutError(f"the scheduler never handled {name}")
        time.sleep(0.005)


def start_as_a_kubelet(objects, pod, minutes=0):
    """A kubelet writes PodScheduled too, even on a pod that no scheduler has seen."""
    conditions = [
        {"type": kind, "status": "True", "lastTransitionTime": ago(minutes)}
        for kind in ("PodScheduled", "Ready")
    ]
    status = running(minutes) | {"startTime": ago(minutes), "conditions": conditions}
    path = pods_path(pod["metadata"]["namespace"], pod["metadata"]["name"])
    objects.call("PATCH", f"{path}/status?fieldManager=kubelet", {"status": status})


def logged_in(cluster):
    return mock.patch.dict(os.environ, KUBECONFIG=str(cluster.kubeconfig))


class Checks:
    """Asks about the pools, `lead` seconds in the future."""

    def __init__(self):
        self.lead = 0
        self._stopped_at = None
        self.engine = Engine(None, share_seconds=0, clock=self._now)

    def stop_the_clock(self):
        """From now on only `lead` moves it, however slowly the test runs."""
        self._stopped_at = datetime.now(UTC)

    def _now(self):
        return (self._stopped_at or datetime.now(UTC)) + timedelta(seconds=self.lead)

    async def once(self, threshold=None, **spec):
        target = {"pendingSample": 100} | ({"pendingThreshold": threshold} if threshold else {})
        answer = await self.engine.diagnose(
            DiagnosisBackend.model_validate(BACKEND),
            RequestSpec.model_validate({"cluster": target, **spec}),
            EVERYTHING,
        )
        assert answer.cluster, answer.summary
        assert answer.gaps == []
        return answer

    async def periodic(self, threshold=None, interval="30s"):
        return await self.once(threshold, interval=interval)


@contextlib.asynccontextmanager
async def checking(cluster):
    with logged_in(cluster):
        checks = Checks()
        async with checks.engine:
            yield checks
