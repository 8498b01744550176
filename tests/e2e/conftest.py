"""One real API server for all of a worker's tests, and the operator as a process under the chart's account."""

import contextlib
import os

import pytest

from gputriage.cli.simulated import runai_backend
from gputriage.simulator.runai import RunaiSimulator, load_scenario
from gputriage.simulator.server import in_thread
from hack.cluster import kind_cluster, loopback_cluster
from hack.helm import CHART, RELEASE, helm
from tests.support.stage import OWN, Stage


def _start_cluster():
    on_kind = os.environ.get("GPUTRIAGE_TEST_CLUSTER") == "kind"
    return kind_cluster() if on_kind else loopback_cluster()


@pytest.fixture(scope="session")
def cluster():
    """With the chart installed, and its account able to do all that any values would grant."""
    values = {"replicas": 2, "rbac": {"kubernetesBackend": True}}
    with _start_cluster() as started:
        install = ("install", RELEASE, CHART, "--create-namespace")
        helm(*install, values=values, kubeconfig=started.kubeconfig)
        yield started


@pytest.fixture
def empty_cluster():
    """For one test alone, with nothing installed."""
    with _start_cluster() as started:
        yield started


@pytest.fixture(scope="session")
def operator_kubeconfig(cluster):
    token = cluster.kubectl("create", "token", "gputriage", "-n", OWN, "--duration=2h").strip()
    return cluster.kubeconfig_for("operator", {"token": token})


@pytest.fixture
def stage(cluster, operator_kubeconfig):
    with contextlib.ExitStack() as stack:
        staged = Stage(cluster, operator_kubeconfig, stack)
        yield staged
    for operator in staged.operators:
        print(operator.output())
    ours = "dr,diagnosisbackends,diagnosisrecords"
    cluster.kubectl("delete", ours, "--all", "--all-namespaces", "--wait=false")
    assert not any("Traceback" in operator.output() for operator in staged.operators)


@pytest.fixture
def runai(stage):
    """The lab cluster, as the backend named default."""
    with in_thread(RunaiSimulator(load_scenario("lab"))) as simulator:
        stage.apply(*runai_backend(simulator))
        yield simulator
