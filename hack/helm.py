"""Runs Helm, apart from the user's own settings, plugins and cluster."""

import json
import os
import subprocess
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import yaml

from hack.tools import program

CHART = Path(__file__).parent.parent / "charts" / "gputriage"
# The release and its namespace, as the docs name them.
RELEASE = "gputriage"


class HelmError(AssertionError):
    pass


def helm(
    *arguments: str | Path,
    values: Mapping[str, Any] | None = None,
    kubeconfig: Path | None = None,
    namespace: str = RELEASE,
) -> str:
    command = [program("helm"), *arguments, "--namespace", namespace]
    if values is not None:
        command += ["--values", "-"]
    env = {k: v for k, v in os.environ.items() if not k.startswith(("HELM_", "KUBERNETES_"))}
    with tempfile.TemporaryDirectory(prefix="gputriage-") as home:
        for name in ("HELM_CACHE_HOME", "HELM_CONFIG_HOME", "HELM_DATA_HOME", "KUBECACHEDIR"):
            env[name] = home
        env["KUBECONFIG"] = str(kubeconfig or Path(home, "none"))
        done = subprocess.run(
            command, input=json.dumps(values), env=env, capture_output=True, text=True, timeout=150
        )
    if done.returncode:
        raise HelmError((done.stderr or done.stdout).strip())
    return done.stdout


def render(values: Mapping[str, Any] | None = None, chart: Path = CHART) -> list[dict[str, Any]]:
    text = helm("template", RELEASE, chart, values=values)
    return [document for document in yaml.load_all(text, yaml.CSafeLoader) if document]
