"""The `kubectl apply -k` route, rendered from the chart."""

import tempfile
from collections.abc import Mapping
from pathlib import Path
from shutil import copytree
from typing import Any

import yaml

from hack.helm import CHART, RELEASE, render
from hack.yaml_text import generated_yaml

Object = dict[str, Any]

_NAMESPACE = {
    "apiVersion": "v1",
    "kind": "Namespace",
    "metadata": {"name": RELEASE, "labels": {"pod-security.kubernetes.io/enforce": "restricted"}},
}
# Each is a folder that holds what these values add to a plain install.
_ADDITIONS = {
    "kubernetes-backend": {"rbac": {"kubernetesBackend": True}},
    "monitoring": {
        part: {"enabled": True} for part in ("serviceMonitor", "prometheusRule", "dashboard")
    },
}


def deploy_files(definitions: Mapping[str, str], chart: Mapping[str, str]) -> dict[str, str]:
    """By path within deploy/. `chart` is the chart's generated files, which may not be saved yet."""
    with tempfile.TemporaryDirectory(prefix="gputriage-") as scratch:
        current = copytree(CHART, Path(scratch, "chart"))
        (current / "crds").mkdir(exist_ok=True)
        for name, text in chart.items():
            (current / name).write_text(text, encoding="utf-8")
        base = _objects(current, {})
        added = {
            name: [each for each in _objects(current, values) if each not in base]
            for name, values in _ADDITIONS.items()
        }

    crds = [yaml.safe_load(text) for text in definitions.values()]
    files = _folder("", {"crds.yaml": crds, "operator.yaml": [_NAMESPACE, *base]})
    for name, objects in added.items():
        files |= _folder(f"{name}/", {f"{name}.yaml": objects})
    (rule,) = (each for each in added["monitoring"] if each["kind"] == "PrometheusRule")
    return files | {"prometheus-rules.yaml": generated_yaml("the chart", rule["spec"])}


def _objects(chart: Path, values: Mapping[str, Any]) -> list[Object]:
    objects = render(values, chart=chart)
    for each in objects:
        for holder in (each, each.get("spec", {}).get("template")):
            if holder:
                del holder["metadata"]["labels"]["app.kubernetes.io/managed-by"]
    return objects


def _folder(prefix: str, contents: Mapping[str, list[Object]]) -> dict[str, str]:
    index = {
        "apiVersion": "kustomize.config.k8s.io/v1beta1",
        "kind": "Kustomization",
        "resources": list(contents),
    }
    return {
        prefix + name: generated_yaml("the chart", *objects)
        for name, objects in {**contents, "kustomization.yaml": [index]}.items()
    }
