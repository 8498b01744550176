"""Both ways to install, on a real API server. No kubelet runs here, so the operator is a process."""

import contextlib
import json
import shutil

import pytest
import yaml

from gputriage.cli.simulated import request, runai_backend
from gputriage.simulator.runai import RunaiSimulator, load_scenario
from gputriage.simulator.server import in_thread
from hack.cluster import ROOT, KubectlError
from hack.helm import CHART, RELEASE, HelmError, helm
from hack.processes import eventually
from tests.support.runai import LAB_VERDICTS
from tests.support.stage import OWN, Stage, gauge_verdicts

ACCOUNT = f"system:serviceaccount:{OWN}:gputriage"
EVERYWHERE = {
    "diagnosisbackends.gputriage.dev": {"get", "list", "watch"},
    "diagnosisrequests.gputriage.dev": {"get", "list", "watch", "create", "delete"},
    "diagnosisbackends/status.gputriage.dev": {"patch"},
    "diagnosisrequests/status.gputriage.dev": {"patch"},
    "events.events.k8s.io": {"create"},
}
AT_HOME = {
    "secrets": {"get"},
    "diagnosisrecords.gputriage.dev": {"get", "list", "create", "update", "delete"},
}


def rights(cluster, namespace):
    """All that the API server lets the account do there, beyond what any account may."""

    def review(user):
        body = json.dumps({"spec": {"namespace": namespace}})
        path = "/apis/authorization.k8s.io/v1/selfsubjectrulesreviews"
        answer = cluster.kubectl("create", "--as", user, "--raw", path, "-f", "-", stdin=body)
        return json.loads(answer)["status"]["resourceRules"]

    common, found = review(f"{ACCOUNT}-other"), {}
    for rule in (rule for rule in review(ACCOUNT) if rule not in common):
        for group in rule["apiGroups"]:
            for resource in rule["resources"]:
                found.setdefault(f"{resource}.{group}".rstrip("."), set()).update(rule["verbs"])
    return found


def pod_spec(cluster):
    return cluster.get("deployment", "gputriage", "-n", OWN)["spec"]["template"]["spec"]


def admit(cluster, spec):
    pod = {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "trial"}, "spec": spec}
    cluster.kubectl("create", "--dry-run=server", "-n", OWN, "-f", "-", stdin=json.dumps(pod))


def start_as_deployed(cluster, stack):
    """With the Deployment's account and arguments, but on loopback."""
    spec = pod_spec(cluster)
    token = cluster.kubectl("create", "token", spec["serviceAccountName"], "-n", OWN).strip()
    stage = Stage(cluster, cluster.kubeconfig_for("deployed", {"token": token}), stack)
    command, listen, *flags = spec["containers"][0]["args"]
    assert (command, listen) == ("run", "--listen=:8080")
    return stage, stage.start_operator(*flags)


def older_chart(folder):
    """One whose CRD does not have spec.cluster.pendingSample yet."""
    chart = shutil.copytree(CHART, folder / "older")
    path = chart / "crds/diagnosisrequests.yaml"
    crd = yaml.safe_load(path.read_text())
    spec = crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]["spec"]
    del spec["properties"]["cluster"]["properties"]["pendingSample"]
    path.write_text(yaml.safe_dump(crd))
    return chart


def knows_the_new_field(cluster):
    return "pendingSample" in cluster.kubectl(
        "get", "crd", "diagnosisrequests.gputriage.dev", "-o", "json"
    )


