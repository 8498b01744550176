"""The GPU-hours that a job has held and lost."""

from datetime import datetime

from gputriage.model.attempts import Ending
from gputriage.model.job_result import GpuHours
from gputriage.questions.job.judge.past import ExplainedAttempt, Past
from gputriage.rules.attempts.lost_work import lost_gpu_hours

_SECONDS_PER_HOUR = 3600


def gpu_hours(past: Past) -> GpuHours | None:
    job, attempts = past.job, past.attempts
    if job.runs_together:
        held = [
            _hours(
                each.gpus, each.started, past.now if each.ending is Ending.RUNNING else each.ended
            )
            for each in attempts
        ]
    else:
        # The pods of a sweep come and go one by one.
        held = [
            _hours(pod.gpus, pod.started, past.now if pod.is_running else pod.finished)
            for pod in job.pods
        ]
        forgotten = (each.attempt for each in past.explained if each.is_forgotten)
        held += [_hours(each.gpus, each.started, each.ended) for each in forgotten]
    if job.serving or not any(held):
        return None
    lost = [lost_gpu_hours(attempts, index) for index in range(len(attempts))]
    known = [hours for hours in lost if hours is not None]
    return GpuHours(
        held=round(sum(held), 2),
        lost=round(sum(known), 2) if known else None,
        lost_is_upper_bound=(any(known) and _may_have_saved_unseen(past)) or None,
        unknown_for_attempts=[
            number
            for number, (each, hours) in enumerate(
                zip(past.explained, lost, strict=True), past.first_number
            )
            if hours is None and each in past.ended_badly and _left_no_steps(each)
        ]
        or None,
    )


def _left_no_steps(explained: ExplainedAttempt) -> bool:
    is_log_gone = explained.is_forgotten or explained.lacks_pods
    return is_log_gone and explained.attempt.last_step is None


def _may_have_saved_unseen(past: Past) -> bool:
    """With no steps all counts as lost, even where no log is known to have been read."""
    if any(each.last_step is not None for each in past.attempts):
        return False
    quoted = (each.cause.quotes if each.cause else () for each in past.ended_badly)
    return not all(any(q.source.startswith("log ") for q in quotes) for quotes in quoted)


def _hours(gpus: float | None, started: datetime | None, ended: datetime | None) -> float:
    if not (gpus and started and ended):
        return 0
    return gpus * max(0, (ended - started).total_seconds()) / _SECONDS_PER_HOUR
