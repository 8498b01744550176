import pytest

from gputriage.rules.messages import counted_reasons, read_message
from tests.support.cases import load


@pytest.mark.parametrize("case", load("pending"), ids=lambda case: case["id"])
def test_cases(case):
    assert read_message(case["message"]).pending_class == case["class"]


@pytest.mark.parametrize(
    ("message", "reason"),
    [
        ("0/3 nodes are available: 1 node(s) had untolerated taint(s), 2 Insufficient nvidia.com/gpu. no new claims to deallocate, preemption: 0/3 nodes are available", "PoolFull"),
        ("0/4 nodes are available: 1 node(s) had taint {node-role.kubernetes.io/master: }, that the pod didn't tolerate, 3 node(s) didn't match Pod's node affinity.", "PlacementMismatch"),
        ("0/4 nodes are available: 1 node(s) had untolerated taint {node.kubernetes.io/unreachable: }, 3 node(s) didn't match Pod's node affinity/selector.", "NodesUnavailable"),
        ("0/2 nodes are available: 2 node(s) were unschedulable.", "NodesUnavailable"),
        ("0/6 nodes are available: pod has unbound immediate PersistentVolumeClaims. preemption: 0/6 nodes are available: 6 Preemption is not helpful for scheduling.", "VolumeUnavailable"),
        ("0/3 nodes are available: 3 node(s) had volume node affinity conflict.", "VolumeUnavailable"),
        ('0/3 nodes are available: persistentvolumeclaim "data" not found.', "VolumeUnavailable"),
        ("0/1 nodes are available: 1 Too many pods.", "PoolFull"),
        ("0/2 nodes are available: 2 cannot allocate all claims.", "PoolFull"),
        ("no nodes available to schedule pods", "NodesUnavailable"),
        ("no nodes with enough resources were found: 2 node is unschedulable. \n1 node has NotReady condition.", "NodesUnavailable"),
        ("no nodes with enough resources were found: 4 node(s) didn't have enough resources: GPU memory.", "RequestTooLarge"),
        ("no nodes with enough resources were found.\n<a>: Node didn't have enough resources: GPUs, requested: 2, used: 8, capacity: 8.\n<b>: node(s) didn't match Pod's node affinity/selector.", "PoolFull"),
        ("Scheduling conditions were not met for pod a/b:\nConfigMap: Missing required configmaps: [c].", "ConfigMissing"),
        ("Scheduling conditions were not met for pod a/b:\nPodTopologySpread: something new.", "PlacementMismatch"),
        ("no nodes with enough resources were found.\n<a>: Node didn't have enough resources: GPUs, requested: 1, used: 8, capacity: 8, Node didn't have enough resources: Each gpu on the node has a gpu memory capacity of 24500 Mib. 40000 Mib of gpu memory has been requested..", "RequestTooLarge"),
        ("0/3 nodes are available: 3 node(s) were out of disk space.", "NodesUnavailable"),
        ("0/3 nodes are available: 3 PodFitsHostPorts.", "PlacementMismatch"),
        ("0/3 nodes are available: 3 NoVolumeZoneConflict.", "VolumeUnavailable"),
        ("0/3 nodes are available: 3 node(s) didn't match pod affinity/anti-affinity.", "PlacementMismatch"),
        ("pod group is not ready, 2 Pending, 2 minAvailable; Pending: 2 Unschedulable", "PoolFull"),
        ('failed to get sandbox runtime: no runtime for "nvidia" is configured', "ConfigMissing"),
        ("Queue 'team-x' does not exist", "QueueUnavailable"),
        ("Requested topology racks does not exist", "ConfigMissing"),
        ("topology racks, requirement rack couldn't be satisfied for job <a/b>: node-group r1 can allocate only 2 of 4 required pods", "PoolFull"),
        ("Workload is within its preemption delay window (5m) and may not trigger evictions before noon", "PoolFull"),
        ("all nodes are unavailable: 3 node(s) resource fit failed.", "PoolFull"),
        ("1/1 tasks in gang unschedulable: pod group is not ready, 1 Pending, 4 minAvailable; Pending: 1 Unschedulable", "GangIncomplete"),
        ("2/2 tasks in gang unschedulable: pod group is not ready, 2 Pending, 2 minAvailable; Pending: 1 Schedulable, 1 Unschedulable", "PoolFull"),
        ("Not enough valid tasks for gang-scheduling, valid: 1, min: 2", "GangIncomplete"),
        ("couldn't assign flavors to pod set main: insufficient unused quota for nvidia.com/gpu in flavor a100, 8 more needed", "OverQuota"),
        ("pod didn't trigger scale-up: 2 node(s) didn't match Pod's node affinity/selector", "PlacementMismatch"),
        ('Failed to pull image "x:1": rpc error: code = NotFound', "ImageUnavailable"),
        ('Error creating: pods "a" is forbidden: violates PodSecurity "restricted:latest"', "PolicyDenied"),
        ('MountVolume.SetUp failed for volume "data" : mount failed: exit status 32', "VolumeUnavailable"),
    ],
)  # fmt: skip
def test_other_wordings(message, reason):
    assert read_message(message).reason == reason


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("Scheduled", "Successfully assigned a/b to gpu-1"),
        ("SuccessfulCreate", "Created pod: taint-test-0"),
        ("PodGroupCreated", "Created the pod group affinity-study"),
        ("Evict", "Pod a/b was preempted by higher priority workload a/c"),
        ("", "PyTorchJob heron is created."),
    ],
)
def test_routine_messages_say_nothing(code, message):
    assert read_message(message, code) is None


@pytest.mark.parametrize("name", ["affinity-study", "over-quota-test", "taint"])
@pytest.mark.parametrize(
    "template",
    [
        "Resources were not found for pod team/{}-0 due to: no nodes with enough resources were found.",
        "Node-Pool '{}': no nodes with enough resources were found",
        "Pod {}/heron-0 can possibly be assigned to node-1",
        "1/1 tasks in gang unschedulable. Origin reason is {}-0: 0/1 nodes are unavailable: 1 Insufficient cpu.",
    ],
)
def test_a_name_is_no_reason(template, name):
    assert read_message(template.format(name)).pending_class == "CAPACITY"


def test_counts_leave_out_the_preemption_tail():
    message = (
        "0/3 nodes are available: 1 Insufficient cpu, 2 Too many pods. preemption: 3 No victims."
    )
    assert counted_reasons(message) == {"Insufficient cpu": 1, "Too many pods": 2}
