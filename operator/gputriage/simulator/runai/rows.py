"""A scenario's parts, spelled as Run:ai's API spells them."""

from collections.abc import Callable, Sequence
from typing import Any

from gputriage.simulator.runai.scenario import (
    RunaiAttempt,
    RunaiCluster,
    RunaiEvent,
    RunaiNode,
    RunaiPool,
    RunaiQuota,
    RunaiScenario,
    Workload,
    identifier,
)
from gputriage.simulator.server import PLANTED_SECRET

Row = dict[str, Any]

_LONG_AGO = 60 * 24 * 30
_CATEGORIES = {"Workspace": "Build", "Inference": "Deploy", "DistributedInference": "Deploy"}


class Rows:
    def __init__(
        self, scenario: RunaiScenario, ago: Callable[[float], str], *, has_totals: bool
    ) -> None:
        """`has_totals` says whether this version sums the time that a workload has run."""
        self._scenario, self._ago, self._has_totals = scenario, ago, has_totals
        self._cluster = scenario.clusters[0] if scenario.clusters else RunaiCluster()
        self._cluster_id = self._cluster.id
        self._times = {"createdAt": ago(_LONG_AGO), "updatedAt": ago(_LONG_AGO)}

    def cluster(self, cluster: RunaiCluster, version: str, own_address: str) -> Row:
        return {
            "uuid": cluster.id,
            "tenantId": 1,
            "name": cluster.name,
            "domain": own_address if cluster.domain is None else cluster.domain or None,
            "version": f"{version}.0",
            "status": {"state": cluster.state},
            **self._times,
        }

    def pool(self, pool: RunaiPool) -> Row:
        return {
            "id": identifier(pool.name)[:8],
            "name": pool.name,
            "tenantId": 1,
            "clusterId": self._cluster_id,
            "clusterName": self._cluster.name,
            "isDefault": pool.name == "default",
            "labelKey": "pool",
            "labelValue": pool.name,
            "phase": pool.phase,
            "phaseMessage": pool.message,
            "status": {"nodes": [n.name for n in self._scenario.nodes if n.pool == pool.name]},
            "createdBy": "admin",
            "updatedBy": "admin",
            **self._times,
        }

    def node(self, node: RunaiNode) -> Row:
        conditions = [
            {"type": kind, "reason": kind, "message": node.messages.get(kind, "")}
            for kind in node.conditions
        ]
        taints = [
            {"key": key, "effect": "NoSchedule"} | ({"value": value} if value else {})
            for key, _, value in (taint.partition("=") for taint in node.taints)
        ]
        return {
            "id": identifier(node.name),
            "name": node.name,
            "clusterUuid": self._cluster_id,
            "nodePool": node.pool,
            "status": node.status,
            "gpuInfo": {"gpuType": "NVIDIA-L40S", "gpuCount": node.gpus} if node.gpus else None,
            "conditions": conditions or None,
            "taints": taints or None,
            **self._times,
        }

    def workload(self, workload: Workload) -> Row:
        changed = self._ago(workload.minutes)
        row = {
            "id": workload.id,
            "name": workload.name,
            "type": workload.type,
            "tenantId": 1,
            "source": "CLI",
            "clusterId": self._cluster_id,
            "projectId": self._project_id(workload.project),
            "projectName": workload.project,
            "departmentId": "1",
            "departmentName": "research",
            "namespace": f"runai-{workload.project}",
            "category": _CATEGORIES.get(workload.type, "Train"),
            "priority": 50,
            "priorityClassName": "train",
            "preemptible": True,
            "runningPods": len(workload.pods) if _pod_phase(workload) == "Running" else 0,
            "phase": workload.phase,
            "k8sPhase": workload.phase,
            "conditions": [],
            "requestedPods": {"number": len(workload.pods) + workload.missing_pods},
            "workloadRequestedResources": _resources(workload.pods),
            "allocatedResources": {},
            "environmentVariables": {"DATASET_LOGIN": PLANTED_SECRET},
            "command": f"python train.py {PLANTED_SECRET}",
            "createdAt": self._ago(_created(workload)),
            "updatedAt": changed,
            "phaseUpdatedAt": changed,
            "k8sPhaseUpdatedAt": changed,
            "deletedAt": None if workload.deleted is None else self._ago(workload.deleted),
        }
        if workload.pools:
            row["requestedNodePools"] = workload.pools
        if workload.node:
            row["currentNodePools"] = workload.pools[:1]
        if workload.phase == "Running" and workload.utilization == 0:
            row["idleAllocatedGpus"] = sum(n for n in workload.pods if not isinstance(n, str))
        if workload.phase in ("Running", "Initializing") and workload.deleted is None:
            allocated = sum(n for n in workload.pods if not isinstance(n, str))
            row["allocatedResources"] = {"gpu": allocated} if allocated else {}
        if workload.phase == "Completed":
            row["completedAt"] = changed
        ran = workload.ran + sum(attempt.started - attempt.ended for attempt in workload.earlier)
        ran += workload.minutes if workload.phase == "Running" else 0
        if self._has_totals and ran:
            row["totalRunningTimeSeconds"] = round(ran * 60)
        if self._has_totals:
            row["totalPendingTimeSeconds"] = round(_waited(workload) * 60)
        return row | workload.fields

    def _project_id(self, name: str) -> str:
        return self._scenario.project_ids.get(name, identifier(name)[:8])

    def pods(self, workload: Workload) -> list[Row]:
        changed = self._ago(workload.minutes)
        has_started = _pod_phase(workload) == "Running"
        shared = {
            "workloadId": workload.id,
            "tenantId": 1,
            "clusterId": self._cluster_id,
            "priorityClassName": "train",
            "k8sPhase": _pod_phase(workload),
            "k8sPhaseUpdatedAt": changed,
            "containers": self._containers(workload, workload.minutes if has_started else None),
            "tolerations": [{"key": key, "operator": "Exists"} for key in workload.tolerates],
            "createdAt": self._ago(workload.earlier[-1].ended) if workload.earlier else changed,
            "updatedAt": changed,
            "completedAt": changed if workload.phase in ("Failed", "Completed") else None,
            "nodeName": workload.node,
        }
        if workload.ran and workload.phase in ("Failed", "Completed"):
            started = workload.minutes + workload.ran
            shared["containers"] = self._containers(workload, started)
            if not workload.earlier:
                shared["createdAt"] = self._ago(_created(workload))
        if workload.deleted is not None:
            shared["deletedAt"] = self._ago(workload.deleted)
        if workload.pods_deleted is not None:
            shared["deletedAt"] = self._ago(workload.pods_deleted)
            if workload.pods_deleted > workload.minutes:
                # They went before the last change of phase, after running for 10 minutes.
                shared["createdAt"] = self._ago(workload.pods_deleted + 10)
                shared["completedAt"] = shared["completedAt"] and shared["deletedAt"]
        present = [
            {
                "id": identifier(f"{workload.project}/{workload.name}/{index}"),
                "name": f"{workload.name}-{index}",
                "requestedResources": _resources([size]),
                **shared,
            }
            for index, size in enumerate(workload.pods)
        ]
        created = [_created(workload), *(attempt.ended for attempt in workload.earlier)]
        deleted = [
            pod
            | {
                "id": identifier(f"{pod['id']}/{number}"),
                "k8sPhase": "Running",
                "containers": self._containers(workload, attempt.started),
                "nodeName": attempt.node,
                "createdAt": self._ago(created[number]),
                "completedAt": None,
                "deletedAt": self._ago(attempt.ended),
            }
            for number, attempt in enumerate(workload.earlier)
            for pod in present
        ]
        return present + deleted

    def _containers(self, workload: Workload, started: float | None) -> list[Row]:
        start = {} if started is None else {"startedAt": self._ago(started)}
        return [{"name": name, "image": name, **start} for name in workload.container_names]

    def history(self, workload: Workload) -> list[Row]:
        """Its changes of phase and its events, newest first."""
        phases = [(_created(workload), "Pending")]
        for attempt in workload.earlier:
            phases += [(attempt.started, "Running"), (attempt.ended, "Pending")]
        if workload.ran:
            phases.append((workload.minutes + workload.ran, "Running"))
        if workload.phase != "Pending" or workload.ran:
            phases.append((workload.minutes, workload.phase))
        records: list[Row] = [
            {
                "meta": {"creationTimestamp": self._ago(minutes), "type": "PhaseUpdate"},
                "spec": {"phaseUpdate": {"phase": phase, "phaseMessage": ""}},
            }
            for minutes, phase in phases
        ]
        records += [
            {
                "meta": {"creationTimestamp": row["createdAt"], "type": "Event"},
                "spec": {"event": row},
            }
            for row in self.events(workload)
        ]
        return sorted(records, key=lambda row: row["meta"]["creationTimestamp"])[::-1]

    def events(self, workload: Workload) -> list[Row]:
        subjects = {
            "Pod": ("Pod", f"{workload.name}-0"),
            "Workload": (workload.type, workload.name),
        }
        listed = [
            self._event(workload, event, event.minutes - repeat, subjects[event.about])
            for event in workload.events
            for repeat in range(event.repeats + 1)
        ]
        return listed + [row for each in workload.earlier for row in self._endings(workload, each)]

    def _endings(self, workload: Workload, attempt: RunaiAttempt) -> list[Row]:
        rows = []
        for index in range(len(workload.pods) if attempt.message else 0):
            pod = f"{workload.name}-{index}"
            message = attempt.message.replace("{pod}", f"runai-{workload.project}/{pod}")
            event = RunaiEvent(minutes=attempt.ended, reason=attempt.reason, message=message)
            subject = ("Pod", pod)
            if attempt.reason == "Evict":
                # The scheduler records an eviction on the pod group, as a Normal event.
                event.type, subject = "Normal", ("PodGroup", f"pg-{workload.name}-{workload.id}")
            rows.append(self._event(workload, event, event.minutes, subject))
        return rows

    def _event(
        self, workload: Workload, event: RunaiEvent, minutes: float, subject: tuple[str, str]
    ) -> Row:
        kind, name = subject
        return {
            "createdAt": self._ago(minutes),
            "type": event.type,
            "reason": event.reason,
            "message": event.message,
            "source": "runai-scheduler",
            "clusterId": self._cluster_id,
            "involvedObject": {
                "uid": workload.id,
                "kind": kind,
                "name": name,
                "namespace": f"runai-{workload.project}",
            },
        }

    def project(self, name: str, quotas: Sequence[RunaiQuota]) -> Row:
        return {
            "id": self._project_id(name),
            "name": name,
            "clusterId": self._cluster_id,
            "parentId": identifier(quotas[0].department)[:8],
            "resources": [
                {
                    "nodePool": {"id": identifier(quota.pool)[:8], "name": quota.pool},
                    "gpu": {"deserved": quota.deserved, "limit": quota.limit},
                }
                for quota in quotas
            ],
            "status": {
                "namespace": f"runai-{name}",
                "nodePoolQuotaStatuses": [
                    {
                        "nodePoolName": quota.pool,
                        "allocated": {"gpu": quota.allocated},
                        "allocatedNonPreemptible": {"gpu": quota.allocated},
                    }
                    for quota in quotas
                ],
            },
        }


def _created(workload: Workload) -> float:
    first = workload.earlier[0].started if workload.earlier else workload.minutes + workload.ran
    return first + 0.1


def _waited(workload: Workload) -> float:
    ran = workload.ran + sum(attempt.started - attempt.ended for attempt in workload.earlier)
    until = 0 if workload.phase == "Pending" else workload.minutes
    return max(0, _created(workload) - until - ran)


def _pod_phase(workload: Workload) -> str:
    return workload.pod_phase or workload.phase


def _resources(pods: Sequence[float | str]) -> Row:
    """The pods' total request. It has no `gpu` for a GPU memory request or for CPU-only work."""
    resources: Row = {"cpu": {"request": len(pods)}}
    if memory := next((size for size in pods if isinstance(size, str)), None):
        return resources | {"gpuRequestType": "memory", "gpuMemory": {"request": memory}}
    if gpus := sum(map(float, pods)):
        return resources | {"gpuRequestType": "portion", "gpu": {"request": gpus}}
    return resources
