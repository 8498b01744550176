"""One thing that is wrong with a node."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from gputriage.model.findings import Quote
from gputriage.model.reasons import Reason, Verdict

# Who reports a fault, where that is no agent.
NODE, METRICS, KUBELET, JOBS = "node", "metrics", "kubelet", "jobs"


@dataclass(frozen=True, slots=True)
class Fault:
    reason: Reason
    # It proves the node faulty. Otherwise it makes it suspect.
    is_proof: bool
    # A clause that can follow the node's name and a colon.
    message: str
    source: str
    action: str
    gpu: str | None = None
    xid: int | None = None
    since: datetime | None = None
    quotes: tuple[Quote, ...] = ()


def verdict_of(faults: Iterable[Fault]) -> Verdict:
    proofs = [fault.is_proof for fault in faults]
    return Verdict.FAILED if any(proofs) else Verdict.DEGRADED if proofs else Verdict.HEALTHY
