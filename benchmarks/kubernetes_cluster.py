"""`gputriage diagnose` on a real API server that holds 1,000 nodes and 20,000 pods."""

import contextlib
import json
import sys
import time
from collections.abc import Iterator

import yaml

from benchmarks.rig import Row, cpu_seconds, memory_mib
from gputriage.cli.simulated import request
from hack.cluster import loopback_cluster
from hack.processes import Process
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
        output = cluster.folder / "answer.json"
        started, cpu, peak = time.monotonic(), 0.0, 0.0
        with Process(command, output, {"KUBECONFIG": str(cluster.kubeconfig)}) as child:
            while child.popen.poll() is None:
                with contextlib.suppress(OSError, IndexError):
                    cpu, peak = cpu_seconds(child), memory_mib(child, "VmHWM")
                time.sleep(0.02)
        status = json.loads(output.read_text())["items"][0]["status"]
        assert status["cluster"]["pending"]["total"] == _PENDING, status["summary"]
        measured = f"{time.monotonic() - started:.1f} s, {cpu:.1f} s of CPU, {peak:.0f} MiB"
        yield Row("Kubernetes, 1,000 nodes and 20,000 pods: the whole command", measured)
