"""The resources that point at running simulators."""

from typing import Any

from gputriage.model.base import API_VERSION
from gputriage.simulator.dlc import DlcSimulator
from gputriage.simulator.dlc.scenario import WORKSPACE
from gputriage.simulator.runai import RunaiSimulator

# The jobs of the DLC lab that the demos ask about, by the name of the request.
DEMO_JOBS = {
    "queued-job": "llama-70b",
    "failed-job": "qwen-sft",
    "hung-job": "moe-pretrain",
    "preempted-job": "resumed-run",
}


def _backend(name: str, platform: str, spec: dict[str, Any], keys: dict[str, str]) -> list[Any]:
    secret = f"simulated-{platform}"
    return [
        {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": secret}, "stringData": keys},
        {
            "apiVersion": API_VERSION,
            "kind": "DiagnosisBackend",
            "metadata": {"name": name},
            "spec": {platform: spec | {"secretName": secret}},
        },
    ]


def runai_backend(simulator: RunaiSimulator, name: str = "default") -> list[Any]:
    keys = {"clientId": simulator.tokens.client_id, "clientSecret": simulator.tokens.client_secret}
    spec: dict[str, Any] = {"url": simulator.url}
    if "//127." not in simulator.url:
        spec["allowInsecure"] = True
    return _backend(name, "runai", spec, keys)


def dlc_backend(simulator: DlcSimulator, name: str = "dlc") -> list[Any]:
    gateway = simulator.gateway
    keys = {"accessKeyId": gateway.key_id, "accessKeySecret": gateway.key_secret}
    endpoints = dict.fromkeys(("dlc", "studio", "sts"), simulator.url)
    spec = {"region": "cn-hangzhou", "workspaceId": WORKSPACE, "endpoints": endpoints}
    return _backend(name, "dlc", spec, keys)


def without_rate_limits(documents: list[Any]) -> list[Any]:
    """The simulators are our own, so the demos need not spare them."""
    for document in documents:
        if document["kind"] == "DiagnosisBackend":
            document["spec"]["requestsPerSecond"] = 1000
    return documents


def request(name: str, **spec: Any) -> dict[str, Any]:
    kind = "DiagnosisRequest"
    return {"apiVersion": API_VERSION, "kind": kind, "metadata": {"name": name}, "spec": spec}
