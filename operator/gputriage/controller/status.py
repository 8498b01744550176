"""The one place that builds a request's status."""

from datetime import datetime, timedelta

from gputriage.controller.conditions import conditions, state_request
from gputriage.controller.holding import hold, keep_names, reads_are_failing
from gputriage.model.cluster_result import ClusterResult
from gputriage.model.reasons import Severity
from gputriage.model.request import DiagnosisRequest
from gputriage.model.status import Answer, Diagnosis, RequestStatus

HEARTBEAT = timedelta(minutes=5)
_HOLD_INTERVALS = 3


def next_status(request: DiagnosisRequest, diagnosis: Diagnosis, now: datetime) -> RequestStatus:
    previous, generation = request.status, request.metadata.generation or 1
    # After an edit, the earlier answer was to another question.
    earlier = previous if previous.observed_generation == generation else RequestStatus()
    failing_since = (earlier.failing_since or now) if reads_are_failing(diagnosis) else None

    answer: Answer
    if failing_since and _may_hold(request, earlier, failing_since, now):
        answer = hold(earlier, diagnosis)
    else:
        answer = keep_names(earlier, diagnosis)
    fields = {name: getattr(answer, name) for name in Answer.model_fields}
    if answer.cluster:
        fields["cluster"] = _with_since(answer.cluster, previous.cluster, now)
    return RequestStatus(
        **fields,
        observed_generation=generation,
        last_run_time=now,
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
            "conditions": conditions(stated, previous, generation, now),
        }
    )


def _may_hold(
    request: DiagnosisRequest, earlier: RequestStatus, failing_since: datetime, now: datetime
) -> bool:
    period = request.spec.period
    if period is None or not earlier.has_answer or earlier.as_of is None:
        return False
    # An answer stored before the operator was away for long is not held at all.
    is_recent = now - earlier.as_of < (_HOLD_INTERVALS + 2) * period + HEARTBEAT
    return is_recent and now - failing_since < _HOLD_INTERVALS * period


def _with_since(
    cluster: ClusterResult, before: ClusterResult | None, now: datetime
) -> ClusterResult:
    since = {(pool.name, pool.verdict): pool.since for pool in before.pools} if before else {}
    pools = [
        pool.model_copy(update={"since": since.get((pool.name, pool.verdict)) or now})
        for pool in cluster.pools
    ]
    return cluster.model_copy(update={"pools": pools})


def fingerprint(status: RequestStatus) -> int:
    """Changes when the status is worth writing before its heartbeat. Figures alone are not."""
    pools = status.cluster.pools if status.cluster else []
    findings = (
        (
            f.subject,
            f.reason,
            f.message if f.severity is Severity.CRITICAL and not status.job else "",
        )
        for f in status.findings
    )
    return hash(
        (
            status.observed_generation,
            status.last_handled_rerun,
            status.verdict,
            status.reason,
            status.failing_since is None,
            frozenset((pool.name, pool.verdict, pool.reason) for pool in pools),
            status.job and status.job.phase,
            watch.model_dump_json(exclude={"hang_check", "dead"})
            if (watch := status.watch)
            else None,
            frozenset(findings),
            frozenset((gap.source, gap.reason) for gap in status.gaps),
        )
    )
