"""Whom Kueue preempts when fair sharing is off."""

from collections.abc import Sequence

from gputriage.backends.kubernetes.waiting.queues.kueue.victims import AdmittedWorkload, Preemption


def classic_victims(attempt: Preemption, borrow_below: int | None) -> list[AdmittedWorkload]:
    """Empty if no victims would make room.

    `borrow_below` is the priority under which `borrowWithinCohort` lets a borrower preempt in
    other queues, or None if it may not.
    """
    entitled = _entitled_cohorts(attempt)
    others = [
        c for c in attempt.candidates if c.queue != attempt.queue and _may_reclaim(attempt, c)
    ]
    by_right = {each for each in others if _shared_cohort(attempt, each) in entitled}
    own = [each for each in attempt.candidates if each.queue == attempt.queue]
    ordered = sorted(
        [*others, *own],
        key=lambda each: (not each.is_evicted, each.queue == attempt.queue, each not in by_right),
    )
    while_borrowing = [
        each
        for each in ordered
        if each.queue == attempt.queue
        or each in by_right
        or (borrow_below is not None and each.priority < borrow_below)
    ]
    tree, queue = attempt.tree, attempt.queue
    is_under_quota = all(tree.used(queue, i) < tree.quota(queue, i) for i in attempt.short)
    rounds = [True, False]
    if not others or (borrow_below is None and not is_under_quota):
        rounds = [True]
    elif borrow_below is None and not by_right:
        rounds = [False, True]
    for may_borrow in rounds:
        candidates = while_borrowing if may_borrow else ordered
        if victims := _take_until_it_fits(attempt, candidates, may_borrow=may_borrow):
            return attempt.fewest(victims, may_borrow=may_borrow)
    return []


def _entitled_cohorts(attempt: Preemption) -> list[str]:
    """The cohorts in which the new Workload's own branch would stay within its quota."""
    tree, remaining = attempt.tree, dict(attempt.charge)
    path = tree.path(attempt.queue)
    for index, name in enumerate(path):
        if not any(tree.borrows(name, *each) for each in remaining.items()):
            return path[index + 1 :]
        remaining = {i: max(0, n - tree.kept_unused(name, i)) for i, n in remaining.items()}
    return []


def _shared_cohort(attempt: Preemption, candidate: AdmittedWorkload) -> str:
    own = attempt.tree.path(attempt.queue)
    return next(name for name in attempt.tree.path(candidate.queue) if name in own)


def _may_reclaim(attempt: Preemption, candidate: AdmittedWorkload) -> bool:
    """Quota is taken back only from a branch that borrows at every level."""
    path = attempt.tree.path(candidate.queue)
    return all(map(attempt.is_borrowing, path[: path.index(_shared_cohort(attempt, candidate))]))


def _take_until_it_fits(
    attempt: Preemption, candidates: Sequence[AdmittedWorkload], *, may_borrow: bool
) -> list[AdmittedWorkload]:
    taken = []
    try:
        for each in candidates:
            if _may_reclaim(attempt, each):
                attempt.tree.charge(each.queue, each.charge, -1)
                taken.append(each)
                if attempt.fits(may_borrow=may_borrow):
                    return taken
        return []
    finally:
        for each in taken:
            attempt.tree.charge(each.queue, each.charge)
