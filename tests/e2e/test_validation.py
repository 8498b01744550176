import pytest
import yaml
from pydantic import ValidationError

from gputriage.cli.simulated import request
from gputriage.model.backend import DiagnosisBackend
from gputriage.model.request import DiagnosisRequest
from hack.cluster import ROOT, KubectlError


def backend(**spec):
    return request("b", **spec) | {"kind": "DiagnosisBackend"}


def with_prometheus(**settings):
    return backend(kubernetes={}, prometheus={"url": "http://prometheus:9090"} | settings)


def dry_run(cluster, text):
    return cluster.kubectl("apply", "--dry-run=server", "-o", "json", "-f", "-", stdin=text)


@pytest.mark.parametrize(
    ("resource", "words"),
    [
        (request("r", interval="5s"), "spec.interval.*at least 10s"),
        (request("r", interval="2 minutes"), "spec.interval.*such as 90s"),
        (request("r", cluster={"pendingThreshold": "1d"}), "pendingThreshold"),
        (request("r", cluster={"pendingSample": 0}), "pendingSample"),
        (request("r", failOn=["BROKEN"]), "failOn"),
        (request("r", interval="1m", ttlSecondsAfterFinished=1), "one-shot"),
        (backend(), "runai"),
        (backend(runai={"url": "http://runai.example.com"}), "allowInsecure"),
        (backend(runai={"url": "http://127.0.0.1.example.com"}), "allowInsecure"),
        (backend(runai={"url": "https://user:pw@runai.example.com"}), "no user"),
        (with_prometheus(secretName="token"), "allowInsecure"),
        (with_prometheus(url="https://user:pw@prometheus"), "no user"),
        (with_prometheus(headers={"X Scope": "a"}), "header's name"),
        (with_prometheus(headers={"X-Scope": "a\nb"}), "headers"),
        (with_prometheus(matchLabels={'a="b",c': "d"}), "label's name"),
    ],
)
def test_the_api_server_and_the_models_refuse_the_same_specs(cluster, resource, words):
    with pytest.raises(KubectlError, match=words):
        dry_run(cluster, yaml.safe_dump(resource))
    model = DiagnosisRequest if resource["kind"] == "DiagnosisRequest" else DiagnosisBackend
    with pytest.raises(ValidationError):
        model.model_validate(resource)


def test_a_bare_request_gets_its_defaults(stage):
    stage.apply({key: value for key, value in request("bare").items() if key != "spec"})
    stored = stage.get("bare")
    assert (stored["spec"]["backend"], stored["status"]) == ("default", {"observedGeneration": -1})


def test_fields_are_explained(cluster):
    assert "must have waited" in cluster.kubectl("explain", "dr.spec.cluster.pendingThreshold")


@pytest.mark.parametrize(
    "example", sorted((ROOT / "examples").glob("*.yaml")), ids=lambda p: p.name
)
def test_every_example_applies(cluster, example):
    assert "gputriage.dev" in dry_run(cluster, example.read_text())
