"""Real torchrun jobs, whose faults are known by construction."""

from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gputriage.evidence.jobs import JobPod, PodReport
from gputriage.logs.analyse import analyse, analyse_files
from gputriage.logs.pods import first_cause
from tests.support import runs
from tests.support.runs import RUNS, entries_of, files_of

FAILED = [run for run in RUNS if run["failed"]]
MERGING = runs.TIMED | runs.UNTIMED | runs.LABELLED


def each(rows):
    return pytest.mark.parametrize("run", rows, ids=lambda run: run["id"])


def blamed(result):
    if result.failure:
        return result.failure.pod, result.failure.rank
    (suspect,) = result.suspects or [None]
    return (suspect.pod, suspect.rank) if suspect else (None, None)


def essence(result):
    return result.failure and result.findings[0].reason, *blamed(result)


def as_files(run):
    return _analysed(*map(str, files_of(run)))


@cache
def _analysed(*files):
    return analyse_files(list(files))


def assert_blames_rightly(run, pod, rank):
    assert pod in (None, run["root_pod"])
    assert rank in (None, run["root_rank"])
    if run["root_tellable"]:
        assert (pod, rank) == (run["root_pod"], run["root_rank"])


@each(RUNS)
def test_one_file_a_pod(run):
    result = as_files(run)
    assert (result.failure is not None) == run["failed"]
    assert not run["failed"] or result.failure.category in run["categories"]
    assert_blames_rightly(run, *blamed(result))
    assert {suspect.pod for suspect in result.suspects or ()} <= {run["root_pod"]}


@each(FAILED)
def test_the_operator_agrees(run):
    reports = [
        PodReport(JobPod(file.stem, "Failed", rank), tuple(file.read_text("utf-8").splitlines()))
        for rank, file in enumerate(files_of(run))
    ]
    cause = first_cause("", "", (), reports)
    assert (cause.reason, cause.pod and cause.pod.name, cause.rank) == essence(as_files(run))


@each(RUNS)
@pytest.mark.parametrize("wrapper", runs.PER_POD)
def test_a_runtimes_files(run, wrapper):
    logs = {pod[0].pod: [runs.PER_POD[wrapper](pod)] for pod in entries_of(run) if pod}
    assert essence(analyse(logs)) == essence(as_files(run))


def merged(pods, order, random):
    if order == "by time":
        return sorted((entry for pod in pods for entry in pod), key=lambda entry: entry.stamp)
    if order == "pod by pod":
        return [entry for pod in random.sample(pods, len(pods)) for entry in pod]
    turns = [lines for lines in map(iter, pods) for _ in range(lines.__length_hint__())]
    random.shuffle(turns)
    return list(map(next, turns))


@settings(max_examples=400)
@given(
    st.sampled_from(RUNS),
    st.sampled_from(list(MERGING)),
    st.sampled_from(["by time", "pod by pod", "at random"]),
    st.booleans(),
    st.randoms(use_true_random=True),
)
def test_any_wrapper_in_any_order_gives_the_same_answer(run, wrapper, order, is_reversed, random):
    entries = merged(entries_of(run), order, random)
    text = MERGING[wrapper](entries[::-1] if is_reversed and wrapper in runs.TIMED else entries)
    size = random.randint(100, 100_000)
    result = analyse({"job": [text[at : at + size] for at in range(0, len(text), size)]})
    reason, pod, rank = essence(as_files(run))
    if wrapper in runs.LABELLED:
        assert essence(result)[::2] == (reason, rank)
    else:
        assert essence(result) == (reason, pod, rank)


def test_an_attempt_that_resumes_at_the_end_needs_no_steps():
    def without_steps(entries):
        lines = (f"{each.stamp} {each.text}\n" for each in entries)
        return [line for line in lines if " loss " not in line]

    pods = entries_of({"id": "healthy-elastic-restart"})
    logs = {pod[0].pod: without_steps(pod) for pod in pods}
    assert analyse(logs).failure is None
    logs["master-0"] = [line for line in logs["master-0"] if "training finished" not in line]
    assert analyse(logs).failure.pod == "worker-0"
