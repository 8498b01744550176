"""Notices a crash that is hidden by a prefix or by quoting that no wrapper takes off."""

from itertools import islice

from gputriage import lazy_re
from gputriage.logs.parse.lines import read_line, unfold

# The first frame of an uncaught exception, however its brackets are escaped.
_ENTRY_FRAME = lazy_re.compile(r", in (?:<|&lt;|\\u003c)module\b")
_READABLE = lazy_re.compile(r'\s*File "[^"]+", line \d+, in <module>\s*$')
_LONGEST_LINE = 1200
_MOST_FRAMES = 100


class UnreadFrames:
    """Watches one file. If any first frame in it can be read, its form is taken as known."""

    def __init__(self) -> None:
        self._frames_left = _MOST_FRAMES
        self._has_unreadable = self._has_readable = False

    def feed(self, text: str) -> None:
        if self._has_readable:
            return
        for frame in islice(_ENTRY_FRAME.finditer(text), self._frames_left):
            self._frames_left -= 1
            before = text[max(0, frame.start() - _LONGEST_LINE) : frame.end()].splitlines()[-1]
            after = text[frame.end() : frame.end() + _LONGEST_LINE].splitlines()[:1]
            self._read("".join([before, *after]))

    def _read(self, line: str) -> None:
        if any(_READABLE.match(read_line(part).message) for part in unfold(line)):
            self._has_readable = True
        elif "File " in line and "\\n" not in line:
            # A whole traceback on one line is a value that the program printed.
            self._has_unreadable = True

    def gap(self) -> str | None:
        if self._has_readable or not self._has_unreadable:
            return None
        return (
            "has a traceback with an unknown prefix or quoting, so a crash can go unseen; "
            "save the lines as the program printed them"
        )
