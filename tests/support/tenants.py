"""What tenants can write, rightly or wrongly, and seeded random pods that are made of it."""

import json
import random

GPU, ZONE, HOST = "nvidia.com/gpu", "topology.kubernetes.io/zone", "kubernetes.io/hostname"
NAMESPACES = ("default", "scheduler-error", "claim")
DRA, DRIVER = "/apis/resource.k8s.io/v1", "gpu.nvidia.com"

_REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution"
_PREFERRED = "preferredDuringSchedulingIgnoredDuringExecution"
_NAMES_LIKE_ERRORS = (
    "schedulererror", "kube-scheduler", "volcano-scheduler", "extender", "code-500", "insufficient",
    "failed", "webhook", "connection-refused", "claim", "selector", "volume", "affinity", "invalid",
)  # fmt: skip
_LIKE_AN_ERROR = "failed filter with extender at URL http://127.0.0.1/filter, code 500"


def _spec(**fields):
    return {"spec": fields}


def _marked(section, marks):
    return {"metadata": {section: marks}}


def asking(limits):
    """Replaces the main container's limits of these resources."""
    return {"limits": limits}


def _rule(key, operator, *values):
    return {"matchExpressions": [{"key": key, "operator": operator, "values": list(values)}]}


def _node_affinity(term):
    return [
        _spec(affinity={"nodeAffinity": {_REQUIRED: {"nodeSelectorTerms": [term]}}}),
        _spec(affinity={"nodeAffinity": {_PREFERRED: [{"weight": 1, "preference": term}]}}),
    ]


def _pod_affinity(kind, key, app):
    term = {"topologyKey": key, "labelSelector": {"matchLabels": {"app": app}}}
    return _spec(affinity={kind: {_REQUIRED: [term | {"namespaceSelector": {}}]}})


def _spread(key, **more):
    rule = {"maxSkew": 1, "topologyKey": key, "whenUnsatisfiable": "DoNotSchedule"}
    selector = {"labelSelector": {"matchLabels": {"app": "train"}}}
    return _spec(topologySpreadConstraints=[rule | selector | more])


def _port(**fields):
    ports = [{"containerPort": 80, "hostPort": 80, **fields}]
    sidecar = {"name": "side", "image": "proxy", "restartPolicy": "Always", "ports": ports}
    return _spec(initContainers=[sidecar])


def _request(cel=None, **fields):
    selectors = [{"cel": {"expression": cel}}] if cel else []
    return {"deviceClassName": DRIVER, "selectors": selectors, **fields}


def _uses_devices(**entry):
    return _spec(resourceClaims=[{"name": "gpu", **entry}])


def _claim(request, *, is_deleted=False, **more):
    """OWN stands for a name that only this pod uses."""
    requests = [{"name": "gpu"} | ({"exactly": request} if "selectors" in request else request)]
    claim = {"spec": {"devices": {"requests": requests, **more}}}
    made = (f"{DRA}/namespaces/{{}}/resourceclaims", claim, is_deleted)
    return _uses_devices(resourceClaimName="OWN") | asking({GPU: "0"}) | {"objects": [made]}


def _template(request):
    template = {"spec": {"spec": {"devices": {"requests": [{"name": "gpu", "exactly": request}]}}}}
    made = (f"{DRA}/namespaces/{{}}/resourceclaimtemplates", template, False)
    return _uses_devices(resourceClaimTemplateName="OWN") | asking({GPU: "0"}) | {"objects": [made]}


def _mounts(**source):
    return _spec(volumes=[{"name": "data", **source}])


def _storage(**fields):
    size = {"requests": {"storage": "1Gi"}}
    return {"spec": {"accessModes": ["ReadWriteOnce"], "resources": size, **fields}}


def volume_claim(*, is_deleted=False, annotations=None, **fields):
    claim = _storage(**fields) | _marked("annotations", annotations or {})
    made = ("/api/v1/namespaces/{}/persistentvolumeclaims", claim, is_deleted)
    return _mounts(persistentVolumeClaim={"claimName": "OWN"}) | {"objects": [made]}


