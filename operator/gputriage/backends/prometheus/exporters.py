"""What dcgm-exporter and AMD's device-metrics-exporter call things."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from gputriage.backends.prometheus.api import Labels
from gputriage.evidence.node_health import SignKind

# From here up a value is DCGM's "blank", "not found", "not supported" or "not permitted".
SENTINEL = 0x7FFFFFF0


def _amd(name: str) -> tuple[str, str]:
    return name, f"amd_{name}"


GPU_UTIL = "DCGM_FI_DEV_GPU_UTIL"
# All that a MIG instance has.
ENGINE = "DCGM_FI_PROF_GR_ENGINE_ACTIVE"
# With the factor that gives percent. Of those that a GPU has, the first counts.
UTILIZATION = {GPU_UTIL: 1, ENGINE: 100, **dict.fromkeys(_amd("gpu_gfx_activity"), 1)}
MEMORY_USED = ("DCGM_FI_DEV_FB_USED", *_amd("gpu_used_vram"))
MEMORY_FREE = ("DCGM_FI_DEV_FB_FREE", *_amd("gpu_free_vram"))
XID = "DCGM_FI_DEV_XID_ERRORS"


@dataclass(frozen=True)
class State:
    """A metric whose history is read."""

    kind: SignKind
    # The values that show the sign.
    least: float = 1
    most: float = SENTINEL - 1
    # It counts over the GPU's whole life, so only its growth shows the sign.
    is_lifelong: bool = False


STATES = {
    XID: State(SignKind.XID),
    "DCGM_FI_DEV_ROW_REMAP_FAILURE": State(SignKind.REMAP_FAILED),
    "DCGM_FI_DEV_ROW_REMAP_PENDING": State(SignKind.REMAP_PENDING),
    "DCGM_FI_DEV_RETIRED_PENDING": State(SignKind.REMAP_PENDING),
    "DCGM_FI_DEV_ECC_DBE_VOL_TOTAL": State(SignKind.UNCORRECTABLE_ERRORS),
    # 10 is only a warning.
    "DCGM_EXP_GPU_HEALTH_STATUS": State(SignKind.UNHEALTHY, least=20),
    **dict.fromkeys(_amd("gpu_health"), State(SignKind.UNHEALTHY, least=0, most=0)),
    **dict.fromkeys(
        _amd("gpu_ecc_uncorrect_total"), State(SignKind.UNCORRECTABLE_ERRORS, is_lifelong=True)
    ),
}
LINK_COUNTERS = {
    **{
        f"DCGM_FI_DEV_NVLINK_{error}_ERROR_COUNT_TOTAL": SignKind.NVLINK_ERRORS
        for error in ("CRC_FLIT", "CRC_DATA", "REPLAY", "RECOVERY")
    },
    "DCGM_FI_DEV_PCIE_REPLAY_COUNTER": SignKind.PCIE_REPLAYS,
    **dict.fromkeys(_amd("pcie_replay_count"), SignKind.PCIE_REPLAYS),
}
# Bit masks, under the new name and the old.
CLOCK_REASONS = ("DCGM_FI_DEV_CLOCKS_EVENT_REASONS", "DCGM_FI_DEV_CLOCK_THROTTLE_REASONS")
KINDS = {
    **{metric: state.kind for metric, state in STATES.items()},
    **LINK_COUNTERS,
    **dict.fromkeys(CLOCK_REASONS, SignKind.THROTTLED),
}

# In each, the first that a series has counts.
HOST_LABELS = ("Hostname", "hostname", "kubernetes_node", "node", "node_name", "nodename")
INDEX_LABELS = ("gpu", "gpu_id")
ID_LABELS = ("UUID", "uuid", "gpu_uuid", "serial_number")
NAMESPACE_LABELS = ("exported_namespace", "pod_namespace", "namespace")
POD_LABELS = ("exported_pod", "pod_name", "pod")

SLICE_LABELS = ("GPU_I_ID", "gpu_partition_id")
GPU_LABELS = (*HOST_LABELS, *INDEX_LABELS, *ID_LABELS)

# The exporter's own pod: `pod` on a GPU that nobody holds, and its host name without NODE_NAME.
_EXPORTER = re.compile(r"(dcgm|metrics)-exporter")


def first_of(labels: Labels, names: Iterable[str]) -> str:
    return next((str(labels[name]) for name in names if labels.get(name)), "")


def node_of(labels: Labels) -> str:
    hosts = [str(labels[name]) for name in HOST_LABELS if labels.get(name)]
    return min(hosts, key=lambda host: bool(_EXPORTER.search(host)), default="")


def holder_named(namespace: str, pod: str) -> str:
    """Empty if no workload holds the GPU."""
    return f"{namespace}/{pod}" if pod and not _EXPORTER.search(pod) else ""


def holder_in(labels: Labels) -> str:
    return holder_named(first_of(labels, NAMESPACE_LABELS), first_of(labels, POD_LABELS))


def memory_beside(metric: str) -> str:
    """The metric of memory in use that the same exporter has: it begins with the same word."""
    return next(name for name in MEMORY_USED if name.split("_")[0] == metric.split("_")[0])


@dataclass(frozen=True, order=True)
class Gpu:
    node: str
    index: str
    # So that a card does not inherit the history of the one that it replaced.
    id: str

    @staticmethod
    def of(labels: Labels) -> "Gpu":
        return Gpu(node_of(labels), first_of(labels, INDEX_LABELS), first_of(labels, ID_LABELS))
