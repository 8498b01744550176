"""Work that waits to start."""

from dataclasses import dataclass, field
from datetime import datetime

from gputriage.evidence.base import Gaps, Handle
from gputriage.evidence.messages import Message
from gputriage.evidence.placement import PodRequest
from gputriage.evidence.quotas import Quantities, QuotaReading
from gputriage.model.reasons import Reason


@dataclass(frozen=True, slots=True)
class PendingWorkload:
    id: str
    name: str
    since: datetime
    project: str | None = None
    created: datetime | None = None
    # Alternatives. Empty means the default pool.
    pools: tuple[str, ...] = ()
    # It names no pool, and belongs to each one with a node that it may use.
    goes_where_allowed: bool = False
    total_gpus: float | None = None
    by_memory: bool = False
    pod_count: int = 1
    # Its unplaced pods. None when they could not be read.
    pods: tuple[PodRequest, ...] | None = None
    # Pods that it asks for but that do not exist yet.
    missing_pods: int = 0
    # Its pods start together or not at all.
    gang: bool = True
    kind: str = ""
    # False for one on public resources, or one that is not queued now.
    is_pooled: bool = True
    # Where its pools are listed, if not in the backend's own cluster or workspace.
    scope: str = ""
    # Accepted by the platform, but with no pods and no place in a queue yet.
    unadmitted: bool = False
    scheduler: str = ""
    # How long its scheduler may take to give a reason. Until then, silence accuses nobody.
    grace_seconds: float = 5
    preemptible: bool | None = None
    # Its total request, named like a quota's figures.
    demand: Quantities = field(default_factory=dict, hash=False)
    # What the list of waiting work shows of its quota and its turn.
    quota_checks: tuple[QuotaReading, ...] = ()
    messages: tuple[Message, ...] = ()
    handle: Handle = field(default_factory=dict, hash=False)


@dataclass(frozen=True, slots=True)
class WaitingList:
    workloads: tuple[PendingWorkload, ...]
    gaps: Gaps = ()


@dataclass(frozen=True, slots=True)
class PassedOver:
    """Nodes that the platform says cannot take a workload, for one reason."""

    # The platform's own name for the reason, then ours and the same in words.
    name: str
    reason: Reason
    words: str
    count: int


@dataclass(frozen=True, slots=True)
class Inspection:
    """The closer look at a waiting workload, which costs calls of its own."""

    events: tuple[Message, ...] = ()
    # The placement constraints in its spec, in words. None until they are asked for.
    constraints: tuple[str, ...] | None = None
    # The platform's own verdict on every check between it and the scheduler.
    quota_checks: tuple[QuotaReading, ...] = ()
    passed_over: tuple[PassedOver, ...] = ()
    gaps: Gaps = ()

    @property
    def is_complete(self) -> bool:
        return not any(gap.essential for gap in self.gaps)
