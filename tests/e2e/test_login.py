import json
import sys

import yaml

from gputriage.cli.simulated import request
from tests.support.cli import gputriage
from tests.support.stage import OWN


def test_an_exec_plugin_logs_the_operator_and_the_report_in(stage, runai):
    token = yaml.safe_load(stage.kubeconfig.read_text())["users"][0]["user"]["token"]
    version = "client.authentication.k8s.io/v1"
    credential = json.dumps(
        {"apiVersion": version, "kind": "ExecCredential", "status": {"token": token}}
    )
    plugin = {
        "apiVersion": version,
        "command": sys.executable,
        "args": ["-c", f"print({credential!r})"],
    }
    kubeconfig = stage.cluster.kubeconfig_for(
        "plugin", {"exec": plugin | {"interactiveMode": "Never"}}
    )
    stage.start_operator(kubeconfig=kubeconfig)
    stage.apply(request("lab"))
    done = gputriage("report", "lab", "-n", OWN, "--wait", 60, env={"KUBECONFIG": str(kubeconfig)})
    assert done.stdout.startswith("STUCK")


def test_a_missing_or_broken_kubeconfig_is_one_line(tmp_path):
    broken = tmp_path / "config"
    for content in (None, "users: [{token: hunter2"):
        if content:
            broken.write_text(content)
        done = gputriage("report", "lab", "--kubeconfig", broken)
        assert (done.returncode, len(done.stderr.splitlines())) == (2, 1)
        assert str(broken) in done.stderr
        assert "hunter2" not in done.stderr
