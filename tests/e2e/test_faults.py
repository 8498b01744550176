import contextlib
import threading
import time

import pytest
import yaml

from gputriage.cli.simulated import request, runai_backend
from gputriage.simulator.faults import InjectedFault
from gputriage.simulator.runai import RunaiSimulator, load_scenario
from gputriage.simulator.server import in_thread
from hack.cluster import loopback_cluster
from hack.operator_process import OperatorProcess
from hack.processes import eventually, fetch_text
from tests.support.relay import Relay
from tests.support.runai import LAB_VERDICTS
from tests.support.stage import OWN, Stage, gauge_verdicts, truths

pytestmark = pytest.mark.waits


def through_a_relay(stage):
    relay = stage.stack.enter_context(Relay(stage.cluster.port))
    user = yaml.safe_load(stage.kubeconfig.read_text())["users"][0]["user"]
    return relay, stage.cluster.kubeconfig_for("relayed", user, f"https://127.0.0.1:{relay.port}")


def hold_up_a_run(runai):
    """Returns a check for a run being under way, and a way to let it go on."""
    gate = threading.Event()
    fault = InjectedFault(
        "rewrite", "node-pools", times=1, rewrite=lambda body: gate.wait(60) and body
    )
    runai.faults.append(fault)
    return (lambda: fault.times == 0), gate.set


def test_kill_9_in_mid_run_loses_and_repeats_nothing(stage, runai):
    operator = stage.start_operator()
    is_running, release = hold_up_a_run(runai)
    stage.apply(request("lab", interval="1h"))
    eventually(is_running)
    operator.kill()
    release()
    stage.start_operator()
    stage.status("lab", verdict="STUCK")
    assert len(stage.wait_for_events("lab", 5)) == 5


def test_a_kill_between_the_status_and_its_events_loses_none_and_repeats_none(stage, runai):
    operator = stage.start_operator()
    stage.ask("lab", interval="1h")
    posted = sorted(event["metadata"]["name"] for event in stage.wait_for_events("lab", 5))
    operator.kill()
    # As if it had died before it posted these two.
    stage.cluster.kubectl("delete", "events", "-n", OWN, *posted[:2])
    stage.start_operator()
    assert sorted(event["metadata"]["name"] for event in stage.wait_for_events("lab", 5)) == posted


def test_a_deleted_crd_gets_one_clear_line(empty_cluster):
    empty_cluster.install_crds()
    with OperatorProcess(empty_cluster.kubeconfig, "default").wait_ready() as operator:
        empty_cluster.kubectl("delete", "crd", "diagnosisrequests.gputriage.dev")
        assert operator.popen.wait(90) == 1
        output = operator.output()
    assert "Traceback" not in output
    # Kopf says this when a watcher outlives its session, which can hang the exit.
    assert "will re-authenticate" not in output
    assert "diagnosisrequests.gputriage.dev is not installed" in output.splitlines()[-1]


@pytest.mark.parametrize("change", ["edited", "re-created"])
def test_an_old_answer_does_not_land_on_a_changed_request(stage, runai, change):
    stage.start_operator()
    is_running, release = hold_up_a_run(runai)
    stage.apply(request("lab"))
    eventually(is_running)
    if change == "re-created":
        stage.cluster.kubectl("delete", "dr", "lab", "-n", OWN)
    stage.apply(request("lab", cluster={"pools": ["cpu-pool"]}))
    release()
    assert stage.status("lab")["verdict"] == "HEALTHY"
    assert [event["reason"] for event in stage.wait_for_events("lab", 1)] == ["NoBlocker"]


def test_a_verdict_outlasts_a_short_outage_and_heals_after_a_long_one(stage, runai):
    operator = stage.start_operator()
    stage.ask("lab", interval="10s")
    runai.faults.append(InjectedFault("html", status=502))
    held = eventually(lambda: (status := stage.status("lab")).get("failingSince") and status)
    assert (held["verdict"], truths(held)["Ready"]) == ("STUCK", "True")
    assert gauge_verdicts(operator) == LAB_VERDICTS

    lost = stage.status("lab", seconds=70, verdict="UNKNOWN")
    assert truths(lost)["Reconciling"] == "True"
    assert gauge_verdicts(operator) == dict.fromkeys(LAB_VERDICTS, "UNKNOWN")
    assert operator.series("pool_gpus") == []
    assert fetch_text(f"{operator.url}/healthz") == "ok\n"

    runai.faults.clear()
    assert stage.status("lab", verdict="STUCK")["gaps"] == []


