"""A real API server for the session, and the operator as a process under its own account."""

import contextlib
import os
from pathlib import Path

import pytest

from gputriage.cli.simulated import runai_backend
from gputriage.simulator.runai import RunaiSimulator, load_scenario
from gputriage.simulator.server import in_thread
from hack.cluster import kind_cluster, loopback_cluster
from tests.support.stage import OWN, Stage


@pytest.fixture(scope="session")
def cluster():
    start = kind_cluster if os.environ.get("GPUTRIAGE_TEST_CLUSTER") == "kind" else loopback_cluster
    with start() as started:
        started.install_crds()
        started.kubectl("apply", "-f", Path(__file__).parent / "account.yaml")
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
    cluster.kubectl("delete", "dr,diagnosisbackends", "--all", "--all-namespaces", "--wait=false")
    assert not any("Traceback" in operator.output() for operator in staged.operators)


@pytest.fixture
def runai(stage):
    """The lab cluster, as the backend named default."""
    with in_thread(RunaiSimulator(load_scenario("lab"))) as simulator:
        stage.apply(*runai_backend(simulator))
        yield simulator
