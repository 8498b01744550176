"""One suite of node and usage cases, on every kind of store and at every position of the clock."""

import contextlib
from datetime import UTC, datetime, timedelta

import pytest

from gputriage.engine import Engine
from gputriage.simulator import dcgm
from gputriage.simulator.dcgm import XID, Fleet, GpuMetric, Hold, Style
from gputriage.simulator.server import in_thread
from hack.prometheus import prometheus_with, victoria_metrics_with
from tests.support.cluster import QUICK
from tests.support.frontend import Frontend
from tests.support.gpu_cluster import bench
from tests.support.kubernetes import ago, running
from tests.support.objects import node, pod, stored, unschedulable

# The clock is set back from here, across midnight and a half hour, where the spans meet.
END = (datetime.now(UTC) - timedelta(days=1)).replace(hour=0, minute=14, second=13, microsecond=0)
SECONDS_BACK = (0, 47, 553, 554, 853, 854)
HOURS = 60
RENAMED, UNLABELLED = (Style(is_renamed=True),), (Style(has_err_code=False),)
WORK_SINCE = {"since": 200, "percent": 95}

FAULTY, SUSPECT, HEALTHY = (
    ("FAILED", "FatalXid"),
    ("DEGRADED", "FatalXid"),
    ("HEALTHY", "NoBlocker"),
)
UNKNOWN = ("UNKNOWN", "EvidenceMissing")
# By node: its verdict, its first GPU's Xids, and how its exporter behaves. Times are in minutes.
NODES = {
    "sound": (HEALTHY, 0, {}),
    "off-the-bus": (FAULTY, {120: 79}, {}),
    "renamed": (FAULTY, {120: 79}, {"styles": RENAMED}),
    "renamed-sound": (HEALTHY, 0, {"styles": RENAMED}),
    "no-code-label": (FAULTY, {120: 79}, {"styles": UNLABELLED}),
    "yesterday": (FAULTY, {25 * HOURS: 48}, {}),
    # Ready changed with the blip, and the gauge still holds the code.
    "blip": (FAULTY, {120: 79}, {"silent": [(62, 56)]}),
    "exporter-died": (FAULTY, {120: 79}, {"silent": [(110, -1)]}),
    "overwritten": (FAULTY, {120: 62, 116: 45}, {}),
    "overwritten-no-label": (FAULTY, {120: 62, 116: 45}, {"styles": UNLABELLED}),
    "hung-busy": (FAULTY, {120: 119}, {}),
    "new-code": (FAULTY, {120: 110}, {}),
    "reset": (HEALTHY, {240: 119, 220: 0}, {}),
    "reset-renamed": (HEALTHY, {240: 119, 220: 0}, {"styles": RENAMED}),
    "works-again": (HEALTHY, {240: 119}, {}),
    "rebooted": (HEALTHY, {120: 79, 58: 0}, {"silent": [(66, 58)]}),
    "daemons-restarted": (HEALTHY, {120: 79, 58: 0}, {"exporter_replaced": 58}),
    "card-replaced": (HEALTHY, {120: 79, 58: 0}, {"gpu_replaced": 58}),
    "exporter-replaced": (SUSPECT, {120: 79, 58: 0}, {"exporter_replaced": 58}),
    "exporter-restarted": (SUSPECT, {120: 79, 58: 0}, {"silent": [(64, 58)]}),
    "busy-throughout": (SUSPECT, 95, {}),
    "subcode-unknown": (SUSPECT, {120: 145}, {}),
    "harmless": (HEALTHY, {120: 147}, {}),
    "unlisted": (HEALTHY, {120: 199}, {}),
    "recurring": (("DEGRADED", "RecurringXid"), {300: 94, 250: 0, 120: 94}, {}),
    "unknown-gauge": (UNKNOWN, 0, {}),
    "unknown-exporter": (UNKNOWN, 0, {"styles": (Style(prefix="DCGM_V9_"),)}),
}
READY_SINCE = {"blip": 56, "rebooted": 57, "daemons-restarted": 30}
# By pod: the hours for which it has been idle, whether that is a lower bound, and its samples.
PODS = {
    "forgotten": ((9, False), {"since": 11 * HOURS, "percent": {660: 80, 540: 0}}, {}),
    "forgotten-renamed": (
        (9, False),
        {"since": 11 * HOURS, "percent": {660: 80, 540: 0}},
        {"styles": RENAMED},
    ),
    "never-used": ((3, False), {"since": 3 * HOURS, "percent": 0}, {}),
    "for-days": ((24, True), {"since": 144 * HOURS, "percent": 0}, {}),
    "busy": (None, {"since": 11 * HOURS}, {}),
    "bursty": (None, {"since": 11 * HOURS, "percent": {660: 0, 40: 95, 39: 0}}, {}),
    "engine-busy": (None, {"since": 11 * HOURS, "percent": 0}, {}),
    "serving": (None, {"since": 11 * HOURS, "percent": 0}, {}),
    "half-sampled": (
        None,
        {"since": 11 * HOURS, "percent": 0},
        {
            "silent": [(66, 22)],
            "styles": (Style(), Style(labels={"instance": "other", "job": "gpus-0"})),
        },
    ),
}
FLEET = Fleet(
    nodes=[
        *(dcgm.ExporterNode(name, 1, **settings) for name, (_, _, settings) in NODES.items()),
        *(dcgm.ExporterNode(name, 1, **settings) for name, (_, _, settings) in PODS.items()),
    ],
    holds=[
        Hold("nlp/stuck", "hung-busy", since=400, percent=100),
        Hold("nlp/next", "works-again", **WORK_SINCE),
        Hold("nlp/long", "busy-throughout"),
        *(Hold(f"vision/{name}", name, **hold) for name, (_, hold, _) in PODS.items()),
    ],
    readings=[
        *(GpuMetric(name, 0, XID, xids) for name, (_, xids, _) in NODES.items()),
        GpuMetric("unknown-gauge", 0, "DCGM_FI_DEV_LAST_XID", {120: 79}),
        GpuMetric("engine-busy", 0, "DCGM_FI_PROF_GR_ENGINE_ACTIVE", 0.9),
        GpuMetric("serving", 0, "vllm:generation_tokens_total", {45: 100, 30: 700}),
    ],
    minutes=26 * HOURS,
    step_seconds=60,
    is_lean=True,
)


