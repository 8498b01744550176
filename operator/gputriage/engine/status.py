"""The one place that builds a request's status."""

from datetime import datetime

from gputriage.engine.conditions import conditions, state_request
from gputriage.model.reasons import NEEDS_A_PERSON, Reason, Verdict
from gputriage.model.request import HEARTBEAT, DiagnosisRequest
from gputriage.model.status import Answer, Diagnosis, RequestStatus
from gputriage.questions.answerer import Subject
from gputriage.registry import question_of, results_in

_HOLD_INTERVALS = 3


def next_status(request: DiagnosisRequest, diagnosis: Diagnosis, now: datetime) -> RequestStatus:
    previous, generation = request.status, request.metadata.generation or 1
    # After an edit of the spec, the earlier answer no longer applies.
    earlier = previous if previous.observed_generation == generation else RequestStatus()
    failing_since = (earlier.failing_since or now) if _reads_are_failing(diagnosis) else None

    answer: Answer
    if failing_since and _may_hold(request, earlier, failing_since, now):
        answer = question_of(request.spec).answerer.hold(earlier, diagnosis)
    else:
        answer = _keeping_subjects(earlier, diagnosis)
    fields = {name: getattr(answer, name) for name in Answer.model_fields}
    known = {(each.name, each.verdict): each.since for each in subjects_of(previous)}
    for question, result in results_in(answer):
        since = {
            s.name: known.get((s.name, s.verdict)) or now
            for s in question.answerer.subjects(result)
        }
        fields[question.key] = question.answerer.dated(result, since)
    return RequestStatus(
        **fields,
        observed_generation=generation,
        last_run_time=now,
        stale_after=request.spec.stale_after(now),
        last_handled_rerun=request.rerun_token or previous.last_handled_rerun,
        failing_since=failing_since,
        conditions=conditions(state_request(request.spec, answer), previous, generation, now),
    )


def suspended_status(request: DiagnosisRequest, now: datetime) -> RequestStatus:
    previous, generation = request.status, request.metadata.generation or 1
    stated = state_request(request.spec, previous)
    return previous.model_copy(
        update={
            "observed_generation": generation,
            "stale_after": None,
            "conditions": conditions(stated, previous, generation, now),
        }
    )


def withdrawn_status(
    request: DiagnosisRequest, reason: Reason, summary: str, now: datetime
) -> RequestStatus:
    """Replaces an unreliable answer with UNKNOWN, and keeps its gaps and times."""
    previous = request.status
    unknown = Diagnosis(
        verdict=Verdict.UNKNOWN,
        reason=reason,
        summary=summary,
        as_of=previous.as_of,
        gaps=previous.gaps,
    )
    answer = _keeping_subjects(previous, unknown)
    stated = state_request(request.spec, answer)
    fields = {name: getattr(answer, name) for name in Answer.model_fields}
    fields["conditions"] = conditions(stated, previous, previous.observed_generation, now)
    return previous.model_copy(update=fields)


def _may_hold(
    request: DiagnosisRequest, earlier: RequestStatus, failing_since: datetime, now: datetime
) -> bool:
    period = request.spec.period
    if period is None or not earlier.has_answer or earlier.as_of is None:
        return False
    # An answer from before a long outage of the operator is too old to keep.
    is_recent = now - earlier.as_of < (_HOLD_INTERVALS + 2) * period + HEARTBEAT
    return is_recent and now - failing_since < _HOLD_INTERVALS * period


def subjects_of(answer: Answer) -> list[Subject]:
    return [
        each
        for question, result in results_in(answer)
        for each in question.answerer.subjects(result)
    ]


def _reads_are_failing(diagnosis: Diagnosis) -> bool:
    if diagnosis.verdict is Verdict.UNKNOWN:
        return diagnosis.reason not in NEEDS_A_PERSON
    return any(subject.verdict is Verdict.UNKNOWN for subject in subjects_of(diagnosis))


def _keeping_subjects(earlier: Answer, diagnosis: Diagnosis) -> Diagnosis:
    """Keeps the earlier results through an outage, unless the asker has lost access to them."""
    if any(results_in(diagnosis)) or diagnosis.reason is Reason.ACCESS_DENIED:
        return diagnosis
    kept = {
        q.key: q.answerer.result_in_outage(result, diagnosis.reason)
        for q, result in results_in(earlier)
    }
    return diagnosis.model_copy(update=kept)


def fingerprint(status: RequestStatus) -> int:
    """A hash that changes when the status should be written before its next heartbeat.

    A change in the figures alone does not alter it.
    """
    return hash(
        (
            status.observed_generation,
            status.last_handled_rerun,
            status.verdict,
            status.reason,
            status.failing_since is None,
            frozenset((each.name, each.verdict, each.reason) for each in subjects_of(status)),
            frozenset((finding.subject, finding.reason) for finding in status.findings),
            frozenset((gap.source, gap.reason) for gap in status.gaps),
            *(
                question.answerer.change_key(status, result)
                for question, result in results_in(status)
            ),
        )
    )
