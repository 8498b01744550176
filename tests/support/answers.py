"""Answered requests, written out for tests of the output formats."""

from datetime import UTC, datetime, timedelta

from gputriage.model.request import DiagnosisRequest

NOW = datetime(2026, 3, 1, 12, tzinfo=UTC)


def hours_ago(hours):
    return NOW - timedelta(hours=hours)


ATTEMPTS = [
    {
        "number": 1,
        "started": hours_ago(10),
        "ended": hours_ago(6),
        "ending": "Preempted",
        "by": {"name": "big"},
        "gpus": 8,
        "lostGpuHours": 8,
    },
    {"number": 2, "started": hours_ago(5), "ending": "Running", "gpus": 8},
]


def answered(name="why", **status):
    usual = {"verdict": "HEALTHY", "reason": "NoBlocker", "summary": "all is well", "asOf": NOW}
    return DiagnosisRequest.model_validate(
        {"metadata": {"name": name}, "spec": {}, "status": usual | status}
    )


def pool(name, **gpus):
    return {"name": name, "verdict": "HEALTHY", "reason": "NoBlocker", "message": "", "gpus": gpus}
