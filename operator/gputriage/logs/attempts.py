"""Turns the attempts of a log into the evidence that the rules for attempts take."""

from datetime import UTC, datetime

from gputriage.evidence.attempts import Attempt
from gputriage.logs.cause.in_files import Explanation
from gputriage.logs.outcome import Outcome
from gputriage.logs.parse.catalogue import Code
from gputriage.logs.streams.stream import WALL_CLOCK
from gputriage.logs.streams.times import has_a_year
from gputriage.logs.timeline.job import JobAttempt
from gputriage.logs.timeline.steps import steps_of
from gputriage.model.attempts import Ending

_ENDINGS: dict[str, Ending] = {
    Code.PREEMPTED: Ending.PREEMPTED,
    Code.EVICTED: Ending.EVICTED,
    Code.NODE_LOST: Ending.NODE_LOST,
    Code.TERMINATED: Ending.STOPPED,
    Code.TIME_LIMIT_REACHED: Ending.STOPPED,
}


def ending_for(reason: str) -> Ending:
    """The ending of an attempt that failed with a signature's code."""
    return _ENDINGS.get(reason, Ending.FAILED)


def as_evidence(explained: Explanation) -> Attempt:
    steps = steps_of(explained.attempt)
    ending, reason, message = _ending_of(explained)
    cause = explained.cause if explained.outcome is Outcome.FAILED else None
    return Attempt(
        ending,
        reason,
        message,
        category=cause.category if cause else "",
        confidence=cause.confidence if cause else None,
        pod=cause.pod.name if cause and cause.pod else None,
        ended=None if ending is Ending.UNKNOWN else _time_of_last_fact(explained.attempt),
        first_step=steps.first,
        last_step=steps.last,
        resumed_from=steps.resumed_from,
        last_checkpoint=steps.last_checkpoint,
    )


def _ending_of(explained: Explanation) -> tuple[Ending, str, str]:
    cause, streams = explained.cause, explained.attempt.streams
    if explained.outcome is Outcome.FAILED and cause:
        return ending_for(cause.reason), cause.reason, cause.message
    if any(stream.was_obeyed(each) for stream in streams for each in stream.endings):
        return Ending.STOPPED, Code.TERMINATED, "It was told to stop, and shut down in order"
    if explained.outcome is Outcome.FINISHED:
        return Ending.SUCCEEDED, "", ""
    return Ending.UNKNOWN, "", "The log shows no ending"


def _time_of_last_fact(attempt: JobAttempt) -> datetime | None:
    timed = (each for each in attempt.streams if each.timeline == WALL_CLOCK and each.facts)
    last = max((each.facts[-1].at.moment or 0 for each in timed), default=0)
    return datetime.fromtimestamp(int(last), UTC) if last and has_a_year(last) else None
