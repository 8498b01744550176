"""Platform-neutral facts about a job. None always means "not known", never zero."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from enum import Enum, auto

from gputriage.model.cluster_evidence import ClusterEvidence, Inspection, Message, PendingWorkload
from gputriage.model.findings import Gap
from gputriage.model.job_result import Demand, Links, TimelineEntry

# The quota check that is about a job's turn, not about an amount.
QUEUE_STRATEGY = "QueueStrategy"


class JobState(Enum):
    QUEUED = auto()
    # Placed, but still pulling images, mounting, copying data or being checked.
    STARTING = auto()
    RUNNING = auto()
    FAILED = auto()
    SUCCEEDED = auto()
    STOPPED = auto()
    UNRECOGNIZED = auto()

    @property
    def is_final(self) -> bool:
        return self in (JobState.FAILED, JobState.SUCCEEDED, JobState.STOPPED)


@dataclass(frozen=True, slots=True)
class JobPod:
    name: str
    # Pending, Running, Succeeded or Failed, else the platform's own word.
    status: str = ""
    # Its place among the training pods, from 0. None for a launcher or a platform's helper.
    rank: int | None = None
    node: str | None = None
    # What is wrong with that node now, if anything.
    node_trouble: str = ""
    # Such as Evicted or OOMKilled.
    sub_status: str = ""
    exit_code: int | None = None
    # What the platform says of its end, such as a termination message.
    message: str = ""
    started: datetime | None = None
    finished: datetime | None = None
    # The platform names it as where the failure began.
    blamed: bool = False
    # An attempt that a restart has replaced.
    earlier: bool = False
    # What the backend needs to address this attempt's log and events.
    handle: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Restart:
    time: datetime | None
    # The platform's words for what set it off.
    trigger: str


@dataclass(frozen=True, slots=True)
class Restarts:
    used: int
    budget: int | None = None
    records: tuple[Restart, ...] = ()


@dataclass(frozen=True, slots=True)
class Job:
    id: str
    name: str
    project: str
    # The platform's own word.
    phase: str
    state: JobState
    # Accepted by the platform, but with no pods and no place in a queue yet.
    unadmitted: bool = False
    reason_code: str = ""
    reason_message: str = ""
    # The platform's own complaint about a job that still runs.
    trouble: str = ""
    crash_looping: bool = False
    created: datetime | None = None
    # When it entered its present state. For a running job, when this attempt began to run.
    since: datetime | None = None
    queued_from: datetime | None = None
    # None while it still waits.
    queued_until: datetime | None = None
    quota_id: str | None = None
    demand: Demand = field(default_factory=Demand)
    # Empty in a listing.
    pods: tuple[JobPod, ...] = ()
    timeline: tuple[TimelineEntry, ...] = ()
    restarts: Restarts | None = None
    # A notebook or a server, which is silent by nature.
    interactive: bool = False
    has_sanity_check: bool = False
    links: Links | None = None
    gaps: tuple[Gap, ...] = ()
    # Whatever else its own backend needs for later reads. Rules never look at it.
    handle: object = field(default=None, compare=False, repr=False)


@dataclass(frozen=True, slots=True)
class QuotaReading:
    """One check that stands between a job and the scheduler."""

    name: str
    # None if the platform gives only the figures.
    passed: bool | None
    # Quantities by resource (GPU, CPU, Memory), spelled as the platform does: "32", "800Gi".
    used: Mapping[str, str] = field(default_factory=dict)
    limit: Mapping[str, str] = field(default_factory=dict)
    # The resources that the platform says are short.
    exceeded: tuple[str, ...] = ()
    # How many jobs stand ahead of it. Their ids are other tenants' business.
    ahead: int | None = None
    # Such as the queue's strategy.
    detail: str = ""


@dataclass(frozen=True, slots=True)
class HyperNode:
    name: str
    available: int
    minimum: int


@dataclass(frozen=True, slots=True)
class QueueEvidence:
    # The job's total request, by resource, spelled like a QuotaReading's figures.
    demand: Mapping[str, str] = field(default_factory=dict)
    quotas: tuple[QuotaReading, ...] = ()
    # Node counts by the platform's reason for passing them over.
    unschedulable_nodes: Mapping[str, int] = field(default_factory=dict)
    hyper_nodes: tuple[HyperNode, ...] = ()
    messages: tuple[Message, ...] = ()
    # Where the pool rules can class the wait: the cluster, the job as a workload, and its events.
    in_cluster: tuple[ClusterEvidence, PendingWorkload, Inspection] | None = None
    gaps: tuple[Gap, ...] = ()


@dataclass(frozen=True, slots=True)
class PodReport:
    """A pod with what was read of it."""

    pod: JobPod
    # The end of its log, oldest first. None if it was not read.
    log: tuple[str, ...] | None = None
    events: tuple[Message, ...] = ()


@dataclass(frozen=True, slots=True)
class SanityPhase:
    # Which run of the check, from 1.
    run: int
    phase: str
    # None while it runs, or for a status that the collector does not know.
    passed: bool | None
    message: str = ""
    # Benchmark figures, by name and then by node, where the platform gives any.
    figures: Mapping[str, Mapping[str, float]] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Usage:
    """Percentages over all pods, oldest first. Empty if the platform has no samples."""

    gpu: tuple[tuple[datetime, float], ...] = ()
    gpu_memory: tuple[tuple[datetime, float], ...] = ()
