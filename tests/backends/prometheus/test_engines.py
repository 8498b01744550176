"""Inference engines' series, read from a real Prometheus and judged."""

import asyncio

import pytest

from gputriage.evidence.jobs import Job, JobPod, JobState
from gputriage.questions.job.judge.engine import judge_engines
from hack.prometheus import prometheus_with, queries_served, victoria_metrics_with
from tests.support.engines import Engine, Engines, stalled, working
from tests.support.prometheus import END, ago, opened

HUNG = [
    stalled("nlp/vllm", waiting=17),
    stalled("nlp/underscores", prefix="vllm_"),
    stalled("nlp/sglang", prefix="sglang:", more={"gen_throughput": 812.5}),
    stalled("nlp/only-queued", running=0, waiting=6),
    stalled("nlp/six-minutes", 6),
    stalled("nlp/for-hours", 200, first=200),
    stalled("nlp/awake", more={"engine_sleep_state": 1}),
    stalled("nlp/annotated", pod_labels=("kubernetes_namespace", "kubernetes_pod_name")),
    stalled("nlp/cache-full", cache=0.99, waiting=lambda ago: 50 - ago),
    *(stalled("nlp/scraped-twice", labels={"job": job}) for job in "ab"),
    *(stalled("nlp/two-ranks", labels={"engine": rank}) for rank in "01"),
]
NOT_HUNG = [
    Engine("nlp/busy"),
    stalled("nlp/idle", running=0),
    stalled("nlp/four-minutes", 4),
    stalled("nlp/first-request-in-a-while", running=lambda ago: int(ago <= 1)),
    stalled("nlp/asleep", more={"engine_sleep_state": 0}),
    stalled("nlp/restarted", prompt=lambda ago: 500 * (ago > 2), generated=0),
    stalled("nlp/new", first=3),
    Engine("nlp/prefill-only", generated=0),
    stalled("nlp/one-long-answer", generated=working()),
    stalled("nlp/embeddings", more={"request_success_total": working()}),
    stalled("nlp/sglang-decoding", prefix="sglang:", more={"realtime_tokens_total": working()}),
    stalled("nlp/old-sglang", prefix="sglang:", more={"gen_throughput": lambda ago: 40 + ago}),
    stalled("nlp/stale", last=4),
    stalled("nlp/gone", last=10),
    Engine("nlp/no-counters", prompt=None, generated=None),
    Engine("nlp/steady-queue", cache=0.97, waiting=3),
    Engine("nlp/namesake"),
]
OTHERS = [
    stalled("vision/namesake"),
    stalled("nlp/trtllm", prefix="trtllm_"),
    Engine("nlp/full", cache=0.98, waiting=lambda ago: max(0, 60 - 10 * ago)),
]
HISTORY = Engines([*HUNG, *NOT_HUNG, *OTHERS])


async def read(url, **settings):
    async with opened(url, **settings) as backend:
        found = await backend.sources.engines.read_engines()
    assert found.gaps == ()
    return found.loads


@pytest.fixture(scope="module")
def url():
    with prometheus_with(HISTORY, END) as url:
        yield url


@pytest.fixture(scope="module")
def loads(url):
    return asyncio.run(read(url))


def judged(loads, *names, **fields):
    pods = tuple(JobPod(name.removeprefix("nlp/"), "Running", **fields) for name in names)
    return judge_engines(
        Job("id", "llm", "nlp", "Running", JobState.RUNNING, pods=pods), loads, END
    )


@pytest.mark.parametrize("pod", sorted({each.pod for each in HUNG}))
def test_requests_with_no_progress_are_a_hang(loads, pod):
    assert [each.reason for each in judged(loads, pod)] == ["EngineHung"]


@pytest.mark.parametrize("pod", [each.pod for each in NOT_HUNG])
def test_what_is_no_hang(loads, pod):
    assert judged(loads, pod) == []


def test_one_hung_replica_of_several_is_named_with_its_figures(loads):
    (finding,) = judged(loads, "busy", "vllm", "idle")
    assert finding.message == (
        "vLLM in vllm has produced no token and finished no request for 19m, with 4 requests running "
        "and 17 waiting, although the pod is Ready. The engine is not hung in 2 other pods"
    )


@pytest.mark.parametrize(
    ("pod", "words"),
    [
        ("for-hours", "for at least 3h,"),
        ("scraped-twice", "4 requests running"),
        ("two-ranks", "8 requests running"),
    ],
)
def test_the_figures(loads, pod, words):
    assert words in judged(loads, pod)[0].message


def test_samples_of_an_earlier_container_or_of_an_unready_pod_prove_nothing(loads):
    assert judged(loads, "vllm", started=ago(2)) == []
    assert judged(loads, "vllm", is_ready=False) == []


def test_gauges_that_lag_give_only_a_suspicion(loads):
    assert [each.reason for each in judged(loads, "trtllm")] == ["HangSuspected"]


def test_a_full_engine_is_a_note(loads):
    (note,) = judged(loads, "full")
    assert (note.reason, note.severity) == ("EngineFull", "Info")
    assert "98% used, and its queue grew from 10 to 60 requests" in note.message


async def test_a_cluster_with_no_engine_costs_one_query(url):
    before = queries_served(url)
    assert await read(url, matchLabels={"cluster": "other"}) == ()
    assert queries_served(url) - before == 1


def test_victoria_metrics_gives_the_same_verdicts(loads):
    with victoria_metrics_with(HISTORY, END) as url:
        theirs = asyncio.run(read(url))
    for engine in HISTORY.engines:
        reasons = [[each.reason for each in judged(found, engine.pod)] for found in (loads, theirs)]
        assert reasons[0] == reasons[1], engine.pod
