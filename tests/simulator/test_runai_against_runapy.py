"""NVIDIA's own client calls the simulator, and its models accept the replies."""

import importlib
from datetime import UTC, datetime, timedelta

import pytest

from gputriage.simulator.runai import RunaiSimulator, load_scenario
from gputriage.simulator.runai.scenario import Workload
from gputriage.simulator.server import in_thread

LAB = load_scenario("lab")
CLUSTER = LAB.clusters[0].id
PINNED = next(workload.id for workload in LAB.workloads if workload.name == "detector")
HOUR = {"start": "2026-01-01T00:00:00Z", "end": "2026-01-01T01:00:00Z"}

ASKED = {"number": 4, "min": 2, "max": 4, "parallelism": 4, "completions": 8}
CLEANED = Workload(name="cleaned", phase="Failed", pods_deleted=5, fields={"requestedPods": ASKED})
IDLE = Workload(name="idle", phase="Running", minutes=600, utilization=0, busy_until=540)
UNSAMPLED = Workload(
    name="part", type="Inference", phase="Running", pods=[0.5], containers=["queue-proxy", "part"]
)
RESUMED, UNREADY, *_ = load_scenario("interrupted").workloads
DELETED = Workload(name="deleted", phase="Failed", ran=20, deleted=5)
LAB.workloads += [CLEANED, IDLE, UNSAMPLED, RESUMED, UNREADY, DELETED]
LAB.nodes[0].conditions, LAB.nodes[0].messages = ["GpuMemWatch"], {"GpuMemWatch": "GPU:1"}
LAB.nodes[0].taints = ["autopilot.ibm.com/gpuhealth=EVICT"]


def sdk(module):
    # Not at collection, where every worker would spend seconds on it.
    return importlib.import_module(f"runai.{module}")


@pytest.fixture(scope="module")
def models():
    return sdk("models")


@pytest.fixture(scope="module")
def client():
    with in_thread(RunaiSimulator(LAB)) as simulator:
        configuration = sdk("configuration").Configuration(
            client_id=simulator.tokens.client_id,
            client_secret=simulator.tokens.client_secret,
            runai_base_url=simulator.url,
        )
        yield sdk("runai_client").RunaiClient(sdk("api_client").ApiClient(configuration))


def test_clusters_pools_and_nodes(client, models):
    (cluster,) = client.organizations.clusters.get_clusters().data
    assert models.DisplayedCluster.from_dict(cluster).name == "lab"
    pools = client.organizations.node_pools.get_nodepools(filter_by=[f"clusterId=={CLUSTER}"]).data
    assert len(models.GetNodepools200Response.from_dict(pools).nodepools) == 6
    nodes = client.organizations.nodes.get_nodes(CLUSTER).data
    assert len(models.Nodes.from_dict(nodes).nodes) == 14


def test_telemetry_and_metrics(client, models):
    free = client.organizations.nodes.get_node_telemetry(
        telemetry_type="FREE_GPUS", cluster_id=CLUSTER, group_by=["Nodepool"]
    ).data
    by_pool = {v.groups[0].value: v.value for v in models.TelemetryResponse.from_dict(free).values}
    assert by_pool["train-pool"] == "20", "Run:ai counts the GPUs of dead nodes as free"
    metrics = client.organizations.clusters.get_cluster_metrics(
        CLUSTER, metric_type=["GPU_UTILIZATION"], **HOUR
    ).data
    assert models.MetricsResponse.from_dict(metrics).measurements[0].values[0].value == "39.0"


def test_workloads_pods_and_events(client, models):
    page = client.workloads.workloads.get_workloads(filter_by=["phase==Pending"], limit=5).data
    parsed = models.GetWorkloads200Response.from_dict(page)
    assert (len(parsed.workloads), parsed.next) == (5, 5)
    pods = client.workloads.pods.get_workload_pods(PINNED).data
    assert models.ListPods200Response.from_dict(pods).pods[0].requested_resources.gpu.request == 2
    events = client.workloads.events.get_workload_events(PINNED).data
    assert len(models.GetWorkloadEvents200Response.from_dict(events).events) == 21


def test_requested_and_deleted_pods(client, models):
    row = client.workloads.workloads.get_workload(CLEANED.id).data
    assert models.Workload.from_dict(row).requested_pods.to_dict() == ASKED
    assert client.workloads.pods.get_workload_pods(CLEANED.id).data["pods"] == []
    deleted = client.workloads.pods.get_workload_pods(CLEANED.id, deleted=True).data
    assert models.ListPods200Response.from_dict(deleted).pods[0].deleted_at


