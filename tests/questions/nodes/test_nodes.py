"""The nodes question and its joins, on a real Prometheus."""

import pytest

from gputriage.backends.kubernetes.jobs.output import KubernetesOutput
from gputriage.model.findings import UnreadableError
from gputriage.model.grant import EVERYTHING, Grant
from gputriage.model.reasons import Reason
from gputriage.model.request import DiagnosisRequest, RequestSpec
from gputriage.simulator import dcgm
from gputriage.simulator.dcgm import XID, Fleet, GpuMetric, Hold
from hack.processes import free_port
from hack.prometheus import prometheus_with
from tests.support.gpu_cluster import bench
from tests.support.kubernetes import ago, failed
from tests.support.objects import NAMESPACE, node, pod

ECC = "RuntimeError: CUDA error: uncorrectable ECC error encountered"
READINGS = {
    "off-the-bus": GpuMetric("off-the-bus", 3, XID, {40: 79}),
    "double-bit": GpuMetric("double-bit", 1, XID, {20: 48}),
    "programs-xid": GpuMetric("programs-xid", 0, XID, {30: 13, 20: 31, 10: 43}),
    "undated": GpuMetric("undated", 0, XID, 95),
    "remapped": GpuMetric("remapped", 0, "DCGM_FI_DEV_UNCORRECTABLE_REMAPPED_ROWS", {50: 3}),
    "remap-failed": GpuMetric("remap-failed", 2, "DCGM_FI_DEV_ROW_REMAP_FAILURE", {50: 1}),
    "noticed-once": GpuMetric("noticed-once", 0, XID, {30: 63}),
}
HOLDS = [
    Hold(f"{NAMESPACE}/victim", "double-bit", [1], since=55, until=19),
    Hold(f"{NAMESPACE}/neighbour", "double-bit", [2], since=55, until=19),
]


@pytest.fixture(scope="module")
def prometheus():
    nodes = [dcgm.ExporterNode(name, gpus=4) for name in (*READINGS, "sound")]
    with prometheus_with(Fleet(nodes, HOLDS, list(READINGS.values()))) as url:
        yield url


def nodes(*names):
    return [node(name, gpus=4) for name in names]


def died(name, where, minutes=19):
    status = failed()
    status["containerStatuses"][0]["state"]["terminated"] |= {
        "startedAt": ago(minutes + 36),
        "finishedAt": ago(minutes),
    }
    return pod(name, None, status, nodeName=where, restartPolicy="Never")


async def out_of_reach(*_):
    raise UnreadableError(Reason.BACKEND_UNREACHABLE, "timed out")


def verdicts(answer):
    return {each.name: (each.verdict, each.reason) for each in answer.nodes.items}


async def test_which_readings_accuse_a_node(prometheus):
    async with bench(prometheus, *nodes(*READINGS, "sound", "no-metrics")) as made:
        answer = await made.diagnose(nodes={})
    assert verdicts(answer) == {
        "double-bit": ("FAILED", "FatalXid"),
        "off-the-bus": ("FAILED", "FatalXid"),
        "remap-failed": ("FAILED", "RowRemapFailed"),
        "undated": ("FAILED", "FatalXid"),
        "no-metrics": ("UNKNOWN", "EvidenceMissing"),
    }
    assert answer.summary.startswith(
        "of 9 nodes, 4 are faulty and 1 cannot be judged. On double-bit, GPU 1"
    )
    assert any("no-metrics" in gap.message for gap in answer.gaps)
    assert "reboot" in next(f.next for f in answer.findings if f.subject == "node/off-the-bus")


async def test_a_healthy_node_says_what_was_checked(prometheus):
    async with bench(prometheus, *nodes("sound", "no-metrics")) as made:
        sound, blind = [await made.diagnose(nodes={"names": [n]}) for n in ("sound", "no-metrics")]
        assert (await made.diagnose(nodes={"names": ["nope"]})).reason == "NodeNotFound"
    assert (sound.verdict, blind.verdict) == ("HEALTHY", "UNKNOWN")
    assert "Xids" in sound.summary
    assert "no fresh samples of its GPUs" in blind.summary


