"""The wording of KAI and Run:ai, kube-scheduler, Volcano, Kueue, autoscalers and the kubelet.

In each table the first match wins.
"""

import re

from gputriage import lazy_re
from gputriage.model.reasons import Reason

Table = list[tuple[Reason, re.Pattern[str]]]


def _table(*rows: tuple[Reason, list[str]]) -> Table:
    return [(reason, lazy_re.compile("|".join(forms), re.IGNORECASE)) for reason, forms in rows]


# A block on the whole workload, whatever else the message says about nodes.
BLOCKS = _table(
    (
        Reason.OVER_QUOTA,
        [
            r"over[- ]?quota|\bOverLimit\b|reached the allowable limit|exceeded quota|failed quota",
            r"quota (?:is |was |has been )?(?:insufficient|exceeded|exhausted)",
            r"(?:insufficient|exceeds?|not enough)(?: \w+){0,3} quotas?\b|QuotaExceeded|Exceeds\w*Quota",
            r"queue \S{0,80} ?(?:is )?(?:overused|capability)|exceeds? (?:the )?queue",
            r"is more than (?:max|min)\b|> maximum capacity|borrowing limit",
        ],
    ),
    (
        Reason.QUEUE_UNAVAILABLE,
        [
            r"queue \S{0,120} ?(?:does not|doesn't) exist|QueueDoesNotExist",
            r"queue \S{0,120} ?(?:is |was )?(?:not found|inactive|closed|stopped|not open)",
            r"(?:unable|failed) to find (?:job )?queue|queue with state .?Open|queue.{0,80} not a leaf",
            r"(?:can only submit|cannot submit).{0,40}queue|queue.{0,80}status is .?Clos",
        ],
    ),
    (
        Reason.WAITING_ON_PURPOSE,
        [r"scheduling ?gate[ds]|\bjob (?:is )?suspended|workload is deactivated"],
    ),
    (
        Reason.GANG_INCOMPLETE,
        [
            r"not ready for scheduling|job is stale|not enough valid (?:tasks|pods)",
            r"references subgroup|cannot find enough sibling pods|NotEnoughTasks|NotEnoughPodsOfTask",
            r"pod ?group \S{0,120} ?(?:not found|does not exist)",
        ],
    ),
    (
        Reason.POLICY_DENIED,
        [
            r"admission webhook|failed calling webhook|denied the request|violates PodSecurity",
            r"ValidatingAdmissionPolicy|usage per (?:Container|Pod) is|security context constraint",
            r"is forbidden(?!: error looking up service account|: no PriorityClass"
            r"|: pod rejected: RuntimeClass)|\" is invalid: ",
            r"runAsNonRoot|policy (?:violation|denied|forbids)|(?:violates|by) (?:the |a )?\S* ?policy",
            r"dynamic resource allocation is not available|GPU sharing is disabled",
        ],
    ),
    (
        Reason.IMAGE_UNAVAILABLE,
        [
            r"ErrImage(?:Never)?Pull|ImagePullBackOff|InvalidImageName|back-off pulling image",
            r"fail(?:ed|ing) to (?:pull|inspect)(?: and unpack)? image|image can't be pulled",
            r"pull access denied|manifest unknown|invalid reference format|not present with pull policy",
        ],
    ),
    (
        Reason.CONFIG_MISSING,
        [
            r"missing required configmaps|CreateContainerConfigError|couldn't find key",
            r"(?:secrets?|configmaps?|serviceaccount|runtimeclass|resourceclaim[\w.]*) \S{1,260} not found",
            r"no PriorityClass with name|topology \S{1,120} does not exist|device ?class \S+ does not",
            r"no runtime for \S{1,120} is configured",
        ],
    ),
    (
        Reason.VOLUME_UNAVAILABLE,
        [
            r"unbound (?:immediate )?PersistentVolumeClaims|persistentvolumeclaim \S{1,260} (?:not|is)",
            r"PersistentVolumeClaim is not bound|Failed(?:Mount|AttachVolume)|Multi-Attach error",
            r"(?:Mount|Attach)Volume\.\w+ failed|unable to (?:attach or )?mount volumes",
            r"storageclass\S* \S{1,260} not found|ProvisioningFailed|failed to provision volume",
            r"waiting for ephemeral volume|binding volumes: |VolumeBinding: ",
            r"pvc \S{1,260} (?:not found|is not bound)",
        ],
    ),
    (
        Reason.REQUEST_TOO_LARGE,
        [r"is topped at|no node in the \S{1,120} node-pool has|no instance type (?:has|satisfied)"],
    ),
    (
        Reason.DEVICE_ERROR,
        [
            r"UnexpectedAdmissionError|allocate failed due to|no healthy devices|TopologyAffinityError",
            r"FailedPrepareDynamicResources|failed to prepare dynamic resources|unresolvable CDI",
            r"nvidia-container[-.\w]{0,20}: |CDI devices?\b|could not select device driver",
        ],
    ),
    (Reason.PLACEMENT_MISMATCH, [r"scheduling conditions were not met|no topology domains"]),
)

# Outside a counted list, text must at least speak of nodes or resources to be read as a reason.
ABOUT_NODES = lazy_re.compile(
    r"\bnodes?\b|insufficient \S|incompatible with|predicate \w+ failed", re.IGNORECASE
)

