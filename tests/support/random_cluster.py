"""Seeded random nodes, volumes and pods, drawn from so few values that they often collide."""

import random
from dataclasses import dataclass

from tests.support.random_rules import HOST, NAMESPACES, ZONE, RandomRules

GPU = "nvidia.com/gpu"
OLD_ZONE = "failure-domain.beta.kubernetes.io/zone"
OVERHEADS = {"light": {"cpu": "250m"}, "heavy": {"cpu": "2", "memory": "4Gi"}}
PRIORITIES = {
    # Of running pods. A nominee outranks only its victim.
    "running": 9,
    "modest": 5,
    "cheap": 4,
    "victim": 0,
    # Of nominees, by how they compare with a probe.
    "above": 3,
    "equal": 2,
    "below": 1,
    # Of new work.
    "polite": 8,
    "urgent": 7,
    "probe": 2,
}
NEVER_PREEMPT = ("polite", "probe")

# A nominee needs the one that its victim holds, so it stays nominated while the victim is ending.
_LOCK = "example.com/lock"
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
CORDON = "node.kubernetes.io/unschedulable"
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


@dataclass
class RandomPod:
    spec: dict
    labels: dict
    namespace: str = "default"
    # For a running pod: it has been deleted, and is in its grace period.
    is_ending: bool = False
    # For a probe: this many such pods must run together.
    copies: int = 1


class RandomCluster:
    def __init__(self, seed, probes, gangs):
        self._random = random.Random(seed)
        self._rules = RandomRules(self._random)
        self._names = [f"n{seed}-{index}" for index in range(self._random.randint(4, 8))]
        self.nodes = [self._node(name) for name in self._names]
        self.volumes = {f"v{seed}-{index}": self._volume() for index in range(6)}
        self.running = {
            f"{node['metadata']['name']}-{index}": self._running(node)
            for node in self.nodes
            for index in range(self._random.randint(1, 3))
        }
        self.probes = {f"p{seed}-{index}": self._probe() for index in range(probes)}
        self.probes |= {f"g{seed}-{index}": self._gang() for index in range(gangs)}
        contested = self._random.sample(self._names, 2)
        self.running |= {f"{name}-victim": self._victim(name) for name in contested}
        self.nominees = {f"{name}-nominee": self._nominee(name) for name in contested}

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
        labels |= {HOST: name} if self._chance(0.95) else {}
        capacity = (
            {_LOCK: "1"}
            | {key: self._one(of) for key, of in _SIZES.items()}
            | self._amounts(_EXTRAS)
        )
        withdrawn = {GPU: "1"} if GPU in capacity and self._chance(0.2) else {}
        keys = [*_TAINT_KEYS, *([GPU] if GPU in capacity else [])]
        taints = [
            {"key": key, "value": self._one(_TAINT_VALUES), "effect": self._one(_EFFECTS)}
            for key in keys
            if self._chance(0.2)
        ]
        is_cordoned = self._chance(0.15)
        if is_cordoned and self._chance(0.7):
            # The node controller adds this a moment after the cordon.
            taints.append({"key": CORDON, "effect": "NoSchedule"})
        return {
            "metadata": {"name": name, "labels": labels},
            "spec": {"taints": taints, "unschedulable": is_cordoned},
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
        key, effect = self._one([*_TAINT_KEYS, GPU, CORDON]), self._one(["", "", *_EFFECTS])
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
        spec, labels = self._workings(node["status"]["capacity"]), self._rules.labels()
        priority = self._one(["running", "modest", "cheap", "cheap"])
        spec |= {"nodeName": node["metadata"]["name"], "priorityClassName": priority}
        if self._chance(0.08):
            spec["affinity"] = self._rules.affinity("podAntiAffinity", labels)
        namespace = self._one(["default"] * 4 + list(NAMESPACES))
        return RandomPod(spec, labels, namespace, is_ending=self._chance(0.15))

    def _asking(self, amounts):
        return {"containers": [{"name": "c", "image": "trainer", "resources": {"limits": amounts}}]}

    def _victim(self, node):
        spec = self._asking({_LOCK: "1"}) | {"nodeName": node, "priorityClassName": "victim"}
        return RandomPod(spec, {})

    def _nominee(self, node):
        labels, wants = self._rules.labels(), self._one([{GPU: "1"}, {GPU: "2"}, {"cpu": "2"}, {}])
        spec = self._asking({_LOCK: "1"} | wants) | {
            "nodeSelector": {HOST: node},
            "tolerations": [{"operator": "Exists"}],
            "priorityClassName": self._one(["above", "equal", "below"]),
        }
        if self._chance(0.3):
            spec["affinity"] = self._rules.affinity("podAntiAffinity", labels)
        return RandomPod(spec, labels)

    def _gang(self):
        spec = self._asking(self._one([{}, {GPU: "1"}, {GPU: "2"}, {"cpu": "3"}]))
        spec["tolerations"] = self._one([[], [{"operator": "Exists"}]])
        # Most select no pods but their own.
        labels = self._rules.labels() | ({"app": "gang"} if self._chance(0.7) else {})
        self._rules.add_to(spec, labels, most=1)
        return RandomPod(
            spec | {"priorityClassName": "probe"}, labels, copies=self._one([2, 3, 4, 5])
        )

    def _probe(self):
        # Some ask for so little that what runs on a node decides, and not the node itself.
        rules = self._one([0, 0, 0, 1, 1, 1, 2])
        asks = [[GPU], [], []] if rules else [_REQUESTS, _REQUESTS, _REQUESTS, ["cpu", GPU], []]
        spec, labels = self._workings(self._one(asks)), self._rules.labels()
        spec["tolerations"] = self._some(self._toleration, 0, 1, 2, 3)
        if self._chance(0.25):
            key = self._label_key()
            spec["nodeSelector"] = {key: self._one(_LABELS.get(key, self._names))}
        if self._chance(0.15 if rules else 0.35):
            required = {"nodeSelectorTerms": self._some(self._term, 1, 1, 2, 3)}
            spec["affinity"] = {
                "nodeAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": required}
            }
        volumes = self._one([0] * (15 if rules else 5) + [1, 1, 2])
        claims = self._random.sample(list(self.volumes), volumes)
        spec["volumes"] = [{"name": c, "persistentVolumeClaim": {"claimName": c}} for c in claims]
        for _ in range(rules):
            self._rules.add_to(spec, labels)
        return RandomPod(spec | {"priorityClassName": "probe"}, labels)
