"""`kubectl triage` about all pools of a large cluster, against only fetching its pods."""

import contextlib
import json
import resource
import shlex
import statistics
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from benchmarks import training_cluster
from benchmarks.rig import Row, memory_mib
from benchmarks.training_cluster import NODES, PODS, WAITING_JOBS
from hack.cluster import loopback_cluster
from hack.processes import Process
from tests.support.kubernetes import Objects
from tests.support.showcase import typed, users_environment

_ROUNDS = 7
_MOST_TIMES, _MOST_MIB = 2, 132
_OURS, _THEIRS = "kubectl triage", "kubectl get --raw /api/v1/pods"


class _Cost(NamedTuple):
    seconds: float
    cpu_seconds: float


def run() -> Iterator[Row]:
    with loopback_cluster() as cluster:
        Objects(cluster, "default").node("only")
        (start_up,) = _medians(cluster.kubeconfig, _OURS)
        training_cluster.fill(cluster)
        status = json.loads(typed(f"{_OURS} -o json", cluster.kubeconfig).stdout)["status"]
        assert status["cluster"]["pending"]["total"] == WAITING_JOBS, status["summary"]
        ours, theirs = _medians(cluster.kubeconfig, _OURS, _THEIRS)
        peak = _peak_mib(_OURS, cluster.kubeconfig)

    work, times = f"All pools of {NODES} nodes and {PODS:,} pods", ours.seconds / theirs.seconds
    measured = f"{times:.2f} times ({ours.seconds:.2f} s against {theirs.seconds:.2f} s)"
    yield Row(
        f"{work}, against `{_THEIRS}`", measured, f"{_MOST_TIMES} times", times <= _MOST_TIMES
    )
    yield Row("The same command in a cluster of one node", f"{start_up.seconds:.2f} s")
    yield Row(f"{work}: CPU", f"{ours.cpu_seconds:.2f} s")
    yield Row(f"{work}: peak memory", f"{peak:.0f} MiB", f"{_MOST_MIB} MiB", peak <= _MOST_MIB)


def _medians(kubeconfig: Path, *lines: str) -> list[_Cost]:
    """The lines take turns, so that a busy moment costs each. The first round warms the caches."""
    rounds = [[_cost(line, kubeconfig) for line in lines] for _ in range(_ROUNDS + 1)][1:]
    return [
        _Cost(*map(statistics.median, zip(*costs, strict=True)))
        for costs in zip(*rounds, strict=True)
    ]


def _cost(line: str, kubeconfig: Path) -> _Cost:
    started, cpu, env = time.monotonic(), _cpu_of_children(), users_environment(kubeconfig)
    subprocess.run(shlex.split(line), env=env, stdout=subprocess.DEVNULL, check=True)
    return _Cost(time.monotonic() - started, _cpu_of_children() - cpu)


def _cpu_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _peak_mib(line: str, kubeconfig: Path) -> float:
    """Not from getrusage, whose peak for a child is never less than its parent's."""
    peak, log = 0.0, kubeconfig.with_name("answer.log")
    with Process(shlex.split(line), log, users_environment(kubeconfig)) as child:
        while child.popen.poll() is None:
            with contextlib.suppress(OSError, IndexError):
                peak = memory_mib(child, "VmHWM")
            time.sleep(0.005)
    return peak
