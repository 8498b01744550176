"""Obstacles that the platform itself reports."""

from collections.abc import Iterator

from gputriage.evidence.quotas import CheckKind
from gputriage.model.reasons import PendingClass, Reason
from gputriage.rules.waiting import quota
from gputriage.rules.waiting.case import Case
from gputriage.rules.waiting.fit import Fit
from gputriage.rules.waiting.obstacles import IN_WORDS, Obstacle
from gputriage.rules.wording import listing

SPLIT = "enough GPUs are free in all, but they are split across nodes"
_OF_A_CHECK = {
    CheckKind.OWN: (PendingClass.SPEC, Reason.OVER_QUOTA),
    CheckKind.POOL: (PendingClass.CAPACITY, Reason.OVER_QUOTA),
    CheckKind.TURN: (PendingClass.CAPACITY, Reason.BEHIND_IN_QUEUE),
}


def own_block(case: Case) -> Obstacle | None:
    blocks, shortages = case.said(PendingClass.SPEC), case.said(PendingClass.CAPACITY)
    # Pools are alternatives: being ruled out of one is no block while another is merely full.
    merely_full = {s.reading.pool for s in shortages} - {s.reading.pool for s in blocks} - {None}
    for block in blocks:
        reading = block.reading
        if (shortages and reading.hypothetical) or (reading.pool and merely_full):
            continue
        if reading.reason is Reason.OVER_QUOTA and failed_check(case):
            continue  # The check says the same, with figures.
        message = reading.words or IN_WORDS[reading.reason]
        if reading.reason is Reason.PLACEMENT_MISMATCH and case.placement_constraints:
            message += f"; it is pinned to {case.placement_constraints}"
        return Obstacle(PendingClass.SPEC, reading.reason, message, (block.quote,))
    return None


def failed_checks(case: Case) -> Iterator[Obstacle]:
    """Its own limit first, since no other job's end need cure that."""
    for kind, (pending_class, reason) in _OF_A_CHECK.items():
        for check, reading in case.checks:
            if reading.kind is kind and not check.passed:
                yield Obstacle(
                    pending_class, reason, quota.describe(check, reading, case.workload.demand)
                )


def failed_check(case: Case) -> Obstacle | None:
    return next(failed_checks(case), None)


def nodes_passed_over(case: Case) -> Obstacle | None:
    groups = sorted(case.inspection.passed_over, key=lambda group: -group.count)
    if not groups:
        return None
    reasons = {group.reason for group in groups}
    # As in a scheduler's message, a mismatch is the block only if it rules out every node.
    pending_class, reason = PendingClass.UNCLASSIFIED, Reason.UNRECOGNIZED_MESSAGE
    if reasons == {Reason.PLACEMENT_MISMATCH}:
        pending_class, reason = PendingClass.SPEC, Reason.PLACEMENT_MISMATCH
    for shortage in (Reason.NODES_UNAVAILABLE, Reason.POOL_FULL, Reason.FRAGMENTED):
        if shortage in reasons:
            pending_class, reason = PendingClass.CAPACITY, shortage
    parts = [" ".join(f"{g.count} {g.words} ({g.name})".split()) for g in groups]
    return Obstacle(pending_class, reason, f"nodes that cannot take it: {listing(parts, 10)}")


def shortage(case: Case) -> Obstacle | None:
    if not (shortages := case.said(PendingClass.CAPACITY)):
        return None
    reading, fits = shortages[0].reading, case.fits
    other = [name for name in reading.short_of if "gpu" not in name and name != "resources"]
    reason, message = Reason.POOL_FULL, "the scheduler reports a shortage"
    if reading.words:
        reason, message = reading.reason, reading.words
    elif reading.reason is Reason.NODES_UNAVAILABLE:
        reason, message = reading.reason, "the nodes that it could use are down or cordoned"
    elif Fit.SPLIT in fits and Fit.YES not in fits:
        reason, message = Reason.FRAGMENTED, SPLIT
    elif reading.partial_mismatch:
        message = "the nodes that it may use are full"
    elif other:
        message += f" of {listing(reading.short_of)}"
    elif Fit.YES in fits and not case.workload.missing_pods:
        reason = Reason.SHORTAGE_UNEXPLAINED
        message += ", although it fits on free GPUs"
        if case.placement_constraints:
            message += f"; its pin to {case.placement_constraints} could not be checked"
    return Obstacle(PendingClass.CAPACITY, reason, message, (shortages[0].quote,))
