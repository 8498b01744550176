"""Routes a job to its analysis, and turns that analysis into a diagnosis."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from enum import Enum, auto

from gputriage.model.findings import Finding, Gap, Quote, one_gap_a_source
from gputriage.model.job_evidence import Job, JobState
from gputriage.model.job_result import (
    FailureResult,
    HealthRow,
    JobResult,
    PodCoverage,
    ProgressResult,
    QueueResult,
)
from gputriage.model.reasons import Reason, Severity, Verdict
from gputriage.model.status import Diagnosis


class Route(Enum):
    QUEUE = auto()
    STARTUP = auto()
    FAILURE = auto()
    HEALTH = auto()
    NONE = auto()


_BY_STATE = {
    JobState.QUEUED: (Route.QUEUE, Verdict.QUEUED),
    JobState.STARTING: (Route.STARTUP, Verdict.QUEUED),
    JobState.RUNNING: (Route.HEALTH, Verdict.HEALTHY),
    JobState.FAILED: (Route.FAILURE, Verdict.FAILED),
    JobState.SUCCEEDED: (Route.HEALTH, Verdict.SUCCEEDED),
    JobState.STOPPED: (Route.NONE, Verdict.STOPPED),
    JobState.UNRECOGNIZED: (Route.NONE, Verdict.UNKNOWN),
}
_BY_SCENARIO = {"Queuing": Route.QUEUE, "Failure": Route.FAILURE, "Health": Route.HEALTH}
_PREEMPTOR = re.compile(
    r"((?:preempted|reclaimed|evicted) (?:by|for) )(?:[a-z-]{1,20} ){0,4}?"
    r"""["'<]?(?:[-.\w]{1,253}/[-.\w]{1,253}|(?<=pod )[-.\w]{1,253}|(?<=workload )[-.\w]{1,253})["'>]?""",
    re.IGNORECASE,
)
_WORST_FIRST = (Severity.CRITICAL, Severity.WARNING, Severity.INFO)


@dataclass(frozen=True)
class Analysis:
    reason: str
    summary: str
    # Set by a health analysis, which alone can say more than the state does.
    verdict: Verdict | None = None
    findings: Sequence[Finding] = ()
    gaps: Sequence[Gap] = ()
    queue: QueueResult | None = None
    failure: FailureResult | None = None
    progress: ProgressResult | None = None
    health: list[HealthRow] = field(default_factory=list)
    pods_read: int | None = None


def routes(job: Job, scenario: str) -> list[Route]:
    """The one that gives the verdict comes first."""
    by_state, _ = _BY_STATE[job.state]
    asked = _BY_SCENARIO.get(scenario, by_state)
    # A running job is never called HEALTHY without a look at its health.
    return [by_state, asked] if job.state is JobState.RUNNING and asked is not by_state else [asked]


def subject(job: Job) -> str:
    return f"job/{job.id}"


def by_state_alone(job: Job) -> Analysis:
    if job.state is JobState.STOPPED:
        code = f" ({job.reason_code})" if job.reason_code else ""
        return Analysis(Reason.JOB_STOPPED, f"{job.name} was stopped{code}, which is no failure")
    summary = f"{job.name} is in the state {job.phase or '(none)'}, which has no rule"
    return Analysis(Reason.UNRECOGNIZED_STATE, summary)


def conclude(job: Job, analyses: Sequence[Analysis], as_of: datetime) -> Diagnosis:
    by_state, verdict = _BY_STATE[job.state]
    lead = analyses[0]
    if job.state is JobState.RUNNING:
        verdict = lead.verdict or verdict
    reason, summary = lead.reason, lead.summary
    if by_state is Route.NONE and (alone := by_state_alone(job)) != lead:
        reason, summary = alone.reason, f"{alone.summary}. {summary}"

    read = [each.pods_read for each in analyses if each.pods_read is not None]
    current_pods = sum(not pod.earlier for pod in job.pods)
    findings = [finding for each in analyses for finding in each.findings]
    return Diagnosis(
        verdict=verdict,
        reason=reason,
        summary=summary,
        as_of=as_of,
        job=JobResult(
            id=job.id,
            name=job.name or None,
            project=job.project or None,
            phase=job.phase or None,
            demand=job.demand if job.demand.to_json() else None,
            queue=next((each.queue for each in analyses if each.queue), None),
            failure=next((each.failure for each in analyses if each.failure), None),
            progress=next((each.progress for each in analyses if each.progress), None),
            health=[row for each in analyses for row in each.health],
            pods=PodCoverage(total=current_pods, read=max(read)) if read else None,
            links=job.links,
        ),
        findings=sorted(findings, key=lambda finding: _WORST_FIRST.index(finding.severity)),
        gaps=one_gap_a_source([*job.gaps, *(gap for each in analyses for gap in each.gaps)]),
    )


def without_other_jobs(diagnosis: Diagnosis) -> Diagnosis:
    """A scheduler names the workload that it preempted for, which may be another tenant's."""

    def masked(quote: Quote) -> Quote:
        return quote.model_copy(update={"text": _PREEMPTOR.sub(r"\1another workload", quote.text)})

    findings = [
        f.model_copy(update={"evidence": [*map(masked, f.evidence)]}) for f in diagnosis.findings
    ]
    return diagnosis.model_copy(update={"findings": findings})
