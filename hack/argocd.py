"""Argo CD's settings, from the one health script that serves both kinds."""

from pathlib import Path

from gputriage.model.base import GROUP
from hack.yaml_text import generated_yaml

ARGOCD = Path(__file__).parent.parent / "gitops" / "argocd"

_SOURCE = "DiagnosisRequest/health.lua"


def argocd_files() -> dict[str, str]:
    """By path within gitops/argocd."""
    script = (ARGOCD / GROUP / _SOURCE).read_text("utf-8")
    kinds = ("DiagnosisBackend", "DiagnosisRequest")
    patch = {
        "apiVersion": "v1",
        "kind": "ConfigMap",
        "metadata": {"name": "argocd-cm"},
        "data": {f"resource.customizations.health.{GROUP}_{kind}": script for kind in kinds},
    }
    header = f"-- Generated from {_SOURCE} by `make generate`. Do not edit.\n"
    return {
        f"{GROUP}/DiagnosisBackend/health.lua": header + script,
        "argocd-cm-patch.yaml": generated_yaml(_SOURCE, patch),
    }
