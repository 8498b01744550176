"""The end of a stream, and the lines up to its last step, kept raw until someone asks."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gputriage.logs.parse import steps
from gputriage.logs.parse.keywords import Keywords
from gputriage.logs.parse.lines import Line, read_line

_KEPT = 1 << 15
_FIRST_REACH = 256
_STEP_WORDS = Keywords(steps.STEP_WORDS)


class Excerpt(NamedTuple):
    # Ends with a newline. Its first line may be cut.
    data: bytes = b""
    # Of its last lines.
    moments: Sequence[float] = ()
    # Where it ends in the stream.
    offset: int = 0

    def backwards(self) -> Iterator[tuple[Line, float | None]]:
        """Its lines, the last first, without the empty ones."""
        end, index = len(self.data) - 1, len(self.moments)
        while end > 0:
            start = self.data.rfind(b"\n", 0, end) + 1
            index -= 1
            line = read_line(self.data[start:end].decode(errors="replace"))
            if line.body or line.bar:
                yield line, self.moments[index] if index >= 0 else None
            end = start - 1

    def extended(self, data: bytes, moments: Sequence[float]) -> "Excerpt":
        kept = (self.data + data if len(data) < _KEPT else data)[-_KEPT:]
        lines = kept.count(b"\n") if moments else 0
        last = [*self.moments, *moments[-lines:]][-lines:] if lines else ()
        return Excerpt(kept, last, self.offset + len(data))


class Tail:
    def __init__(self) -> None:
        self.end = Excerpt()
        # A flood of errors can push the last steps far from the end.
        self.to_last_step = Excerpt()

    def up_to_last_step(
        self, piece: bytes, moments: Sequence[float], start: int, end: int
    ) -> Excerpt | None:
        """The lines up to the last step between two offsets. `piece` is the next to be fed."""
        first = max(0, start - self.end.offset)
        between = piece[first : end - self.end.offset]
        if step_end := _end_of_last_step(between):
            before = piece[: first + step_end]
            return self.end.extended(before, moments[: before.count(b"\n")] if moments else ())
        return self.to_last_step if self.to_last_step.offset > start else None

    def bytes_before(self, piece: bytes, offset: int, size: int = _KEPT) -> bytes:
        """`piece` is the next to be fed."""
        end = offset - self.end.offset
        if end >= size:
            return piece[end - size : end]
        earlier = self.end.data[end - size :]
        return (earlier + piece[:end] if end >= 0 else earlier[:end])[-size:]

    def feed(self, data: bytes, moments: Sequence[float]) -> None:
        if end := _end_of_last_step(data):
            before = moments[: data.count(b"\n", 0, end)] if moments else ()
            self.to_last_step = self.end.extended(data[:end], before)
        self.end = self.end.extended(data, moments)


def _end_of_last_step(data: bytes) -> int:
    # The step is usually on the last line, so the search starts short and then reaches further.
    stop, reach = len(data), _FIRST_REACH
    # A flood repeats its lines, such as `loss = step(batch)` in a traceback.
    tried: set[bytes] = set()
    while stop:
        begin = data.rfind(b"\n", 0, max(0, stop - reach)) + 1
        start = stop
        for at in reversed(_STEP_WORDS.places(data[begin:stop])):
            if begin + at < start:
                start, end = data.rfind(b"\n", 0, begin + at) + 1, data.index(b"\n", begin + at)
                raw = data[start:end]
                if raw not in tried and _is_a_step(raw):
                    return end + 1
                tried.add(raw)
        stop, reach = begin, 2 * reach
    return 0


def _is_a_step(raw: bytes) -> bool:
    line = read_line(raw.decode(errors="replace"))
    return bool(steps.step_in(line.body) or (line.bar and steps.step_in(line.bar)))