async def test_a_faulty_node_degrades_its_pool_and_its_gpus_are_not_free(prometheus):
    async with bench(prometheus, *nodes("off-the-bus", "sound")) as made:
        (pool,) = (await made.diagnose()).cluster.pools
    assert (pool.verdict, pool.reason, pool.gpus.free) == ("DEGRADED", "FaultyNodes", 4)
    assert "GPU 3 reported Xid 79" in pool.message
    assert pool.utilization_percent == 0


async def test_a_fault_on_a_jobs_own_gpu_is_its_cause_whatever_its_log_says(prometheus):
    pods = [
        died("victim", "double-bit"),
        died("neighbour", "double-bit"),
        died("earlier", "off-the-bus", 50),
    ]
    async with bench(prometheus, *nodes("double-bit", "off-the-bus"), *pods) as made:
        names = [each["metadata"]["name"] for each in pods]
        made.simulator.logs |= {name: ["KeyError: 'label'"] for name in names}
        victim, neighbour, earlier = [
            await made.diagnose(job={"name": f"pod/{n}", "project": NAMESPACE}) for n in names
        ]
    assert (victim.job.failure.category, victim.reason) == ("Hardware", "GpuMemoryFault")
    assert "Xid 48" in victim.findings[0].evidence[0].text
    assert (neighbour.job.failure.category, earlier.job.failure.category) == ("Runtime", "Runtime")
    assert "Xid 48" in neighbour.findings[1].message
    assert len(earlier.findings) == 1


@pytest.mark.parametrize(
    ("logs", "verdict"),
    [
        (["KeyError: 1", "TypeError: a", "torch.OutOfMemoryError: CUDA out of memory", "ImportError: b"], "HEALTHY"),
        ([ECC], "DEGRADED"),
        ([ECC, ECC], "DEGRADED"),
    ],
)  # fmt: skip
async def test_the_jobs_that_failed_on_a_node(logs, verdict):
    names = ["bert", "llama", "resnet", "whisper"][: len(logs)]
    async with bench(None, *nodes("n0"), *(died(name, "n0") for name in names)) as made:
        made.simulator.logs |= {name: [log] for name, log in zip(names, logs, strict=True)}
        answer = await made.diagnose(nodes={"names": ["n0"]})
        (pool,) = (await made.diagnose()).cluster.pools
    assert (answer.verdict, answer.nodes.items[0].failed_jobs) == (verdict, len(logs))
    assert (pool.verdict, pool.gpus.free) == ("HEALTHY", 4)


async def test_stored_diagnoses_count_after_a_restart_and_after_their_pods_are_gone():
    spec = {"watch": {"project": NAMESPACE}}
    async with bench(None, *nodes("n0"), died("bert", "n0"), died("llama", "n0")) as made:
        made.simulator.logs |= {"bert": [ECC], "llama": [ECC]}
        status = (await made.diagnose(**spec)).to_json() | {"observedGeneration": 1}
    async with bench(None, *nodes("n0")) as made:
        stored = {"metadata": {"name": "w", "generation": 1}, "spec": spec, "status": status}
        made.engine.recall(DiagnosisRequest.model_validate(stored))
        assert (await made.diagnose(nodes={})).reason == "HardwareFailedJobs"


