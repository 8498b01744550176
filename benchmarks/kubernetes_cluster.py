"""`gputriage diagnose` on a real API server that holds 1,000 nodes and 20,000 pods."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator

import yaml

from benchmarks.rig import Row
from gputriage.cli.simulated import request
from hack.cluster import loopback_cluster
from tests.support.kubernetes import BACKEND, Objects

_NODES, _PODS, _PENDING = 1000, 20_000, 1000


def run() -> Iterator[Row]:
    with loopback_cluster() as cluster:
        objects = Objects(cluster, "default")
        objects.many(lambda index: objects.node(f"n-{index}", pool=f"p-{index % 50}"), _NODES)

        def make_pod(index: int) -> None:
            if index < _PENDING:
                objects.pod(f"p-{index}", nodeSelector={"pool": f"p-{index % 50}"})
            else:
                gpus = int(index < 9 * _NODES)
                objects.pod(f"p-{index}", gpus=gpus, nodeName=f"n-{index % _NODES}")

        objects.many(make_pod, _PODS)
        file = cluster.folder / "ask.yaml"
        backend = BACKEND | {"spec": {"kubernetes": {"poolLabel": "pool"}}}
        file.write_text(
            yaml.safe_dump_all([backend, request("r", cluster={"pendingThreshold": "0s"})])
        )
        command = [sys.executable, "-m", "gputriage", "diagnose", "-f", str(file), "-o", "json"]
        started = time.monotonic()
        environment = os.environ | {"KUBECONFIG": str(cluster.kubeconfig)}
        with subprocess.Popen(command, stdout=subprocess.PIPE, env=environment) as child:
            assert child.stdout
            status = json.load(child.stdout)["items"][0]["status"]
            usage = os.wait4(child.pid, 0)[2]
        assert status["cluster"]["pending"]["total"] == _PENDING, status["summary"]
        measured = (
            f"{time.monotonic() - started:.1f} s, {usage.ru_utime + usage.ru_stime:.1f} s of CPU, "
            f"{usage.ru_maxrss / 1024:.0f} MiB"
        )
        yield Row("Kubernetes, 1,000 nodes and 20,000 pods: the whole command", measured)
