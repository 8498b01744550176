"""Taints that report a node's state, as opposed to reserving it for certain workloads."""

from collections.abc import Mapping
from enum import Enum, auto

from gputriage import lazy_re
from gputriage.evidence.placement import Taint


class Meaning(Enum):
    CORDON = auto()
    FAULT = auto()
    STARTUP = auto()
    LEAVING = auto()


# Each pattern matches a whole key.
_KEYS = {
    Meaning.CORDON: (r"node\.kubernetes\.io/unschedulable",),
    Meaning.FAULT: (
        r"node\.kubernetes\.io/(?:not-ready|unreachable|network-unavailable|out-of-service)",
        r"node\.kubernetes\.io/(?:memory|disk|pid)-pressure",
        # AWS's cloud provider.
        r"NodeWithImpairedVolumes",
    ),
    Meaning.STARTUP: (
        r"node\.cloudprovider\.kubernetes\.io/uninitialized",
        r"node\.cluster\.x-k8s\.io/uninitialized",
        r"karpenter\.sh/unregistered",
        # "ignore-taint" is the older name. A "status-taint" may stay on a working node.
        r"(?:startup|ignore)-taint\.cluster-autoscaler\.kubernetes\.io/.+",
        r"readiness\.k8s\.io/.+",
        # Cilium, and AWS's storage drivers.
        r".+/agent-not-ready",
    ),
    Meaning.LEAVING: (
        r"ToBeDeletedByClusterAutoscaler",
        r"karpenter\.sh/disrupt(?:ed|ion)",
        # The cloud reports that the machine is stopped.
        r"node\.cloudprovider\.kubernetes\.io/shutdown",
        r"aws-node-termination-handler/(?:spot-itn|rebalance-recommendation)",
        r"aws-node-termination-handler/(?:asg-lifecycle-termination|scheduled-maintenance)",
        r"cloud\.google\.com/impending-node-termination",
        r"aks-node-termination-handler/(?:preempt|terminate)",
    ),
}
_PATTERNS = {meaning: lazy_re.compile("|".join(keys)) for meaning, keys in _KEYS.items()}
# AKS sets this both on a spot node that it takes back, and on a broken node that it repairs.
_AKS_REMEDIATOR = lazy_re.compile(
    r"remediator\.(?:kubernetes\.azure|aks\.microsoft)\.com/unschedulable"
)
_AKS_PRIORITY = "kubernetes.azure.com/scalesetpriority"


def meaning_of(taint: Taint, labels: Mapping[str, str]) -> Meaning | None:
    if _AKS_REMEDIATOR.fullmatch(taint.key):
        return Meaning.LEAVING if labels.get(_AKS_PRIORITY) == "spot" else Meaning.FAULT
    return next((each for each, keys in _PATTERNS.items() if keys.fullmatch(taint.key)), None)