async def test_a_fault_outlasts_an_outage_of_prometheus_and_nothing_is_healthy_meanwhile(
    prometheus,
):
    objects = nodes("off-the-bus", "sound")
    async with bench(prometheus, *objects) as made:
        first, pools = await made.diagnose(nodes={}), await made.diagnose()
    async with bench(f"http://127.0.0.1:{free_port()}", *objects) as made:
        unaware = await made.diagnose(nodes={})
        blind = await made.engine.diagnose(
            made.backend, RequestSpec(nodes={}), EVERYTHING, earlier=first.nodes
        )
        status = pools.to_json() | {"observedGeneration": 1}
        stored = {
            "metadata": {"name": "c", "generation": 1},
            "spec": {"interval": "2m"},
            "status": status,
        }
        made.engine.recall(DiagnosisRequest.model_validate(stored))
        assert (await made.diagnose()).reason == pools.reason == "FaultyNodes"
    assert (unaware.verdict, unaware.nodes.unknown, unaware.nodes.items) == ("UNKNOWN", 2, [])
    assert "metrics could not be read (Prometheus: cannot connect" in unaware.summary
    assert verdicts(blind) == {"off-the-bus": ("FAILED", "FatalXid")}
    assert blind.summary.startswith("of 2 nodes, 1 is faulty and 1 cannot be judged")


async def test_a_node_is_not_repaired_by_asking_about_a_job_whose_log_has_gone():
    async with bench(None, *nodes("n0"), died("bert", "n0"), died("llama", "n0")) as made:
        made.simulator.logs |= {"bert": [ECC], "llama": [ECC]}
        await made.diagnose(nodes={})
        made.simulator.logs.clear()
        await made.diagnose(job={"name": "pod/bert", "project": NAMESPACE})
        summary = (await made.diagnose(nodes={})).summary
    assert "2 jobs failed there with a report of a hardware error (GpuMemoryFault): " in summary
    assert all(f"{NAMESPACE}/{name}" in summary for name in ("bert", "llama"))


async def test_logs_that_were_out_of_reach_are_read_again(monkeypatch):
    names = [f"job{n:02}" for n in range(22)]
    read_log = KubernetesOutput.read_log

    async def only_the_last_two(self, job, *others):
        return await (read_log if job.name in names[20:] else out_of_reach)(self, job, *others)

    async with bench(None, *nodes("n0"), *(died(name, "n0") for name in names)) as made:
        made.simulator.logs |= {name: [ECC] for name in names}
        monkeypatch.setattr(KubernetesOutput, "read_log", out_of_reach)
        blind = await made.diagnose(nodes={})
        monkeypatch.setattr(KubernetesOutput, "read_log", only_the_last_two)
        later = await made.diagnose(nodes={})
    assert any("22 failed jobs" in gap.message for gap in blind.gaps)
    assert (later.verdict, later.reason) == ("DEGRADED", "HardwareFailedJobs")


async def test_a_job_that_fails_again_under_its_old_name_is_diagnosed_again():
    async with bench(None, *nodes("n0"), died("bert", "n0", 40)) as made:
        made.simulator.logs["bert"] = ["KeyError: 'label'"]
        assert (await made.diagnose(nodes={})).verdict == "HEALTHY"
        made.simulator.objects[:] = [*nodes("n0"), died("bert", "n0", 5)]
        made.simulator.logs["bert"] = [ECC]
        assert (await made.diagnose(nodes={})).reason == "HardwareFailedJobs"


async def test_agents_of_either_polarity_and_maintenance():
    def with_condition(name, kind, status, **spec):
        made = node(name, **spec)
        made["status"]["conditions"].append(
            {"type": kind, "status": status, "lastTransitionTime": ago(9)}
        )
        return made

    objects = [
        with_condition("sentinel-bad", "GpuMemWatch", "True"),
        with_condition("sentinel-good", "GpuMemWatch", "False", unschedulable=True),
        with_condition("eks-bad", "AcceleratedHardwareReady", "False"),
        with_condition("eks-good", "AcceleratedHardwareReady", "True"),
        node("down", ready="Unknown"),
    ]
    async with bench(None, *objects) as made:
        answer = await made.diagnose(nodes={})
        refused = await made.diagnose(Grant(projects=frozenset({"*"})), nodes={})
    assert verdicts(answer) == {
        "down": ("FAILED", "NodeNotReady"),
        "eks-bad": ("FAILED", "AgentReportsFault"),
        "sentinel-bad": ("FAILED", "AgentReportsFault"),
    }
    assert refused.reason == "AccessDenied"