def owner(kind, api_version):
    reference = {"apiVersion": api_version, "kind": kind, "name": "owner", "uid": f"{kind}-uid"}
    return _marked("ownerReferences", [reference | {"controller": True}])


_BOUND = {"pv.kubernetes.io/bind-completed": "yes"}
_ATTRIBUTES = f"device.attributes['{DRIVER}']"

# NODE stands for a node of the pool named small.
TRAITS = {
    "scheduler": [
        _spec(schedulerName=name)
        for name in (
            "default-schedular", "kube-scheduler", "volcano", "kai-scheduler", "runai-scheduler",
            "kueue", "kube-controller-manager", "training-operator", ".*", _LIKE_AN_ERROR,
        )
    ],
    "gate": [
        _spec(schedulingGates=[{"name": name}])
        for name in ("example.com/wait", "kueue.x-k8s.io/admission", "SchedulerError")
    ],
    "devices": [
        _uses_devices(resourceClaimName="mistyped"),
        _uses_devices(resourceClaimTemplateName="mistyped"),
        _template(_request()),
        _template(_request(deviceClassName="mistyped")),
        _claim(_request()),
        _claim(_request(), is_deleted=True),
        _claim(_request(deviceClassName="mistyped")),
        _claim(_request(count=33)),
        _claim(_request(count=1000)),
        _claim(_request(allocationMode="All")),
        _claim(_request("false")),
        _claim(_request(f"{_ATTRIBUTES}.mistyped == 'x'")),
        _claim(_request(f"{_ATTRIBUTES}['{_LIKE_AN_ERROR}'] == 'x'")),
        _claim(_request(count=2), constraints=[{"matchAttribute": f"{DRIVER}/mistyped"}]),
        _claim({"firstAvailable": [{"name": "any"} | _request(deviceClassName="mistyped")]}),
    ],
    "volume": [
        _mounts(persistentVolumeClaim={"claimName": "mistyped"}),
        _mounts(persistentVolumeClaim={"claimName": _LIKE_AN_ERROR}),
        _mounts(ephemeral={"volumeClaimTemplate": _storage(storageClassName="late")}),
        _mounts(iscsi={"targetPortal": "127.0.0.1", "iqn": "iqn.2001-04.com.example:a", "lun": 0}),
        volume_claim(),
        volume_claim(storageClassName="mistyped"),
        volume_claim(storageClassName="late"),
        volume_claim(storageClassName="late", is_deleted=True),
        volume_claim(storageClassName="local"),
        volume_claim(volumeName="mistyped"),
        volume_claim(volumeName="mistyped", annotations=_BOUND),
        volume_claim(volumeName="shared"),
        volume_claim(volumeName="shared", annotations=_BOUND, accessModes=["ReadWriteOncePod"]),
    ],
    "selector": [
        _spec(nodeSelector=labels)
        for labels in ({"pool": "small"}, {"pool": "smal"}, {"pool": "kept"}, {"SchedulerError": ""})
    ],
    "node affinity": [
        each
        for term in (
            {},
            _rule("pool", "In", "small", "not a label"),
            _rule("pool", "NotIn", _LIKE_AN_ERROR),
            _rule("generation", "Gt", "one"),
            _rule("generation", "Lt", "9" * 20),
            {"matchFields": _rule("metadata.name", "In", "mistyped")["matchExpressions"]},
            {"matchFields": _rule("metadata.name", "In", "NODE")["matchExpressions"]},
        )
        for each in _node_affinity(term)
    ],
    "pod affinity": [
        _pod_affinity(kind, key, app)
        for kind in ("podAffinity", "podAntiAffinity")
        for key, app in ((HOST, "train"), (ZONE, "nobody"), ("mistyped", "train"))
    ],
    "spread": [_spread(ZONE), _spread("mistyped"), _spread(HOST, minDomains=50)],
    "port": [_port(), _port(hostIP="127.0.0.1"), _port(protocol="UDP")],
    "by hand": [_spec(nodeName="NODE"), _spec(nodeName="mistyped")],
    "size": [
        *(asking({GPU: amount}) for amount in ("0", "2", "65", "1e9", "9e18")),
        *(asking({"cpu": amount}) for amount in ("1n", "1e6", "1e100", "9" * 30)),
        *(asking({"memory": amount}) for amount in ("100m", "7Ei", "1e400")),
        asking({"ephemeral-storage": "1Pi"}),
        _spec(resources={"limits": {"cpu": "1000"}}),
    ],
    "resource": [
        asking({name: "1"})
        for name in (
            "nvidia.com/gpus", "amd.com/gpu", "nvidia.com/mig-1g.5gb", "nvidia.com/gpumem",
            "example.com/dongle", "kubernetes.io/mistyped", "scheduler.error/extender-500",
        )
    ]
    + [asking({"hugepages-2Mi": "2Mi"})],
    "queue": [
        _marked("labels", {"kueue.x-k8s.io/queue-name": "mistyped"}),
        _marked("labels", {"kueue.x-k8s.io/pod-group-name": "gang"}),
        _marked("labels", {"scheduling.x-k8s.io/pod-group": "gang"}),
        _marked("labels", {"kai.scheduler/queue": "a", "kai.scheduler/node-pool": "mistyped"}),
        _marked("annotations", {"scheduling.k8s.io/group-name": "gang"}),
        _marked("annotations", {"pod-group-name": "gang"}),
        _marked("annotations", {"gpu-fraction": "0.5"}),
        _marked("annotations", {"gpu-memory": "lots", "gpu-fraction-num-devices": "-1"}),
    ],
    "label": [
        _marked("labels", {"component": "kube-scheduler", "reason": "SchedulerError"}),
        _marked("labels", {"app": "volcano-scheduler"}),
        _marked("annotations", {"message": _LIKE_AN_ERROR}),
    ],
    "owner": [owner("Job", "batch/v1"), owner("DaemonSet", "apps/v1"), owner("Run", "a.example/v1")],
    "priority": [_spec(priorityClassName="high"), _spec(tolerations=[{"operator": "Exists"}])],
}  # fmt: skip


