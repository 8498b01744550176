"""Finds a later run that appended to the log of one that had ended."""

import re
from collections.abc import Sequence

from gputriage.logs.facts import ErrorLine, Fact, Position, Restart, Stop, is_ending
from gputriage.logs.parse.catalogue import Code, SignatureRole
from gputriage.logs.parse.tail import Excerpt
from gputriage.logs.parse.tracebacks import Reach
from gputriage.logs.streams.times import clock_in

# A batch system has killed every process of a job long before this.
LONGEST_SHUTDOWN_SECONDS = 900
# A program and its batch system may differ in time zone, so a later time alone proves nothing.
# There must also be more output than a shutdown prints.
_LONGEST_SHUTDOWN_BYTES = 48_000
_FIGURES = re.compile(r"\d+")
_TOP = "in <module>"
_NO_SCRIPT = ": can't open file "


def appended_run(facts: Sequence[Fact], end: Excerpt, now: Position) -> Restart | None:
    endings = (each for each in reversed(facts) if isinstance(each, ErrorLine) and is_ending(each))
    stop = next(endings, None)
    if not (isinstance(stop, Stop) and stop.by_scheduler and stop.at.clock):
        return None
    if end.offset - stop.at.offset <= _LONGEST_SHUTDOWN_BYTES:
        return None
    last = next(filter(None, (clock_in(line.whole) for line, _ in end.backwards())), None)
    if last is None or last - stop.at.clock <= LONGEST_SHUTDOWN_SECONDS:
        return None
    return Restart(now._replace(offset=end.offset))


def dies_differently(earlier: ErrorLine, later: ErrorLine) -> bool:
    """Whether an uncaught exception is one of its own, and no echo or result of an earlier ending."""
    if later.reach is not Reach.UNCAUGHT or later.from_launcher or later.origin is not None:
        return False
    if later.rank is not None and not earlier.from_launcher:
        return False
    if later.signature.role not in (SignatureRole.CAUSE, SignatureRole.GENERAL):
        return False
    # A script's next command misses the file that the crashed one was to write.
    if later.signature.reason in (Code.FILE_MISSING, Code.MODEL_NOT_FOUND):
        return False
    # Ranks that write at once can run two copies of one message together.
    one, other = (_FIGURES.sub("", each.message) for each in (earlier, later))
    return not (one.startswith(other) or other.startswith(one))


def cannot_have_started(ending: ErrorLine) -> bool:
    """Every rank of a run meets this error before any work, so what follows is another run's."""
    is_an_import = ending.signature.reason == Code.MODULE_MISSING and ending.frame.endswith(_TOP)
    return ending.rank is None and (is_an_import or _NO_SCRIPT in ending.message)
