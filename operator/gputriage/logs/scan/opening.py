"""The lines with which a run opens. A later run that appends to the same log prints them again."""

from collections import Counter

from gputriage import lazy_re

_OPENING_BYTES = 4096
_MOST_LINES = 12
_DIGITS = b"0123456789"
# A line that is long enough to tell a program by, and is no part of a stack or a table.
_TELLING = lazy_re.compile(rb"(?![\s|+#])(?=.*[A-Za-z]{3}).{12,}")
# What follows an ending can also be other ranks' last words, so more of it must come again.
_LINES_OF_THE_FIRST, _LINES_OF_A_LATER = 2, 3


class Openings:
    """Those of the stream's first run, and of what followed the latest ending."""

    def __init__(self) -> None:
        self._first: list[bytes] | None = None
        self._later: list[bytes] = []
        # How often an opening has come again between two endings.
        self.repeats = 0

    def note(self, text: bytes, *, ends_alike: bool) -> None:
        """Takes the start of the text between the stream's start or an ending, and the next ending."""
        self.repeats += self.are_repeated_in(text[:_OPENING_BYTES])
        own = text[:_OPENING_BYTES].partition(b"Traceback")[0]
        counts = Counter(filter(_TELLING.match, own.translate(None, _DIGITS).split(b"\n")[:-1]))
        # A line that repeats belongs to a loop or to each rank, so it marks no start.
        lines = [line for line in list(counts)[:_MOST_LINES] if counts[line] == 1]
        if self._first is None:
            self._first = lines
        elif len(lines) >= _LINES_OF_A_LATER:
            self._later = lines
        elif lines and ends_alike:
            # What stands between two copies of one error opens a try, however short it is.
            self._later, self.repeats = lines, max(1, self.repeats)

    def are_repeated_in(self, text: bytes) -> bool:
        if not (self._first or self._later):
            return False
        lines = set(text.translate(None, _DIGITS).split(b"\n"))
        first = self._first or ()
        return (
            bool(first and first[0] in lines)
            # A script's own preamble comes only once, so its first line may not come again.
            or len(lines.intersection(first)) >= _LINES_OF_THE_FIRST
            or len(lines.intersection(self._later)) >= min(_LINES_OF_A_LATER, len(self._later) or 1)
        )
