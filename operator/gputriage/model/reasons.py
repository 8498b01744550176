"""The closed sets of verdicts, pending classes and reason codes."""

from enum import StrEnum
from typing import Annotated, TypeVar

from pydantic import Field


class Verdict(StrEnum):
    HEALTHY = "HEALTHY"
    DEGRADED = "DEGRADED"
    STUCK = "STUCK"
    UNKNOWN = "UNKNOWN"
    QUEUED = "QUEUED"
    HUNG = "HUNG"
    FAILED = "FAILED"
    STOPPED = "STOPPED"
    SUCCEEDED = "SUCCEEDED"


POOL_VERDICTS_WORST_FIRST = (Verdict.STUCK, Verdict.UNKNOWN, Verdict.DEGRADED, Verdict.HEALTHY)
GOOD_VERDICTS = (Verdict.HEALTHY, Verdict.SUCCEEDED)
# A job with one of these has ended, unless it is a server.
FINAL_VERDICTS = frozenset({Verdict.FAILED, Verdict.SUCCEEDED, Verdict.STOPPED})
# Neither good nor bad: the Healthy condition is Unknown.
NEUTRAL_VERDICTS = (Verdict.UNKNOWN, Verdict.QUEUED, Verdict.STOPPED)


class PendingClass(StrEnum):
    PLATFORM = "PLATFORM"
    SPEC = "SPEC"
    CAPACITY = "CAPACITY"
    SCHEDULER_SUSPECT = "SCHEDULER_SUSPECT"
    UNCLASSIFIED = "UNCLASSIFIED"


class Gate(StrEnum):
    """What a workload must pass before it runs, in order."""

    CONTROLLER = "Controller"
    ADMISSION = "Admission"
    QUEUE = "Queue"
    SCHEDULER = "Scheduler"
    AUTOSCALER = "Autoscaler"
    KUBELET = "Kubelet"


class Severity(StrEnum):
    CRITICAL = "Critical"
    WARNING = "Warning"
    INFO = "Info"


class FailureCategory(StrEnum):
    """In the order that breaks ties."""

    NETWORK = "Network"
    IMAGE = "Image"
    RUNTIME = "Runtime"
    RESOURCE = "Resource"
    CONFIGURATION = "Configuration"
    SYSTEM = "System"
    OUT_OF_MEMORY = "OutOfMemory"
    HARDWARE = "Hardware"
    STORAGE = "Storage"
    UNKNOWN = "Unknown"


class Confidence(StrEnum):
    HIGH = "High"
    LOW = "Low"


class Dimension(StrEnum):
    THROUGHPUT = "Throughput"
    HANG = "Hang"
    HARDWARE = "Hardware"
    RESTARTS = "Restarts"
    UTILIZATION = "Utilization"


class Rating(StrEnum):
    OK = "OK"
    WARNING = "Warning"
    CRITICAL = "Critical"
    NOT_APPLICABLE = "NotApplicable"


# The ratings that make a finding.
SEVERITY_OF = {Rating.CRITICAL: Severity.CRITICAL, Rating.WARNING: Severity.WARNING}


