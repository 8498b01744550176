"""Which jobs are problems, and which of those are worth a diagnosis and an Event."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from gputriage.model.job_evidence import Job, JobState
from gputriage.model.reasons import Reason, Verdict
from gputriage.model.request import WatchTarget
from gputriage.model.status import Diagnosis
from gputriage.model.watch_result import Problem, ProblemKind, WatchResult

MOST_LISTED_A_KIND = 25
# Of one kind, so many are taken up within a storm's time, and after that a trickle each run.
_STORM_ALLOWANCE, _STORM_TIME, _TRICKLE = 20, timedelta(minutes=30), 3

_VERDICTS = {
    ProblemKind.HUNG: Verdict.HUNG,
    ProblemKind.FAILED: Verdict.FAILED,
    ProblemKind.CRASH_LOOPING: Verdict.DEGRADED,
}


@dataclass(frozen=True, slots=True)
class Sighting:
    job: Job
    kind: ProblemKind
    since: datetime

    @property
    def key(self) -> tuple[str, str, int]:
        return (self.job.id, self.kind, int(self.since.timestamp()))


def may_be_hung(job: Job, target: WatchTarget, now: datetime) -> bool:
    is_old_enough = job.since is not None and now - job.since >= target.hang_threshold.delta
    return job.state is JobState.RUNNING and is_old_enough and not job.interactive


def sight(
    jobs: Sequence[Job],
    target: WatchTarget,
    now: datetime,
    hung: Collection[str],
    earlier: WatchResult,
) -> list[Sighting]:
    # A lasting problem keeps its time, which can move as pods come and go, and so its identity.
    lasting: dict[tuple[str, str], datetime] = {
        (p.id, p.kind): p.since for p in earlier.problems if p.kind is not ProblemKind.FAILED
    }
    found = filter(None, (_sight(job, target, now, hung) for job in jobs))
    return [Sighting(s.job, s.kind, lasting.get((s.job.id, s.kind), s.since)) for s in found]


def _sight(job: Job, target: WatchTarget, now: datetime, hung: Collection[str]) -> Sighting | None:
    since = (job.queued_from if job.state is JobState.QUEUED else None) or job.since or job.created
    if job.state is JobState.FAILED:
        return Sighting(job, ProblemKind.FAILED, since or now.replace(hour=0, minute=0, second=0))
    if since is None:
        return None
    if job.crash_looping:
        return Sighting(job, ProblemKind.CRASH_LOOPING, job.created or since)
    if job.id in hung:
        # Rounded down, so that a repeated run agrees on it, while a second hang has another.
        step = max(1, target.hang_threshold.seconds)
        noticed = datetime.fromtimestamp(now.timestamp() // step * step, UTC)
        return Sighting(job, ProblemKind.HUNG, max(since, noticed))
    if now - since < target.pending_threshold.delta:
        return None
    if job.state is JobState.STARTING:
        return Sighting(job, ProblemKind.STARTUP_SLOW, since)
    if job.state is JobState.QUEUED:
        kind = ProblemKind.NEVER_STARTED if job.unadmitted else ProblemKind.QUEUED_TOO_LONG
        return Sighting(job, kind, since)
    return None


def take_up(sightings: Sequence[Sighting], earlier: WatchResult, now: datetime) -> list[Sighting]:
    """The new problems to report. Those passed over in a storm are not taken up later."""
    chosen = []
    for kind in ProblemKind:
        listed = [problem for problem in earlier.problems if problem.kind is kind]
        keys = {problem.key for problem in listed}
        unlisted = [s for s in sightings if s.kind is kind and s.key not in keys]
        unlisted.sort(key=lambda s: (s.since, s.job.id), reverse=True)
        # No list of the passed-over ones is kept. Their number and age tell them from new ones.
        passed_over = earlier.problem_counts.get(kind, 0) - len(listed)
        newest = max((problem.since for problem in listed), default=None)
        later = (
            sum(s.since.replace(microsecond=0) > newest for s in unlisted)
            if newest
            else len(unlisted)
        )
        lately = sum(now - problem.since < _STORM_TIME for problem in listed)
        allowance = max(_TRICKLE, _STORM_ALLOWANCE - lately)
        chosen += unlisted[: min(allowance, max(later, len(unlisted) - passed_over))]
    return chosen


def as_problem(sighting: Sighting, diagnosis: Diagnosis) -> Problem:
    job, kind = sighting.job, sighting.kind
    verdict = _VERDICTS.get(kind, Verdict.QUEUED)
    reason, message = diagnosis.reason, diagnosis.summary
    if diagnosis.verdict is not verdict:
        reason, message = Reason.EVIDENCE_MISSING, f"{job.name} is {job.phase}; no diagnosis yet"
    if kind is ProblemKind.CRASH_LOOPING:
        message = f"{job.name} keeps crashing and being restarted"
    if kind in (ProblemKind.NEVER_STARTED, ProblemKind.STARTUP_SLOW, ProblemKind.CRASH_LOOPING):
        reason = Reason(kind)
    failure = diagnosis.job.failure if diagnosis.job else None
    return Problem(
        id=job.id,
        name=job.name,
        kind=kind,
        verdict=verdict,
        reason=reason,
        message=message[:300],
        since=sighting.since,
        node=failure.node if failure else None,
    )


def is_dead(sighting: Sighting, diagnosis: Diagnosis) -> bool | None:
    """Whether waiting will not start this job, or None if that could not be read.

    Capacity and quota come free by themselves.
    """
    is_unexplained = diagnosis.reason in (Reason.EVIDENCE_MISSING, Reason.NO_REASON_REPORTED)
    unread = [gap for gap in diagnosis.gaps if gap.reason is not Reason.ACCESS_DENIED]
    if diagnosis.verdict is Verdict.UNKNOWN or (is_unexplained and unread):
        return None
    if diagnosis.verdict is not Verdict.QUEUED:
        return False
    if sighting.kind is ProblemKind.NEVER_STARTED:
        return diagnosis.reason not in (
            Reason.OVER_QUOTA,
            Reason.WAITING_ON_PURPOSE,
            Reason.POOL_FULL,
        )
    return diagnosis.reason is Reason.FREE_GPUS_NOT_SCHEDULED