def test_install_upgrade_and_uninstall_keep_the_results(empty_cluster, tmp_path):
    cluster = empty_cluster

    def run(*arguments, **options):
        return helm(*arguments, kubeconfig=cluster.kubeconfig, **options)

    with contextlib.ExitStack() as stack:
        runai = stack.enter_context(in_thread(RunaiSimulator(load_scenario("lab"))))
        secret, backend = runai_backend(runai)
        values = {"backends": {"default": backend["spec"]}}
        run("install", RELEASE, older_chart(tmp_path), "--create-namespace", values=values)
        cluster.apply(secret, namespace=OWN)
        assert rights(cluster, "default") == EVERYWHERE
        assert rights(cluster, OWN) == EVERYWHERE | AT_HOME

        stage, operator = start_as_deployed(cluster, stack)
        stage.status("cluster-health", verdict="STUCK")
        assert gauge_verdicts(operator) == LAB_VERDICTS
        stage.ask("mine")
        assert operator.terminate() == 0
        results = {name: stage.get(name)["status"] for name in ("cluster-health", "mine")}

    assert not knows_the_new_field(cluster)
    cluster.kubectl("label", "namespace", OWN, "pod-security.kubernetes.io/enforce=restricted")
    more = {
        "replicas": 2,
        "rbac": {"kubernetesBackend": True},
        "networkPolicy": {"enabled": True},
        "dashboard": {"enabled": True},
        "trustedCa": {"configMap": "ca"},
        "proxy": {"httpsProxy": "http://proxy.example.com:3128"},
    }
    run("upgrade", RELEASE, CHART, values=values | more)
    assert knows_the_new_field(cluster)
    assert {name: stage.get(name)["status"] for name in results} == results
    cluster.get("poddisruptionbudget/gputriage", "networkpolicy/gputriage", "-n", OWN)
    added = rights(cluster, "default").items()
    reads = {name: verbs for name, verbs in added if name not in EVERYWHERE}
    assert {"nodes", "pods", "pods/log", "events", "jobs.batch"} <= reads.keys()
    assert set().union(*reads.values()) == {"get", "list", "watch"}
    assert "secrets" not in reads

    spec = pod_spec(cluster)
    admit(cluster, spec)
    with pytest.raises(KubectlError, match="violates PodSecurity"):
        admit(cluster, spec | {"securityContext": {}})
    with contextlib.ExitStack() as stack:
        start_as_deployed(cluster, stack)

    # The way back changes the Deployment's strategy, which the API server is strict about.
    run("upgrade", RELEASE, CHART, values=values)
    assert rights(cluster, OWN) == EVERYWHERE | AT_HOME

    run("uninstall", RELEASE)
    assert rights(cluster, OWN) == {}
    left = cluster.get("dr,diagnosisbackends,deployments", "-A")["items"]
    assert [(each["metadata"]["name"], each["status"]) for each in left] == [
        ("mine", results["mine"])
    ]

    assert "has no backend" in run("install", RELEASE, CHART)
    assert stage.get("mine")["status"] == results["mine"]


def test_the_first_upgrade_works_under_any_release_name(empty_cluster, tmp_path):
    def run(*arguments):
        return helm(*arguments, kubeconfig=empty_cluster.kubeconfig, namespace="default")

    run("install", "other", older_chart(tmp_path))
    run("upgrade", "other", CHART)
    run("upgrade", "other", CHART)
    assert knows_the_new_field(empty_cluster)

    with pytest.raises(HelmError, match="invalid ownership"):
        run("install", "second", CHART)
    run("uninstall", "other")
    assert knows_the_new_field(empty_cluster)


def test_the_kustomize_route(empty_cluster):
    cluster = empty_cluster
    cluster.kubectl("apply", "-k", ROOT / "deploy")
    cluster.kubectl("wait", "--for=condition=Established", "crd", "--all")
    assert rights(cluster, OWN) == EVERYWHERE | AT_HOME
    admit(cluster, pod_spec(cluster))

    with contextlib.ExitStack() as stack:
        runai = stack.enter_context(in_thread(RunaiSimulator(load_scenario("lab"))))
        stage, _ = start_as_deployed(cluster, stack)
        stage.apply(*runai_backend(runai), request("lab"))
        stage.status("lab", verdict="STUCK")
        eventually(lambda: cluster.get("diagnosisrecords", "-n", OWN)["items"])

    cluster.kubectl("apply", "-k", ROOT / "deploy/kubernetes-backend")
    assert rights(cluster, "default")["pods/log"] == {"get"}
    assert "kind: PrometheusRule" in cluster.kubectl("kustomize", ROOT / "deploy/monitoring")

    # The manual's uninstall.
    records = cluster.get("diagnosisrecords", "-n", OWN)["items"]
    for folder in ("deploy/kubernetes-backend", "deploy"):
        cluster.kubectl("delete", "-k", ROOT / folder, "-l", "app.kubernetes.io/name=gputriage")
    assert rights(cluster, OWN) == {}
    assert cluster.get("deployments", "-n", OWN)["items"] == []
    assert cluster.get("diagnosisrecords", "-n", OWN)["items"] == records
    assert "deletionTimestamp" not in cluster.get("namespace", OWN)["metadata"]


@pytest.mark.parametrize("role", ["view", "edit"])
def test_the_built_in_roles_take_in_ours(cluster, role):
    (selector,) = cluster.get("clusterrole", role)["aggregationRule"]["clusterRoleSelectors"]
    ours = cluster.get("clusterrole", f"gputriage-{role}")
    assert selector["matchLabels"].items() <= ours["metadata"]["labels"].items()
    writable = {r for rule in ours["rules"] if "patch" in rule["verbs"] for r in rule["resources"]}
    assert writable == ({"diagnosisrequests"} if role == "edit" else set())
