"""Turns the trials of a workload into its answer: Now, Wait or Never."""

from collections.abc import Sequence
from datetime import datetime

from gputriage.model.findings import Finding, Gap, one_gap_per_source
from gputriage.model.fit_result import FitOutcome, FitResult
from gputriage.model.job_result import Demand, QueueResult
from gputriage.model.reasons import PendingClass, Reason, Severity, Verdict
from gputriage.model.status import Diagnosis
from gputriage.questions.fit.trials import Trial, Trials
from gputriage.questions.wait_rows import (
    LineAhead,
    names_of,
    pool_rooms,
    running_workload,
    with_line,
)
from gputriage.rules.waiting.fit import Fit
from gputriage.rules.waiting.never_fits import WILL_NOT_HELP
from gputriage.rules.waiting.obstacles import Obstacle
from gputriage.rules.wording import agree, count, listing

# The end of other work would not help with these.
FAULTS = (PendingClass.PLATFORM, PendingClass.SCHEDULER_SUSPECT)
_BEST_FIRST = (FitOutcome.NOW, FitOutcome.WAIT, None, FitOutcome.NEVER)
_VERDICTS = {
    FitOutcome.NOW: Verdict.HEALTHY,
    FitOutcome.WAIT: Verdict.QUEUED,
    FitOutcome.NEVER: Verdict.FAILED,
    None: Verdict.UNKNOWN,
}


def best(by_pool: Sequence[Trials]) -> Trials:
    """Of the trials of one size, the one in which it does best and disturbs least."""

    def rank(trials: Trials) -> tuple[int, ...]:
        whole, index = trials.whole, trials.whole.forecast.waiting.index
        pools = index.free.values() if index else ()
        is_never = whole.outcome is FitOutcome.NEVER
        room = sum(each.gpus if is_never else each.surely_free for each in pools)
        obstacle = whole.forecast.obstacle
        is_broken = obstacle is not None and obstacle.pending_class in FAULTS
        outcome = _BEST_FIRST.index(whole.outcome)
        return outcome, is_broken, len(whole.preempts), len(trials.tolerated), -room

    return min(by_pool, key=rank)


def deciding(trials: Trials) -> Trial:
    """A job that can work with fewer pods starts with those. A server is short until it has all."""
    if trials.least is None:
        return trials.whole
    is_partly_up = trials.proposal.is_a_service and trials.least.outcome is FitOutcome.NOW
    return trials.whole if is_partly_up else trials.least


def _left_to_chance(trial: Trial) -> list[str]:
    waiting = trial.forecast.waiting
    if trial.outcome is FitOutcome.NOW and waiting.outlook and waiting.outlook.may_strand_itself:
        return ["whether the scheduler puts its first pod where those that must follow it fit"]
    return []


def judge_fit(
    trials: Trials, line: LineAhead | None, result: FitResult, gaps: Sequence[Gap], now: datetime
) -> Diagnosis:
    """`result` names the workload and its project."""
    trial, whole, name = deciding(trials), trials.proposal.whole.workload, result.workload
    outcome, obstacle, waiting = trial.outcome, trial.forecast.obstacle, trial.forecast.waiting
    unread = waiting.workload.standing.gaps if waiting.workload.standing else ()
    if outcome is FitOutcome.NOW and unread:
        outcome = None
    pool, subject = _pool_of(trial), str(name)
    findings = [_finding(obstacle, subject, outcome)] if obstacle else []
    if obstacle:
        reason = obstacle.reason
        verb = "would never start" if outcome is FitOutcome.NEVER else "would wait"
        if trial is trials.whole and trials.least:
            verb = "would start only some of its pods"
        summary = f"{name} {verb}: {obstacle.message}"
    elif outcome is None:
        reason = Reason.EVIDENCE_MISSING
        what = listing([gap.source for gap in unread]) or "the nodes' free GPUs"
        summary = f"whether {name} would start is unknown, as {what} could not be read"
    else:
        reason = Reason.WOULD_PREEMPT if trial.preempts else Reason.WOULD_START
        summary = f"{name} would start now{_how(trials, trial, pool)}"
        if trial is not trials.whole and (rest := trials.whole.forecast.obstacle):
            summary += f", but not with all of its {whole.pod_count} pods: {rest.message}"
            findings.append(_finding(rest, subject, FitOutcome.WAIT))
    queue = QueueResult.model_validate(
        {
            "class": obstacle and obstacle.pending_class,
            "heldBy": obstacle and (obstacle.held_by or _gate_of(trial)),
            "checks": list(trial.forecast.checks),
            "pools": pool_rooms(waiting) or None,
        }
    )
    update = {
        "demand": Demand(pods=whole.pod_count, gpus=whole.total_gpus) if whole.pods else None,
        "outcome": outcome,
        "pool": None if outcome is FitOutcome.NEVER else pool,
        "queue": with_line(queue, waiting, line) if line else queue,
        "preempts": [running_workload(each) for each in trial.preempts] or None,
        "not_checked": [*_left_to_chance(trial), *trials.proposal.not_checked] or None,
    }
    return Diagnosis(
        verdict=_VERDICTS[outcome],
        reason=reason,
        summary=summary,
        as_of=now,
        fit=result.model_copy(update=update),
        findings=[*findings, *(line.findings(subject) if line else ())],
        gaps=one_gap_per_source([*unread, *gaps]),
    )


def _gate_of(trial: Trial) -> str | None:
    standing = trial.forecast.waiting.workload.standing
    return standing.held_by if standing else None


def _pool_of(trial: Trial) -> str | None:
    waiting = trial.forecast.waiting
    possible = {pool: fit for pool, fit in waiting.fits.items() if fit is not Fit.RULED_OUT}
    if waiting.index and Fit.YES not in possible.values():
        freed = {node for each in trial.preempts for node in each.nodes or ()}
        pools = (node.pool for node in waiting.index.nodes if node.name in freed)
        if pool := next((each for each in pools if each in possible), None):
            return pool
    return min(possible, key=lambda pool: possible[pool].value, default=None)


def _how(trials: Trials, trial: Trial, pool: str | None) -> str:
    fitting = [name for name, fit in trial.forecast.waiting.fits.items() if fit is Fit.YES]
    words = f" in {' or '.join(fitting[:3]) or pool}" if pool else ""
    if victims := [running_workload(each) for each in trial.preempts]:
        gpus = count(sum(each.gpus or 0 for each in victims), "GPU")
        holds = agree(len(victims), "holds", "hold")
        words += f", by preempting {names_of(victims)}, which {holds} {gpus}"
    if trials.tolerated:
        words += f", if it tolerates {listing(trials.tolerated)}"
    return words


def _finding(obstacle: Obstacle, subject: str, outcome: FitOutcome | None) -> Finding:
    return Finding(
        reason=obstacle.reason,
        severity=Severity.CRITICAL if outcome is FitOutcome.NEVER else Severity.WARNING,
        subject=subject,
        message=obstacle.message,
        evidence=list(obstacle.quotes),
        # Nothing has been submitted, so nothing waits yet.
        next=obstacle.step.removeprefix(WILL_NOT_HELP) or None,
    )
