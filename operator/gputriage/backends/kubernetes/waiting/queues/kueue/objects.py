"""Kueue's objects other than Workloads, in the API versions v1beta1 and v1beta2."""

from gputriage.backends import wire
from gputriage.backends.kubernetes.cache.views import View, trimmed
from gputriage.backends.kubernetes.pods.requests import amounts
from gputriage.backends.kubernetes.workloads.kueue_workloads import GROUP
from gputriage.backends.wire import Row

LOCAL_QUEUES: View[Row] = View(GROUP, "localqueues", trimmed)
CLUSTER_QUEUES: View[Row] = View(GROUP, "clusterqueues", trimmed, is_namespaced=False)
COHORTS: View[Row] = View(GROUP, "cohorts", trimmed, is_namespaced=False)
FLAVORS: View[Row] = View(GROUP, "resourceflavors", trimmed, is_namespaced=False)
ADMISSION_CHECKS: View[Row] = View(GROUP, "admissionchecks", trimmed, is_namespaced=False)
TOPOLOGIES: View[Row] = View(GROUP, "topologies", trimmed, is_namespaced=False)
PRIORITY_CLASSES: View[Row] = View(GROUP, "workloadpriorityclasses", trimmed, is_namespaced=False)

QUEUE_LABEL = f"{GROUP}/queue-name"
PRIORITY_LABEL = f"{GROUP}/priority-class"
GATED_BY = f"{GROUP}/admission-gated-by"
GROUP_SIZE = f"{GROUP}/pod-group-total-count"


def name_of(row: Row) -> str:
    return wire.text(row, "metadata", "name")


def namespace_of(row: Row) -> str:
    return wire.text(row, "metadata", "namespace")


def cohort_of(row: Row) -> str:
    """The cohort that a ClusterQueue or a Cohort is a member of."""
    fields = ("cohortName", "cohort", "parentName", "parent")
    return next(filter(None, (wire.text(row, "spec", each) for each in fields)), "")


def is_strict(queue: Row) -> bool:
    return wire.text(queue, "spec", "queueingStrategy") == "StrictFIFO"


def is_stopped(queue: Row) -> bool:
    return wire.text(queue, "spec", "stopPolicy") not in ("", "None")


def weight_of(row: Row) -> float:
    """The fair-sharing weight of a queue or a cohort."""
    stated = wire.dig(row, "spec", "fairSharing", "weight")
    return 1 if stated is None else amounts({"weight": stated})["weight"]