def since_end(minutes):
    """As minutes before now, which the objects' times are counted in."""
    return minutes + (datetime.now(UTC) - END) / timedelta(minutes=1)


def cluster():
    for name in (*NODES, *PODS):
        yield node(name, gpus=1, minutes=since_end(READY_SINCE.get(name, 10_000)))
    daemons = stored("apps/v1", "DaemonSet", "kube-proxy", namespace="kube-system")
    for name, minutes in {"daemons-restarted": 31, "blip": 9000}.items():
        status = running(since_end(minutes))
        yield pod(
            f"kube-proxy-{name}", daemons, status, namespace="kube-system", gpus=0, nodeName=name
        )
    for name, (_, hold, _) in PODS.items():
        age = since_end(hold["since"])
        status = running(age) | {"startTime": ago(age)}
        yield pod(name, None, status, namespace="vision", minutes=age, nodeName=name)
    short = unschedulable("0/9 nodes are available: 9 Insufficient cpu.", minutes=since_end(30))
    yield pod(
        "wants", None, short, minutes=since_end(30), nodeSelector={"kubernetes.io/hostname": "busy"}
    )


@pytest.fixture(scope="module")
def prometheus():
    with prometheus_with(FLEET, END) as url:
        yield url


@pytest.fixture(scope="module", params=["Prometheus", "VictoriaMetrics", "a query frontend"])
def store(request):
    with contextlib.ExitStack() as stack:
        if request.param == "VictoriaMetrics":
            yield stack.enter_context(victoria_metrics_with(FLEET, END))
        elif request.param == "Prometheus":
            yield request.getfixturevalue("prometheus")
        else:
            frontend = stack.enter_context(
                in_thread(Frontend(request.getfixturevalue("prometheus")))
            )
            yield frontend.url
            assert frontend.refused == []


async def ask(store, now, *specs):
    """In a fresh process, which has kept nothing."""
    async with (
        bench(store, *cluster()) as made,
        Engine(None, QUICK, clock=lambda: now) as made.engine,
    ):
        return [await made.diagnose(**spec) for spec in specs]


@pytest.mark.parametrize("seconds", SECONDS_BACK)
async def test_every_node_and_every_holder_gets_its_verdict(store, seconds):
    now = END - timedelta(seconds=seconds)
    nodes, usage = await ask(store, now, {"nodes": {"names": list(NODES)}}, {"usage": {}})
    found = {each.name: (each.verdict, each.reason) for each in nodes.nodes.items}
    assert found == {name: expected for name, (expected, _, _) in NODES.items()}

    idle = {
        each.name: ((now - each.since) / timedelta(hours=1), bool(each.at_least))
        for each in usage.usage.idle
    }
    assert idle == {
        name: (
            pytest.approx(expected[0] - (0 if expected[1] else seconds / 3600), abs=0.15),
            expected[1],
        )
        for name, (expected, _, _) in PODS.items()
        if expected
    }
    assert (usage.verdict, usage.reason) == ("DEGRADED", "IdleWhileWorkWaits")
    assert [
        gap for answer in (nodes, usage) for gap in answer.gaps if gap.source == "prometheus"
    ] == []


async def test_the_answers_say_what_is_not_known(prometheus):
    nodes, usage = await ask(prometheus, END, {"nodes": {"names": list(NODES)}}, {"usage": {}})
    messages = {each.name: each.message for each in nodes.nodes.items}
    assert "reported Xid 199, which gputriage has no rule for" in messages["unlisted"]
    assert (
        "publishes DCGM_FI_DEV_LAST_XID, a name that gputriage does not know"
        in messages["unknown-gauge"]
    )
    assert "cleared only when its exporter restarted" in messages["exporter-replaced"]
    assert "idle for at least 3h to 24h" in usage.summary


async def test_an_exporter_whose_names_are_all_unknown_is_named():
    fleet = Fleet([dcgm.ExporterNode("sound", 1, (Style(prefix="DCGM_V9_"),))], minutes=30)
    with prometheus_with(fleet, END) as url:
        nodes, usage = await ask(url, END, {"nodes": {"names": ["sound"]}}, {"usage": {}})
    for answer in (nodes, usage):
        assert answer.verdict == "UNKNOWN"
        assert "DCGM_V9_" in answer.summary
        assert "whose names gputriage does not know" in answer.summary
