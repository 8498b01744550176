"""Installs the chart with a built image on kind, and asks the operator in its pod about a job."""

import argparse
import subprocess
import sys

from hack.cluster import Cluster, KubectlError, kind_cluster
from hack.helm import CHART, RELEASE, helm
from hack.tools import find, program

JOB = "out-of-memory"
_LAST_WORDS = "torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 2.00 GiB"
_PATIENCE = "--timeout=100s"


def load(cluster: Cluster, image: str) -> None:
    name = cluster.kubectl("config", "current-context").strip().removeprefix("kind-")
    subprocess.run([program("kind"), "load", "docker-image", image, "--name", name], check=True)


def install(cluster: Cluster, image: str) -> None:
    repository, _, tag = image.rpartition(":")
    values = {
        # Never, so that a published image of the same name cannot stand in for this one.
        "image": {"repository": repository, "tag": tag, "pullPolicy": "Never"},
        "backends": {"default": {"kubernetes": {"poolLabel": "auto"}}},
    }
    arguments = ("install", RELEASE, CHART, "--create-namespace")
    helm(*arguments, values=values, kubeconfig=cluster.kubeconfig)


def wait_for_the_operator(cluster: Cluster) -> None:
    cluster.kubectl("rollout", "status", "deployment/gputriage", "-n", RELEASE, _PATIENCE)


def submit_a_job_that_fails(cluster: Cluster, image: str) -> None:
    """It runs the operator's image for its Python, so nothing has to be pulled."""
    container = {
        "name": "main",
        "image": image,
        "imagePullPolicy": "Never",
        "command": ["python", "-c", f"raise SystemExit({_LAST_WORDS!r})"],
    }
    template = {
        "metadata": {"labels": {"app": JOB}},
        "spec": {"restartPolicy": "Never", "containers": [container]},
    }
    job = {"apiVersion": "batch/v1", "kind": "Job", "metadata": {"name": JOB}}
    cluster.apply(job | {"spec": {"backoffLimit": 0, "template": template}})


def ask_why_it_failed(cluster: Cluster) -> str:
    """The right answer takes the account's rights, the pod's log and the image's log patterns."""
    cluster.kubectl("wait", f"job/{JOB}", "-n", "default", "--for=condition=Failed", _PATIENCE)
    request = {
        "apiVersion": "gputriage.dev/v1alpha1",
        "kind": "DiagnosisRequest",
        "metadata": {"name": JOB},
        "spec": {"job": {"name": f"job/{JOB}", "project": "default"}},
    }
    cluster.apply(request, namespace=RELEASE)
    which = (f"dr/{JOB}", "-n", RELEASE)
    cluster.kubectl("wait", *which, "--for=jsonpath={.status.verdict}=FAILED", _PATIENCE)
    status = cluster.get(*which)["status"]
    answer = "{verdict} {reason}: {summary}".format_map(status)
    if status["reason"] != "CudaOutOfMemory":
        raise AssertionError(f"expected CudaOutOfMemory, but the operator answered {answer}")
    return answer


def post_mortem(cluster: Cluster) -> str:
    """The cluster is about to be deleted, so this is all that anyone will see of it."""
    parts = []
    for command in (
        ("get", "diagnosisbackends,dr", "--all-namespaces", "-o", "wide"),
        ("describe", "pods", "-n", "default"),
        ("describe", "pods", "-n", RELEASE),
        ("logs", "deployment/gputriage", "-n", RELEASE, "--pod-running-timeout=1s"),
    ):
        try:
            output = cluster.kubectl(*command)
        except KubectlError as error:
            output = str(error)
        parts.append(f"$ kubectl {' '.join(command)}\n{output}")
    return "\n".join(parts)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("image", metavar="REPOSITORY:TAG")
    image = parser.parse_args().image
    if not find("kind"):
        sys.exit("error: this needs kind on PATH, and Docker")
    with kind_cluster() as cluster:
        try:
            load(cluster, image)
            install(cluster, image)
            wait_for_the_operator(cluster)
            submit_a_job_that_fails(cluster, image)
            print(ask_why_it_failed(cluster))
        except Exception:
            print(post_mortem(cluster), file=sys.stderr)
            raise


if __name__ == "__main__":
    main()
