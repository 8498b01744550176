"""Seeded random nodes, volumes and pods, drawn from so few values that they often collide."""

import random

GPU = "nvidia.com/gpu"
ZONE = "topology.kubernetes.io/zone"
OLD_ZONE = "failure-domain.beta.kubernetes.io/zone"
OVERHEADS = {"light": {"cpu": "250m"}, "heavy": {"cpu": "2", "memory": "4Gi"}}

_LABELS = {
    "pool": ["a", "b", "c"],
    ZONE: ["east", "west", "north"],
    OLD_ZONE: ["east", "west"],
    "disk": ["ssd", "hdd", ""],
    # Some of these are numbers to Python, and not to Kubernetes.
    "generation": ["1", "2", "03", "10", "1_0", "new", "9" * 20],
}
_TAINT_KEYS, _TAINT_VALUES = ["team", "spot"], ["", "x", "y"]
_EFFECTS = ["NoSchedule", "NoExecute", "PreferNoSchedule"]
_CORDON = "node.kubernetes.io/unschedulable"
_SIZES = {
    "cpu": ["4", "7900m", "16"],
    "memory": ["16Gi", "32G", "64Gi"],
    "ephemeral-storage": ["50Gi", "100Gi"],
    "pods": ["2", "110", "110", "110"],
}
# By resource: how often a node or a container has it, and the amounts.
_EXTRAS = {
    GPU: (0.8, ["2", "4", "8"]),
    "amd.com/gpu": (0.2, ["4"]),
    "example.com/nic": (0.5, ["1", "2"]),
    "hugepages-2Mi": (0.5, ["1Gi"]),
}
_REQUESTS = {
    "cpu": (1, ["0", "100m", "0.7", "1", "2", "3900m", "4"]),
    "memory": (0.6, ["512Mi", "1e9", "4Gi", "8G", "16Gi"]),
    "ephemeral-storage": (0.15, ["10Gi", "50Gi"]),
    GPU: (0.5, ["0", "1", "1", "2", "4"]),
    "amd.com/gpu": (0.04, ["1", "4"]),
    "example.com/nic": (0.08, ["1", "2"]),
    "hugepages-2Mi": (0.08, ["512Mi", "1Gi"]),
}