# Why one node was passed over.
NODE_REASONS = _table(
    (
        Reason.NODES_UNAVAILABLE,
        [
            r"node\.kubernetes\.io/(?:not-ready|unreachable|unschedulable|network-|out-of|\w+-pressure)",
            r"ToBeDeletedByClusterAutoscaler|karpenter\.sh/(?:disrupt|unregistered)|agent-not-ready",
            r"node\.cloudprovider\.kubernetes\.io/|(?:were|is|was) (?:unschedulable|not ready)",
            r"node has \w+ condition|(?:disk|memory|pid) ?pressure|unavailable network|NodeNotReady",
            r"node\(s\) (?:unschedulable|not ready)|NodeUnschedulable|out ?of ?disk",
            r"NodeNetworkUnavailable|NodeUnknownCondition|had unknown conditions",
            r"CardNotHealth|CardCordoned",
        ],
    ),
    (
        Reason.REQUEST_TOO_LARGE,
        [r"enough resources: GPU memory|each gpu on the node has a gpu memory capacity"],
    ),
    (
        Reason.VOLUME_UNAVAILABLE,
        [
            r"volume node affinity|PersistentVolume's node affinity|available persistent volumes",
            r"no available volume zone|ReadWriteOncePod|non-existent pv|no available disk",
            r"not have enough free storage",
            r"NoVolumeZoneConflict|NoDiskConflict|Volume(?:NodeAffinityConflict|BindingNoMatch)",
        ],
    ),
    (
        Reason.PLACEMENT_MISMATCH,
        [
            r"(?:didn't|did not|don't|not) (?:match|satisfy|tolerate)|taint|affinity|selector",
            r"free ports|not a gpu node|can't run on|cannot be scheduled on|MigStrategy|not yet supported",
            r"incompatible|Card(?:Type|Uuid)Mismatch|PodFitsHostPorts|not available on the node",
        ],
    ),
    (
        Reason.POOL_FULL,
        [
            r"insufficient|(?:didn't|did not|does not|doesn't) have enough|not enough|too many pods",
            r"pod number exceeded|resource fit failed|max (?:node group|cluster|total)|limit reached",
            r"in backoff|cannot allocate|exceed max volume|can allocate only|out ?of ?(?:stock|cpu|mem)",
            r"has only \d+ pods available|PodFitsResources|MaxVolumeCount|resourceclaim in use",
            r"Card\w{1,20}Exhausted|ExclusiveDeviceAllocateConflict",
        ],
    ),
)

# A shortage that is not counted node by node.
SHORTAGES = _table(
    (Reason.NODES_UNAVAILABLE, [r"no nodes available to schedule|0/0 nodes are"]),
    (
        Reason.POOL_FULL,
        [
            r"resource in cluster is overused|no nodes with enough resources|not enough resources",
            r"resources were (?:not found|found for)|couldn't be satisfied|preemption ?delay",
            r"can possibly be assigned|\d Schedulable\b|\bPipelined\b|triggered scale-up|TriggeredScaleUp",
            r"allows to fit only|doesn't allow to fit|tasks in gang unschedulable",
            r"minAvailable; Pending: \d+ Unschedulable",
            r"pod should schedule on|\bOutOf(?:cpu|memory|pods|nvidia)|no (?:free|available|idle) gpus?",
            r"waiting for (?:\w+ )?(?:resources|capacity)|out of (?:stock|resources)|stockout",
        ],
    ),
)

# Headings that are followed by a list of "<count> <reason>".
COUNTED_HEADING = lazy_re.compile(
    r"(?:/(?P<nodes>\d{1,9}) nodes are (?:un)?available|all nodes are unavailable"
    r"|enough resources were found|didn't trigger scale-up[^:]{0,80}):",
    re.IGNORECASE,
)

# Volcano counts a gang's pods by state, beside its minAvailable.
GANG_COUNTS = lazy_re.compile(r"(?:pod group|job) is not ready, ([^;.]{1,200})")

FROM_AN_AUTOSCALER = lazy_re.compile(
    r"trigger scale-up|node ?pool \"|provisioner \"|instance types?\b"
)
NODE_POOL_AT_ITS_LIMIT = lazy_re.compile(
    r"(?:exceed limits|limits have been exhausted) for (?:node ?pool|provisioner)"
)
# Reasons for skipping a node that can be checked against its labels, taints and resources.
CHECKABLE = lazy_re.compile(
    r"^insufficient [\w./-]+$|too many pods|pod number exceeded|resource fit failed|untolerated taint"
    r"|had taints?\b|node affinity/selector|match (?:Pod's )?node (?:selector|affinity)|free ports"
    r"|(?:were|is) (?:unschedulable|not ready)|satisfy plugin\(s\) \[NodeAffinity\]"
    r"|didn't have enough resources?: (?:GPUs|CPU cores|memory)|cannot allocate all claims",
    re.IGNORECASE,
)
TOPOLOGY = lazy_re.compile(r"topolog|hyper ?node|preemption delay", re.IGNORECASE)

# Reason codes with which a scheduler reports a failed attempt, even in a Normal event.
SCHEDULER_COMPLAINTS = frozenset(
    {"Unschedulable", "FailedScheduling", "PodSchedulingErrors", "UnschedulableOnNodePool"}
)

# Progress, or the end of an earlier attempt. Neither says why a workload waits now.
ROUTINE = lazy_re.compile(
    r"^(?:Scheduled|Bound|Pulling|Pulled|Created|Started|Killing|Successful\w*|Evict(?:ed)?"
    r"|Preempted|FailedToRetrieveImagePullSecret|DNSConfigForming|\w*Deprecat\w*)$"
)
