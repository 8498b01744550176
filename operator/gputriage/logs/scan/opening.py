"""The lines with which a stream opens. A run that appends to the same log prints them again."""

import re
from collections import Counter

_OPENING_BYTES = 4096
_MOST_LINES = 12
_DIGITS = b"0123456789"
# A line that is long enough to tell a program by, and is no part of a traceback or a table.
_TELLING = re.compile(rb"(?![\s|+#]|Traceback)(?=.*[A-Za-z]{3}).{12,}")


class Opening:
    def __init__(self) -> None:
        self._start = b""
        self._lines: list[bytes] | None = None

    def feed(self, data: bytes) -> None:
        self._start += data[: _OPENING_BYTES - len(self._start)]

    def close(self, offset: int) -> None:
        """The opening ends at the first ending, if not before."""
        if self._lines is not None:
            return
        whole_lines = self._start[:offset].translate(None, _DIGITS).split(b"\n")[:-1]
        counts = Counter(filter(_TELLING.match, whole_lines))
        # A line that repeats belongs to a loop or to each rank, so it marks no start.
        self._lines = [line for line in list(counts)[:_MOST_LINES] if counts[line] == 1]

    def is_repeated_in(self, text: bytes) -> bool:
        """The first line is enough. A script's own preamble comes only once, so any two are too."""
        if not self._lines:
            return False
        lines = set(text.translate(None, _DIGITS).split(b"\n"))
        return self._lines[0] in lines or len(lines.intersection(self._lines)) >= 2
