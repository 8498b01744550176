"""`kubectl triage`, against the kubectl commands that it stands in for."""

import contextlib
import re
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial

from benchmarks.rig import Row
from hack.cluster import ROOT, LoopbackCluster
from hack.operator_process import OperatorProcess
from tests.support.kubernetes import BACKEND, Objects
from tests.support.scheduler import start_as_a_kubelet
from tests.support.showcase import showcase, typed

_ROUNDS = 15
_HELP_SECONDS = 0.5
_NODES, _PODS = 250, 5000
_FAILED = "kubectl triage job/bert-tune -n nlp"
_BY_HAND = ("kubectl describe pod bert-tune-1 -n nlp", "kubectl logs bert-tune-1 -n nlp")
_QUEUED = "kubectl triage job/llama-sft -n nlp"
# What a distributed training pod has, beside its request.
_VARIABLES = ("MASTER_ADDR", "MASTER_PORT", "WORLD_SIZE", "RANK", "NCCL_DEBUG", "PYTHONUNBUFFERED")
_VOLUMES = [{"name": name, "emptyDir": {}} for name in ("data", "checkpoints", "shm")]
_OF_A_TRAINER = {
    "command": ["torchrun", "--nnodes=2", "train.py", "--config=/data/run.yaml"],
    "env": [{"name": name, "value": "1"} for name in _VARIABLES],
    "volumeMounts": [{"name": each["name"], "mountPath": f"/{each['name']}"} for each in _VOLUMES],
}
# The scheduler and the API server make calls of their own, so only the kinds of a job count.
_READS = re.compile(
    r'^apiserver_request_total\{[^}]*resource="(?:pods|jobs|events|nodes)"'
    r'[^}]*verb="(?:GET|LIST|CONNECT)"[^}]*\} (\d+)',
    re.MULTILINE,
)


def run() -> Iterator[Row]:
    yield _help()
    with showcase() as cluster:

        def typing(*lines: str) -> Callable[[], None]:
            return partial(_type, cluster, lines)

        against = "against `kubectl describe pod` and `kubectl logs`"
        yield _ratio(
            f"A failed job with no operator, {against}", typing(_FAILED), typing(*_BY_HAND), 6
        )
        with _operator(cluster):
            assert "Answered by the operator" in typed(_FAILED, cluster.kubeconfig).stdout
            work = f"A failed job through the operator, {against}"
            yield _ratio(work, typing(_FAILED), typing(*_BY_HAND), 4)

        few = _reads(cluster, typing(_FAILED))
        _fill(cluster)
        many = _reads(cluster, typing(_FAILED))
        work = f"Its reads in a cluster of 6 pods, and of {_PODS:,}"
        yield Row(work, f"{few} and {many}", "the same", few == many)

        work = f"A queued job among {_PODS:,} pods, against `kubectl get pods -A -o json`"
        yield _ratio(work, typing(_QUEUED), typing("kubectl get pods -A -o json"), 0.5)


@contextlib.contextmanager
def _operator(cluster: LoopbackCluster) -> Iterator[None]:
    cluster.install_crds()
    cluster.kubectl("create", "namespace", "gputriage")
    cluster.apply(BACKEND | {"spec": {"kubernetes": {}}})
    with OperatorProcess(cluster.kubeconfig, "gputriage").wait_ready():
        yield
    cluster.kubectl("delete", "-f", ROOT / "crds")


def _type(cluster: LoopbackCluster, lines: tuple[str, ...]) -> None:
    for line in lines:
        done = typed(line, cluster.kubeconfig)
        assert done.returncode == 0, done.stderr


def _ratio(work: str, ours: Callable[[], object], theirs: Callable[[], object], most: float) -> Row:
    """The two take turns, so that a busy moment costs both. The first round warms the caches."""
    rounds = [(_seconds(ours), _seconds(theirs)) for _ in range(_ROUNDS + 1)][1:]
    mine, other = map(statistics.median, zip(*rounds, strict=True))
    measured = f"{mine / other:.2f} times ({mine:.2f} s against {other:.2f} s)"
    return Row(work, measured, f"{most} times", mine / other <= most)


def _seconds(work: Callable[[], object]) -> float:
    started = time.monotonic()
    work()
    return time.monotonic() - started


def _reads(cluster: LoopbackCluster, work: Callable[[], None]) -> int:
    def total() -> int:
        return sum(map(int, _READS.findall(cluster.fetch("/metrics"))))

    before = total()
    work()
    return total() - before


def _fill(cluster: LoopbackCluster) -> None:
    """Every GPU of the new nodes is taken, so that the queued job still waits."""
    objects = Objects(cluster, "vision")
    objects.many(lambda index: objects.node(f"n-{index}", unschedulable=True), _NODES)

    def make_pod(index: int) -> None:
        spec = objects.pod_spec(gpus=int(index < 8 * _NODES), nodeName=f"n-{index % _NODES}")
        spec["containers"][0] |= _OF_A_TRAINER
        start_as_a_kubelet(objects, objects.pod(f"p-{index}", volumes=_VOLUMES, **spec), 60)

    def open_node(index: int) -> None:
        objects.call("PATCH", f"/api/v1/nodes/n-{index}", {"spec": {"unschedulable": False}})

    objects.many(make_pod, _PODS)
    objects.many(open_node, _NODES)


def _help() -> Row:
    command = [sys.executable, "-m", "gputriage", "--help"]
    # Nothing is inherited, so that Python keeps its compiled modules.
    env = {"PYTHONPATH": str(ROOT / "operator")}
    show = partial(subprocess.run, command, env=env, check=True, capture_output=True)
    show()
    seconds = statistics.median(_seconds(show) for _ in range(_ROUNDS))
    return Row("`--help`", f"{seconds:.2f} s", f"{_HELP_SECONDS} s", seconds <= _HELP_SECONDS)
