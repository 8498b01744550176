"""The faults that a node's GPU readings show, other than Xids."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from gputriage.evidence.node_health import GpuSign, SignKind
from gputriage.model.reasons import Reason
from gputriage.rules.nodes.fault import METRICS, DetectedFault
from gputriage.rules.nodes.xids import Action

# A reading that has not been seen for this long is gone.
_FRESH = timedelta(minutes=10)


class _SignRule(NamedTuple):
    reason: Reason
    is_proof: bool
    words: str
    action: str
    least: float = 0


_CHECK_LINKS = "Run dcgmi diag -r 2 there, and have the GPU's links or its seating checked"
# No vendor publishes a figure for link errors. These allow for the few that healthy links have.
_RULES = {
    SignKind.REMAP_FAILED: _SignRule(
        Reason.ROW_REMAP_FAILED, True, "could not remap a bad memory row", Action.REPLACE
    ),
    SignKind.UNHEALTHY: _SignRule(
        Reason.AGENT_REPORTS_FAULT, True, "fails its exporter's health check", Action.RESET
    ),
    SignKind.REMAP_PENDING: _SignRule(
        Reason.ROW_REMAP_PENDING,
        False,
        "has bad memory that stays in use until the GPU is reset",
        Action.RESET,
    ),
    SignKind.UNCORRECTABLE_ERRORS: _SignRule(
        Reason.UNCORRECTABLE_ERRORS,
        False,
        "counts {:.0f} uncorrectable memory errors",
        Action.MEMORY,
    ),
    SignKind.THROTTLED: _SignRule(
        Reason.GPUS_THROTTLED,
        False,
        "was slowed by its hardware for {:.0%} of the last 10 minutes",
        "Have the node's cooling and power supply checked",
        least=0.5,
    ),
    SignKind.NVLINK_ERRORS: _SignRule(
        Reason.LINK_ERRORS_GROWING, False, "had {:.0f} NVLink errors in an hour", _CHECK_LINKS, 10
    ),
    SignKind.PCIE_REPLAYS: _SignRule(
        Reason.LINK_ERRORS_GROWING, False, "had {:.0f} PCIe replays in an hour", _CHECK_LINKS, 50
    ),
}


def gpu_faults(signs: Sequence[GpuSign], now: datetime) -> Iterator[DetectedFault]:
    for sign in signs:
        rule = _RULES.get(sign.kind)
        if rule and is_current(sign, now) and sign.amount >= rule.least:
            yield DetectedFault(
                rule.reason,
                rule.is_proof,
                f"{gpu_named(sign)} {rule.words.format(sign.amount)}",
                METRICS,
                rule.action,
                gpu=sign.gpu or None,
                since=sign.first_seen if sign.is_dated else None,
            )


def gpu_named(sign: GpuSign) -> str:
    return f"GPU {sign.gpu}" if sign.gpu else "a GPU"


def is_current(sign: GpuSign, now: datetime) -> bool:
    return sign.last_seen is None or now - sign.last_seen < _FRESH
