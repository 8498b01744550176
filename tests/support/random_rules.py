"""Seeded random labels, and the rules by which pods attract, repel and spread each other."""

HOST, ZONE = "kubernetes.io/hostname", "topology.kubernetes.io/zone"
REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution"
# Each namespace, with its labels.
NAMESPACES = {"default": {"tier": "gold"}, "second": {"tier": "gold"}, "third": {"tier": "tin"}}

_POD_LABELS = {"app": ["train", "train", "train", "serve", "db"], "run": ["1", "2"]}
_KEYS = [HOST, HOST, HOST, ZONE, ZONE, ZONE, "pool", "disk"]


class RandomRules:
    def __init__(self, random):
        self._random = random

    def _chance(self, odds):
        return self._random.random() < odds

    def labels(self):
        return {k: self._random.choice(of) for k, of in _POD_LABELS.items() if self._chance(0.85)}

    def _selector(self, labels):
        """Often one that selects the pod itself."""
        app = self._random.choice(_POD_LABELS["app"])
        operator = self._random.choice(["In", "NotIn", "Exists", "DoesNotExist"])
        values = self._random.sample(["train", "serve", "db"], 2) if "In" in operator else []
        forms = {
            "own": {"matchLabels": {"app": labels.get("app", app)}},
            "any": {"matchLabels": {"app": app}},
            "expression": {
                "matchExpressions": [{"key": "app", "operator": operator, "values": values}]
            },
            "empty": {},
            "none": None,
        }
        return self._random.choices(list(forms.values()), [10, 4, 4, 1, 1])[0]

    def _term(self, labels, key=None):
        term = {
            "topologyKey": key or self._random.choice(_KEYS),
            "labelSelector": self._selector(labels),
        }
        if term["labelSelector"] is not None and self._chance(0.25):
            term[self._random.choice(["matchLabelKeys", "mismatchLabelKeys"])] = ["run"]
        if self._chance(0.2):
            term["namespaces"] = self._random.sample(list(NAMESPACES), 2)
        if self._chance(0.3):
            tier = self._random.choice(["gold", "tin"])
            term["namespaceSelector"] = self._random.choice([{}, {"matchLabels": {"tier": tier}}])
        return term

    def affinity(self, kind, labels, most=2):
        terms = [self._term(labels) for _ in range(self._random.choice([1, 1, most]))]
        return {kind: {REQUIRED: terms}}

    def _spread(self, labels, key):
        rule = {
            "topologyKey": key,
            "labelSelector": self._selector(labels),
            "maxSkew": self._random.choice([1, 1, 1, 2]),
            "whenUnsatisfiable": "DoNotSchedule",
        }
        if self._chance(0.1):
            return rule | {"whenUnsatisfiable": "ScheduleAnyway"}
        if rule["labelSelector"] is not None and self._chance(0.2):
            rule["matchLabelKeys"] = ["run"]
        if self._chance(0.25):
            rule["minDomains"] = self._random.choice([2, 3, 9])
        for policy in ("nodeAffinityPolicy", "nodeTaintsPolicy"):
            if self._chance(0.4):
                rule[policy] = self._random.choice(["Honor", "Ignore"])
        return rule

    def add_to(self, spec, labels, most=2):
        """Adds one kind of rule to the spec. `most` is how many of that kind it may have."""
        kind = self._random.choice(["podAffinity", "podAntiAffinity", "spread", "spread"])
        if kind == "spread":
            keys = dict.fromkeys(self._random.sample(_KEYS, self._random.choice([1, 1, most])))
            spec["topologySpreadConstraints"] = [self._spread(labels, key) for key in keys]
        else:
            spec.setdefault("affinity", {}).update(self.affinity(kind, labels, most))
