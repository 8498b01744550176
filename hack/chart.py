"""The chart's generated files: Chart.yaml, its CRDs, and the schema of its values."""

import json
from collections import defaultdict
from collections.abc import Mapping
from functools import reduce
from typing import Any

import yaml

import gputriage
from gputriage.backends.kubernetes.rights import READS
from hack.helm import CHART, RELEASE
from hack.yaml_text import generated_yaml

Schema = dict[str, Any]

_TYPES = {bool: "boolean", int: "integer", str: "string", list: "array", dict: "object"}
_NAME = {"type": "string", "pattern": "^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$", "maxLength": 253}
_TEXT_LIST = {"type": "array", "items": {"type": "string"}}
_TEXT_MAP = {"type": "object", "additionalProperties": {"type": "string"}}
# As both Go and Prometheus read it.
_DURATION = {"type": "string", "pattern": "^([0-9]+h)?([0-9]+m)?([0-9]+s)?$", "minLength": 2}
# Passed on to Kubernetes, which knows their fields.
_OPEN = ("resources", "podSecurityContext", "securityContext", "nodeSelector")


def chart_files(definitions: Mapping[str, str]) -> dict[str, str]:
    """By path within the chart."""
    crds = {name: yaml.safe_load(text) for name, text in definitions.items()}
    backend, request = crds["diagnosisbackends.yaml"], crds["diagnosisrequests.yaml"]
    schema = _values_schema(_spec_schema(backend), _spec_schema(request))
    return {
        "Chart.yaml": generated_yaml("hack/chart.py", _metadata()),
        "files/kubernetes-rules.yaml": generated_yaml(
            "the backend's adapters", _kubernetes_rules()
        ),
        "values.schema.json": json.dumps(schema, indent=2) + "\n",
        **{f"crds/{name}": generated_yaml("the models", _owned(crd)) for name, crd in crds.items()},
    }


def _kubernetes_rules() -> Schema:
    resources = defaultdict(set)
    for view in READS:
        resources[view.group].add(view.plural)
    rules = [
        {"apiGroups": [group], "resources": sorted(names), "verbs": ["get", "list", "watch"]}
        for group, names in sorted(resources.items())
    ]
    return {"rules": [*rules, {"apiGroups": [""], "resources": ["pods/log"], "verbs": ["get"]}]}


def _metadata() -> Schema:
    return {
        "apiVersion": "v2",
        "name": "gputriage",
        "description": gputriage.__doc__,
        "type": "application",
        "version": gputriage.__version__,
        "appVersion": gputriage.__version__,
        # From here on, CRDs' validation rules are stable.
        "kubeVersion": ">=1.29.0-0",
    }


def _owned(crd: Schema) -> Schema:
    """Marked so that the release may adopt it, and so that nothing deletes it with its results."""
    marks = {
        "labels": {"app.kubernetes.io/managed-by": "Helm"},
        "annotations": {
            "meta.helm.sh/release-name": RELEASE,
            "meta.helm.sh/release-namespace": RELEASE,
            "helm.sh/resource-policy": "keep",
            "argocd.argoproj.io/sync-options": "Prune=false,Delete=false",
        },
    }
    return crd | {"metadata": crd["metadata"] | marks}


def _spec_schema(crd: Schema) -> Schema:
    return _plain(crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]["spec"])


def _plain(node: Schema) -> Schema:
    """As JSON Schema that refuses unknown fields, which the API server might drop in silence."""
    dropped = ("x-kubernetes-", "default", "description")
    node = {key: value for key, value in node.items() if not key.startswith(dropped)}
    if "items" in node:
        node["items"] = _plain(node["items"])
    if "properties" in node:
        node |= _closed({name: _plain(child) for name, child in node["properties"].items()})
    return node


def _closed(properties: Schema) -> Schema:
    return {"type": "object", "properties": properties, "additionalProperties": False}


def _inferred(name: str, default: Any) -> Schema:
    if name.lower().endswith(("labels", "annotations")):
        return _TEXT_MAP
    if name in ("for", "holdFor", "staleAfter", "interval"):
        return _DURATION
    if isinstance(default, dict) and default and name not in _OPEN:
        return _closed({key: _inferred(key, value) for key, value in default.items()})
    return {"type": _TYPES[type(default)]}


def _values_schema(backend: Schema, request: Schema) -> Schema:
    """The keys and types of values.yaml, and what a default alone cannot tell."""
    schema = _inferred("", yaml.safe_load((CHART / "values.yaml").read_text("utf-8")))
    stated = {
        "backends": {"type": "object", "propertyNames": _NAME, "additionalProperties": backend},
        "requests": {"type": "object", "propertyNames": _NAME, "additionalProperties": request},
        "image.repository": {"type": "string", "minLength": 1},
        "image.digest": {"type": "string", "pattern": "^(sha256:[0-9a-f]{64})?$"},
        "image.pullPolicy": {"enum": ["Always", "IfNotPresent", "Never"]},
        "replicas": {"type": "integer", "minimum": 0},
        "logLevel": {"enum": ["debug", "info", "warning", "error"]},
        "logFormat": {"enum": ["json", "text"]},
        "extraArgs": _TEXT_LIST,
        "proxy.noProxy": _TEXT_LIST,
        "serviceAccount.name": _NAME,
        "rbac.secretNames": {"type": "array", "items": _NAME},
        # A parent chart passes these down.
        "global": {"type": "object"},
        "enabled": {"type": "boolean"},
    }
    for question in ("cluster", "nodes", "usage"):
        stated[f"{question}Check.backends"] = {"type": "array", "items": _NAME}
        for field in (question, "failOn"):
            stated[f"{question}Check.{field}"] = request["properties"][field]
    for path, rule in stated.items():
        *parents, name = path.split(".")
        parent = reduce(lambda node, key: node["properties"][key], parents, schema)
        parent["properties"][name] = rule
    comment = "Generated from values.yaml and the models by `make generate`. Do not edit."
    return {"$schema": "http://json-schema.org/draft-07/schema#", "$comment": comment, **schema}