def test_a_hung_backend_delays_no_other(stage, runai):
    with in_thread(RunaiSimulator(load_scenario("lab"))) as hung:
        hung.faults.append(InjectedFault("hang"))
        slow = [request(f"slow-{i}", backend="hung", job={"id": f"{i}"}) for i in range(40)]
        stage.apply(*runai_backend(hung, "hung"), *slow)
        operator = stage.start_operator()
        assert stage.ask("quick")["verdict"] == "STUCK"
        assert operator.series("queue_depth")[0][1] > 0


@pytest.mark.loopback
def test_a_silently_dead_watch_misses_neither_a_new_request_nor_a_deletion(stage, runai):
    relay, kubeconfig = through_a_relay(stage)
    operator = stage.start_operator(kubeconfig=kubeconfig)
    stage.ask("doomed", interval="1h")
    relay.silence(new_connections_too=False)
    stage.cluster.kubectl("delete", "dr", "doomed", "-n", OWN)
    stage.apply(request("new"))
    stage.status("new", seconds=120, verdict="STUCK")
    eventually(lambda: not operator.series("pool_verdict"), 90)


def test_a_rotated_token_is_picked_up(stage, runai):
    def issue(name):
        stage.cluster.kubectl("create", "secret", "generic", name, "-n", OWN)
        bound = ["--bound-object-kind=Secret", f"--bound-object-name={name}"]
        token = stage.cluster.kubectl("create", "token", "gputriage", "-n", OWN, *bound)
        return stage.cluster.kubeconfig_for("rotating", {"token": token.strip()})

    operator = stage.start_operator(kubeconfig=issue("first-token"))
    stage.ask("before")
    issue("second-token")
    stage.cluster.kubectl("delete", "secret", "first-token", "-n", OWN)
    time.sleep(11)  # The API server trusts a token that it has checked for ten seconds more.
    assert stage.ask("after")["verdict"] == "STUCK"
    assert operator.popen.poll() is None


@pytest.mark.loopback
def test_start_up_errors_and_an_api_server_that_goes_away():
    """On a cluster of its own, since it starts without CRDs and is then stopped."""
    with loopback_cluster() as cluster, contextlib.ExitStack() as stack:

        def refusal(kubeconfig):
            with OperatorProcess(kubeconfig, OWN) as operator:
                assert operator.popen.wait(60) == 1
                (line,) = operator.output().splitlines()
                return line

        assert "is not installed" in refusal(cluster.kubeconfig)
        cluster.install_crds()
        cluster.kubectl("create", "serviceaccount", "nobody")
        token = cluster.kubectl("create", "token", "nobody").strip()
        assert "cannot list" in refusal(cluster.kubeconfig_for("nobody", {"token": token}))

        stage = Stage(cluster, cluster.kubeconfig, stack)
        runai = stack.enter_context(in_thread(RunaiSimulator(load_scenario("lab"))))
        stage.namespace(OWN)
        stage.apply(*runai_backend(runai))
        operator = stage.start_operator()
        stage.ask("lab", interval="10s")
        stage.wait_for_events("lab", 5)

        cluster.api_server.kill()
        # Longer than the 54 s for which Kopf retries a call.
        outage_ends = time.monotonic() + 57
        runai.load("healthy")
        eventually(lambda: set(gauge_verdicts(operator).values()) == {"HEALTHY"}, 40)
        time.sleep(max(0, outage_ends - time.monotonic()))
        assert fetch_text(f"{operator.url}/healthz") == "ok\n"
        cluster.start_api_server()
        stage.status("lab", verdict="HEALTHY")
        assert len(stage.wait_for_events("lab", 10)) == 10
        assert stage.ask("new")["verdict"] == "HEALTHY"


def leads(operator):
    with contextlib.suppress(OSError):
        return operator.series("leader")[0][1] == 1
    return False


@pytest.mark.loopback
def test_a_leader_that_is_cut_off_stops_before_the_standby_starts(stage, runai):
    relay, kubeconfig = through_a_relay(stage)
    first = stage.start_operator("--leader-elect", kubeconfig=kubeconfig)
    stage.ask("lab", interval="10s")
    second = stage.start_operator("--leader-elect")
    stage.wait_for_events("lab", 5)
    assert (gauge_verdicts(first), gauge_verdicts(second)) == (LAB_VERDICTS, {})

    relay.silence()
    eventually(lambda: leads(second), 60)
    assert not leads(first)
    assert first.popen.wait(20) == 1
    eventually(lambda: gauge_verdicts(second) == LAB_VERDICTS)

    third = stage.start_operator("--leader-elect")
    assert second.terminate() == 0
    lease = stage.cluster.get("lease", "gputriage", "-n", OWN)["spec"]
    assert lease["holderIdentity"] not in second.output() or not lease["holderIdentity"]
    eventually(lambda: gauge_verdicts(third) == LAB_VERDICTS)
    assert len(stage.events("lab")) == 5
