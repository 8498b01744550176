"""From a killed kube-scheduler and a failed job to a chat message, on real parts."""

import contextlib
import re

import pytest

from gputriage.simulator.server import in_thread
from hack.processes import eventually
from tests.support.alerting import Alertmanager, Prometheus, Slack, paste
from tests.support.kubernetes import BACKEND, Kubelet, Objects, ago, failed
from tests.support.scheduler import start_scheduler
from tests.support.stage import OWN, Stage

pytestmark = [pytest.mark.loopback, pytest.mark.waits]

LEASE = "/apis/coordination.k8s.io/v1/namespaces/kube-system/leases/kube-scheduler"
TEAMS = ("team-nlp", "team-vision")


@pytest.fixture
def own_stage(empty_cluster):
    """Not the shared cluster, where a dead scheduler's Lease would make other tests' pools STUCK."""
    empty_cluster.install_crds()
    with contextlib.ExitStack() as stack:
        stage = Stage(empty_cluster, empty_cluster.kubeconfig, stack)
        for name in (OWN, *TEAMS):
            stage.namespace(name)
        access = [{"namespaces": [team], "projects": [team]} for team in TEAMS]
        stage.apply(BACKEND | {"spec": BACKEND["spec"] | {"access": access}})
        yield stage


def command_in(message):
    return re.search(r"`(.+)`", message["text"])[1]


def test_a_dead_scheduler_pages_the_platform_and_a_failure_reaches_its_team(own_stage, tmp_path):
    stage, cluster, enter = own_stage, own_stage.cluster, own_stage.stack.enter_context
    scheduler = start_scheduler(cluster, leaderElection={"leaderElect": True})
    kubelet, slack = enter(in_thread(Kubelet(cluster.authority))), enter(in_thread(Slack()))
    operator = stage.start_operator()
    alertmanager = enter(Alertmanager(tmp_path, slack))
    prometheus = enter(Prometheus(tmp_path, [operator.port], alertmanager.port))

    nlp = Objects(cluster, "team-nlp", int(kubelet.url.rpartition(":")[2]))
    nlp.node("gpu-1", pool="h100")
    job = nlp.job("finetune")
    kubelet.logs["finetune-0"] = ["torch.OutOfMemoryError: CUDA out of memory."]
    nlp.pod("finetune-0", job, failed(minutes=5), nodeName="gpu-1")
    nlp.fail(job, minutes=5)
    for namespace in (OWN, *TEAMS):
        stage.ask("jobs", namespace, watch={})
    assert stage.ask("prying", "team-vision", watch={"project": "team-nlp"})["verdict"] == "UNKNOWN"
    seen_by = [labels["request_namespace"] for labels, _ in operator.series("watch_problem_info")]
    assert sorted(seen_by) == [OWN, "team-nlp"]

    eventually(lambda: nlp.call("GET", LEASE)["spec"]["holderIdentity"], 60, "a leader")
    assert stage.ask("cluster-health", interval="1h")["verdict"] == "HEALTHY"
    scheduler.kill()
    vision = Objects(cluster, "team-vision")
    vision.pod("train-0", vision.job("train"))
    # In place of the minute that a standby is given to take over.
    nlp.call("PATCH", LEASE, {"spec": {"renewTime": ago(2).replace("Z", ".000000Z")}})
    eventually(lambda: stage.rerun("cluster-health")["verdict"] == "STUCK", 60, "the verdict")

    (page,) = eventually(lambda: slack.about("GpuPoolStuck"), 60, "the page")
    link = f"http://{prometheus.address}/alerts?search=GpuPoolStuck"
    assert (page["channel"], page["title_link"]) == ("platform", link)
    assert page["title"] == "[FIRING] GpuPoolStuck: A GPU pool is stuck."
    assert page["text"].splitlines() == [
        "The pool h100 on the backend default cannot start work, and not because it is full.",
        "*Reason:* SchedulerDown",
        "*Concerns:* scheduler/default-scheduler, team-vision/job/train",
        "`kubectl triage pool/h100 -n gputriage --backend default`",
        f"<{link}|Runbook>",
    ]
    # This build of Prometheus has no web pages, so read what that page would show.
    (rule,) = (r for r in prometheus.get("rules")["groups"][0]["rules"] if r["name"] in link)
    assert "the scheduler's pods and logs" in rule["annotations"]["runbook"]
    assert paste(command_in(page), cluster)["reason"] == "SchedulerDown"

    failure = eventually(lambda: slack.about("finetune"), 60, "the failure's message")[0]
    command = "kubectl triage job/finetune --project team-nlp -n team-nlp --backend default"
    assert command_in(failure) == command
    answer = paste(command, cluster)
    assert (answer["verdict"], answer["job"]["failure"]["category"]) == ("FAILED", "OutOfMemory")
    assert f"*Reason:* {answer['reason']}\n" in failure["text"]
    assert [each["channel"] for each in slack.about("finetune")] == ["team-nlp"]
    assert len(prometheus.firing("GpuWorkloadFailed")) == len(slack.about("GpuPoolStuck")) == 1
