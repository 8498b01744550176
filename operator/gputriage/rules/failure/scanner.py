"""Reads one pod's log in pieces, and keeps only the few lines that can bear on its failure."""

import re
from dataclasses import dataclass
from functools import cache

from ahocorasick_rs import BytesAhoCorasick, Implementation

from gputriage.rules.failure import lines
from gputriage.rules.failure.catalogue import (
    Code,
    Match,
    Role,
    Signature,
    match_log,
    match_raised,
    named,
    signatures,
)
from gputriage.rules.failure.lines import Level, Line
from gputriage.rules.failure.tracebacks import PATIENCE, Part, Traceback

# A program that reports this many more steps has survived an error. One is not enough: a progress
# bar is drawn once more as its process exits.
STEPS_TO_SURVIVE = 2
_WINDOW = 1 << 18
_MOST_STREAMS = 64
_STRUCTURE = (
    *("traceback (most", 'file "', "above exception", "exception ignored", "exception in thread"),
    *("error:", "error]", "error ", "error\n", "exception:", "fatal", "failures:", "root cause ("),
)
_ROOT_RANK = re.compile(r" {0,8}rank {1,12}: (\d{1,6}) ")


@dataclass(slots=True)
class Hit:
    signature: Signature
    text: str
    stream: str
    number: int
    # The scanner's counts when it was seen.
    episode: int
    steps: int
    is_exception: bool = False
    # It is logged at the level of an error.
    is_error: bool = False
    # A warning, a retry or a handled exception.
    is_mild: bool = False
    is_in_thread: bool = False
    # The innermost frame of its traceback.
    frame: str = ""
    # The first exception of its chain, if that is another.
    origin: Signature | None = None
    # The first time printed at or after it.
    clock: float | None = None


@cache
def _prefilter() -> BytesAhoCorasick:
    # Noise matters only on a line that looks like something else.
    phrases = (p for each in signatures() if each.role is not Role.NOISE for p in each.match)
    keys = [key.encode() for key in dict.fromkeys((*(p.key for p in phrases), *_STRUCTURE))]
    # A key that holds a shorter one adds nothing here, and a smaller automaton is faster.
    inner = BytesAhoCorasick(keys).find_matches_as_indexes
    needed = [key for key in keys if all(e - s == len(key) for _, s, e in inner(key, True))]
    return BytesAhoCorasick(needed, implementation=Implementation.DFA)


