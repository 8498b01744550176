"""Tells whether two deaths in one log belong to two runs.

A process dies once. So a second death is that of another rank, of a parent, of the script's next
command, or of a later run that appended to the log. Only the last of these begins an attempt.
"""

from gputriage import lazy_re
from gputriage.logs.facts import ErrorLine, Exit
from gputriage.logs.parse.catalogue import CAUSES, GRAVE, Code
from gputriage.logs.parse.tracebacks import COMPILE_ERRORS, Reach
from gputriage.logs.scan.aftermath import LINES_OF_AN_EPILOGUE, AfterEnding
from gputriage.logs.scan.errors import SIGNALS

_FIGURES = lazy_re.compile(r"\d+")
_TOP = "in <module>"
_NO_INPUT = (Code.FILE_MISSING, Code.MODEL_NOT_FOUND)


def is_of_a_later_run(death: ErrorLine, aftermath: AfterEnding, between: bytes) -> bool:
    """`between` is the end of what was printed since the ending that `aftermath` follows."""
    earlier = aftermath.ending
    if earlier is None or not _may_be_unrelated(earlier, death):
        return False
    if isinstance(death, Exit) and death.signature.reason in SIGNALS:
        return is_lone(earlier) and aftermath.has_own_lines(between, LINES_OF_AN_EPILOGUE)
    if death.reach is not Reach.UNCAUGHT and not death.program:
        return False
    # A symptom is another rank's, unless the log is known to hold one run after another.
    is_a_symptom = death.signature.role not in CAUSES
    if is_a_symptom and aftermath.openings.repeats <= 1:
        return False
    is_the_same_program = bool(death.program) and death.program.lower() == earlier.program.lower()
    if death.signature.reason in _NO_INPUT:
        # A script's next command misses the file that the crashed one was to write.
        return is_the_same_program and earlier.signature.category not in GRAVE
    if is_the_same_program and is_lone(earlier):
        return True
    if not death.is_exception:
        return False
    # A library can print a failed import and go on, as steps would show.
    if cannot_have_started(earlier) and earlier.at.steps == death.at.steps:
        return True
    if aftermath.openings.are_repeated_in(between):
        return True
    return is_lone(earlier) and aftermath.has_own_lines(between, LINES_OF_AN_EPILOGUE)


def _may_be_unrelated(earlier: ErrorLine, later: ErrorLine) -> bool:
    """Whether it is neither a launcher's report of the earlier death, nor another rank's echo."""
    if later.from_launcher or (later.rank is not None and not earlier.from_launcher):
        return False
    # Ranks that write at once can run two copies of one message together.
    one, other = (_FIGURES.sub("", each.message) for each in (earlier, later))
    return not (one.startswith(other) or other.startswith(one))


def is_lone(ending: ErrorLine) -> bool:
    """Nothing says that the process was one of several."""
    return ending.rank is None and not (ending.process or ending.from_launcher)


def cannot_have_started(ending: ErrorLine) -> bool:
    """Every rank of a run meets this error before any work, so what follows is another run's."""
    is_an_import = ending.signature.reason == Code.MODULE_MISSING or "ImportError" in ending.message
    is_at_loading = is_an_import and ending.frame.endswith(_TOP)
    is_at_loading |= ending.message.startswith(COMPILE_ERRORS)
    was_refused = bool(ending.program) and not ending.is_exception
    return ending.rank is None and (is_at_loading or was_refused)
