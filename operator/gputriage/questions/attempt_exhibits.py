"""A job's attempts as a figure and as a sheet."""

from collections.abc import Callable, Sequence
from datetime import datetime, timedelta

from gputriage.model.attempts import AttemptResult, Ending
from gputriage.questions.blocks import Cell, Figure, Lane, Period, Sheet, Timeline, Tone, sheet
from gputriage.rules.wording import count, span

_LEGEND = {Tone.WORK: "Ran", Tone.LOSS: "Work that was lost"}
_NOT_BAD = (Ending.RUNNING, Ending.SUCCEEDED, Ending.STOPPED, Ending.UNKNOWN)
_SAY_NOTHING = ("CauseNotFound",)
_COLUMNS: dict[str, Callable[[AttemptResult], Cell]] = {
    "attempt": lambda attempt: attempt.number,
    "started_utc": lambda attempt: attempt.started,
    "ended_utc": lambda attempt: attempt.ended,
    "ending": lambda attempt: attempt.ending,
    "reason": lambda attempt: attempt.reason,
    "preempted_by": lambda attempt: attempt.by.name if attempt.by else None,
    "gpus": lambda attempt: attempt.gpus,
    "first_step": lambda attempt: attempt.first_step,
    "last_step": lambda attempt: attempt.last_step,
    "lost_steps": lambda attempt: attempt.lost_steps,
    "lost_gpu_hours": lambda attempt: attempt.lost_gpu_hours,
    "pod": lambda attempt: attempt.pod,
    "nodes": lambda attempt: " ".join(attempt.nodes or ()),
    "message": lambda attempt: attempt.message,
}


def attempt_sheet(attempts: Sequence[AttemptResult]) -> Sheet:
    return sheet(_COLUMNS, attempts, attempts[-1].number - len(attempts) if attempts else 0)


def attempt_figures(attempts: Sequence[AttemptResult], now: datetime | None) -> list[Figure]:
    lanes = [_lane(attempt, now) for attempt in attempts]
    periods = [period for lane in lanes for period in lane.periods]
    # One bar with no end shows nothing, and would make a job that hangs look busy.
    if not periods or (len(attempts) == 1 and attempts[0].ending == Ending.RUNNING):
        return []
    start, end = min(each.start for each in periods), max(each.end for each in periods)
    earlier = attempts[0].number - 1
    caption = f"Not drawn: {count(earlier, 'earlier attempt')}." if earlier else ""
    return [Timeline("Attempts", _LEGEND, start, end, lanes, caption)]


def ending_in_words(attempt: AttemptResult) -> str:
    if attempt.by:
        return f"{attempt.ending} by {attempt.by.name or 'another project'}"
    if attempt.reason in (None, attempt.ending, *_SAY_NOTHING):
        return attempt.ending
    return f"{attempt.ending}: {attempt.reason}"


def gpu_hours_in_words(amount: float) -> str:
    return f"{gpu_hours_figure(amount)} GPU-hours"


def gpu_hours_figure(amount: float) -> str:
    return f"{amount:,.1f}" if amount >= 0.1 else f"{amount:.2f}"


def _lane(attempt: AttemptResult, now: datetime | None) -> Lane:
    start = attempt.started
    end = now if attempt.ending == Ending.RUNNING else attempt.ended
    if start and end and start <= end:
        facts, periods = [span(end - start)], _periods(attempt, start, end)
    else:
        facts, periods = ["its times are unknown"], []
    if attempt.lost_gpu_hours:
        facts.append(f"{gpu_hours_in_words(attempt.lost_gpu_hours)} lost")
    elif attempt.lost_steps:
        facts.append(f"{count(attempt.lost_steps, 'step')} lost")
    return Lane(f"{attempt.number}. {ending_in_words(attempt)}", ", ".join(facts), periods)


def _periods(attempt: AttemptResult, start: datetime, end: datetime) -> list[Period]:
    """The work that is lost is that since the last checkpoint, so it is the end of the attempt."""
    ends_badly = attempt.ending not in _NOT_BAD
    if not (attempt.lost_gpu_hours and attempt.gpus):
        goes_on = attempt.ending == Ending.RUNNING
        return [Period(start, end, Tone.WORK, goes_on=goes_on, ends_badly=ends_badly)]
    lost_from = end - timedelta(hours=attempt.lost_gpu_hours / attempt.gpus)
    # GPU-hours are rounded, which must not leave a sliver of an attempt that was lost whole.
    if lost_from - start < timedelta(seconds=5):
        return [Period(start, end, Tone.LOSS, ends_badly=ends_badly)]
    return [
        Period(start, lost_from, Tone.WORK),
        Period(lost_from, end, Tone.LOSS, ends_badly=ends_badly),
    ]
