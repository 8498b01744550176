from datetime import UTC, datetime

import pytest

from gputriage.engine import Engine
from gputriage.engine.status import next_status, suspended_status
from gputriage.model.reasons import Reason, Verdict
from gputriage.model.request import DiagnosisRequest
from gputriage.model.status import Diagnosis
from tests.support import conditions
from tests.support.conditions import broken_invariants

NOW = datetime(2026, 1, 1, tzinfo=UTC)


def request(generation=2, **spec):
    return DiagnosisRequest.model_validate(
        {"metadata": {"name": "r", "generation": generation}, "spec": spec}
    )


def answered(verdict, reason="PoolFull", **spec):
    asked = request(**spec)
    status = next_status(asked, Diagnosis(verdict=verdict, reason=reason, summary="s"), NOW)
    return asked.model_copy(update={"status": status})


@pytest.mark.parametrize("fail_on", [[], ["DEGRADED"], ["QUEUED", "STOPPED", "UNKNOWN"]])
def test_every_verdict_and_reason_has_sound_conditions_running_or_suspended(fail_on):
    answers = [answered(verdict, failOn=fail_on) for verdict in Verdict]
    answers += [answered("UNKNOWN", reason, failOn=fail_on) for reason in Reason]
    for each in answers:
        assert broken_invariants(each.to_json()) == []
    for each in (*answers, request()):
        paused = request(3, failOn=fail_on, suspend=True).model_copy(update={"status": each.status})
        paused = paused.model_copy(update={"status": suspended_status(paused, NOW)})
        assert broken_invariants(paused.to_json()) == []


@pytest.mark.parametrize(
    ("verdict", "reason", "type_", "change", "words"),
    [
        ("HEALTHY", "NoBlocker", "Ready", None, "Ready is present"),
        ("HEALTHY", "NoBlocker", "Healthy", {"type": "Ready"}, "twice"),
        ("HEALTHY", "NoBlocker", "Healthy", {"observedGeneration": 1}, "observedGeneration"),
        ("HEALTHY", "NoBlocker", "Ready", {"message": ""}, "a message"),
        ("HEALTHY", "NoBlocker", "Ready", {"reason": "PoolFull"}, "the answer's reason"),
        ("HEALTHY", "NoBlocker", "Evaluated", {"type": "Reconciling"}, "Ready excludes"),
        ("QUEUED", "PoolFull", "Healthy", {"status": "False"}, "'Healthy': 'Unknown'"),
        ("STUCK", "PoolFull", "Ready", {"status": "True"}, "'Ready': 'False'"),
        ("STUCK", "PoolFull", "Stalled", None, "'Stalled': 'True'"),
        ("STUCK", "PoolFull", "Stalled", {"status": "False"}, "absent unless true"),
        ("STUCK", "PoolFull", "Evaluated", {"type": "Reconciling"}, "never both"),
        ("UNKNOWN", "EvidenceMissing", "Reconciling", {"type": "Stalled"}, "'Reconciling': 'True'"),
        ("UNKNOWN", "JobNotFound", "Stalled", {"type": "Reconciling"}, "'Stalled': 'True'"),
    ],
)
def test_the_checker_catches_a_broken_status(verdict, reason, type_, change, words):
    stored = answered(verdict, reason, failOn=["DEGRADED"]).to_json()
    by_type = {each["type"]: each for each in stored["status"]["conditions"]}
    target = by_type.pop(type_)
    stored["status"]["conditions"] = [*by_type.values(), *([target | change] if change else [])]
    assert words in "; ".join(broken_invariants(stored))


async def test_the_checker_sees_the_statuses_that_the_engine_makes(monkeypatch):
    monkeypatch.setattr("gputriage.engine.status.state_request", lambda *_: [])
    monkeypatch.setattr(conditions, "breaches", [])
    async with Engine(None) as engine:
        with pytest.raises(AssertionError, match="Ready is present"):
            await engine.ask(request())
    with pytest.raises(AssertionError, match="Ready is present"):
        suspended_status(request(suspend=True), NOW)
    assert len(conditions.breaches) == 2
