"""Measures the output after a stream's last ending that a death does not explain.

A death is followed by more errors and stacks, by processes that shut down, and by the reports of
launchers, batch systems, trackers and monitors. Any other line was printed by a program at work or
by the job's script. The timeline decides from their amount whether the ending stands.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from gputriage import lazy_re
from gputriage.logs.facts import ErrorLine, OutputAfterEnding, Position
from gputriage.logs.parse.catalogue import match_log
from gputriage.logs.parse.lines import Level, Line, is_exception, level_of, read_line
from gputriage.logs.parse.tail import Excerpt
from gputriage.logs.scan.epilogue import signs_of_life
from gputriage.logs.scan.launcher import is_from_a_launcher
from gputriage.logs.scan.opening import Openings
from gputriage.logs.scan.step_reader import UNBUFFERED
from gputriage.logs.streams.times import clock_in

_AFTERMATH = lazy_re.compile(
    "|".join(
        (
            # Stacks, also those that several processes print into each other.
            r'file "|  file |, line\b|^\s*(?:at |\[?\d+[]:] )|^(?:frame |goroutine |#)',
            r"0x[\da-f]{4}|\.so\b|most recent call|above exception|extension modules",
            r"^\S+::\S+$|^<.+>::",
            r"stack|backtrace|warn|nccl|shut(?:ting)? ?down|killing|terminat|clean(?:ing)? ?up|waiting",
            r"^(?:srun|slurmstepd|\[mpiexec|\[proxy)|wandb|comet |neptune|mlflow|clearml",
            # Monitors and probes.
            r"\b(?:get|head) /|heartbeat|health|^(?:mem|swap|%cpu\S*|tasks):|load average",
            r"\butil|\btemp(?:erature)?\b|\d ?mib\b",
        )
    )
)
# Nothing after the start of LSF's report, or of scontrol's or seff's, is the program's.
_BATCH_REPORT = lazy_re.compile(rb"Sender: LSF System|\nJobId=\d+ |\nJob ID: \d+\n")
_TRIES_AGAIN = lazy_re.compile(
    r"^(?!.*(?:wandb|nccl)).*(?:retrying|trying again|fall(?:ing)? ?back)"
)
# The most lines that a script's epilogue is taken to have. Real ones seldom reach ten.
LINES_OF_AN_EPILOGUE = 25
_DEEP_INDENT = " " * 4
_FIGURES = lazy_re.compile(r"\s*\d[\d.,:]*\s*")
_COUNT_OF_A_TOTAL = lazy_re.compile(r"(?<![\d/.])(\d{1,12}) ?(?:/|of) ?(\d{1,12})(?![\d/.])")
_WORD_OR_PERCENTAGE = lazy_re.compile(r"[^\W\d]{3}|\d%")
_LONGEST_LINE = 300
_KEPT_AFTER_AN_ENDING = 1 << 15
# Endings that are closer than this, in bytes, belong to one crash.
_ONE_CRASH = 24_000
# A heartbeat counts as this many lines, however long it goes on.
_LINES_OF_A_HEARTBEAT = 3
# Output that was held back is written out at once.
_ONE_FLUSH_SECONDS = 1


class _OwnLine(NamedTuple):
    line: Line
    # Its message without the figures.
    kind: str
    offset: int


class AfterEnding:
    def __init__(self) -> None:
        self.openings = Openings()
        self.ending: ErrorLine | None = None
        self._before_crash = b""
        # The start of what follows the last ending, or of the stream.
        self._since_ending = b""

    @property
    def _start(self) -> int:
        return self.ending.at.offset if self.ending else 0

    def feed(self, data: bytes, offset: int) -> None:
        """Takes a piece of the stream that begins at `offset`. It may have had a part of it before."""
        start = self._start + len(self._since_ending) - offset
        room = _KEPT_AFTER_AN_ENDING - len(self._since_ending)
        self._since_ending += data[start : start + room] if start >= 0 else b""

    def note_ending(self, ending: ErrorLine, text_before: bytes) -> None:
        distance = ending.at.offset - self._start
        since = self._since_ending[:distance]
        ends_alike = self.ending is not None and self.ending.message == ending.message
        self.openings.note(
            since.partition(b"\n")[2] if self.ending else since, ends_alike=ends_alike
        )
        if self.ending is None or distance > _ONE_CRASH:
            self._before_crash = text_before
        self.ending, self._since_ending = ending, b""

    def measure(self, end: Excerpt, now: Position, is_timed: bool) -> OutputAfterEnding | None:
        """Reads the end of the stream, as far back as the last ending."""
        if self.ending is None:
            return None
        start = max(self._start, end.offset - len(end.data))
        after = end.data[len(end.data) - (end.offset - start) :]
        # The scanner skips an error that repeats, so the ending may have come again since.
        again = max(0, after.rfind(self.ending.message[:_LONGEST_LINE].encode(errors="replace")))
        has_come_again = b"\n" in after[:again]
        size_before = 0 if has_come_again else start - self._start
        start, after = start + again, after[again:]
        # The first line is the ending itself, or is cut.
        own = list(_own_lines(_BATCH_REPORT.split(after, maxsplit=1)[0], after.find(b"\n") + 1))
        if not own:
            return None
        first, last = own[0].offset, own[-1].offset
        clocks = [clock for each in own if (clock := clock_in(each.line.whole))]
        seconds = clocks[-1] - clocks[0] if clocks else 0
        is_unbuffered = UNBUFFERED.search(after, first, last) is not None
        if is_timed and len(end.moments) >= after.count(b"\n"):
            began, ended = (end.moments[-after.count(b"\n", each)] for each in (first, last))
            seconds = ended - began
            is_unbuffered |= seconds > _ONE_FLUSH_SECONDS
        lines, familiar_lines = self._count(own)
        return OutputAfterEnding(
            now._replace(offset=start + last, clock=clocks[-1] if clocks else None),
            size=size_before + last,
            lines=lines,
            familiar_lines=familiar_lines,
            strange_lines=_count_strange(own, self.ending),
            seconds=seconds,
            began_again=self.openings.are_repeated_in(
                after if has_come_again else self._since_ending
            ),
            opens_each_run=has_come_again or self.openings.repeats > 0,
            is_unbuffered=is_unbuffered,
        )

    @staticmethod
    def has_own_lines(text: bytes, count: int) -> bool:
        """Whether, after its first line, it has more than that many that no death explains."""
        own = _own_lines(text[-_KEPT_AFTER_AN_ENDING:].partition(b"\n")[2])
        return text.count(b"\n") > count and next(islice(own, count, None), None) is not None

    def _count(self, own: list[_OwnLine]) -> tuple[int, int]:
        """How many lines there are, and how many are of a kind from before the crash."""
        by_kind = _messages_by_kind(own)
        known = {each.kind for each in _own_lines(self._before_crash)}
        new = sum(each.kind not in known for each in own)
        familiar = sum(
            min(len(lines), _LINES_OF_A_HEARTBEAT) if _is_a_heartbeat(lines) else len(lines)
            for kind, lines in by_kind.items()
            if kind in known
        )
        return new + familiar, familiar


def _count_strange(own: list[_OwnLine], ending: ErrorLine) -> int:
    strange = set(signs_of_life([each.line for each in own], ending))
    by_kind = _messages_by_kind(each for each in own if each.line in strange)
    return sum(1 if _is_a_heartbeat(lines) else len(lines) for lines in by_kind.values())


def _messages_by_kind(own: Iterable[_OwnLine]) -> dict[str, set[str]]:
    by_kind: dict[str, set[str]] = defaultdict(set)
    for each in own:
        by_kind[each.kind].add(each.line.message)
    return by_kind


def _is_a_heartbeat(lines: Collection[str]) -> bool:
    """Lines of one kind in which only one figure changes. A loop prints a count and a result.

    A count towards a total is progress, even where no other figure changes.
    """
    counts = [found.groups() for each in lines if (found := _COUNT_OF_A_TOTAL.search(each))]
    if len({done for done, _ in counts}) > 1 and len({total for _, total in counts}) == 1:
        return False
    columns = zip(*map(_FIGURES.findall, lines), strict=False)
    return sum(len(set(column)) > 1 for column in columns) <= 1


def _own_lines(data: bytes, offset: int = 0) -> Iterator[_OwnLine]:
    """The lines from `offset` on that no death explains."""
    is_under_an_error = True
    for raw in data[offset:].split(b"\n"):
        line = read_line(raw[:_LONGEST_LINE].decode(errors="replace"))
        text = line.message.lower()
        # An indented line belongs to the one above it, as a stack's frames do.
        # So do the deeply indented lines of settings that are printed in one go.
        is_continued = text.startswith((" ", "\t") if is_under_an_error else _DEEP_INDENT)
        if _WORD_OR_PERCENTAGE.search(text) and not is_continued:
            is_under_an_error = _is_aftermath(line, text)
            if not is_under_an_error:
                yield _OwnLine(line, _FIGURES.sub("0", text), offset)
        offset += len(raw) + 1


def _is_aftermath(line: Line, text: str) -> bool:
    # A monitor's table, or a shell's trace of the script's commands.
    if line.body.startswith(("|", "+")):
        return True
    if level_of(line) is not Level.ERROR and _TRIES_AGAIN.search(text):
        return False
    if _AFTERMATH.search(text) or is_from_a_launcher(line) or level_of(line) is Level.ERROR:
        return True
    return is_exception(line.message, ends_traceback=False) or match_log(line.message) is not None