class FailureScanner:
    """Time is linear in the log and memory is flat. Most lines never reach Python code."""

    def __init__(self) -> None:
        # Rises whenever the program shows that it is still at work after an error.
        self.episode = 0
        self.steps = 0
        # The rank that torchrun saw fail first.
        self.root_rank: str | None = None
        self.last_line = ""
        self._hits: dict[tuple[str, str, bool, bool], Hit] = {}
        self._latest: Hit | None = None
        self._undated: list[Hit] = []
        self._tracebacks: dict[str, Traceback] = {}
        self._origins: dict[str, Signature] = {}
        self._recent_steps: list[str] = []
        self._number = 0
        # Up to this line number every line is read, since an exception can have any name.
        self._read_until = 0
        self._summary = ""

    @property
    def hits(self) -> list[Hit]:
        return sorted(self._hits.values(), key=lambda hit: hit.number)

    def feed(self, chunk: str) -> None:
        """Takes whole lines."""
        data = chunk.encode(errors="replace")
        if b"\r" in data:
            data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        start = 0
        while start < len(data):
            end = data.find(b"\n", start + _WINDOW) + 1 or len(data)
            window = data[start:end]
            self._scan(window if window.endswith(b"\n") else window + b"\n")
            start = end
        if tail := data[-4000:].rstrip():
            self.last_line = lines.read_line(_decode(tail.rpartition(b"\n")[2])).whole

    def _scan(self, data: bytes) -> None:
        lowered = data.lower()
        found = [start for _, start, _ in _prefilter().find_matches_as_indexes(lowered)]
        position = 0
        for target in (*found, len(data)):
            while position <= target and position < len(data):
                start = self._next_line(lowered, position, target)
                self._number += lowered.count(b"\n", position, start) + (start < len(data))
                if start == len(data):
                    return
                position = data.index(b"\n", start) + 1
                for text in lines.unfold(_decode(data[start : position - 1])):
                    self._read(lines.read_line(text))

    def _next_line(self, lowered: bytes, position: int, target: int) -> int:
        """The start of the next line worth reading, which is the target's at the latest."""
        if self._number < self._read_until:
            return position
        if self._is_watching and (word := lines.LIFE_WORDS.search(lowered, position, target)):
            target = word.start()
        return lowered.rfind(b"\n", position, target) + 1 or position

    @property
    def _is_watching(self) -> bool:
        return self._latest is not None and self.steps - self._latest.steps < STEPS_TO_SURVIVE

    def _read(self, line: Line) -> None:
        if not line.message:
            return
        if len(self._tracebacks) >= _MOST_STREAMS and line.stream not in self._tracebacks:
            oldest = next(iter(self._tracebacks))
            del self._tracebacks[oldest]
            self._origins.pop(oldest, None)
        if (traceback := self._tracebacks.get(line.stream)) is None:
            traceback = self._tracebacks[line.stream] = Traceback()
        part = traceback.read(line.message, self._number)
        if part is Part.INSIDE:
            self._read_until = self._number + PATIENCE
        elif part is Part.EXCEPTION:
            self._read_exception(line, traceback)
        elif not self._is_in_other_failures(line):
            self._read_plain(line, traceback)

    def _is_in_other_failures(self, line: Line) -> bool:
        """torchrun's summary lists the ranks that it killed itself, and then the first to fail."""
        text = line.message.strip()
        if text in ("Failures:", "Other Failures:") or text.startswith("Root Cause ("):
            self._summary, self._read_until = text, self._number + PATIENCE
        elif not (line.message.startswith((" ", "[")) and self._number <= self._read_until):
            self._summary = ""
        elif self._summary.endswith("Failures:"):
            self._read_until = self._number + PATIENCE
            return text.startswith(("exitcode", "traceback"))
        elif self._summary and (rank := _ROOT_RANK.match(line.message)):
            self.root_rank = rank[1]
        return False

    def _read_exception(self, line: Line, traceback: Traceback) -> None:
        match = match_log(line.message)
        signature = match.signature if match else _by_its_words(line, traceback)
        if signature.role is Role.NOISE:
            return
        is_logged_mildly = line.body != line.message and lines.level_of(line) is Level.MILD
        is_mild = traceback.is_handled or is_logged_mildly
        hit = self._record(signature, line, is_exception=True, is_mild=is_mild)
        hit.is_in_thread = traceback.is_in_thread
        hit.frame = traceback.frames[-1] if traceback.frames else ""
        if traceback.is_chained:
            hit.origin = self._origins.get(line.stream)
        else:
            self._origins[line.stream] = signature
        self.episode += traceback.is_tolerated
        # The next line may say that the program goes on.
        self._read_until = max(self._read_until, self._number + 1)

    def _read_plain(self, line: Line, traceback: Traceback) -> None:
        match, level = match_log(line.message), lines.level_of(line)
        if match and match.signature.role is Role.NOISE:
            return
        goes_on = lines.carries_on(line.message)
        if goes_on and not traceback.is_open and "error" in line.message.lower():
            traceback.announce(self._number, tolerated=True)
        if match and lines.is_native_exception(line.message):
            self._record(match.signature, line, is_exception=True)
        elif match:
            is_mild = goes_on or _is_mild(line, match, level)
            self._record(match.signature, line, is_mild=is_mild).is_error = level is Level.ERROR
        elif level is Level.ERROR:
            self._record(_guess(line), line, is_mild=goes_on)
        elif self._is_watching:
            self._read_sign_of_life(line, goes_on)

    def _read_sign_of_life(self, line: Line, goes_on: bool) -> None:
        if (step := lines.step_mark(line)) is not None:
            # Every rank may print the same step.
            if step not in self._recent_steps:
                self._recent_steps = [*self._recent_steps[-7:], step]
                self.steps += 1
                self.episode += not step.endswith(("it/s", "s/it"))
        elif lines.shows_life(line):
            self.episode += 1
        elif goes_on and (latest := self._latest) and latest.is_exception:
            self.episode += latest.number == self._number - 1

    def _record(
        self, signature: Signature, line: Line, *, is_exception: bool = False, is_mild: bool = False
    ) -> Hit:
        """Keeps the first hit of each kind since the program last showed life."""
        hit = Hit(signature, line.whole, line.stream, self._number, self.episode, self.steps)
        hit.is_exception, hit.is_mild = is_exception, is_mild
        key = (signature.reason, line.stream, is_exception, is_mild)
        if key not in self._hits and len(self._hits) >= 4 * _MOST_STREAMS:
            key = (signature.reason, "", is_exception, is_mild)
        if key not in self._hits or self._hits[key].episode < self.episode:
            self._hits[key] = hit
            self._undated = [*self._undated[-15:], hit]
        if self._undated and (clock := lines.clock_of(line)) is not None:
            for undated in self._undated:
                undated.clock = clock
            self._undated = []
        self._latest = hit
        return hit


def _by_its_words(line: Line, traceback: Traceback) -> Signature:
    source = traceback.source if traceback.frames else ""
    signature = match_raised(line.message.strip(), traceback.frames, source)
    return signature or named(Code.UNCAUGHT_EXCEPTION)


def _guess(line: Line) -> Signature:
    """An error that no signature knows may still use the words of one category."""
    signature = match_raised(f"error: {line.message}", ())
    return signature if signature and signature.tentative else named(Code.ERROR_LOGGED)


def _is_mild(line: Line, match: Match, level: Level) -> bool:
    if level is Level.MILD and not match.signature.any_level:
        return True
    return lines.is_advice(line.message.strip()[: match.position])


def _decode(raw: bytes) -> str:
    return raw.decode(errors="replace")
