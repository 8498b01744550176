"""What a release shows to the outside, as data.

`python -m tests.released.surface FOLDER`, run on a release's source, records it. The tests compare
today's with each such record.
"""

import dataclasses
import importlib
import inspect
import json
import re
import sys
from pathlib import Path

import typer
import yaml
from prometheus_client.parser import text_string_to_metric_families

from gputriage.cli.main import app
from gputriage.cli.simulated import dlc_backend, request, runai_backend
from gputriage.simulator import dlc, runai
from gputriage.simulator.server import in_thread
from hack.cluster import loopback_cluster
from hack.operator_process import OperatorProcess
from hack.processes import eventually
from tests.support.cli import gputriage

PUBLIC_NAMES = {
    "gputriage": "__version__",
    "gputriage.cli.main": "main kubectl_triage",
    "gputriage.engine": "Engine",
    "gputriage.backends.base": "Backend JobSource",
    "gputriage.model.backend": "DiagnosisBackend BackendSpec BackendStatus AccessRule RunaiSpec DlcSpec DlcEndpoints KubernetesSpec",
    "gputriage.model.request": "DiagnosisRequest RequestSpec ClusterTarget JobTarget WatchTarget RERUN_ANNOTATION WATCH_LABEL LONGEST_JOB_ID",
    "gputriage.model.status": "Answer Diagnosis RequestStatus",
    "gputriage.model.grant": "Grant EVERY EVERYTHING",
    "gputriage.model.watch_result": "WatchResult Problem ProblemKind HangCoverage",
    "gputriage.model.job_evidence": "JobPod PodReport",
    "gputriage.model.cluster_evidence": "Message",
    "gputriage.transport.client": "Limits",
    "gputriage.rules.failure": "Cause FailureScanner Role Signature cause_in_logs first_cause is_decisive signatures",
    "gputriage.rules.progress": "Progress ProgressScanner read_progress",
    "gputriage.rules.messages": "Reading counted_reasons read_message",
    "gputriage.simulator.runai": "SCENARIO_NAMES RunaiSimulator Scenario large load_scenario",
    "gputriage.simulator.dlc": "SCENARIO_NAMES DlcSimulator Job Scenario load_scenario",
}
# Sentences may be reworded, and these figures follow the clock.
_UNPINNED = {
    "summary",
    "message",
    "next",
    "evidence",
    "conditions",
    "seconds",
    "oldestCheckSeconds",
}
_TIME = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ")


def names():
    """For each public name, its parameters in order, and its public attributes."""
    found = {}
    for module, listed in PUBLIC_NAMES.items():
        for name in listed.split():
            value = getattr(importlib.import_module(module), name)
            found[f"{module}.{name}"] = _shape(value, is_protocol=module.endswith("backends.base"))
    return found


def _shape(value, *, is_protocol):
    if is_protocol or not callable(value):
        return {"parameters": [], "attributes": []}
    has_own_signature = inspect.isfunction(value) or dataclasses.is_dataclass(value)
    function = value if has_own_signature else vars(value).get("__init__")
    attributes = [
        *getattr(value, "model_fields", ()),
        *getattr(value, "__members__", ()),
        *vars(value),
    ]
    return {
        "parameters": list(inspect.signature(function).parameters) if function else [],
        "attributes": sorted({a for a in attributes if not a.startswith(("_", "model_"))}),
    }


def flags():
    root = typer.main.get_command(app)
    return {
        name: sorted(option for each in command.params for option in each.opts if option[0] == "-")
        for name, command in {"": root, **root.commands}.items()
    }


def lab_answers():
    """The status for each lab's cluster, its watch, and every job."""
    with (
        in_thread(runai.RunaiSimulator(runai.load_scenario("lab"))) as cluster,
        in_thread(dlc.DlcSimulator(dlc.load_scenario("lab"))) as account,
    ):
        documents = [*runai_backend(cluster, "runai"), *dlc_backend(account)]
        for backend in documents[1::2]:
            backend["spec"]["requestsPerSecond"] = 10_000
        jobs = {
            "runai": {each.name: each.id for each in cluster.scenario.workloads},
            "dlc": {each.key or each.name: each.id for each in account.scenario.jobs},
        }
        for backend, ids in jobs.items():
            documents.append(request(f"{backend}.cluster", backend=backend))
            documents.append(request(f"{backend}.watch", backend=backend, watch={}))
            documents += [
                request(f"{backend}.{name}", backend=backend, job={"id": ids[name]}) for name in ids
            ]
        text = yaml.safe_dump_all(documents).encode()
        items = json.loads(gputriage("diagnose", "-f", "-", "-o", "json", stdin=text).stdout)[
            "items"
        ]
    return {item["metadata"]["name"]: item["status"] for item in items}


def pinned(value, path=""):
    """A status as one value a path, without what may change."""
    if isinstance(value, dict):
        parts = {key: part for key, part in value.items() if key not in _UNPINNED}
    elif isinstance(value, list):
        parts = dict(zip(_keys_of(value), value, strict=True))
    else:
        return {path: "a time" if _TIME.fullmatch(str(value)) else value}
    return {
        inner: leaf
        for key, part in parts.items()
        for inner, leaf in pinned(part, f"{path}.{key}".lstrip(".")).items()
    }


def _name_of(item):
    return f"{item['subject']} {item['reason']}" if "subject" in item else item.get("name")


def _keys_of(items):
    """By name where that tells them apart, so that a difference is easy to read."""
    keys = [_name_of(item) if isinstance(item, dict) else None for item in items]
    return keys if None not in keys and len(set(keys)) == len(keys) else range(len(items))


def metric_labels(text):
    found = {}
    for family in text_string_to_metric_families(text):
        for sample in family.samples:
            if sample.name.startswith("gputriage_"):
                found[sample.name] = sorted(sample.labels)
    return found


def _operator_record():
    """The resources as the operator stores them, and its series."""
    asked = [
        request("pools", interval="1h"),
        request("one-job", job={"name": "segmenter"}),
        request("batch", watch={"project": "vision"}, interval="1h"),
    ]
    with (
        loopback_cluster() as cluster,
        in_thread(runai.RunaiSimulator(runai.load_scenario("lab"))) as lab,
    ):
        cluster.install_crds()
        cluster.apply(*runai_backend(lab), *asked)
        with OperatorProcess(cluster.kubeconfig, "default").wait_ready() as operator:
            eventually(lambda: cluster.kubectl("wait", "--for=condition=Evaluated", "dr/batch"))
            cluster.kubectl("wait", "--for=condition=Evaluated", "dr", "--all")
            stored = cluster.get("diagnosisbackends,dr")["items"]
            for each in stored:
                each["metadata"].pop("annotations", None)
            return stored, metric_labels(operator.metrics())


def record(folder):
    stored, metrics = _operator_record()
    answers = {name: pinned(status) for name, status in lab_answers().items()}
    parts = {
        "names": names(),
        "flags": flags(),
        "metrics": metrics,
        "stored": stored,
        "lab": answers,
    }
    for name, part in parts.items():
        (folder / f"{name}.yaml").write_text(yaml.safe_dump(part, sort_keys=False, width=200))


if __name__ == "__main__":
    record(Path(sys.argv[1]))
