"""Sees that work went on after a crash, though it has no known format.

A program's loop prints the same kinds of line again and again. If the kinds that came before a
crash keep coming after it, the process that crashed was not the one that runs the loop. A new loop
may be another run's or the script's next command, so it only puts the crash in doubt.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator

from gputriage.logs.facts import Position, RoutineWentOn
from gputriage.logs.parse.catalogue import match_log
from gputriage.logs.parse.lines import Level, level_of, read_line
from gputriage.logs.parse.tail import Excerpt
from gputriage.logs.scan.opening import Openings
from gputriage.logs.scan.step_reader import UNBUFFERED

# A heartbeat or a health check outlives a crash too, but it prints fewer kinds of line.
_KINDS_OF_A_ROUTINE = 3
# Each kind must come this often after the crash, with other figures each time.
_ROUNDS = 2
# A loop that was not seen before the crash must print this many lines of one kind, each with
# several readings. A heartbeat or a script's tidying up prints fewer.
_LINES_OF_A_NEW_LOOP = 20
_READINGS_A_LINE = 2
# Output that was held back is written out at once.
_ONE_FLUSH_SECONDS = 1
_KEPT_AFTER_A_CRASH = 1 << 15
# Endings that are closer than this, in bytes, belong to one crash.
_ONE_CRASH = 24_000
_FIGURES = re.compile(r"\s*\d[\d.,:]*\s*")
_WORD = re.compile(r"[^\W\d]{3}")
# What goes on without the program: stacks, monitors' tables and readings, probes and libraries.
_NOT_ITS_OWN = re.compile(
    r"^[\s|+#]|^frame |0x[\da-f]{4}|\.so\b|nccl|wandb:|\b(?:get|head) /|heartbeat|health|waiting"
    r"|^(?:mem|swap|%cpu\S*|tasks):|load average|\butil|\btemp(?:erature)?\b|\d ?mib\b"
)
_LONGEST_LINE = 300


class Routine:
    def __init__(self) -> None:
        self.openings = Openings()
        self._before_crash = b""
        # The start of what follows the last ending, or of the stream.
        self._since_ending = b""
        self._last_ending: int | None = None

    def feed(self, data: bytes, offset: int) -> None:
        """Takes a piece of the stream that begins at `offset`. It may have had a part of it before."""
        start = (self._last_ending or 0) + len(self._since_ending) - offset
        room = _KEPT_AFTER_A_CRASH - len(self._since_ending)
        self._since_ending += data[start : start + room] if start >= 0 else b""

    def note_ending(self, offset: int, text_before: bytes) -> None:
        since = self._since_ending[: offset - (self._last_ending or 0)]
        self.openings.note(since if self._last_ending is None else since.partition(b"\n")[2])
        if self._last_ending is None or offset - self._last_ending > _ONE_CRASH:
            self._before_crash = text_before
        self._last_ending, self._since_ending = offset, b""

    def went_on(self, end: Excerpt, now: Position, is_timed: bool) -> RoutineWentOn | None:
        """Looks for a loop in the end of the stream, after the last ending."""
        if self._last_ending is None:
            return None
        start = max(self._last_ending, end.offset - len(end.data))
        after = end.data[len(end.data) - (end.offset - start) :]
        loop = _repeating_kinds(after)
        if sum(map(len, loop.values())) < _KINDS_OF_A_ROUTINE * _ROUNDS:
            return None
        known = {kind for kind, _, _ in _own_lines(self._before_crash)}
        usual = {kind: lines for kind, lines in loop.items() if kind in known}
        is_usual = len(usual) >= _KINDS_OF_A_ROUTINE
        began_again = self.openings.are_repeated_in(self._since_ending)
        if not (is_usual or began_again or any(map(_is_a_new_loop, loop.values()))):
            return None
        lines = (usual if is_usual else loop).values()
        offsets = sorted(offset for each in lines for offset in each.values())
        first, last = offsets[0], offsets[-1]
        is_unbuffered = UNBUFFERED.search(after, first, last) is not None
        if is_timed and len(end.moments) >= after.count(b"\n"):
            began, ended = (end.moments[-after.count(b"\n", each)] for each in (first, last))
            is_unbuffered |= ended - began > _ONE_FLUSH_SECONDS
        at = now._replace(offset=start + last)
        return RoutineWentOn(at, is_usual, began_again, is_unbuffered)


def _repeating_kinds(data: bytes) -> dict[str, dict[str, int]]:
    """The kinds of line that come with changing figures, and the offset of each different line."""
    lines_of: dict[str, dict[str, int]] = defaultdict(dict)
    for kind, text, offset in _own_lines(data):
        lines_of[kind][text] = offset
    return {kind: lines for kind, lines in lines_of.items() if len(lines) >= _ROUNDS}


def _is_a_new_loop(lines: Collection[str]) -> bool:
    if len(lines) < _LINES_OF_A_NEW_LOOP:
        return False
    columns = zip(*map(_FIGURES.findall, lines), strict=False)
    return sum(len(set(column)) > 1 for column in columns) >= _READINGS_A_LINE


def _own_lines(data: bytes) -> Iterator[tuple[str, str, int]]:
    """The kind, the text and the offset of each line that can be part of a routine."""
    offset = 0
    for raw in data.split(b"\n"):
        line = read_line(raw[:_LONGEST_LINE].decode(errors="replace"))
        text = line.message.lower()
        is_plain = _WORD.search(text) and not _NOT_ITS_OWN.search(text)
        if is_plain and level_of(line) is not Level.ERROR and not match_log(line.message):
            yield _FIGURES.sub("0", text), text, offset
        offset += len(raw) + 1
