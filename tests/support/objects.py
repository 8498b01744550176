"""Kubernetes objects as an API server would store them, for `ApiServer`."""

from tests.support.kubernetes import Objects, ago, owned_by

NAMESPACE = "team"


def stored(
    api_version,
    kind,
    name,
    owner=None,
    *,
    namespace=NAMESPACE,
    minutes=60,
    labels=None,
    annotations=None,
    **fields,
):
    metadata = {
        "name": name,
        "uid": f"{kind}-{namespace}-{name}".lower(),
        "creationTimestamp": ago(minutes),
        "labels": labels or {},
        "annotations": annotations or {},
        **({"namespace": namespace} if namespace else {}),
        **owned_by(owner),
    }
    return {"apiVersion": api_version, "kind": kind, "metadata": metadata, **fields}


def node(name, pool="a", gpus=8, ready="True", labels=None, offers=None, minutes=6000, **spec):
    room = {"cpu": "64", "memory": "512Gi", "pods": "110"}
    room |= {"nvidia.com/gpu": str(gpus)} if gpus is not None else {}
    room |= offers or {}
    condition = {"type": "Ready", "status": ready, "lastTransitionTime": ago(minutes)}
    status = {"capacity": room, "allocatable": dict(room), "conditions": [condition]}
    labels = {"pool": pool, "kubernetes.io/hostname": name} | (labels or {})
    return stored(
        "v1", "Node", name, namespace=None, minutes=minutes, labels=labels, spec=spec, status=status
    )


def pod(
    name,
    owner=None,
    status=None,
    *,
    namespace=NAMESPACE,
    minutes=60,
    labels=None,
    annotations=None,
    **spec,
):
    spec = {"schedulerName": "default-scheduler"} | Objects.pod_spec(**spec)
    marks = {"labels": labels, "annotations": annotations}
    return stored(
        "v1",
        "Pod",
        name,
        owner,
        namespace=namespace,
        minutes=minutes,
        **marks,
        spec=spec,
        status=status or {"phase": "Pending"},
    )


def job(name, owner=None, status=None, *, minutes=60, labels=None, gpus=1, **spec):
    spec = {"template": {"spec": Objects.pod_spec(gpus)}, **spec}
    return stored(
        "batch/v1",
        "Job",
        name,
        owner,
        minutes=minutes,
        labels=labels,
        spec=spec,
        status=status or {},
    )


def event(about, reason, message, event_type="Warning", minutes=1):
    metadata = about["metadata"]
    subject = {key: metadata.get(key) for key in ("name", "namespace", "uid")}
    subject |= {key: about[key] for key in ("apiVersion", "kind")}
    name = f"{metadata['name']}.{reason}.{minutes}"
    fields = {
        "reason": reason,
        "message": message,
        "type": event_type,
        "lastTimestamp": ago(minutes),
    }
    return stored(
        "v1",
        "Event",
        name,
        namespace=metadata.get("namespace", "default"),
        involvedObject=subject,
        **fields,
    )


def unschedulable(message, reason="Unschedulable", minutes=60):
    condition = {"type": "PodScheduled", "status": "False", "reason": reason, "message": message}
    return {"phase": "Pending", "conditions": [condition | {"lastTransitionTime": ago(minutes)}]}
