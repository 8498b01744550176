"""The part that an error plays in a failure, given the errors around it in its stream."""

from collections.abc import Sequence

from gputriage.logs.facts import ErrorLine, Exit
from gputriage.logs.parse.catalogue import GRAVE, Code, SignatureRole
from gputriage.logs.parse.tracebacks import Reach
from gputriage.logs.scan.errors import SIGNALS
from gputriage.logs.timeline.fates import later_waits
from gputriage.logs.timeline.ranks import TaskRanks
from gputriage.model.reasons import FailureCategory

_TRACEBACK_LINES = 100
_NEVER_TEARDOWN = (FailureCategory.HARDWARE, FailureCategory.RESOURCE)


def role_of(
    error: ErrorLine, live: Sequence[ErrorLine], ranks: TaskRanks, follows_a_stop: bool
) -> SignatureRole:
    """`live` holds the errors of its stream that the job did not survive."""
    signature, role = error.signature, error.signature.role
    if role is SignatureRole.CONTEXT or role is SignatureRole.WRAPPER:
        return role
    if error.is_warning:
        return SignatureRole.CLUE if role is SignatureRole.CAUSE else role
    if signature.tentative and not error.is_exception:
        return SignatureRole.WRAPPER
    if role is SignatureRole.FALLOUT:
        return role
    if follows_a_stop and _is_teardown(error):
        return SignatureRole.WRAPPER
    if later_waits(error, live, ranks):
        # The rank caught the error and skipped its work, so its peers were out of step with it.
        return SignatureRole.CLUE
    if error.reach is Reach.THREAD and signature.category not in GRAVE:
        return SignatureRole.CLUE
    if _then_waited_on_peers(error, live):
        return role if role is SignatureRole.SUSPECT else SignatureRole.CLUE
    if role is SignatureRole.GENERAL and error.is_exception:
        return _role_of_general_exception(error, live, ranks)
    return role


def _is_teardown(error: ErrorLine) -> bool:
    """What breaks while a program is being stopped from outside did not stop it."""
    is_an_effect = error.is_exception or (
        isinstance(error, Exit) and error.signature.reason in SIGNALS
    )
    return is_an_effect and error.signature.category not in _NEVER_TEARDOWN


def _is_symptom(error: ErrorLine) -> bool:
    is_firm = (error.is_exception or error.reach is Reach.LOGGED) and not error.is_warning
    signature = error.signature
    return is_firm and signature.role is SignatureRole.FALLOUT and not signature.tentative


def _then_waited_on_peers(error: ErrorLine, live: Sequence[ErrorLine]) -> bool:
    """Its own process went on working, and then ended like every other."""
    if error.signature.category in GRAVE or error.reach is Reach.UNCAUGHT:
        return False
    return any(
        each.at.activity > error.at.activity
        and (
            each.process == error.process or (not error.process and each.at.steps > error.at.steps)
        )
        and _is_symptom(each)
        for each in live
    )


def _role_of_general_exception(
    error: ErrorLine, live: Sequence[ErrorLine], ranks: TaskRanks
) -> SignatureRole:
    if ranks.failed_later(error) and any(each.signature.reason in SIGNALS for each in live):
        # torchrun saw another rank die of a signal first.
        return SignatureRole.WRAPPER
    if _passes_another_error_on(error, live):
        return SignatureRole.WRAPPER
    # An error while cleaning up is not what ended the process.
    is_cleanup = any(
        each.at.line < error.at.line
        and (each.process, each.at.activity) == (error.process, error.at.activity)
        and _is_symptom(each)
        for each in live
    )
    return SignatureRole.CLUE if is_cleanup else SignatureRole.GENERAL


def _passes_another_error_on(error: ErrorLine, live: Sequence[ErrorLine]) -> bool:
    origin = error.origin
    if error.has_inner_error and error.signature.reason == Code.UNCAUGHT_EXCEPTION:
        return True
    if origin and origin.role is SignatureRole.FALLOUT and not origin.tentative:
        return True
    if ':   File "' in error.message:
        # Another rank printed a frame where its message belongs.
        return True
    # Its message is the traceback of the real error.
    opens_a_traceback = error.text.endswith(":") and ": " in error.text
    return opens_a_traceback and any(
        each.is_exception
        and (each.frame or error.text.endswith("in user code:"))
        and each.process == error.process
        and 1 < each.at.line - error.at.line <= _TRACEBACK_LINES
        for each in live
    )
