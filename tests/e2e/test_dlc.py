import json

import pytest

from gputriage.cli.simulated import DEMO_JOBS, dlc_backend, request
from gputriage.simulator.dlc import DlcSimulator, load_scenario
from gputriage.simulator.server import PLANTED_SECRET, in_thread
from tests.support.cli import gputriage
from tests.support.stage import OWN, gauge_verdicts, pool_verdicts, truths


@pytest.fixture
def dlc(stage):
    with in_thread(DlcSimulator(load_scenario("lab"))) as simulator:
        secret, backend = dlc_backend(simulator)
        backend["spec"]["access"] = [{"namespaces": ["dlc-tenant"], "projects": ["1001"]}]
        # The operator's memory would read the failed jobs' logs, which a test here counts.
        backend["spec"]["history"] = {"keep": "0s"}
        stage.apply(secret, backend)
        yield simulator


def test_each_kind_of_job_reaches_its_status_event_and_report(stage, dlc):
    operator = stage.start_operator()
    jobs = DEMO_JOBS | {"fine": "steady-run", "done": "finished-run", "stopped": "cancelled"}
    stage.apply(
        *(
            request(name, backend="dlc", job={"id": dlc.scenario.job(job).id})
            for name, job in jobs.items()
        )
    )
    statuses = {name: stage.status(name) for name in jobs}
    assert [(s["verdict"], truths(s)["Healthy"]) for s in statuses.values()] == [
        ("QUEUED", "Unknown"), ("FAILED", "False"), ("HUNG", "False"), ("HEALTHY", "True"), ("HEALTHY", "True"), ("SUCCEEDED", "True"), ("STOPPED", "Unknown"),
    ]  # fmt: skip
    assert statuses["queued-job"]["job"]["queue"]["checks"][0]["gap"] == "32"
    assert statuses["failed-job"]["job"]["failure"]["node"] == "lj-07"
    assert len(statuses["hung-job"]["job"]["health"]) == 5

    events = {
        name: stage.wait_for_events(name, 1) for name in ("queued-job", "failed-job", "hung-job")
    }
    assert [[e["reason"] for e in its] for its in events.values()] == [
        ["OverQuota"],
        ["CudaOutOfMemory"],
        ["Hung"],
    ]
    flags = ("-n", OWN, "--kubeconfig", stage.cluster.kubeconfig)
    report = gputriage("report", "failed-job", *flags, env={"COLUMNS": "300"}).stdout
    assert all(link in report for link in statuses["failed-job"]["job"]["links"].values())
    assert PLANTED_SECRET not in json.dumps([statuses, events]) + report + operator.output()


def test_quotas_feed_the_pool_gauge(stage, dlc):
    operator = stage.start_operator()
    status = stage.ask("quotas", backend="dlc", interval="1m")
    assert pool_verdicts(status) == gauge_verdicts(operator)
    assert gauge_verdicts(operator)["finetune"] == "STUCK"
    dlc.load("healthy")
    assert stage.rerun("quotas")["verdict"] == "HEALTHY"


def test_a_tenant_sees_its_own_workspace_alone(stage, dlc):
    stage.start_operator()
    tenant = stage.namespace("dlc-tenant")
    theirs = stage.ask(
        "theirs", tenant, backend="dlc", job={"id": dlc.scenario.job("other-team").id}
    )
    assert (theirs["reason"], theirs.get("job")) == ("JobNotFound", None)
    assert not any("/pods/" in call for call in dlc.calls)
    ours = stage.ask("ours", tenant, backend="dlc", job={"name": "qwen-sft"})
    assert ours["reason"] == "CudaOutOfMemory"
    assert "Tried to allocate" not in json.dumps(ours)
    assert stage.ask("quotas", tenant, backend="dlc")["reason"] == "AccessDenied"
