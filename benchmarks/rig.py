"""What the benchmarks share: a result row, and a cluster to load and to listen to."""

import contextlib
import json
import re
import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from urllib3.exceptions import HTTPError

from gputriage.cli.simulated import request, runai_backend
from gputriage.simulator.runai import RunaiSimulator, load_scenario
from gputriage.simulator.server import in_thread
from hack.cluster import LoopbackCluster, loopback_cluster
from hack.processes import Process
from tests.support.kubernetes import Objects

REQUESTS = "/apis/gputriage.dev/v1alpha1/namespaces/default/diagnosisrequests"


@dataclass(frozen=True)
class Row:
    work: str
    measured: str
    target: str = ""
    holds: bool = True


class Rig:
    def __init__(self, cluster: LoopbackCluster, runai: RunaiSimulator) -> None:
        self.cluster, self.runai = cluster, runai
        self.api = Objects(cluster, "default")
        # When each request first had a verdict.
        self.answered: dict[str, float] = {}

    def create(self, name: str, **spec: Any) -> None:
        self.api.call("POST", REQUESTS, request(name, **spec))

    def listen(self) -> None:
        version = self.api.call("GET", REQUESTS)["metadata"]["resourceVersion"]

        def follow(version: str) -> None:
            # The server refuses a watch until its cache is ready, and ends one that falls behind.
            with contextlib.suppress(HTTPError, ConnectionError):
                while True:
                    path = f"{REQUESTS}?watch=true&resourceVersion={version}"
                    with (
                        contextlib.suppress(AssertionError),
                        self.cluster.call("GET", path, stream=True) as stream,
                    ):
                        for line in stream:
                            if b'"verdict":"' in line:
                                metadata = json.loads(line)["object"]["metadata"]
                                self.answered.setdefault(metadata["name"], time.monotonic())
                                version = metadata["resourceVersion"]
                    time.sleep(0.1)

        threading.Thread(target=follow, args=[version], daemon=True).start()

    def wait_for_answers(self, count: int) -> None:
        deadline = time.monotonic() + 900
        while len(self.answered) < count:
            if time.monotonic() > deadline:
                raise TimeoutError(f"{len(self.answered)} of {count} requests were answered")
            time.sleep(0.002)

    def status_writes(self) -> int:
        line = r'apiserver_request_total\{[^}]*"diagnosisrequests"[^}]*"status",verb="PATCH"[^}]*\} (\d+)'
        return sum(map(int, re.findall(line, self.cluster.fetch("/metrics"))))


@contextlib.contextmanager
def rig(scenario: str = "lab") -> Iterator[Rig]:
    with loopback_cluster() as cluster, in_thread(RunaiSimulator(load_scenario(scenario))) as runai:
        cluster.install_crds()
        cluster.apply(*runai_backend(runai))
        yield Rig(cluster, runai)


def memory_mib(process: Process, field: str = "VmRSS") -> float:
    status = Path(f"/proc/{process.popen.pid}/status").read_text()
    return int(re.findall(rf"{field}:\s+(\d+)", status)[0]) / 1024


def cpu_seconds(process: Process) -> float:
    fields = Path(f"/proc/{process.popen.pid}/stat").read_text().split()
    return (int(fields[13]) + int(fields[14])) / 100
