"""A cluster with Kueue, whose objects are written as Kueue would write them."""

import copy
from collections import Counter

from tests.support.kubernetes import Objects, ago, running
from tests.support.objects import node, pod, stored

GPU, GROUP = "nvidia.com/gpu", "kueue.x-k8s.io"
IN_USE = (
    "couldn't assign flavors to pod set main: "
    f"insufficient unused quota for {GPU} in flavor a, 1 more needed"
)


def quota(gpus, flavor="a", cpu=100, **limits):
    resources = [
        {"name": GPU, "nominalQuota": gpus, **limits},
        {"name": "cpu", "nominalQuota": cpu},
    ]
    return {"name": flavor, "resources": resources}


def condition(kind, status, message="", minutes=30):
    return {"type": kind, "status": status, "message": message, "lastTransitionTime": ago(minutes)}


class KueueCluster:
    """Pools a and b have four nodes of 8 GPUs, and a flavor each. A queue's namespace has its name."""

    def __init__(self, version="v1beta2"):
        self.api = f"{GROUP}/{version}"
        self._is_old = version == "v1beta1"
        self.objects = [node(f"{pool}{n}", pool) for pool in "ab" for n in range(4)]
        self.flavors = {
            p: self.add("ResourceFlavor", p, spec={"nodeLabels": {"pool": p}}) for p in "ab"
        }
        self.queues, self._reserved, self._placed, self._age = {}, {}, Counter(), 600

    def add(self, kind, name, owner=None, namespace=None, **fields):
        self.objects.append(
            made := stored(self.api, kind, name, owner, namespace=namespace, **fields)
        )
        return made

    def cohort(self, name, *quotas, parent=None):
        spec = {"parentName": parent, "resourceGroups": _groups(quotas)}
        return self.add("Cohort", name, spec=spec)

    def queue(self, name, *quotas, cohort=None, **spec):
        spec = {"namespaceSelector": {}, "resourceGroups": _groups(quotas), **spec}
        spec["cohort" if self._is_old else "cohortName"] = cohort
        self.queues[name] = self.add("ClusterQueue", name, spec=spec, status={})
        self._reserved[name] = Counter()
        self.objects.append(stored("v1", "Namespace", name, namespace=None, labels={"team": name}))
        self.add("LocalQueue", "main", namespace=name, spec={"clusterQueue": name})
        return self.queues[name]

    def job(self, queue, name, gpus, pods=1, labels=None, **pod_spec):
        """A suspended Job, which is newer than those before it."""
        self._age -= 1
        spec = {
            "suspend": True,
            "parallelism": pods,
            "template": {"spec": Objects.pod_spec(gpus, **pod_spec)},
        }
        labels = {f"{GROUP}/queue-name": "main"} | (labels or {})
        made = stored(
            "batch/v1",
            "Job",
            name,
            namespace=queue,
            minutes=self._age,
            labels=labels,
            spec=spec,
            status={},
        )
        self.objects.append(made)
        return made

    def waits(self, queue, name, gpus, said="", priority=0, pods=1, **pod_spec):
        owner = self.job(queue, name, gpus, pods, **pod_spec)
        pod_set = {
            "name": "main",
            "count": pods,
            "template": copy.deepcopy(owner["spec"]["template"]),
        }
        spec = {"queueName": "main", "priority": priority, "podSets": [pod_set]}
        status = {"conditions": [condition("QuotaReserved", "False", said)] if said else []}
        return self.add(
            "Workload", f"job-{name}", owner, queue, minutes=self._age, spec=spec, status=status
        )

    def runs(self, queue, name, gpus, priority=0, flavor="a", ready="True"):
        """An admitted Job with one pod, on the first node of its flavor that has room."""
        workload = self.waits(queue, name, gpus, priority=priority)
        owner = self.objects[-2]
        owner["spec"]["suspend"] = False
        usage = {GPU: gpus, "cpu": 1}
        assigned = {
            "name": "main",
            "count": 1,
            "flavors": dict.fromkeys(usage, flavor),
            "resourceUsage": usage,
        }
        workload["status"] = {
            "admission": {"clusterQueue": queue, "podSetAssignments": [assigned]},
            "conditions": [
                condition("QuotaReserved", "True", minutes=self._age),
                condition("PodsReady", ready),
            ],
        }
        host = next(f"{flavor}{n}" for n in range(4) if self._placed[f"{flavor}{n}"] + gpus <= 8)
        self._placed[host] += gpus
        self.objects.append(
            pod(f"{name}-0", owner, running(), namespace=queue, gpus=gpus, nodeName=host)
        )
        reserved = self._reserved[queue]
        reserved.update({(flavor, resource): amount for resource, amount in usage.items()})
        self.queues[queue]["status"]["flavorsReservation"] = [
            {"name": each, "resources": [{"name": r, "total": reserved[each, r]} for r in usage]}
            for each in "ab"
        ]
        return workload


def _groups(quotas):
    return [{"coveredResources": [GPU, "cpu"], "flavors": list(quotas)}] if quotas else []
