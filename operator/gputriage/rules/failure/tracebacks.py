"""Follows the Python tracebacks of one process, line by line."""

import re
from collections import deque
from enum import Enum, auto

from gputriage.rules.failure.lines import is_exception

_FRAME = re.compile(r'File "[^"]{1,1000}", line \d')
_HANDLED = (
    "Exception ignored ",
    "Error in atexit",
    "Error in sys.excepthook",
    "--- Logging error ---",
)
# Other processes write in between, so a traceback may pause for this many lines.
PATIENCE = 12


class Part(Enum):
    OUTSIDE = auto()
    # A heading, a frame or its source line.
    INSIDE = auto()
    EXCEPTION = auto()


class Traceback:
    def __init__(self) -> None:
        self.frames: deque[str] = deque(maxlen=3)
        # The first source line of the innermost frame.
        self.source = ""
        # It was printed for information, and ended nothing.
        self.is_handled = False
        self.is_in_thread = False
        # The line before it said that the program would go on.
        self.is_tolerated = False
        # It goes on from the exception before it.
        self.is_chained = False
        self.is_open = False
        self._announced = -PATIENCE
        self._last_part = -PATIENCE

    def read(self, message: str, number: int) -> Part:
        text = message.lstrip()
        if number - self._last_part > PATIENCE:
            self.is_open = False
        part = self._part(message, text, number)
        if part is not Part.OUTSIDE:
            self._last_part = number
        return part

    def announce(
        self, number: int, handled: bool = False, in_thread: bool = False, tolerated: bool = False
    ) -> None:
        """Notes what the line before a traceback says of it."""
        self.is_handled, self.is_in_thread, self.is_tolerated = handled, in_thread, tolerated
        self.is_chained, self._announced = False, number

    def _part(self, message: str, text: str, number: int) -> Part:
        if text.startswith(("During handling of the above", "The above exception was the direct")):
            self.is_chained, self._announced = True, number + PATIENCE // 2
        elif text.startswith(_HANDLED):
            self.announce(number, handled=True)
        elif text.startswith("Exception in thread"):
            self.announce(number, in_thread=True)
        elif "Traceback (most recent call last)" in text:
            if number - self._announced > 1 and not text.startswith("Original"):
                self.announce(-PATIENCE)
            self.frames.clear()
            self.is_open, self._announced = True, -PATIENCE
        elif _FRAME.match(text):
            self.frames.append(text[:1200])
            self.is_open, self.source = True, ""
        elif is_exception(message, ends_traceback=self.is_open):
            if not self.is_open and number - self._announced > 1:
                self.announce(-PATIENCE)
                self.frames.clear()
            self.is_open = False
            return Part.EXCEPTION
        elif not (self.is_open and message.startswith(("  ", "\t", "│"))):
            return Part.OUTSIDE
        elif not self.source:
            self.source = text[:400]
        return Part.INSIDE