def test_a_preempted_workloads_history_running_time_and_deleted_pod(client, models):
    reply = client.workloads.events.get_workload_history(RESUMED.id, limit=500).data
    specs = [each.spec for each in models.GetWorkloadHistory200Response.from_dict(reply).records]
    phases = [spec.phase_update.phase for spec in specs if spec.phase_update]
    assert phases == ["Running", "Pending", "Running", "Pending"]
    (event,) = (spec.event for spec in specs if spec.event)
    assert (event.reason, event.involved_object.kind) == ("Evict", "PodGroup")
    row = client.workloads.workloads.get_workload(RESUMED.id).data
    assert models.Workload.from_dict(row).total_running_time_seconds == (150 + 25) * 60
    deleted = client.workloads.pods.get_workload_pods(RESUMED.id, deleted=True).data
    (pod,) = models.ListPods200Response.from_dict(deleted).pods
    assert pod.deleted_at - pod.containers[0].started_at == timedelta(minutes=150)


def test_a_server_whose_pod_runs_but_is_not_ready(client, models):
    row = models.Workload.from_dict(client.workloads.workloads.get_workload(UNREADY.id).data)
    assert (row.category, row.phase, row.running_pods) == ("Deploy", "Initializing", 1)


def test_an_agents_condition_and_taint(client, models):
    node = models.Nodes.from_dict(client.organizations.nodes.get_nodes(CLUSTER).data).nodes[0]
    assert (node.conditions[0].message, node.taints[0].value) == ("GPU:1", "EVICT")


def test_a_workloads_metrics_and_idle_gpus(client, models):
    now, kinds = datetime.now(UTC), models.WorkloadMetricType
    wanted = [kinds.GPU_UTILIZATION, kinds.GPU_MEMORY_USAGE_BYTES, kinds.GPU_MEMORY_REQUEST_BYTES]
    start, end = (f"{time:%FT%TZ}" for time in (now - timedelta(minutes=570), now))
    reply = client.workloads.workloads.get_workload_metrics(
        IDLE.id, [",".join(kind.value for kind in wanted)], start, end, number_of_samples=3
    )
    series = models.MetricsResponse.from_dict(reply.data).measurements
    assert [each.type for each in series] == [kind.value for kind in wanted]
    assert [float(sample.value) for sample in series[0].values] == [90, 0, 0]
    row = client.workloads.workloads.get_workload(IDLE.id).data
    assert models.Workload.from_dict(row).idle_allocated_gpus == 1


def test_a_category_containers_and_the_zeros_of_an_unsampled_fraction(client, models):
    row = client.workloads.workloads.get_workload(UNSAMPLED.id).data
    assert models.Workload.from_dict(row).category == "Deploy"
    pods = client.workloads.pods.get_workload_pods(UNSAMPLED.id).data
    (pod,) = models.ListPods200Response.from_dict(pods).pods
    assert [each.name for each in pod.containers] == UNSAMPLED.containers
    now = datetime.now(UTC)
    start, end = (f"{time:%FT%TZ}" for time in (now - timedelta(minutes=10), now))
    reply = client.workloads.workloads.get_workload_metrics(
        UNSAMPLED.id, ["GPU_UTILIZATION,GPU_MEMORY_USAGE_BYTES"], start, end, number_of_samples=2
    )
    series = models.MetricsResponse.from_dict(reply.data).measurements
    assert [[float(sample.value) for sample in each.values] for each in series] == [[0, 0], [0, 0]]


def test_ended_pods_newest_first(client, models):
    reply = client.workloads.pods.list_pods(
        completed="true", sort_by="createdAt", sort_order="desc"
    )
    pods = models.ListPods200Response.from_dict(reply.data).pods
    assert [pod.node_name for pod in pods] == ["train-3", "train-3"]


def test_deleted_workloads_are_listed_apart(client, models):
    lately = [f"deletedAt>={HOUR['start']}"]
    reply = client.workloads.workloads.get_workloads(deleted=True, filter_by=lately).data
    (workload,) = models.GetWorkloads200Response.from_dict(reply).workloads
    assert (workload.id, workload.total_running_time_seconds) == (DELETED.id, 1200)
    assert workload.deleted_at > workload.phase_updated_at
