"""What node health agents write on a Node and in its Events, a row for each agent."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import NamedTuple

from gputriage.backends import wire
from gputriage.backends.wire import Row
from gputriage.evidence.node_health import AgentReport


class Rating(NamedTuple):
    is_fatal: bool
    is_about_gpus: bool


_GPU_FATAL, _GPU_WARNING = Rating(True, True), Rating(False, True)
_HOST_FATAL, _HOST_WARNING = Rating(True, False), Rating(False, False)


@dataclass(frozen=True)
class Agent:
    """What a row leaves out is no fault, such as maintenance or a workload's OOM kill."""

    name: str
    # By type. None only shows that the agent is there.
    conditions: Mapping[str, Rating | None] = field(default_factory=dict)
    bad_status: str = "True"
    # The key of its label or taint, and the values that state a fault.
    label: str = ""
    values: Mapping[str, Rating] = field(default_factory=dict)
    # While this condition is true, its label is about planned work.
    maintenance: str = ""
    # By reason.
    events: Mapping[str, Rating] = field(default_factory=dict)
    # Its own way to write an Xid, beside the driver's.
    xid: str = ""
    message_is_boot_id: bool = False
    # Its checks are scripts, and one that times out leaves its condition Unknown.
    may_be_unknown: bool = False


def _all(rating: Rating, names: str, form: str = "{}") -> dict[str, Rating]:
    return {form.format(name): rating for name in names.split()}


_NVSENTINEL_CHECKS = (
    "GpuMemWatch GpuThermalWatch GpuPcieWatch GpuPowerWatch GpuInforomWatch GpuSmWatch"
    " GpuNvlinkWatch GpuMcuWatch GpuPmuWatch GpuDriverWatch"
    " SysLogsXIDError SysLogsSXIDError SysLogsGPUFallenOff"
)

AGENTS = (
    Agent(
        "NVSentinel",
        # It makes a condition of a fatal fault, and an Event of any other.
        conditions=_all(_GPU_FATAL, _NVSENTINEL_CHECKS),
        events=_all(_GPU_WARNING, _NVSENTINEL_CHECKS, "{}IsNotHealthy"),
        label="dgxc.nvidia.com/nvsentinel-state",
        values={
            **_all(_GPU_WARNING, "quarantined draining drain-succeeded drain-failed remediating"),
            "remediation-failed": _GPU_FATAL,
        },
        maintenance="CSPMaintenance",
        xid=r"ErrorCode:(\d{1,3})\b",
    ),
    Agent(
        "GCM",
        conditions={
            **_all(
                _GPU_FATAL, "SmiEcc SmiDisconnected DcgmiNvlinkStatus DcgmiDiag", "Gcm{}Problem"
            ),
            # An application can set off either.
            **_all(_GPU_WARNING, "XidErrors ProcZombie", "Gcm{}Problem"),
        },
        may_be_unknown=True,
    ),
    Agent(
        "node-problem-detector",
        conditions=_all(
            _HOST_FATAL, "KernelDeadlock ReadonlyFilesystem XfsShutdown CperHardwareErrorFatal"
        ),
        events=_all(_HOST_WARNING, "KernelOops MemoryReadError Ext4Error IOError"),
    ),
    Agent(
        "EKS node monitoring agent",
        conditions={
            "AcceleratedHardwareReady": _GPU_FATAL,
            **_all(_HOST_FATAL, "Kernel Networking Storage ContainerRuntime", "{}Ready"),
        },
        bad_status="False",
        # Its warnings about the host are mostly about workloads, such as a crash or a probe.
        events={"AcceleratedHardwareReady": _GPU_WARNING},
        xid=r"NvidiaXID(\d{1,3})(?:Error|Warning)",
    ),
    Agent(
        "GKE device plugin",
        conditions={"XidCriticalError": _GPU_FATAL},
        events={"XIDError": _GPU_WARNING},
        xid=r'"(\d{1,3})": ?true',
        message_is_boot_id=True,
    ),
    Agent(
        "AKS node problem detector",
        conditions={
            **_all(_GPU_FATAL, "GPUMissing NVLinkStatusInactive"),
            # XIDErrors is any Xid in the kernel's log, an application's too.
            **_all(_GPU_WARNING, "XIDErrors GPUClockThrottling UnhealthyNvidiaDevicePlugin"),
            "IBLinkFlapping": _HOST_WARNING,
            "FilesystemCorruptionProblem": _HOST_FATAL,
            "VMEventScheduled": None,
        },
        may_be_unknown=True,
    ),
    Agent(
        "HyperPod",
        label="sagemaker.amazonaws.com/node-health-status",
        # Plain Unschedulable is a node under test.
        values=_all(_GPU_FATAL, "Replacement Reboot", "UnschedulablePending{}"),
    ),
    Agent(
        "IBM Autopilot",
        label="autopilot.ibm.com/gpuhealth",
        values={"EVICT": _GPU_FATAL, **_all(_GPU_WARNING, "WARN ERR")},
    ),
)