class Reason(StrEnum):
    # Pools
    NO_BLOCKER = "NoBlocker"
    SCHEDULER_DOWN = "SchedulerDown"
    POOL_UNSCHEDULABLE = "PoolUnschedulable"
    NO_SCHEDULABLE_GPUS = "NoSchedulableGpus"
    FREE_GPUS_NOT_SCHEDULED = "FreeGpusNotScheduled"
    GPUS_UNSCHEDULABLE = "GpusUnschedulable"
    POOL_FULL = "PoolFull"
    FRAGMENTED = "Fragmented"
    SHORTAGE_UNEXPLAINED = "ShortageUnexplained"
    GANG_DEADLOCK = "GangDeadlock"
    POOL_CHANGING = "PoolChanging"
    MISSING_PREREQUISITES = "MissingPrerequisites"

    # Shared faults
    SCHEDULER_FAILING = "SchedulerFailing"
    CONTROLLER_DOWN = "ControllerDown"
    WEBHOOK_DOWN = "WebhookDown"
    QUEUE_INACTIVE = "QueueInactive"
    SCALE_UP_FAILING = "ScaleUpFailing"

    # Why one workload waits
    PLACEMENT_MISMATCH = "PlacementMismatch"
    REQUEST_TOO_LARGE = "RequestTooLarge"
    OVER_QUOTA = "OverQuota"
    IMAGE_UNAVAILABLE = "ImageUnavailable"
    VOLUME_UNAVAILABLE = "VolumeUnavailable"
    CONFIG_MISSING = "ConfigMissing"
    POLICY_DENIED = "PolicyDenied"
    QUEUE_UNAVAILABLE = "QueueUnavailable"
    SCHEDULER_NOT_FOUND = "SchedulerNotFound"
    ADMISSION_CHECK_PENDING = "AdmissionCheckPending"
    HOST_PORT_IN_USE = "HostPortInUse"
    SCALING_UP = "ScalingUp"
    GANG_INCOMPLETE = "GangIncomplete"
    WAITING_ON_PURPOSE = "WaitingOnPurpose"
    DEACTIVATED_BY_QUEUE = "DeactivatedByQueue"
    NODES_UNAVAILABLE = "NodesUnavailable"
    DEVICE_ERROR = "DeviceError"
    UNRECOGNIZED_MESSAGE = "UnrecognizedMessage"
    QUEUE_SILENT = "QueueSilent"
    NO_REASON_REPORTED = "NoReasonReported"

    # One job
    BEHIND_IN_QUEUE = "BehindInQueue"
    OUT_OF_STOCK = "OutOfStock"
    SPOT_BID_WAITING = "SpotBidWaiting"
    NOT_YET_ADMITTED = "NotYetAdmitted"
    PULLING_IMAGE = "PullingImage"
    MOUNTING_VOLUME = "MountingVolume"
    COPYING_DATA = "CopyingData"
    SANITY_CHECKING = "SanityChecking"
    STARTING = "Starting"
    SANDBOX_FAILED = "SandboxFailed"
    CONTAINER_CANNOT_START = "ContainerCannotStart"
    NOT_READY = "NotReady"
    QUEUE_FACTS = "QueueFacts"
    IN_THE_WAY = "InTheWay"
    JOB_STOPPED = "JobStopped"
    JOB_SUCCEEDED = "JobSucceeded"
    UNRECOGNIZED_STATE = "UnrecognizedState"

    # A job's health
    PROGRESSING = "Progressing"
    NO_METRICS = "NoMetrics"
    LOSS_NAN = "LossNaN"
    LOSS_RISING = "LossRising"
    LOSS_FLAT = "LossFlat"
    SLOWDOWN = "Slowdown"
    HUNG = "Hung"
    HANG_SUSPECTED = "HangSuspected"
    ROLLOUT_STUCK = "RolloutStuck"
    ENGINE_HUNG = "EngineHung"
    ENGINE_FULL = "EngineFull"
    SANITY_CHECK_FAILED = "SanityCheckFailed"
    SLOW_NODE = "SlowNode"
    RESTART_BUDGET_LOW = "RestartBudgetLow"
    RESTARTING_OFTEN = "RestartingOften"
    RECENTLY_RESTARTED = "RecentlyRestarted"
    NEVER_RESUMES = "NeverResumes"
    NEVER_ADVANCES = "NeverAdvances"
    GPUS_IDLE = "GpusIdle"
    NOT_CHECKED = "NotChecked"

    # A watch
    NO_JOBS_MATCH = "NoJobsMatch"
    HANGS_NOT_CHECKED = "HangsNotChecked"
    JOBS_HAVE_PROBLEMS = "JobsHaveProblems"
    BATCH_DEAD = "BatchDead"
    JOBS_FAILED = "JobsFailed"
    JOBS_FINISHED = "JobsFinished"
    SERVER_DOWN = "ServerDown"
    NEVER_STARTED = "NeverStarted"
    CRASH_LOOPING = "CrashLooping"
    STARTUP_SLOW = "StartupSlow"
    FAILURES_ON_ONE_NODE = "FailuresOnOneNode"

    # A node
    NODE_NOT_READY = "NodeNotReady"
    GPUS_MISSING = "GpusMissing"
    AGENT_REPORTS_FAULT = "AgentReportsFault"
    FATAL_XID = "FatalXid"
    RECURRING_XID = "RecurringXid"
    UNEXPLAINED_XID = "UnexplainedXid"
    ROW_REMAP_FAILED = "RowRemapFailed"
    ROW_REMAP_PENDING = "RowRemapPending"
    UNCORRECTABLE_ERRORS = "UncorrectableErrors"
    GPUS_THROTTLED = "GpusThrottled"
    LINK_ERRORS_GROWING = "LinkErrorsGrowing"
    HARDWARE_FAILED_JOBS = "HardwareFailedJobs"
    REPEAT_OFFENDER = "RepeatOffender"
    FAULTY_NODES = "FaultyNodes"

    # Usage
    PROJECT_STARVED = "ProjectStarved"
    IDLE_WHILE_WORK_WAITS = "IdleWhileWorkWaits"
    PROJECT_BORROWING = "ProjectBorrowing"

    # History
    REPORTED = "Reported"

    # Dry runs
    WOULD_START = "WouldStart"
    WOULD_PREEMPT = "WouldPreempt"
    NO_ROOM_NOW = "NoRoomNow"

    # Notes
    NODE_UNHEALTHY = "NodeUnhealthy"
    NODES_CHANGING = "NodesChanging"
    POOL_EMPTY = "PoolEmpty"
    WORKLOADS_FAILED = "WorkloadsFailed"
    WORKLOADS_STARTING = "WorkloadsStarting"
    PLATFORM_ISSUES = "PlatformIssues"
    CLOCK_SKEW = "ClockSkew"
    ERROR_SET_ASIDE = "ErrorSetAside"
    NOT_DIAGNOSED = "NotDiagnosed"

    # Reads are failing
    BACKEND_UNREACHABLE = "BackendUnreachable"
    BACKEND_NOT_FOUND = "BackendNotFound"
    CLUSTER_DISCONNECTED = "ClusterDisconnected"
    EVIDENCE_MISSING = "EvidenceMissing"
    ANSWER_STALE = "AnswerStale"
    INTERNAL_ERROR = "InternalError"

    # A person must act
    AUTHENTICATION_FAILED = "AuthenticationFailed"
    PERMISSION_DENIED = "PermissionDenied"
    ACCESS_DENIED = "AccessDenied"
    CLUSTER_AMBIGUOUS = "ClusterAmbiguous"
    CLUSTER_NOT_FOUND = "ClusterNotFound"
    NO_NODES_VISIBLE = "NoNodesVisible"
    POOL_NOT_FOUND = "PoolNotFound"
    NODE_NOT_FOUND = "NodeNotFound"
    JOB_NOT_FOUND = "JobNotFound"
    JOB_AMBIGUOUS = "JobAmbiguous"
    INVALID_SPEC = "InvalidSpec"

    # Conditions only
    CONNECTED = "Connected"
    SUSPENDED = "Suspended"


_Known = TypeVar("_Known", bound=StrEnum)
# A newer release may have stored a value that this one does not know. It stays as text, so that a
# rollback does not lose the rest of the status.
OrNewer = Annotated[_Known | str, Field(union_mode="left_to_right")]
# A `Reason`, or the code of a failure signature, which the catalogue defines as data.
ReasonCode = OrNewer[Reason]

NEEDS_A_PERSON = frozenset(
    {
        Reason.AUTHENTICATION_FAILED,
        Reason.PERMISSION_DENIED,
        Reason.ACCESS_DENIED,
        Reason.CLUSTER_AMBIGUOUS,
        Reason.CLUSTER_NOT_FOUND,
        Reason.NO_NODES_VISIBLE,
        Reason.POOL_NOT_FOUND,
        Reason.NODE_NOT_FOUND,
        Reason.JOB_NOT_FOUND,
        Reason.JOB_AMBIGUOUS,
        Reason.INVALID_SPEC,
    }
)
