"""Why one workload waits. Every question asks here, so that they never disagree."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime

from gputriage.evidence.quotas import CheckKind
from gputriage.evidence.waiting import Inspection, PendingWorkload
from gputriage.model.job_result import QuotaCheck
from gputriage.model.reasons import PendingClass, Reason
from gputriage.rules.waiting import reported
from gputriage.rules.waiting.case import Case
from gputriage.rules.waiting.fit import Fit
from gputriage.rules.waiting.obstacles import IN_WORDS, Obstacle
from gputriage.rules.waiting.pools import Waiting
from gputriage.rules.wording import count, listing


@dataclass(frozen=True, slots=True)
class Classification(Obstacle):
    waiting: Waiting = field(kw_only=True)
    # What would still be in its way without the first obstacle.
    also: tuple[Obstacle, ...] = ()
    checks: tuple[QuotaCheck, ...] = ()
    passed_every_check: bool = False

    @property
    def workload(self) -> PendingWorkload:
        return self.waiting.workload

    @property
    def is_suspect(self) -> bool:
        return self.pending_class is PendingClass.SCHEDULER_SUSPECT

    @property
    def wants_constraints(self) -> bool:
        """The placement constraints in its spec would help to explain it."""
        return self.reason in (Reason.PLACEMENT_MISMATCH, Reason.SHORTAGE_UNEXPLAINED)

    def proves_stuck(self, pool: str) -> bool:
        return self.is_suspect and self.waiting.fits[pool] is Fit.YES

    def might_prove_stuck(self, pool: str) -> bool:
        """With all evidence read, it could have been a suspect in this pool."""
        is_silent = self.is_suspect or self.reason is Reason.EVIDENCE_MISSING
        return is_silent and self.waiting.fits[pool].possible


def classify(
    waiting: Waiting, inspection: Inspection, now: datetime | None = None
) -> Classification:
    """Give `now` for a workload that has not waited out a threshold, and so may be very young."""
    case = Case(waiting, inspection, now)
    first = next(filter(None, (rule(case) for rule in _RULES)), None) or _silence(case)
    stated = (*reported.failed_checks(case), reported.nodes_passed_over(case))
    return Classification(
        first.pending_class,
        first.reason,
        first.message,
        first.quotes,
        waiting=waiting,
        also=tuple(each for each in stated if each and each != first),
        checks=tuple(check for check, _ in case.checks),
        passed_every_check=case.passed_every_check,
    )


def _ruled_out(case: Case) -> Obstacle | None:
    if case.waiting.index is None or any(fit is not Fit.RULED_OUT for fit in case.fits):
        return None
    message = IN_WORDS[Reason.PLACEMENT_MISMATCH]
    if not case.fits and case.workload.pools:
        message = f"it asks for {listing(case.workload.pools)}, and there is no such pool"
    elif case.placement_constraints:
        message += f"; it is pinned to {case.placement_constraints}"
    return Obstacle(PendingClass.SPEC, Reason.PLACEMENT_MISMATCH, message)


def _no_room(case: Case) -> Obstacle | None:
    if not case.fits or any(fit.possible for fit in case.fits) or not case.asks_for_gpus:
        return None
    if Fit.SPLIT in case.fits:
        return Obstacle(PendingClass.CAPACITY, Reason.FRAGMENTED, reported.SPLIT)
    return Obstacle(
        PendingClass.CAPACITY, Reason.POOL_FULL, "no node with free GPUs has room for it"
    )


def _unadmitted(case: Case) -> Obstacle | None:
    if not case.workload.unadmitted:
        return None
    quotes = tuple(event.quote for event in case.inspection.events[-2:] if event.text)
    message = "it is accepted, but in no queue yet"
    return Obstacle(PendingClass.UNCLASSIFIED, Reason.NOT_YET_ADMITTED, message, quotes)


def _gang_incomplete(case: Case) -> Obstacle | None:
    workload = case.workload
    if not workload.missing_pods:
        return None
    existing = workload.pod_count - workload.missing_pods
    message = f"{existing} of its {count(workload.pod_count, 'pod')} exist"
    quotes = tuple(statement.quote for statement in case.statements[:1])
    return Obstacle(PendingClass.SPEC, Reason.GANG_INCOMPLETE, message, quotes)


def _unknown_scheduler(case: Case) -> Obstacle | None:
    """A mistyped name is its owner's fault, and must not page anyone."""
    index, name = case.waiting.index, case.workload.scheduler
    if not index or not name or name in index.capacity.schedulers:
        return None
    message = f"it asks for the scheduler {name}, which has placed no pod"
    return Obstacle(PendingClass.UNCLASSIFIED, Reason.UNRECOGNIZED_MESSAGE, message)


def _unknown_complaint(case: Case) -> Obstacle | None:
    if not case.statements:
        return None
    statement = case.statements[0]
    message = statement.reading.words or "it reports a reason that has no rule"
    return Obstacle(
        PendingClass.UNCLASSIFIED, Reason.UNRECOGNIZED_MESSAGE, message, (statement.quote,)
    )


def _turn_unknown(case: Case) -> Obstacle | None:
    turns = [each for each in case.workload.quota_checks if each.kind is CheckKind.TURN]
    if case.passed_every_check or all(turn.ahead == 0 for turn in turns):
        return None
    message = "it is not known to head its queue"
    return Obstacle(PendingClass.UNCLASSIFIED, Reason.BEHIND_IN_QUEUE, message)


# The first that finds an obstacle wins.
_RULES: tuple[Callable[[Case], Obstacle | None], ...] = (
    reported.own_block,
    reported.failed_check,
    _ruled_out,
    reported.nodes_passed_over,
    reported.shortage,
    _no_room,
    _unadmitted,
    _gang_incomplete,
    _unknown_scheduler,
    _unknown_complaint,
    _turn_unknown,
)


def _silence(case: Case) -> Obstacle:
    workload = case.workload
    reason, message = Reason.NO_REASON_REPORTED, "no reason is reported"
    if not case.inspection.is_complete:
        unread = listing([gap.source for gap in case.inspection.gaps if gap.essential])
        reason, message = Reason.EVIDENCE_MISSING, f"its {unread} could not be read"
    elif Fit.YES in case.fits:
        if case.now and (case.now - workload.since).total_seconds() < workload.grace_seconds:
            return Obstacle(PendingClass.UNCLASSIFIED, reason, "it has only just been queued")
        room = "it fits on free GPUs" if case.asks_for_gpus else "GPUs are free"
        message = f"{room}, and the scheduler gives no reason"
        return Obstacle(PendingClass.SCHEDULER_SUSPECT, Reason.FREE_GPUS_NOT_SCHEDULED, message)
    elif Fit.UNKNOWN in case.fits or (workload.is_pooled and case.waiting.index is None):
        reason = Reason.EVIDENCE_MISSING
        message += ", and whether it fits could not be read"
    elif case.fits:
        message += ", and it is not known to need the free GPUs"
    return Obstacle(PendingClass.UNCLASSIFIED, reason, message)