_BY_CONDITION = {kind: agent for agent in AGENTS for kind in agent.conditions}
_BY_EVENT = {reason: agent for agent in AGENTS for reason in agent.events}
_LABELLERS = tuple(agent for agent in AGENTS if agent.label)
# Such as "Xid (PCI:0000:3b:00): 79", "XID-79", "XID=79" and "XID error: 79".
_XID = r"(?i)\bxid(?: errors?)?(?: \(PCI:[^)]{0,20}\))?[ :=-]{1,3}(\d{1,3})\b"
# Not the start of a UUID or of a PCI address.
_GPU = re.compile(r"\bGPU[: ](\d{1,2})(?![\w-]|:\w)")
_LONGEST_MESSAGE = 1024
_ABSENT = {"status": "False"}


class Watched(NamedTuple):
    reports: tuple[AgentReport, ...]
    agents: tuple[str, ...]


def on_node(
    node: str, conditions: Iterable[Row], labels: Mapping[str, str], boot_id: str = ""
) -> Watched:
    """The lasting faults of a node, and the agents that have left any mark on it.

    A condition with no status is True or Unknown, which is how Run:ai passes them on.
    """
    reports, agents = [], {}
    by_type = {wire.text(each, "type"): each for each in conditions if each.get("type")}
    for kind, found in by_type.items():
        if agent := _BY_CONDITION.get(kind):
            agents[agent.name] = True
            if found.get("status", "True") == agent.bad_status:
                reports.append(_of_condition(node, agent, found, boot_id))
    for agent in _LABELLERS:
        if value := labels.get(agent.label):
            agents[agent.name] = True
            is_planned = by_type.get(agent.maintenance, _ABSENT).get("status", "True") == "True"
            if value in agent.values and not is_planned:
                reports.append(_report(node, agent, agent.label, agent.values[value], value))
    return Watched(tuple(filter(None, reports)), tuple(agents))


def of_event(
    node: str, reason: str, message: str, time: datetime | None, times: int
) -> AgentReport | None:
    """For an Event of any type but Normal. None if no agent reports a fault by that reason."""
    if agent := _BY_EVENT.get(reason):
        report = _report(node, agent, reason, agent.events[reason], message)
        return replace(report, since=time, times=times)
    return None


def of_platform(node: str, platform: str, check: str, message: str) -> AgentReport:
    """For a platform that itself says that a node is broken."""
    rating = _GPU_FATAL if re.search(r"(?i)gpu|\bxid", message) else _HOST_FATAL
    return _report(node, Agent(platform), check, rating, message)


def _of_condition(node: str, agent: Agent, found: Row, boot_id: str) -> AgentReport | None:
    kind, reason, message = (wire.text(found, key) for key in ("type", "reason", "message"))
    if agent.message_is_boot_id:
        if boot_id and message and message != boot_id:
            return None
        message = ""
    if (rating := agent.conditions[kind]) is None:
        return None
    if agent.may_be_unknown and "status" not in found:
        rating = rating._replace(is_fatal=False)
    # A reason that only repeats the type adds nothing.
    words = ": ".join(filter(None, ("" if reason.startswith(kind) else reason, message)))
    report = _report(node, agent, kind, rating, words)
    return replace(report, since=wire.moment(found, "lastTransitionTime"))


def _report(node: str, agent: Agent, check: str, rating: Rating, message: str) -> AgentReport:
    message = message[:_LONGEST_MESSAGE]
    # An NVSwitch's SXids are another series of numbers.
    patterns = () if "SXID" in check else filter(None, (agent.xid, _XID))
    xids = {int(code) for pattern in patterns for code in re.findall(pattern, message)}
    gpus = set(_GPU.findall(message))
    return AgentReport(
        node=node,
        agent=agent.name,
        check=check,
        is_fatal=rating.is_fatal,
        xids=tuple(sorted(xids - {0})),
        gpu=gpus.pop() if len(gpus) == 1 else None,
        message=message,
        is_about_gpus=rating.is_about_gpus,
    )
