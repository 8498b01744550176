"""A cluster's pools and nodes."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum, auto

from gputriage.evidence.base import Gaps
from gputriage.evidence.placement import Taint


class PoolState(StrEnum):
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
    # The platform says that it has nodes, whether or not the node list shows them.
    has_nodes: bool = False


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
    # Wholly unallocated devices.
    free_gpus: int | None = None
    taints: tuple[Taint, ...] = ()
    labels: Mapping[str, str] = field(default_factory=dict)
    # If not, a key that is missing from `labels` may still be on the node.
    shows_all_labels: bool = False
    # GPUs that its device plugin has marked unhealthy.
    withdrawn_gpus: int = 0
    # What is left of each resource, where the platform shows that. None sets no bound.
    spare: Mapping[str, float | None] | None = None

    @property
    def lost_gpus(self) -> int:
        return self.gpus if self.schedulable is False else self.withdrawn_gpus


@dataclass(frozen=True, slots=True)
class Capacity:
    id: str
    as_of: datetime
    pools: tuple[Pool, ...]
    nodes: tuple[Node, ...]
    name: str | None = None
    # The schedulers that are known to exist, where workloads name theirs.
    schedulers: tuple[str, ...] = ()
    # Trouble that the platform reports with its own services.
    platform_issues: tuple[str, ...] = ()
    gaps: Gaps = ()


@dataclass(frozen=True, slots=True)
class FailedWorkload:
    id: str
    name: str
    nodes: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Activity:
    """Figures that describe a cluster, and set no verdict."""

    # Not running yet, but not waiting for the scheduler either: being created or initialised.
    starting_count: int = 0
    failed_count: int | None = None
    failed: tuple[FailedWorkload, ...] = ()
    # Percent, over the last hour.
    utilization: float | None = None
    pool_utilization: Mapping[str, float | None] = field(default_factory=dict)
    gaps: Gaps = ()
