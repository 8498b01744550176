"""The table of node health agents. The messages follow the formats in each agent's source."""

import pytest

from gputriage.backends.node_agents import AGENTS, of_event, on_node

STATE = "dgxc.nvidia.com/nvsentinel-state"
HYPERPOD, AUTOPILOT = "sagemaker.amazonaws.com/node-health-status", "autopilot.ibm.com/gpuhealth"


def condition(kind, status="True", reason="", message=""):
    return {"type": kind, "status": status, "reason": reason, "message": message}


@pytest.mark.parametrize(
    ("found", "is_fatal", "xids", "gpu"),
    [
        (condition("GpuMemWatch", message="ErrorCode:DCGM_FR_VOLATILE_DBE_DETECTED GPU:2 Detected 5 errors in GPU 2."), True, (), "2"),
        (condition("SysLogsXIDError", message="ErrorCode:48 GPU:0 a;ErrorCode:145.RLW GPU:1 b;"), True, (48, 145), None),
        (condition("SysLogsXIDError", message="GPU_UUID:GPU-12 NVRM: Xid (PCI:0000:3b:00): 79, pid=1"), True, (79,), None),
        (condition("SysLogsGPUFallenOff", message="NVRM: GPU 00:3b:00.0: fallen off the bus"), True, (), None),
        (condition("SysLogsSXIDError", message="ErrorCode:120 NVSWITCH:0 GPU:4 link"), True, (), "4"),
        (condition("GcmXidErrorsProblem", message="non-critical XID error: 31, XID causes"), False, (31,), None),
        (condition("AcceleratedHardwareReady", "False", "NvidiaXID79Error", "detected XID-48 on it; detected XID-79 on it"), True, (48, 79), None),
        (condition("XidCriticalError", reason='{"119":true,"79":true}', message="boot-1"), True, (79, 119), None),
        (condition("GPUMissing", message="Expected to see 8 GPUs but found 7"), True, (), None),
    ],
)  # fmt: skip
def test_a_bad_condition_is_a_report_with_its_xids_and_gpu(found, is_fatal, xids, gpu):
    (report,) = on_node("n", [found], {}, "boot-1").reports
    assert (report.check, report.times) == (found["type"], 0)
    assert (report.is_fatal, report.xids, report.gpu) == (is_fatal, xids, gpu)


@pytest.mark.parametrize(
    ("conditions", "labels"),
    [
        ([condition("GpuMemWatch", "False")], {}),
        ([condition("GpuMemWatch", "Unknown")], {}),
        ([condition("AcceleratedHardwareReady", "True")], {}),
        ([condition("AcceleratedHardwareReady", "Unknown")], {}),
        ([condition("XidCriticalError", reason='{"79":true}', message="boot-0")], {}),
        ([condition("VMEventScheduled")], {}),
        ([condition("CSPMaintenance")], {STATE: "draining"}),
        ([], {STATE: "remediation-succeeded"}),
        ([], {HYPERPOD: "Unschedulable"}),
        ([], {AUTOPILOT: "TESTING"}),
    ],
)
def test_these_show_an_agent_and_no_fault(conditions, labels):
    watched = on_node("n", conditions, labels, "boot-1")
    assert (watched.reports, len(watched.agents)) == ((), 1)


@pytest.mark.parametrize(
    ("key", "value", "is_fatal"),
    [
        (STATE, "quarantined", False),
        (STATE, "remediation-failed", True),
        (HYPERPOD, "UnschedulablePendingReboot", True),
        (AUTOPILOT, "WARN", False),
        (AUTOPILOT, "EVICT", True),
    ],
)
def test_a_bad_label_is_a_report_with_no_time(key, value, is_fatal):
    (found,) = on_node("n", [], {key: value}).reports
    assert (found.check, found.message, found.is_fatal, found.since) == (key, value, is_fatal, None)


def test_a_fault_of_the_host_is_not_about_gpus():
    found = on_node("n", [condition("KernelDeadlock"), condition("StorageReady", "False")], {})
    assert [(each.is_fatal, each.is_about_gpus) for each in found.reports] == [(True, False)] * 2


def test_an_event_warns_unless_it_is_a_workloads_doing():
    found = of_event("n", "AcceleratedHardwareReady", "NvidiaXID13Warning: unknown", None, 2)
    assert (found.is_fatal, found.xids, found.times) == (False, (13,), 2)
    assert of_event("n", "OOMKilling", "Killed process 7", None, 1) is None
    assert of_event("n", "KernelReady", "AppCrash: segfault", None, 1) is None


@pytest.mark.parametrize("part", ["conditions", "events"])
def test_no_two_agents_claim_a_name(part):
    names = [name for agent in AGENTS for name in getattr(agent, part)]
    assert len(names) == len(set(names))
