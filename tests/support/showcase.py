"""The cluster that the README's answers come from: a real API server and the real scheduler."""

import contextlib
import os
import shlex
import subprocess
import sys
from pathlib import Path

from gputriage.cli.main import kubectl_triage
from gputriage.simulator.server import in_thread
from hack.cluster import loopback_cluster
from hack.tools import program
from tests.support.forking import run_forked
from tests.support.kubernetes import Kubelet, Objects, failed
from tests.support.scheduler import handled, start_as_a_kubelet, start_scheduler

POOL_LABEL = "cloud.google.com/gke-nodepool"
# Namespace, name, node, GPUs and minutes of running.
_RUNNING = (
    ("vision", "vit-small", "h100-1", 3, 130),
    ("nlp", "notebook", "h100-1", 1, 9 * 24 * 60),
    ("speech", "asr-pretrain", "h100-2", 6, 300),
)
_STEPS = [f"step {n} loss {3 - n / 100:.3f}" for n in range(1, 31)]
_LAST_LINES = (
    "RuntimeError: [gloo/transport/tcp/pair.cc:598] Connection closed by peer [10.0.0.2]:4242",
    "torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 2.00 GiB",
)
_PROGRAMS = Path(sys.executable).parent


@contextlib.contextmanager
def showcase():
    with loopback_cluster() as cluster, in_thread(Kubelet(cluster.authority)) as kubelet:
        start_scheduler(cluster)
        port = int(kubelet.url.rpartition(":")[2])
        teams = {name: Objects(cluster, name, port) for name in ("nlp", "speech", "vision")}
        for name in teams:
            cluster.kubectl("create", "namespace", name)
        nlp = teams["nlp"]
        for name in ("h100-1", "h100-2"):
            nlp.node(name)
            cluster.kubectl("label", "node", name, f"{POOL_LABEL}=h100", "pool-")

        for namespace, name, node, gpus, minutes in _RUNNING:
            team = teams[namespace]
            pod = team.pod(f"{name}-0", team.job(name), gpus=gpus, nodeName=node)
            start_as_a_kubelet(team, pod, minutes)
            kubelet.logs[f"{name}-0"] = _STEPS

        broken = nlp.job("bert-tune", parallelism=2)
        nlp.fail(broken)
        for rank, line in enumerate(_LAST_LINES):
            nlp.pod(f"bert-tune-{rank}", broken, failed(minutes=rank), nodeName="h100-2")
            kubelet.logs[f"bert-tune-{rank}"] = [*_STEPS, line]

        template = {"spec": nlp.pod_spec(gpus=8)}
        nlp.pod("llama-sft-0", nlp.job("llama-sft", template=template), gpus=8)
        handled(nlp, "llama-sft-0")
        yield cluster


def users_environment(kubeconfig, programs=_PROGRAMS):
    path = os.pathsep.join([str(programs), str(Path(program("kubectl")).parent)])
    home = str(Path(kubeconfig).parent)
    return {"PATH": path, "KUBECONFIG": str(kubeconfig), "HOME": home, "LC_ALL": "C.UTF-8"}


def typed(line, kubeconfig, programs=_PROGRAMS, cwd=None, **variables):
    """Runs a line as a user would, with kubectl finding the plugin among `programs`."""
    env = users_environment(kubeconfig, programs) | variables
    done = subprocess.run(shlex.split(line), env=env, cwd=cwd, capture_output=True, text=True)
    assert "Traceback" not in done.stderr, done.stderr
    return done


def typed_quickly(line, kubeconfig):
    """As `typed`, but the words that kubectl would hand to the plugin go to a fork of it."""
    words = shlex.split(line)
    if words[:2] != ["kubectl", "triage"]:
        return typed(line, kubeconfig)
    done = run_forked(words[2:], users_environment(kubeconfig), entry=kubectl_triage)
    done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
    assert "Traceback" not in done.stderr, done.stderr
    return done
