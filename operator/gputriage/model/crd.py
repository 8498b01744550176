"""Builds the CustomResourceDefinitions from the models."""

from typing import Any

import yaml
from pydantic import BaseModel

from gputriage.model.backend import DiagnosisBackend
from gputriage.model.base import GROUP, VERSION
from gputriage.model.record import DiagnosisRecord
from gputriage.model.request import DiagnosisRequest

Schema = dict[str, Any]

_HEADER = "# Generated from the models by `make generate`. Do not edit.\n"
_READY = '.status.conditions[?(@.type=="Ready")]'


def definitions() -> dict[str, str]:
    """Each CRD's YAML, by file name."""
    backend = _definition(
        DiagnosisBackend,
        scope="Cluster",
        short_names=[],
        columns=[
            _column("Platform", ".status.platform"),
            _column("Ready", f"{_READY}.status"),
            _column("Reason", f"{_READY}.reason"),
            _column("Age", ".metadata.creationTimestamp", type="date"),
            _column("Message", f"{_READY}.message", priority=1),
        ],
    )
    request = _definition(
        DiagnosisRequest,
        scope="Namespaced",
        short_names=["dr"],
        columns=[
            _column("Verdict", ".status.verdict"),
            _column("Reason", ".status.reason"),
            _column("Ready", f"{_READY}.status"),
            _column("Age", ".status.asOf", type="date", description="The age of the answer."),
            _column("Backend", ".spec.backend", priority=1),
            _column("Summary", ".status.summary", priority=1),
        ],
    )
    record = _definition(
        DiagnosisRecord,
        scope="Namespaced",
        short_names=[],
        columns=[
            _column("Backend", ".spec.backend"),
            _column("Type", ".spec.type"),
            _column("Day", ".spec.day"),
            _column("Project", ".spec.project"),
            _column("Expires", ".spec.expires"),
        ],
    )
    return {
        f"{crd['spec']['names']['plural']}.yaml": _HEADER
        + yaml.safe_dump(crd, sort_keys=False, width=100, allow_unicode=True)
        for crd in (backend, request, record)
    }


def _column(name: str, path: str, **extra: object) -> Schema:
    return {"name": name, "type": "string", "jsonPath": path, **extra}


def _definition(
    model: type[BaseModel], scope: str, short_names: list[str], columns: list[Schema]
) -> Schema:
    singular = model.__name__.lower()
    names: Schema = {"kind": model.__name__, "singular": singular, "plural": f"{singular}s"}
    # Users write the kinds that have a status. `kubectl delete gputriage --all` must spare the rest.
    has_status = "status" in model.model_fields
    if has_status:
        names["categories"] = ["gputriage"]
    if short_names:
        names["shortNames"] = short_names
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": f"{singular}s.{GROUP}"},
        "spec": {
            "group": GROUP,
            "scope": scope,
            "names": names,
            "versions": [
                {
                    "name": VERSION,
                    "served": True,
                    "storage": True,
                    **({"subresources": {"status": {}}} if has_status else {}),
                    "additionalPrinterColumns": columns,
                    "schema": {"openAPIV3Schema": _resource_schema(model)},
                }
            ],
        },
    }


def _resource_schema(model: type[BaseModel]) -> Schema:
    source = model.model_json_schema()
    has_status = "status" in source["properties"]
    spec = _structural(source["properties"]["spec"], source["$defs"], strict=has_status)
    if has_status:
        parts = {"spec": spec, "status": _status_schema(source)}
    else:
        # A later release may store more before its CRD is applied, and none of that may be pruned.
        spec |= {"x-kubernetes-preserve-unknown-fields": True, "x-kubernetes-map-type": "atomic"}
        parts = {"spec": spec}
    schema: Schema = {
        "type": "object",
        "description": source["description"],
        "properties": {
            "apiVersion": {"type": "string"},
            "kind": {"type": "string"},
            "metadata": {"type": "object"},
            **parts,
        },
    }
    if "spec" in source["required"]:
        schema["required"] = ["spec"]
    else:
        spec["default"] = {}
    return schema


def _status_schema(source: Schema) -> Schema:
    status = _structural(source["properties"]["status"], source["$defs"], strict=False)
    # Without this default, Flux and Helm call a resource ready before the operator has seen it.
    status["default"] = {"observedGeneration": -1}
    for part in status["properties"].values():
        if part["type"] == "object":
            # One writer owns these whole, so the API server need not track each field's owner.
            part["x-kubernetes-map-type"] = "atomic"
    return status


def _structural(node: Schema, definitions: Schema, *, strict: bool) -> Schema:
    """Rewrite JSON Schema as Kubernetes needs it: no references, unions or nulls.

    A status is not `strict`: without enums and defaults, a newer operator can write a new reason
    code before the CRD is upgraded.
    """
    node = dict(node)
    if "anyOf" in node:
        first, *others = (choice for choice in node.pop("anyOf") if choice.get("type") != "null")
        node = first | node
        if any(other.get("const") == "" for other in others):
            node["pattern"] = f"^$|{node['pattern']}"
    if "$ref" in node:
        node = definitions[node.pop("$ref").rpartition("/")[2]] | node

    node.pop("title", None)
    if not strict:
        node.pop("enum", None)
    if not strict or node.get("default") in (None, [], "") or node["type"] == "object":
        node.pop("default", None)
    if "description" in node:
        node["description"] = " ".join(node["description"].split())
    if isinstance(node.get("additionalProperties"), bool):
        del node["additionalProperties"]

    for key in {"items", "additionalProperties"} & node.keys():
        node[key] = _structural(node[key], definitions, strict=strict)
    if "properties" in node:
        node["properties"] = {
            name: _structural(child, definitions, strict=strict)
            for name, child in node["properties"].items()
        }
    return node
