"""The closed sets of verdicts, pending classes and reason codes."""

from enum import StrEnum


class Verdict(StrEnum):
    HEALTHY = "HEALTHY"
    DEGRADED = "DEGRADED"
    STUCK = "STUCK"
    UNKNOWN = "UNKNOWN"


POOL_VERDICTS_WORST_FIRST = (Verdict.STUCK, Verdict.UNKNOWN, Verdict.DEGRADED, Verdict.HEALTHY)
GOOD_VERDICTS = (Verdict.HEALTHY,)
# Neither good nor bad: the Healthy condition is Unknown.
NEUTRAL_VERDICTS = (Verdict.UNKNOWN,)


class PendingClass(StrEnum):
    SPEC = "SPEC"
    CAPACITY = "CAPACITY"
    SCHEDULER_SUSPECT = "SCHEDULER_SUSPECT"
    UNCLASSIFIED = "UNCLASSIFIED"


class Severity(StrEnum):
    CRITICAL = "Critical"
    WARNING = "Warning"
    INFO = "Info"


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
    POOL_CHANGING = "PoolChanging"
    MISSING_PREREQUISITES = "MissingPrerequisites"

    # Why one workload waits
    PLACEMENT_MISMATCH = "PlacementMismatch"
    REQUEST_TOO_LARGE = "RequestTooLarge"
    OVER_QUOTA = "OverQuota"
    IMAGE_UNAVAILABLE = "ImageUnavailable"
    VOLUME_UNAVAILABLE = "VolumeUnavailable"
    CONFIG_MISSING = "ConfigMissing"
    POLICY_DENIED = "PolicyDenied"
    QUEUE_UNAVAILABLE = "QueueUnavailable"
    GANG_INCOMPLETE = "GangIncomplete"
    WAITING_ON_PURPOSE = "WaitingOnPurpose"
    NODES_UNAVAILABLE = "NodesUnavailable"
    DEVICE_ERROR = "DeviceError"
    UNRECOGNIZED_MESSAGE = "UnrecognizedMessage"
    NO_REASON_REPORTED = "NoReasonReported"

    # Notes
    NODE_UNHEALTHY = "NodeUnhealthy"
    POOL_EMPTY = "PoolEmpty"
    WORKLOADS_FAILED = "WorkloadsFailed"
    WORKLOADS_STARTING = "WorkloadsStarting"
    PLATFORM_ISSUES = "PlatformIssues"

    # Reads are failing
    BACKEND_UNREACHABLE = "BackendUnreachable"
    BACKEND_NOT_FOUND = "BackendNotFound"
    CLUSTER_DISCONNECTED = "ClusterDisconnected"
    EVIDENCE_MISSING = "EvidenceMissing"
    INTERNAL_ERROR = "InternalError"

    # A person must act
    AUTHENTICATION_FAILED = "AuthenticationFailed"
    PERMISSION_DENIED = "PermissionDenied"
    ACCESS_DENIED = "AccessDenied"
    CLUSTER_AMBIGUOUS = "ClusterAmbiguous"
    CLUSTER_NOT_FOUND = "ClusterNotFound"
    NO_NODES_VISIBLE = "NoNodesVisible"
    POOL_NOT_FOUND = "PoolNotFound"
    INVALID_SPEC = "InvalidSpec"

    # Conditions only
    CONNECTED = "Connected"
    SUSPENDED = "Suspended"


NEEDS_A_PERSON = frozenset(
    {
        Reason.AUTHENTICATION_FAILED,
        Reason.PERMISSION_DENIED,
        Reason.ACCESS_DENIED,
        Reason.CLUSTER_AMBIGUOUS,
        Reason.CLUSTER_NOT_FOUND,
        Reason.NO_NODES_VISIBLE,
        Reason.POOL_NOT_FOUND,
        Reason.INVALID_SPEC,
    }
)
