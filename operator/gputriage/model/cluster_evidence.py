"""Platform-neutral facts about a cluster. None always means "not known", never zero."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from enum import Enum, auto

from gputriage.model.findings import Gap, OutputQuote, Quote


class PoolState(Enum):
    READY = auto()
    EMPTY = auto()
    CHANGING = auto()
    MISSING_PREREQUISITES = auto()
    UNSCHEDULABLE = auto()
    SCHEDULER_DOWN = auto()
    UNRECOGNIZED = auto()


@dataclass(frozen=True, slots=True)
class Pool:
    name: str
    state: PoolState = PoolState.READY
    phase: str | None = None
    message: str = ""
    is_default: bool = False
    utilization: float | None = None
    # The platform says that it has nodes, whether or not the node list shows them.
    has_nodes: bool = False


@dataclass(frozen=True, slots=True)
class Taint:
    key: str
    effect: str
    value: str = ""


@dataclass(frozen=True, slots=True)
class Toleration:
    key: str = ""
    operator: str = "Equal"
    value: str = ""
    effect: str = ""


@dataclass(frozen=True, slots=True)
class LabelRule:
    key: str
    operator: str
    values: tuple[str, ...] = ()


# A node must pass every rule of at least one term.
Affinity = tuple[tuple[LabelRule, ...], ...]


def describe_affinity(affinity: Affinity) -> str:
    return "node affinity " + " or ".join(
        " and ".join(f"{r.key} {r.operator} {','.join(r.values)}".strip() for r in term)
        for term in affinity
    )


@dataclass(frozen=True, slots=True)
class Node:
    name: str
    pool: str
    gpus: int
    # Ready and uncordoned. None for a state that the collector does not know.
    schedulable: bool | None = True
    status: str = "Ready"
    conditions: tuple[str, ...] = ()
    maintenance: bool = False
    allocated_gpus: float | None = None
    idle_gpus: int | None = None
    taints: tuple[Taint, ...] = ()
    labels: Mapping[str, str] = field(default_factory=dict)
    # If not, a key that is missing from `labels` may still be on the node.
    shows_all_labels: bool = False
    # GPUs that its device plugin has marked unhealthy.
    withdrawn_gpus: int = 0
    # What is left of each resource, where the platform shows that.
    spare: Mapping[str, float] | None = None

    @property
    def lost_gpus(self) -> int:
        return self.gpus if self.schedulable is False else self.withdrawn_gpus


@dataclass(frozen=True, slots=True)
class PodRequest:
    """What one unplaced pod asks of a node."""

    gpus: float | None
    # It asks for an amount of GPU memory; `gpus` is then the whole devices that surely hold it.
    by_memory: bool = False
    tolerations: tuple[Toleration, ...] | None = ()
    affinity: Affinity = ()
    # Every resource that it asks for, CPU and memory included, where the platform shows that.
    needs: tuple[tuple[str, float], ...] = ()


@dataclass(frozen=True, slots=True)
class Message:
    """Something that the platform said about a workload."""

    source: str
    text: str = ""
    code: str = ""
    # None for a standing statement, such as a phase message.
    time: datetime | None = None
    warning: bool = True
    # Controllers copy termination messages and log tails into their own messages. So only a
    # collector that knows the writer never sees a job's output may clear this.
    may_hold_output: bool = True

    @property
    def quote(self) -> Quote:
        kind = OutputQuote if self.may_hold_output and self.text else Quote
        return kind(source=self.source, text=self.text or self.code)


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
    # Where a queue admits jobs one by one: whether this one heads it. None if there is no such queue.
    heads_queue: bool | None = None
    kind: str = ""
    # What the backend needs to address it.
    handle: tuple[str, ...] = ()
    messages: tuple[Message, ...] = ()


@dataclass(frozen=True, slots=True)
class Inspection:
    """The closer look at a pending workload, which costs calls of its own."""

    events: tuple[Message, ...]
    # Placement constraints in its spec, in words. None until they are asked for.
    pins: tuple[str, ...] | None = None
    # Set when some or all of the events could not be read.
    gap: Gap | None = None
    # Something else that could not be read, and that the verdict does without.
    lesser_gap: Gap | None = None
    # The checks between it and the scheduler, by name, and whether each passed.
    quota_checks: tuple[tuple[str, bool], ...] = ()
    # Read for an earlier run. It may explain a wait, but never proves a pool stuck by itself.
    remembered: bool = False


@dataclass(frozen=True, slots=True)
class FailedWorkload:
    id: str
    name: str
    nodes: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class ClusterEvidence:
    id: str
    as_of: datetime
    pools: tuple[Pool, ...]
    nodes: tuple[Node, ...]
    # None when the list could not be read, or not to its end.
    pending: tuple[PendingWorkload, ...] | None
    name: str | None = None
    # Not running yet, but not waiting for the scheduler either: being created or initialised.
    starting_count: int = 0
    failed_count: int | None = None
    failed: tuple[FailedWorkload, ...] = ()
    utilization: float | None = None
    # Trouble that the platform reports with its own services.
    platform_issues: tuple[str, ...] = ()
    gaps: tuple[Gap, ...] = ()
