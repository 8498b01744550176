"""What the operator remembers of the jobs of Run:ai and DLC, once the platform has forgotten them."""

import json
import secrets
import time
from datetime import UTC, datetime

import pytest

from gputriage.cli.simulated import dlc_backend, request, runai_backend
from gputriage.simulator import dlc, runai
from gputriage.simulator.dlc.scenario import WORKSPACE, DlcLog
from gputriage.simulator.runai.scenario import RunaiLog, RunaiQuota, Workload
from gputriage.simulator.server import in_thread
from hack.processes import eventually
from tests.support.stage import OWN

CRASH = "torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 2.00 GiB"
RECORDS = f"/apis/gputriage.dev/v1alpha1/namespaces/{OWN}/diagnosisrecords"


class OnRunai:
    project = "nlp"

    def __init__(self, stage, name):
        self.job = Workload(name="train", phase="Running", minutes=60, pods=[8], node="gpu-1")
        scenario = runai.RunaiScenario(
            workloads=[self.job], quotas=[RunaiQuota(project=self.project, deserved=8)]
        )
        self.simulator = stage.stack.enter_context(in_thread(runai.RunaiSimulator(scenario)))
        self.secret, self.backend = runai_backend(self.simulator, name)

    def fail(self):
        now = minutes_before_epoch(self.simulator)
        logs = [RunaiLog(lines=[CRASH], minutes=now)]
        ending = {"phase": "Failed", "minutes": now, "ran": 60 - now, "logs": logs}
        self.simulator.scenario.workloads = [self.job.model_copy(update=ending)]

    def forget(self):
        self.simulator.scenario.workloads = []


class OnDlc:
    project = WORKSPACE

    def __init__(self, stage, name):
        self.job = dlc.DlcJob(name="train", minutes=62, workers=1)
        scenario = dlc.DlcScenario(jobs=[self.job])
        self.simulator = stage.stack.enter_context(in_thread(dlc.DlcSimulator(scenario)))
        self.secret, self.backend = dlc_backend(self.simulator, name)

    def fail(self):
        now = minutes_before_epoch(self.simulator)
        ending = {"status": "Failed", "ended": now, "log": [DlcLog(text=CRASH)]}
        self.simulator.scenario.jobs = [self.job.model_copy(update=ending)]

    def forget(self):
        self.simulator.scenario.jobs = []


def minutes_before_epoch(simulator):
    """The present, as a scenario gives times."""
    return (simulator.epoch - datetime.now(UTC)).total_seconds() / 60


@pytest.mark.waits
def test_a_forgotten_jobs_owner_gets_its_cause_and_prometheus_its_cost(stage):
    # Records outlive a test, so these backends have names that no other test uses.
    names = [f"{each}-{secrets.token_hex(3)}" for each in ("runai", "dlc")]
    platforms = dict(zip(names, (OnRunai(stage, names[0]), OnDlc(stage, names[1])), strict=True))
    owner, reader, rival = (stage.namespace(f"kept-{each}") for each in ("owner", "logs", "rival"))
    for each in platforms.values():
        each.backend["spec"]["access"] = [
            {"namespaces": [owner], "projects": [each.project]},
            {"namespaces": [reader], "projects": [each.project], "logs": True},
            {"namespaces": [rival], "projects": ["2002"], "logs": True},
        ]
    stage.apply(*(part for each in platforms.values() for part in (each.secret, each.backend)))
    operator = stage.start_operator()

    def backends_with(type_):
        specs = (each["spec"] for each in json.loads(stage.cluster.fetch(RECORDS))["items"])
        return {spec["backend"] for spec in specs if spec["type"] == type_} & set(names)

    eventually(lambda: backends_with("Ledger") == set(names), 60, "the first listing")
    assert backends_with("Jobs") == set()
    # The counters leave out what was held before the first listing, and platforms count in seconds.
    time.sleep(2)
    for each in platforms.values():
        each.fail()
        # A change of the spec brings the next listing forward.
        each.backend["spec"]["requestsPerSecond"] = 1000
    stage.apply(*(each.backend for each in platforms.values()))
    eventually(lambda: backends_with("Jobs") == set(names), 90, "the failures to be recorded")

    for name, each in platforms.items():
        each.forget()
        labels = {"backend": name, "project": each.project}

        def counted(metric, labels=labels, **more):
            return sum(value for _, value in operator.series(metric, **labels, **more))

        assert eventually(lambda: counted("job_endings_total", reason="CudaOutOfMemory")) == 1
        assert eventually(lambda: counted("gpu_seconds_total", use="held")) > 0
        lost = eventually(lambda: counted("gpu_seconds_total", use="lost"))
        assert lost == pytest.approx(8 * 3600, rel=0.05)

    requests = [
        request(f"{name}-{key}", backend=name, job={key: getattr(each.job, key)})
        for name, each in platforms.items()
        for key in ("name", "id")
    ]
    for namespace in (owner, reader, rival):
        stage.apply(*requests, namespace=namespace)
    for asked in (each["metadata"]["name"] for each in requests):
        for namespace in (owner, reader):
            status = stage.status(asked, namespace, verdict="FAILED", reason="CudaOutOfMemory")
            assert status["job"]["recordedAt"]
            assert ("Tried to allocate" in json.dumps(status)) is (namespace == reader)
        assert stage.status(asked, rival, reason="JobNotFound").get("job") is None
