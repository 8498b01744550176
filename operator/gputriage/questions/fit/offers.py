"""With no size asked for: what would start now in each pool."""

from collections import Counter
from collections.abc import Sequence

from gputriage.evidence.base import or_gap
from gputriage.evidence.quotas import Quota
from gputriage.model.findings import Gap, one_gap_per_source
from gputriage.model.fit_result import FitOutcome, FitResult, PoolOffer
from gputriage.model.quantity import parse_quantity
from gputriage.model.reasons import Reason, Verdict
from gputriage.model.status import Diagnosis
from gputriage.questions.answerer import QuestionRun
from gputriage.questions.fit.trials import Trials
from gputriage.questions.fit.tryout import Tryout
from gputriage.rules.waiting.fit import Fit
from gputriage.rules.wording import count, listing


async def offers(
    run: QuestionRun[FitResult],
    tryout: Tryout,
    project: str,
    pools: Sequence[str],
    quotas: Sequence[Quota],
    gaps: list[Gap],
) -> Diagnosis:
    waiting = await _waiting_by_pool(run, tryout, gaps)
    rows = [await _offer(tryout, pool, quotas, waiting) for pool in pools]
    rows.sort(key=lambda each: (-(each.largest_pod or 0), each.name))
    whose = f" of {project}" if project else ""
    verdict, reason = Verdict.QUEUED, Reason.NO_ROOM_NOW
    summary = f"no pod{whose} with a GPU would start now"
    if rows and (size := rows[0].largest_pod):
        verdict, reason = Verdict.HEALTHY, Reason.WOULD_START
        summary = f"a pod{whose} with up to {count(size, 'GPU')} would start now in {rows[0].name}"
    elif unread := [each.name for each in rows if each.largest_pod is None]:
        verdict, reason = Verdict.UNKNOWN, Reason.EVIDENCE_MISSING
        summary = f"what would start in {listing(unread)} could not be read"
    return Diagnosis(
        verdict=verdict,
        reason=reason,
        summary=summary,
        as_of=run.now,
        fit=FitResult(project=project or None, pools=rows),
        gaps=one_gap_per_source(gaps),
    )


async def _waiting_by_pool(
    run: QuestionRun[FitResult], tryout: Tryout, gaps: list[Gap]
) -> Counter[str] | None:
    if run.sources.waiting is None:
        return None
    listed = await or_gap(run.sources.waiting.list_waiting(), "waiting work", gaps, essential=False)
    if listed is None:
        return None
    index = tryout.index("")
    placed = (index.place(each) for each in listed.workloads if each.total_gpus and each.is_pooled)
    return Counter(p for each in placed for p, fit in each.fits.items() if fit is not Fit.RULED_OUT)


async def _offer(
    tryout: Tryout, pool: str, quotas: Sequence[Quota], waiting: Counter[str] | None
) -> PoolOffer:
    """The largest pod is found by dry runs, so that asking for it gives the same answer."""

    async def trial(gpus: int) -> Trials:
        return await tryout.of_size(pool, 1, gpus, quotas, may_preempt=False)

    free, smallest = tryout.index(pool).free[pool], await trial(1)
    starts = int(smallest.whole.outcome is FitOutcome.NOW)
    too_large = free.most_on_one_node + 1 if starts else 1
    while too_large - starts > 1:
        middle = (starts + too_large) // 2
        if (await trial(middle)).whole.outcome is FitOutcome.NOW:
            starts = middle
        else:
            too_large = middle
    workload = smallest.proposal.whole.workload
    is_known = smallest.whole.outcome and not (workload.standing and workload.standing.gaps)
    return PoolOffer(
        name=pool,
        gpus=free.gpus,
        free_gpus=free.free,
        largest_pod=starts if is_known else None,
        quota_left=_quota_left(smallest),
        waiting=None if waiting is None else waiting[pool],
        note=_note(smallest),
    )


def _quota_left(trials: Trials) -> float | None:
    workload, left = trials.proposal.whole.workload, []
    gpus = {"GPU", *(each.resource for pod in workload.pods or () for each in pod.accelerators)}
    binding = {each.name for each in trials.whole.forecast.checks}
    for reading in (each for each in workload.quota_checks if each.name in binding):
        for name in (each for each in reading.limit if each.removeprefix("requests.") in gpus):
            limit, used = (parse_quantity(e.get(name, "")) for e in (reading.limit, reading.used))
            if limit is not None:
                left.append(max(0, limit - (used or 0)))
    return min(left, default=None)


def _note(smallest: Trials) -> str | None:
    obstacle = smallest.whole.forecast.obstacle
    # The table itself shows a lack of room.
    if obstacle and not smallest.whole.forecast.lacks_only_room:
        return obstacle.message
    return f"a pod must tolerate {listing(smallest.tolerated)}" if smallest.tolerated else None
