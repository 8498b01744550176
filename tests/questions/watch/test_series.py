import pytest

from gputriage.model.request import DiagnosisRequest
from gputriage.questions.watch.series import watch_series
from gputriage.rules.workload_label import workload_label

VERDICTS = {"Failed": "FAILED", "Hung": "HUNG", "QueuedTooLong": "QUEUED"}


def problem(name, kind, minute):
    return {
        "id": f"{name}-{minute}",
        "name": name,
        "project": "nlp",
        "kind": kind,
        "verdict": VERDICTS[kind],
        "reason": "EvidenceMissing",
        "message": "a sentence",
        "since": f"2026-01-01T00:{minute:02}:00Z",
    }


def workloads(*problems):
    stored = {
        "metadata": {"name": "jobs", "namespace": "team"},
        "spec": {"watch": {}},
        "status": {"watch": {"problems": problems}},
    }
    gauges = {each.name: each for each in watch_series([DiagnosisRequest.model_validate(stored)])}
    return sorted(labels[3] for labels, _ in gauges["watch_problem_info"].samples)


def test_a_storm_keeps_its_newest_failures_and_hides_no_hang():
    failures = [problem(f"f{minute}", "Failed", minute) for minute in range(10, 35)]
    waits = [problem(f"q{minute}", "QueuedTooLong", minute) for minute in range(35, 60)]
    newest = [f"job/f{minute}" for minute in range(16, 35)]
    assert workloads(problem("old", "Hung", 0), *failures, *waits) == [*newest, "job/old"]


def test_jobs_of_one_name_do_not_repeat_a_series():
    assert workloads(problem("a", "Failed", 1), problem("a", "Failed", 2)) == ["job/a"]


@pytest.mark.parametrize(
    ("job_id", "name", "label"),
    [
        ("nlp/pytorchjob.kubeflow.org/train", "train", "pytorchjob.kubeflow.org/train"),
        ("a9db0a77", "train-v1.2", "job/train-v1.2"),
        ("dlc123", "my run; see <this>", "job/dlc123"),
        ("dlc123", "", "job/dlc123"),
    ],
)
def test_a_workload_is_named_as_the_command_takes_it(job_id, name, label):
    assert workload_label(job_id, name, "nlp") == label
