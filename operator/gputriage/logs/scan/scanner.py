"""Walks one stream in pieces, and gives the readers the few lines that can bear on its ending."""

from collections.abc import Sequence

from gputriage.logs.facts import (
    Fact,
)
from gputriage.logs.parse import activity, lines
from gputriage.logs.parse.prefilter import prefilter
from gputriage.logs.parse.roster import Roster
from gputriage.logs.scan.error_reader import ErrorReader
from gputriage.logs.scan.recorder import FactRecorder
from gputriage.logs.scan.work_reader import WorkReader

_WINDOW = 1 << 18


class Scanner:
    """Most lines never reach Python code: a prefilter finds those that may hold a fact."""

    def __init__(self) -> None:
        self._recorder = FactRecorder()
        self._work = WorkReader(self._recorder)
        self._errors = ErrorReader(self._recorder, self._work.read)
        self.log, self.tail, self.roster = self._recorder.log, self._recorder.tail, Roster()

    @property
    def timeline(self) -> str:
        return self._recorder.timeline

    @property
    def activity(self) -> int:
        return self._recorder.activity

    def facts(self) -> list[Fact]:
        return self._recorder.facts()

    def feed(self, chunk: str, moments: Sequence[float] = (), timeline: str = "") -> None:
        """Takes whole lines, and perhaps the moment of each."""
        recorder = self._recorder
        recorder.timeline = timeline or self.timeline
        data = chunk.encode(errors="replace")
        if b"\r" in data:
            data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        start, first = 0, recorder.number
        while start < len(data):
            end = data.find(b"\n", start + _WINDOW) + 1 or len(data)
            window = data[start:end] if data.endswith(b"\n", 0, end) else data[start:end] + b"\n"
            done = recorder.number - first
            own = moments[done : done + window.count(b"\n")] if moments else ()
            recorder.begin_window(window, own)
            self._scan(window, own)
            self.roster.feed(window)
            recorder.end_window()
            start = end

    def _scan(self, data: bytes, moments: Sequence[float]) -> None:
        recorder = self._recorder
        position, first, size = 0, recorder.number, len(data)
        for target in (*prefilter().places(data), size):
            while position <= target and position < size:
                start = self._next_line(data, position, target)
                if start > position:
                    recorder.number += data.count(b"\n", position, start)
                if start == size:
                    return
                recorder.number += 1
                position = data.index(b"\n", start) + 1
                raw = data[start : position - 1]
                recorder.moment = moments[recorder.number - first - 1] if moments else None
                if position <= target and not self._errors.wants_line_after(recorder.number - 1):
                    # The prefilter found nothing here, so the line can only be a sign of work.
                    recorder.offset = recorder.tail.end.offset + start
                    line = lines.read_line(raw.decode(errors="replace"))
                    self._work.read_work(line)
                    recorder.date_errors(line)
                    continue
                if recorder.number > self._errors.traceback_until and (
                    repeat := recorder.repeats.bytes_to_skip(data, start, raw)
                ):
                    recorder.number += data.count(b"\n", position, start + repeat)
                    position = start + repeat
                    continue
                recorder.offset = recorder.tail.end.offset + start
                self._errors.read_raw(raw)
                if b"[00:00<?, ?it/s]" in raw:
                    self._work.read_new_bar(raw)

    def _next_line(self, data: bytes, position: int, target: int) -> int:
        """The start of the next line worth reading, which is the target's at the latest."""
        recorder = self._recorder
        if self._errors.wants_line_after(recorder.number):
            return position
        start = data.rfind(b"\n", position, target) + 1 or position
        if start > position and recorder.steps.is_wanted(recorder.tail.end.offset + position):
            word = activity.ACTIVITY_WORDS.first_place(data, position, start)
            if word is not None:
                return data.rfind(b"\n", position, word) + 1 or position
        return start