class RandomCluster:
    def __init__(self, seed, probes):
        self._random = random.Random(seed)
        self._names = [f"n{seed}-{index}" for index in range(self._random.randint(4, 8))]
        self.nodes = [self._node(name) for name in self._names]
        self.volumes = {f"v{seed}-{index}": self._volume() for index in range(6)}
        self.running = {
            f"{node['metadata']['name']}-{index}": self._running(node)
            for node in self.nodes
            for index in range(self._random.randint(1, 3))
        }
        self.probes = {f"p{seed}-{index}": self._probe() for index in range(probes)}

    def _chance(self, odds):
        return self._random.random() < odds

    def _one(self, values):
        return self._random.choice(list(values))

    def _some(self, make, *counts):
        return [make() for _ in range(self._one(counts))]

    def _amounts(self, table):
        return {name: self._one(of) for name, (odds, of) in table.items() if self._chance(odds)}

    def _node(self, name):
        labels = {
            key: self._one(of)
            for key, of in _LABELS.items()
            if self._chance(0.3 if key == OLD_ZONE else 0.85)
        }
        capacity = {key: self._one(of) for key, of in _SIZES.items()} | self._amounts(_EXTRAS)
        withdrawn = {GPU: "1"} if GPU in capacity and self._chance(0.1) else {}
        keys = [*_TAINT_KEYS, *([GPU] if GPU in capacity else [])]
        taints = [
            {"key": key, "value": self._one(_TAINT_VALUES), "effect": self._one(_EFFECTS)}
            for key in keys
            if self._chance(0.2)
        ]
        return {
            "metadata": {"name": name, "labels": labels},
            "spec": {"taints": taints, "unschedulable": self._chance(0.15)},
            "status": {
                "capacity": capacity,
                "allocatable": capacity | withdrawn,
                "conditions": [{"type": "Ready", "status": "True"}],
            },
        }

    def _volume(self):
        """Its labels and its node affinity. Older volumes name their zones by a label."""
        zones = self._random.sample(_LABELS[ZONE], self._one([1, 1, 2]))
        in_zones = {"matchExpressions": [{"key": ZONE, "operator": "In", "values": zones}]}
        return self._one(
            [
                ({}, {"nodeSelectorTerms": [in_zones]}),
                ({}, {"nodeSelectorTerms": self._some(self._term, 1, 2)}),
                ({ZONE: "__".join(zones)}, None),
                ({OLD_ZONE: zones[0]}, None),
                ({}, None),
            ]
        )

    def _label_key(self):
        # As a label, this is a common slip for matchFields.
        return "metadata.name" if self._chance(0.06) else self._one(_LABELS)

    def _expression(self):
        operator = self._one(["In", "In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt"])
        if operator in ("Gt", "Lt"):
            bound = self._one(["0", "2", "3", "5", "11", "1_1", "x"])
            return {"key": "generation", "operator": operator, "values": [bound]}
        key = self._label_key()
        values = self._random.sample(_LABELS.get(key, self._names), self._one([1, 2]))
        return {"key": key, "operator": operator, "values": values if "In" in operator else []}

    def _field(self):
        name = self._one([*self._names, "gone"])
        return {"key": "metadata.name", "operator": self._one(["In", "NotIn"]), "values": [name]}

    def _term(self):
        return {
            "matchExpressions": self._some(self._expression, 0, 1, 1, 1, 1, 2),
            "matchFields": self._some(self._field, 0, 0, 0, 0, 0, 0, 1, 2),
        }

    def _toleration(self):
        key, effect = self._one([*_TAINT_KEYS, GPU, _CORDON]), self._one(["", "", *_EFFECTS])
        value = self._one(_TAINT_VALUES)
        forms = [
            {"operator": "Exists"},
            {"key": key, "operator": "Exists"},
            {"key": key, "operator": "Equal", "value": value},
            {"key": key, "value": value},
        ]
        seconds = {"tolerationSeconds": 60} if effect == "NoExecute" else {}
        return self._one(forms) | {"effect": effect} | seconds

    def _container(self, name, ports, offered):
        amounts = {n: a for n, a in self._amounts(_REQUESTS).items() if n in offered}
        exact = {n: a for n, a in amounts.items() if n not in _SIZES}
        resources = self._one(
            [
                {"limits": amounts},
                {"requests": amounts, "limits": exact},
                {"requests": amounts, "limits": exact | {"cpu": "8"}},
            ]
        )
        container = {"name": name, "image": "trainer", "resources": resources}
        if ports and self._chance(0.45):
            number = ports.pop()
            port = {"containerPort": number, "protocol": self._one(["TCP", "TCP", "UDP"])}
            address = self._one(["", "0.0.0.0", "127.0.0.1", "127.0.0.2"])
            on_the_host = {"hostPort": number, "hostIP": address} if self._chance(0.8) else {}
            container["ports"] = [port | on_the_host]
        return container

    def _workings(self, offered):
        ports = self._random.sample([8000, 8001], 2)
        inits = [
            self._container(f"init-{index}", ports, offered)
            | ({"restartPolicy": "Always"} if self._chance(0.5) else {})
            for index in range(self._one([0, 0, 0, 1, 2, 3]))
        ]
        mains = [self._container(f"c-{i}", ports, offered) for i in range(self._one([1, 1, 1, 2]))]
        spec = {"initContainers": inits, "containers": mains, "hostNetwork": self._chance(0.1)}
        if self._chance(0.2):
            spec["runtimeClassName"] = self._one(OVERHEADS)
        if self._chance(0.15):
            # A pod's own figures may not be below those of its containers.
            for each in (*inits, *mains):
                for part in each["resources"].values():
                    for name in ("cpu", "memory", "hugepages-2Mi"):
                        part.pop(name, None)
            mains[0]["resources"].setdefault("requests", {})["cpu"] = self._one(["0", "1"])
            whole = {"cpu": self._one(["2", "4", "16"]), "memory": self._one(["1Gi", "32Gi"])}
            spec["resources"] = {self._one(["requests", "limits"]): whole}
        return spec

    def _running(self, node):
        return self._workings(node["status"]["capacity"]) | {"nodeName": node["metadata"]["name"]}

    def _probe(self):
        # Some ask for so little that what runs on a node decides, and not the node itself.
        spec = self._workings(self._one([_REQUESTS, _REQUESTS, ["cpu", GPU], [GPU], []]))
        spec["tolerations"] = self._some(self._toleration, 0, 1, 2, 3)
        if self._chance(0.25):
            key = self._label_key()
            spec["nodeSelector"] = {key: self._one(_LABELS.get(key, self._names))}
        if self._chance(0.35):
            required = {"nodeSelectorTerms": self._some(self._term, 1, 1, 2, 3)}
            spec["affinity"] = {
                "nodeAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": required}
            }
        claims = self._random.sample(list(self.volumes), self._one([0, 0, 0, 0, 0, 1, 1, 2]))
        spec["volumes"] = [{"name": c, "persistentVolumeClaim": {"claimName": c}} for c in claims]
        return spec
