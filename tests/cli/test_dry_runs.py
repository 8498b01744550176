"""kubectl triage -f job.yaml"""

import json

import pytest
import yaml
from typer.testing import CliRunner

from gputriage.cli.exits import CommandError
from gputriage.cli.main import app
from tests.support.kubernetes import BACKEND, running
from tests.support.objects import node, pod, stored

SECRET = "plantedhunter2"
CLUSTER = [
    node("gpu-1"),
    pod("holder", None, running(), gpus=4, nodeName="gpu-1"),
    stored("v1", "Namespace", "team", namespace=None),
]
OTHERS = [
    {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "s"}, "data": {"key": SECRET}},
    {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "c"}, "data": {"key": SECRET}},
]


def manifest(name="train", gpus=2, **metadata):
    container = {
        "name": "main",
        "image": f"registry.example/{SECRET}",
        "command": ["train", SECRET],
        "args": [SECRET],
        "env": [{"name": "KEY", "value": SECRET}],
        "resources": {"limits": {"nvidia.com/gpu": gpus}},
    }
    # Redaction would mask this label, and a replay must still find its evidence.
    labels = {"token": "abcdefgh12345678"}
    metadata |= {"name": name, "annotations": {"note": SECRET}, "labels": labels}
    spec = {"template": {"spec": {"restartPolicy": "Never", "containers": [container]}}}
    return {"apiVersion": "batch/v1", "kind": "Job", "metadata": metadata, "spec": spec}


def run(*words, stdin=None):
    done = CliRunner().invoke(app, list(map(str, words)), input=stdin, catch_exceptions=False)
    assert SECRET not in done.output
    return done


def piped(documents, *words):
    text = documents if isinstance(documents, str) else yaml.safe_dump_all(documents)
    return run("ask", "-f", "-", *words, stdin=text)


def test_one_workload_is_one_request_in_its_own_namespace(cluster):
    cluster(*CLUSTER)
    request = json.loads(piped([*OTHERS, manifest(namespace="team")], "-o", "json").stdout)
    asked = request["spec"]["fit"]
    assert (asked["project"], asked["alongside"]) == ("team", ["configmap/c", "secret/s"])
    assert request["status"]["fit"]["outcome"] == "Now"


def test_several_workloads_are_tried_alone_and_the_worst_decides_the_exit(cluster):
    cluster(*CLUSTER)
    jobs = [manifest("now", 4), manifest("waits", 8), manifest("never", 9)]
    listed = json.dumps({"kind": "List", "items": jobs})
    done = piped(listed, "-n", "team", "-o", "json", "--fail-on", "FAILED")
    outcomes = [each["status"]["fit"]["outcome"] for each in json.loads(done.stdout)["items"]]
    assert (done.exit_code, outcomes) == (1, ["Now", "Wait", "Never"])
    report = piped(jobs, "fit", "-n", "team").stdout
    assert "Each of the 3 workloads was tried alone" in report
    assert " -f " not in report


def test_a_saved_dry_run_replays_and_keeps_no_secret(cluster, tmp_path):
    cluster(*CLUSTER)
    saved = tmp_path / "saved.json"
    done = piped([manifest(), *OTHERS], "-n", "team", "--save", saved)
    assert "would start now" in done.stdout
    assert run("replay", saved).stdout == done.stdout
    assert SECRET not in saved.read_text()


def test_a_size_is_tried_in_one_pool(cluster):
    cluster(*CLUSTER)
    size = ["--gpus", 8, "--pods", 4, "--pool", "a", "--pool-label", "pool"]
    assert run("ask", "fit", "-n", "team", *size, "--fail-on", "FAILED").exit_code == 1


def test_a_file_may_hold_a_backend_too_and_then_serves_other_questions(cluster):
    cluster(*CLUSTER)
    both = [BACKEND, manifest(namespace="team")]
    assert json.loads(piped(both, "-o", "json").stdout)["status"]["fit"]["pool"] == "a"
    assert "watch" in json.loads(piped(both, "jobs", "-o", "json").stdout)["status"]


@pytest.mark.parametrize(
    ("documents", "words", "error"),
    [
        (OTHERS, [], "holds Secret of v1, ConfigMap of v1, but no DiagnosisBackend and no work"),
        ("", [], "holds nothing"),
        (f"export KEY={SECRET}", [], "holds text that is not a Kubernetes object"),
        (f"kind: Job\nenv: [{SECRET}\nspec: {{}}\n", [], "line 3 is not valid YAML"),
        (f"kind: Job\nvalue: !{SECRET}\n", [], "line 2 is not valid YAML: put a value"),
        (f"kind: Job\nvalue: !!bool {SECRET}\n", [], "is not YAML"),
        ([manifest() | {"spec": SECRET}], [], "job/train has no spec"),
        ([manifest(namespace="team")], ["-n", "other"], "in the namespace team, but -n says other"),
        ([manifest()], ["jobs"], "holds a workload"),
        ([manifest()], ["--gpus", "1"], "either workload, or gpus"),
        ([manifest(), manifest("b")], ["--save", "unused"], "keeps one answer"),
    ],
)
def test_bad_input_is_named_and_never_quoted(cluster, documents, words, error):
    cluster(*CLUSTER)
    with pytest.raises(CommandError, match=error) as raised:
        piped(documents, *words)
    assert SECRET not in str(raised.value)