class Submission:
    """One pod, and the objects that its tenant makes for it."""

    def __init__(self, name, *traits, namespace="default", node="", own=None):
        self.name, self.namespace, self.traits = name, namespace, traits
        text = json.dumps(traits).replace("OWN", own or name).replace("NODE", node)
        limits = {GPU: "1", "cpu": "1"}
        metadata, spec, self.objects = {"name": name, "labels": {"app": "train"}}, {}, {}
        for trait in json.loads(text):
            limits |= trait.get("limits", {})
            spec |= trait.get("spec", {})
            for key, value in trait.get("metadata", {}).items():
                metadata[key] = metadata.get(key, {}) | value if isinstance(value, dict) else value
            for path, body, is_deleted in trait.get("objects", ()):
                body["metadata"] = body.get("metadata", {}) | {"name": own or name}
                self.objects[path.format(namespace)] = (body, is_deleted)
        container = {"name": "main", "image": "trainer", "resources": {"limits": limits}}
        self.pod = {"metadata": metadata, "spec": {"containers": [container], **spec}}


def submissions(seed, share, shares, node):
    """Over all the shares, every trait comes once alone and once among others."""
    chance = random.Random(seed)
    every = [trait for traits in TRAITS.values() for trait in traits]
    names = chance.sample(_NAMES_LIKE_ERRORS, len(_NAMES_LIKE_ERRORS))

    def submit(*traits):
        number = f"{seed}-{len(made)}"
        name = names.pop() if names and chance.random() < 0.3 else f"pod-{number}"
        where = {"namespace": chance.choice(NAMESPACES), "node": node, "own": f"own-{number}"}
        made.append(Submission(name, *traits, **where))

    made = []
    for trait in every[share::shares]:
        others = [chance.choice(TRAITS[kind]) for kind in chance.sample(list(TRAITS), 2)]
        submit(trait)
        submit(*others[: chance.randint(1, 2)], trait)
        # Manifests get copied, and then changed in one place.
        submit(*chance.sample(made[-1].traits, len(made[-1].traits) - 1), chance.choice(every))
    chance.shuffle(made)
    return made
