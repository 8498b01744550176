"""The commands, as processes."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from gputriage.cli.simulated import dlc_backend, request
from gputriage.simulator.dlc import DlcSimulator, load_scenario
from gputriage.simulator.server import PLANTED_SECRET, in_thread
from tests.support.cli import gputriage

EXAMPLES = Path(__file__).parents[3] / "examples"


def verdicts(done):
    return [item["status"]["verdict"] for item in json.loads(done.stdout)["items"]]


def test_the_demo_shows_a_queued_a_failed_a_hung_and_a_preempted_job():
    shown = verdicts(gputriage("demo", "-o", "json"))
    assert shown == [
        "STUCK",
        "QUEUED",
        "FAILED",
        "HUNG",
        "HEALTHY",
        "FAILED",
        "DEGRADED",
        "HEALTHY",
    ]


def test_the_examples_run_against_what_simulate_prints():
    command = [sys.executable, "-m", "gputriage", "simulate"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as served:
        try:
            assert b"PAI-DLC at http://127.0.0.1:" in served.stderr.readline()
            names = ("cluster-health", "job-queued", "job-failed", "job-hung")
            files = [part for name in names for part in ("-f", EXAMPLES / f"{name}.yaml")]
            done = gputriage(
                "diagnose", "-f", "-", *files, "-o", "json", stdin=served.stdout.read1()
            )
        finally:
            served.terminate()
    assert verdicts(done) == ["STUCK", "QUEUED", "FAILED", "HUNG"]


@pytest.mark.parametrize("output", ["text", "markdown", "yaml"])
def test_reports_gate_and_keep_secrets_out(output):
    with in_thread(DlcSimulator(load_scenario("lab"))) as simulator:
        asked = [
            request(n, backend="dlc", job={"name": n}, failOn=["FAILED"])
            for n in ("preempted", "qwen-sft")
        ]
        manifests = yaml.safe_dump_all([*dlc_backend(simulator), *asked]).encode()
        done = gputriage(
            "diagnose", "-f", "-", "-o", output, stdin=manifests, env={"COLUMNS": "300"}
        )
    assert done.returncode == 1
    for expected in ("CUDA out of memory", "platform administrator", "/monitor"):
        assert expected in done.stdout
    for secret in (PLANTED_SECRET, simulator.gateway.key_secret):
        assert secret not in done.stdout + done.stderr
