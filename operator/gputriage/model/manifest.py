"""The part of a workload's manifest that decides its placement. Only that is sent or stored."""

import json
from typing import Any

# By API group, the kinds that a dry run can turn into pods.
WORKLOAD_KINDS = {
    "": ("Pod",),
    "apps": ("Deployment", "ReplicaSet", "StatefulSet"),
    "apps.nvidia.com": ("NIMService",),
    "batch": ("CronJob", "Job"),
    "batch.volcano.sh": ("Job",),
    "jobset.x-k8s.io": ("JobSet",),
    "kubeflow.org": ("MPIJob", "Notebook", "PyTorchJob", "TFJob"),
    "leaderworkerset.x-k8s.io": ("LeaderWorkerSet",),
    "ray.io": ("RayCluster", "RayJob", "RayService"),
    "serving.knative.dev": ("Configuration", "Revision", "Service"),
    "serving.kserve.io": ("InferenceService", "LLMInferenceService"),
    "trainer.kubeflow.org": ("TrainJob",),
}

_MOST_BYTES, _DEEPEST = 256 * 1024, 40
# Any kind may hold a secret in any text, so text is kept only under these keys, or within these.
_KEPT_TEXT = frozenset(
    {
        "apiGroup", "apiVersion", "completionMode", "generateName", "groupName", "hostIP", "kind",
        "managedBy", "name", "namespace", "nodeName", "podGroupName", "podManagementPolicy",
        "preemptionPolicy", "priorityClass", "priorityClassName", "protocol", "queue",
        "restartPolicy", "runtimeClassName", "schedulerName", "storageClassName",
    }
)  # fmt: skip
_KEPT_WHOLE = frozenset(
    {
        "affinity", "labels", "minResources", "nodeSelector", "overhead", "persistentVolumeClaim",
        "resourceClaims", "resources", "resourcesPerNode", "tolerations",
        "topologySpreadConstraints",
    }
)  # fmt: skip
_DROPPED = frozenset(
    {
        "args", "command", "env", "envFrom", "imagePullSecrets", "lifecycle", "livenessProbe",
        "managedFields", "rayStartParams", "readinessProbe", "securityContext", "startupProbe",
        "status", "volumeMounts",
    }
)  # fmt: skip
# The annotations that queues, schedulers and controllers read for placement begin so.
_KEPT_ANNOTATIONS = (
    "alpha.jobset.sigs.k8s.io/",
    "autoscaling.knative.dev/",
    "gpu-fraction",
    "gpu-memory",
    "kai.scheduler/",
    "kueue.x-k8s.io/",
    "leaderworkerset.sigs.k8s.io/",
    "scheduling.k8s.io/",
    "scheduling.volcano.sh/",
)


def group_of(manifest: dict[str, Any]) -> str:
    return str(manifest.get("apiVersion", "")).rpartition("/")[0]


def is_a_workload(manifest: dict[str, Any]) -> bool:
    return manifest.get("kind") in WORKLOAD_KINDS.get(group_of(manifest), ())


def placement_only(manifest: dict[str, Any]) -> dict[str, Any]:
    """Raises ValueError unless the manifest is of a workload that a dry run knows."""
    if not is_a_workload(manifest):
        kinds = sorted({kind for each in WORKLOAD_KINDS.values() for kind in each})
        found = f"{manifest.get('kind')} of {manifest.get('apiVersion')}"[:200]
        what = f"is a {found}" if "kind" in manifest else "has no kind"
        raise ValueError(f"{what}; a dry run knows {', '.join(kinds)}")
    if not isinstance(manifest.get("spec"), dict):
        raise ValueError("has no spec")
    kept: dict[str, Any] = _kept(manifest, 0, is_whole=False)
    if len(json.dumps(kept)) > _MOST_BYTES:
        raise ValueError(f"is over {_MOST_BYTES // 1024} KiB, even without its environment")
    return kept


def _kept(value: Any, depth: int, *, is_whole: bool) -> Any:
    if depth > _DEEPEST:
        raise ValueError(f"is nested more than {_DEEPEST} deep")
    if isinstance(value, list):
        items = (each for each in value if is_whole or isinstance(each, dict | list))
        return [_kept(each, depth + 1, is_whole=is_whole) for each in items]
    if not isinstance(value, dict):
        # YAML reads 2026-01-01 as a date, where Kubernetes reads text.
        return value if isinstance(value, int | float | None) else str(value)
    kept = {}
    for key, item in ((str(key), item) for key, item in value.items() if item is not None):
        if is_whole or key in _KEPT_WHOLE:
            kept[key] = _kept(item, depth + 1, is_whole=True)
        elif key == "annotations" and isinstance(item, dict):
            kept[key] = {k: str(v) for k, v in item.items() if str(k).startswith(_KEPT_ANNOTATIONS)}
        elif key not in _DROPPED and (key in _KEPT_TEXT or isinstance(item, dict | list | int)):
            kept[key] = _kept(item, depth + 1, is_whole=False)
    return kept
