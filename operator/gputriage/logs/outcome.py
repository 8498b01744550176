"""How an attempt ended. This is decided before any cause is looked for."""

from enum import StrEnum

from gputriage.logs.facts import ErrorLine, Exit, Step, Stop
from gputriage.logs.parse.catalogue import CAUSES, Code, SignatureRole
from gputriage.logs.parse.exits import is_abort_at_exit
from gputriage.logs.parse.tracebacks import Reach
from gputriage.logs.timeline.job import JobAttempt
from gputriage.logs.timeline.stream_attempt import StreamAttempt
from gputriage.model.reasons import FailureCategory


class Outcome(StrEnum):
    FAILED = "Failed"
    FINISHED = "Finished"
    UNRESOLVED = "Unresolved"


def outcome_of(attempt: JobAttempt, exit_code: int | None = None) -> Outcome:
    if exit_code is not None:
        return Outcome.FAILED if exit_code else Outcome.FINISHED
    for stream in attempt.streams:
        if any(_ends_the_job(attempt, stream, ending) for ending in stream.endings):
            return Outcome.FAILED
    if attempt.has_finished and not any(map(_is_end_in_doubt, attempt.streams)):
        return Outcome.FINISHED
    return Outcome.UNRESOLVED


def _ends_the_job(attempt: JobAttempt, stream: StreamAttempt, ending: ErrorLine) -> bool:
    if stream.is_in_doubt or stream.was_obeyed(ending):
        return False
    return not (attempt.has_finished and _is_shutdown_noise(attempt, stream, ending))


def _is_shutdown_noise(attempt: JobAttempt, stream: StreamAttempt, ending: ErrorLine) -> bool:
    """A job that has finished stops its helpers, and its last ranks find their peers gone."""
    if stream.finished and ending.at.offset < stream.finished.at.offset:
        # Scripts say that they have finished whatever happened.
        return False
    if isinstance(ending, Stop):
        return ending.signature.reason == Code.TERMINATED
    if attempt.follows_a_stop(stream, ending):
        return True
    if isinstance(ending, Exit):
        return not ending.from_launcher and is_abort_at_exit(ending.message)
    is_a_timeout = ending.signature.reason == Code.COLLECTIVE_TIMEOUT
    is_a_wait = ending.signature.is_a_wait and not is_a_timeout
    return is_a_wait and stream.finished is not None


def _is_end_in_doubt(stream: StreamAttempt) -> bool:
    """A program can log a fatal error and exit, and its script still say that it has finished."""
    if stream.is_in_doubt or any(_fails_after_the_end(stream, e) for e in stream.errors):
        return True
    end, step = stream.finished, stream.last(Step)
    return end is not None and any(
        error.signature.role is SignatureRole.CAUSE
        and error.reach in (Reach.LOGGED, Reach.PRINTED, Reach.UNKNOWN)
        and (step.at.offset if step else -1) < error.at.offset < end.at.offset
        and error.at.activity + 1 == end.at.activity
        for error in stream.errors
    )


def _fails_after_the_end(stream: StreamAttempt, error: ErrorLine) -> bool:
    """Training can finish, and the test, the export or the copying that follows it fail."""
    end = stream.finished
    if end is None or error.at.offset < end.at.offset or error.at.activity < stream.activity:
        return False
    if error.signature.role not in CAUSES or error.signature.category is FailureCategory.NETWORK:
        return False
    if error.reach is not Reach.CAUGHT:
        return error.reach in (Reach.LOGGED, Reach.PRINTED)
    # A handler that goes on only prints the traceback, or logs it as a warning.
    return any(
        each.reach is Reach.LOGGED and end.at.offset < each.at.offset < error.at.offset
        for each in stream.errors
    )
