import json
import re

import pytest
import yaml

from hack.cluster import ROOT
from hack.helm import CHART, HelmError, helm, render

RUNAI = {"runai": {"url": "https://runai.example.com", "secretName": "runai"}}


def objects(**values):
    return {f"{each['kind']}/{each['metadata']['name']}": each for each in render(values)}


def pod(rendered):
    return rendered["Deployment/gputriage"]["spec"]["template"]


def test_the_chart_lints():
    assert "0 chart(s) failed" in helm("lint", "--strict", CHART)


@pytest.mark.parametrize(
    ("values", "words"),
    [
        ({"replicaCount": 2}, "replicaCount"),
        ({"serviceMonitor": {"enable": True}}, "enable"),
        ({"backends": {"default": {"runai": {"url": "https://a", "secret": "b"}}}}, "secret"),
        ({"backends": {"default": {"runai": {"secretName": "b"}}}}, "url"),
        ({"backends": {"My_Cluster": RUNAI}}, "My_Cluster"),
        ({"clusterCheck": {"interval": "2 minutes"}}, "interval"),
        ({"clusterCheck": {"failOn": ["BROKEN"]}}, "failOn"),
        ({"prometheusRule": {"alerts": {"GpuPoolStuk": {"for": "1m"}}}}, "GpuPoolStuk"),
        ({"commonLabels": {"tier": 1}}, "tier"),
        ({"backends": {"default": RUNAI}, "requests": {"cluster-health": {}}}, "rename it"),
    ],
)
def test_bad_values_are_refused_by_name(values, words):
    with pytest.raises(HelmError, match=words):
        render(values)


def test_each_backend_gets_a_periodic_check():
    def requests(**values):
        found = render({"backends": {"default": RUNAI, "2": RUNAI}, **values})
        return {r["metadata"]["name"]: r["spec"] for r in found if r["kind"] == "DiagnosisRequest"}

    usual = {"interval": "2m", "cluster": {}, "failOn": []}
    assert requests() == {
        "cluster-health": usual | {"backend": "default"},
        "cluster-health-2": usual | {"backend": "2"},
    }
    assert list(requests(clusterCheck={"backends": ["2"]})) == ["cluster-health-2"]
    own = {"jobs": {"watch": {}}}
    assert requests(clusterCheck={"enabled": False}, requests=own) == own


def test_only_a_kubernetes_backend_brings_the_right_to_read_pods():
    role = "ClusterRole/gputriage-kubernetes-backend"
    assert role not in objects(backends={"default": RUNAI})
    assert role in objects(backends={"a": {"kubernetes": {}}, "b": RUNAI})


def test_replicas_choose_between_an_election_and_recreation():
    for replicas, strategy in ((1, "Recreate"), (2, "RollingUpdate")):
        rendered = objects(replicas=replicas)
        assert rendered["Deployment/gputriage"]["spec"]["strategy"]["type"] == strategy
        signs = (
            "--leader-elect" in pod(rendered)["spec"]["containers"][0]["args"],
            "affinity" in pod(rendered)["spec"],
            "PodDisruptionBudget/gputriage" in rendered,
            "leases" in json.dumps(rendered["Role/gputriage"]),
        )
        assert set(signs) == {replicas > 1}


def test_the_optional_objects_take_labels_and_find_the_pod():
    parts = {
        "serviceMonitor": "ServiceMonitor/gputriage",
        "prometheusRule": "PrometheusRule/gputriage",
        "dashboard": "ConfigMap/gputriage-dashboard",
        "networkPolicy": "NetworkPolicy/gputriage",
    }
    assert not objects().keys() & parts.values()
    rendered = objects(
        commonLabels={"team": "ml"},
        podLabels={"app.kubernetes.io/name": "would-break-the-selector"},
        **{part: {"enabled": True, "labels": {"release": part}} for part in parts},
    )
    for part, name in parts.items():
        assert {"release": part, "team": "ml"}.items() <= rendered[name]["metadata"][
            "labels"
        ].items()

    service, monitor = rendered["Service/gputriage"], rendered["ServiceMonitor/gputriage"]["spec"]
    policy, labels = (
        rendered["NetworkPolicy/gputriage"]["spec"],
        pod(rendered)["metadata"]["labels"],
    )
    (port,) = pod(rendered)["spec"]["containers"][0]["ports"]
    assert monitor["selector"]["matchLabels"].items() <= service["metadata"]["labels"].items()
    assert service["spec"]["selector"].items() <= labels.items()
    assert policy["podSelector"]["matchLabels"].items() <= labels.items()
    assert monitor["endpoints"][0]["port"] == service["spec"]["ports"][0]["name"]
    assert service["spec"]["ports"][0]["targetPort"] == port["name"]
    assert policy["ingress"][0]["ports"][0]["port"] == port["containerPort"]
    board = rendered["ConfigMap/gputriage-dashboard"]["data"]["gputriage.json"]
    assert json.loads(board) == json.loads((CHART / "files/dashboard.json").read_text())


def test_proxy_ca_and_image_settings_reach_the_container():
    digest = "sha256:" + "0" * 64
    rendered = objects(
        image={"repository": "example.com/gputriage", "digest": digest},
        proxy={"httpsProxy": "http://proxy.example.com:3128", "noProxy": [".corp"]},
        trustedCa={"configMap": "corp-ca", "key": "bundle.pem"},
        podSecurityContext={"runAsUser": None, "runAsGroup": None},
        rbac={"secretNames": ["runai"]},
    )
    spec = pod(rendered)["spec"]
    (container,) = spec["containers"]
    env = {each["name"]: each["value"] for each in container["env"]}
    assert container["image"] == f"example.com/gputriage@{digest}"
    assert env["HTTPS_PROXY"] == "http://proxy.example.com:3128"
    assert {"$(KUBERNETES_SERVICE_HOST)", ".corp"} <= set(env["NO_PROXY"].split(","))
    mount, (item,) = container["volumeMounts"][-1], spec["volumes"][-1]["configMap"]["items"]
    assert (item["key"], env["SSL_CERT_FILE"]) == (
        "bundle.pem",
        f"{mount['mountPath']}/{item['path']}",
    )
    assert spec["securityContext"].keys() == {"runAsNonRoot", "seccompProfile"}
    assert container["securityContext"]["readOnlyRootFilesystem"]
    assert rendered["Role/gputriage"]["rules"][0]["resourceNames"] == ["runai"]


@pytest.mark.parametrize(
    "page", ["install.md", "backends.md", "runai.md", "security.md", "metrics.md"]
)
def test_the_values_in_the_manual_are_valid(page):
    text = (ROOT / "docs" / page).read_text()
    blocks = re.findall(r"^```yaml\n(# values\.yaml\n.*?)^```", text, re.M | re.S)
    assert blocks
    for block in blocks:
        assert render(yaml.safe_load(block)) != render()
