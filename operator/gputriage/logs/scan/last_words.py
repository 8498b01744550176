"""Finds a complaint in a stream's last lines that no signature or level marks as an error.

Most programs that give up print one plain sentence and exit. In the middle of a log such a sentence
means little, so it counts only at the end.
"""

from itertools import islice

from gputriage import lazy_re
from gputriage.logs.parse.catalogue import SignatureRole, match_log
from gputriage.logs.parse.lines import Level, Line, carries_on, level_of
from gputriage.logs.parse.steps import step_in
from gputriage.logs.parse.tail import Excerpt

_COMPLAINT = lazy_re.compile(
    r"\b(?:error:|failed|cannot|can't|could not|couldn't|unable to|aborting|aborted|giving up"
    r"|invalid|unrecognized|not recognized|not found|no such|no \w+(?: \w+)? found|does not exist"
    r"|denied|refused|corrupt|mismatch|not in \w+ format)"
)
# A tally, such as "0 failed" or "failed: 2", is printed whether or not the job worked.
_TALLY = lazy_re.compile(
    r"\d (?:\w+ )?(?:failed|invalid|aborted)|\b(?:failed|invalid|aborted|error) ?[:=] ?\d+\b(?! [a-z])"
)
_LAST_LINES = 4
_LONGEST_LINE = 300


def last_complaint(end: Excerpt) -> tuple[Line, int] | None:
    """The earliest complaint after the last step among the last lines, and how many lines follow it."""
    found = None
    for following, (line, _) in enumerate(islice(end.backwards(), _LAST_LINES)):
        if line.bar or step_in(line.body):
            break
        if _is_a_complaint(line):
            found = line, following
    return found


def _is_a_complaint(line: Line) -> bool:
    text = line.message[:_LONGEST_LINE].lower()
    if not _COMPLAINT.search(text) or _TALLY.search(text) or text.startswith((" ", "\t")):
        return False
    match = match_log(line.message)
    is_noise = match is not None and match.signature.role is SignatureRole.NOISE
    return not (is_noise or level_of(line) is Level.MILD or carries_on(text))
