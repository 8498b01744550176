"""Tells the error of a later run that appended to a log from the echo of an earlier one."""

import re

from gputriage.logs.facts import ErrorLine
from gputriage.logs.parse.catalogue import Code, SignatureRole
from gputriage.logs.parse.tracebacks import COMPILE_ERRORS, Reach

_FIGURES = re.compile(r"\d+")
_TOP = "in <module>"
_NO_SCRIPT = ": can't open file "


def dies_differently(earlier: ErrorLine, later: ErrorLine, *, has_many_runs: bool) -> bool:
    """Whether an uncaught exception is one of its own, and no echo or result of an earlier ending."""
    if later.reach is not Reach.UNCAUGHT or later.from_launcher or later.origin is not None:
        return False
    if later.rank is not None and not earlier.from_launcher:
        return False
    # A symptom is another rank's, unless the log is known to hold one run after another.
    is_a_symptom = later.signature.role not in (SignatureRole.CAUSE, SignatureRole.GENERAL)
    if is_a_symptom and not has_many_runs:
        return False
    # A script's next command misses the file that the crashed one was to write.
    if later.signature.reason in (Code.FILE_MISSING, Code.MODEL_NOT_FOUND):
        return False
    # Ranks that write at once can run two copies of one message together.
    one, other = (_FIGURES.sub("", each.message) for each in (earlier, later))
    return not (one.startswith(other) or other.startswith(one))


def cannot_have_started(ending: ErrorLine) -> bool:
    """Every rank of a run meets this error before any work, so what follows is another run's."""
    is_an_import = ending.signature.reason == Code.MODULE_MISSING or "ImportError" in ending.message
    is_at_loading = is_an_import and ending.frame.endswith(_TOP)
    is_at_loading |= ending.message.startswith(COMPILE_ERRORS)
    return ending.rank is None and (is_at_loading or _NO_SCRIPT in ending.message)
