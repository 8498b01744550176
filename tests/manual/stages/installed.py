"""The chart, installed with the manual's values, and the operator under the chart's account.

Besides its own cluster, which has a stuck pool, the operator reads both simulated platforms.
"""

import contextlib
import re

import yaml

from gputriage.cli.simulated import dlc_backend, runai_backend
from gputriage.simulator import dlc, runai
from gputriage.simulator.server import in_thread
from hack.cluster import loopback_cluster
from hack.helm import CHART, RELEASE, helm
from hack.prometheus import prometheus_with
from tests.manual import pages
from tests.manual.terminal import Terminal
from tests.support.kubernetes import Kubelet
from tests.support.stage import OWN, Stage
from tests.support.troubled import FLEET, make_trouble

PAGES = tuple(
    f"docs/{name}.md"
    for name in (
        *("install", "backends", "runai", "dlc", "security"),
        *("metrics", "gitops", "requests", "reasons"),
    )
)

_LEAKY_LOG = (
    "subprocess.CalledProcessError: Command '['vllm', 'serve', '--api-key', 'token-abc123xyz789']' "
    "returned non-zero exit status 1.\n"
)
# An answer mentions the operator's record of a job, so with records it would depend on timing.
_QUICK_AND_FORGETFUL = {"requestsPerSecond": 1000, "history": {"keep": "0s"}}
# The simulated series end when the stage starts, so their means drift.
_UTILISATION = r"\d+%"


def _files_in(page):
    """The YAML blocks that start with their file's name. The first of each name counts."""
    blocks = reversed(pages.blocks(pages.read(page), "yaml"))
    return {name[1]: each for each in blocks if (name := re.match(r"# ([-\w]+\.yaml)\n", each))}


def _install(cluster, prometheus):
    values = yaml.safe_load(_files_in("docs/install.md")["values.yaml"])
    values["backends"]["default"] |= {"prometheus": {"url": prometheus}, **_QUICK_AND_FORGETFUL}
    options = {"values": values, "kubeconfig": cluster.kubeconfig}
    helm("install", RELEASE, CHART, "--create-namespace", **options)
    # No controller runs here to add the chart's role to `edit`.
    binding = ("alice", "--user=alice", "--clusterrole=gputriage-edit")
    cluster.kubectl("create", "rolebinding", *binding, "-n", "nlp")
    token = cluster.kubectl("create", "token", "gputriage", "-n", OWN).strip()
    return cluster.kubeconfig_for("operator", {"token": token})


def _name_pools_as_gke_does(cluster):
    for node in cluster.call("GET", "/api/v1/nodes").json()["items"]:
        name, pool = node["metadata"]["name"], node["metadata"]["labels"]["pool"]
        labels = {"cloud.google.com/gke-nodepool": pool}
        cluster.call("PATCH", f"/api/v1/nodes/{name}", {"metadata": {"labels": labels}})


@contextlib.contextmanager
def stage(folder):
    for page in PAGES:
        for name, text in _files_in(page).items():
            (folder / name).write_text(text)
    (folder / "serve.log").write_text(_LEAKY_LOG)
    with contextlib.ExitStack() as stack:
        enter = stack.enter_context
        cluster = enter(loopback_cluster())
        make_trouble(cluster, enter(in_thread(Kubelet(cluster.authority))))
        _name_pools_as_gke_does(cluster)
        staged = Stage(cluster, _install(cluster, enter(prometheus_with(FLEET))), stack)
        simulated = [
            *runai_backend(
                enter(in_thread(runai.RunaiSimulator(runai.load_scenario("lab")))), "runai"
            ),
            *dlc_backend(enter(in_thread(dlc.DlcSimulator(dlc.load_scenario("lab"))))),
        ]
        for each in simulated:
            if "spec" in each:
                each["spec"] |= _QUICK_AND_FORGETFUL
        staged.apply(*simulated)
        operator = staged.start_operator()
        staged.status("cluster-health", verdict="STUCK")
        cluster.kubectl("wait", "--for=condition=Ready", "diagnosisbackends", "--all")
        yield Terminal(
            folder,
            cluster.kubeconfig,
            env={"OPERATOR": operator.url},
            varying=(_UTILISATION,),
            has_operator=True,
        )
