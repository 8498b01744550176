"""Every command in an alert, its runbook or an answer, typed by an administrator in another namespace."""

import contextlib
import json
import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from gputriage.cli.report.compose import compose
from gputriage.cli.report.markdown import as_markdown
from gputriage.cli.simulated import request
from gputriage.model.request import DiagnosisRequest
from gputriage.simulator.server import in_thread
from hack.cluster import loopback_cluster
from hack.helm import CHART, RELEASE, helm, render
from hack.processes import eventually, free_port
from hack.prometheus import prometheus_with
from tests.install.rules import alert_rules
from tests.support.alerting import Prometheus
from tests.support.kubernetes import BACKEND, Kubelet
from tests.support.showcase import typed, typed_quickly
from tests.support.stage import OWN, Stage
from tests.support.troubled import FLEET, make_trouble

pytestmark = pytest.mark.loopback

# Neither the backend's name nor any threshold is the default, which a command could fall back on.
CHECKS = {
    "pools": {"cluster": {"pendingThreshold": "0s"}},
    "node-health": {"nodes": {}},
    "gpu-usage": {"usage": {"idleFor": "10m"}},
    "batch": {"watch": {"hangThreshold": "10m", "pendingThreshold": "0s"}},
    "one-job": {"job": {"name": "pretrain", "project": "nlp", "hangThreshold": "10m"}},
    "dead-batch": {"watch": {"project": "nlp", "namePrefix": "pre", "hangThreshold": "10m"}},
    "gone": {"job": {"name": "no-such-job", "project": "nlp"}},
}
# The verdict behind each alert that this cluster raises.
VERDICTS = {
    "GpuPoolStuck": "STUCK",
    "GpuPoolGpusLost": "STUCK",
    "GpuNodeFaulty": "FAILED",
    "GpusIdleWhileWorkWaits": "DEGRADED",
    "GpuWorkloadFailed": "FAILED",
    "GpuWorkloadHung": "HUNG",
    "GpuJobHung": "HUNG",
    "GpuWatchStuck": "STUCK",
    "GpuTriageRequestUnknown": "UNKNOWN",
}
# The verdict behind each command that the checks' answers print.
NEXT_STEPS = {
    "job/llama-sft": "QUEUED",
    "job/bert-tune": "FAILED",
    "job/pretrain": "HUNG",
    "node/h100-3": "FAILED",
    "job/notebook": "DEGRADED",
}
GATE = "--fail-on DEGRADED"


@pytest.fixture(scope="module")
def troubled(tmp_path_factory):
    with contextlib.ExitStack() as stack:
        enter = stack.enter_context
        cluster = enter(loopback_cluster())
        cluster.install_crds()
        stage = Stage(cluster, cluster.kubeconfig, stack)
        stage.namespace(OWN)
        # For the runbooks. Nothing here starts its pod.
        stage.apply(*(each for each in render({}) if each["kind"] == "Deployment"))
        make_trouble(cluster, enter(in_thread(Kubelet(cluster.authority))))
        spec = BACKEND["spec"] | {"prometheus": {"url": enter(prometheus_with(FLEET))}}
        stage.apply(BACKEND | {"metadata": {"name": "prod"}, "spec": spec})
        operator = stage.start_operator()
        stage.apply(*(request(n, backend="prod", interval="1h", **s) for n, s in CHECKS.items()))
        stage.prometheus = enter(
            Prometheus(tmp_path_factory.mktemp("alerts"), [operator.port], free_port())
        )
        for alert in VERDICTS:
            eventually(lambda alert=alert: stage.prometheus.firing(alert), 60, alert)
        yield stage


def run_all(stage, commands, run=typed_quickly):
    with ThreadPoolExecutor(2) as pool:
        return list(pool.map(lambda command: run(command, stage.cluster.kubeconfig), commands))


def assert_verdicts(stage, expected, flags="", run=typed_quickly):
    """`expected` has a verdict for each command."""
    commands = [f"{command} {flags} {GATE} -o json" for command in expected]
    results = run_all(stage, commands, run)
    for (command, verdict), done in zip(expected.items(), results, strict=True):
        assert done.stdout, (command, done.stderr)
        printed = json.loads(done.stdout)
        (answer,) = printed.get("items", [printed])
        code = {"UNKNOWN": 3, "QUEUED": 0}.get(verdict, 1)
        assert (answer["status"]["verdict"], done.returncode) == (verdict, code), command


def commands_of_alerts(stage):
    return {
        alert["annotations"]["command"]: verdict
        for name, verdict in VERDICTS.items()
        for alert in stage.prometheus.firing(name)
    }


def commands_in(text):
    return set(re.findall(r"`(kubectl [^`]+)`", text))


def test_each_alerts_command_gives_the_verdict_that_raised_it(troubled):
    assert_verdicts(troubled, commands_of_alerts(troubled))


def test_they_give_it_without_the_operator_too(troubled):
    typed_questions = {c: v for c, v in commands_of_alerts(troubled).items() if " dr/" not in c}
    assert len(typed_questions) == 5
    assert_verdicts(troubled, typed_questions, "--local")


def test_the_plain_questions_give_the_alerts_verdicts(troubled):
    plain = {"": "STUCK", "node/h100-3": "FAILED", "usage": "DEGRADED"}
    expected = {f"kubectl triage {words}": verdict for words, verdict in plain.items()}
    assert_verdicts(troubled, expected, run=typed)


def test_each_next_step_works_and_gives_the_verdict_that_led_to_it(troubled):
    stored = troubled.cluster.get("dr", "-n", OWN)["items"]
    steps = {finding.get("next", "") for each in stored for finding in each["status"]["findings"]}
    for each in stored:
        steps |= set(as_markdown(compose(DiagnosisRequest.model_validate(each))).split("`"))
    commands = {each.strip() for each in steps if each.strip().startswith("kubectl ")}
    ours = {each for each in commands if each.startswith("kubectl triage")}
    assert {each.split()[2] for each in ours} == set(NEXT_STEPS)
    assert_verdicts(troubled, {each: NEXT_STEPS[each.split()[2]] for each in ours})
    assert_succeed(troubled, commands - ours)


def test_every_other_command_of_the_alerts_and_runbooks_works(troubled):
    annotations = [rule["annotations"] for rule in alert_rules()["groups"][0]["rules"]]
    commands = commands_in("\n".join(each["runbook"] for each in annotations))
    commands |= {
        re.sub(r"\{\{ \$labels\.backend .*?\}\}", "prod", each["command"])
        for each in annotations
        if "kubectl triage" not in each["command"]
    }
    assert_succeed(troubled, commands)


def test_the_runbooks_name_the_namespace_of_the_release():
    values = {"prometheusRule": {"enabled": True}}
    rendered = helm("template", RELEASE, CHART, values=values, namespace="ops")
    assert "-n ops" in rendered
    assert "-n gputriage" not in rendered


def assert_succeed(stage, commands):
    assert commands
    for command, done in zip(commands, run_all(stage, commands), strict=True):
        # The stand-in for the kubelet is reached, and runs no program.
        reached_the_kubelet = command.startswith("kubectl exec") and "error stream" in done.stderr
        assert done.returncode == 0 or reached_the_kubelet, (command, done.stderr)
