"""One input, of any size, into batches of its streams."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain

from gputriage.logs.streams import documents, exports, tables
from gputriage.logs.streams.labels import LabelFormat
from gputriage.logs.streams.ordering import (
    Shelf,
    in_groups,
    is_newest_first,
    lines_and_moments,
    spread_ties,
)
from gputriage.logs.streams.stream import (
    WALL_CLOCK,
    Batch,
    MalformedLogError,
    Record,
    Setting,
    Stream,
)
from gputriage.logs.streams.unknown import unknown_layout
from gputriage.logs.streams.unwrapping import (
    SAMPLE_LINES,
    assign_task,
    launcher_of,
    layers_of,
    may_be_wrapped,
    pod_name,
    unwrap,
    with_sample,
)

_HEAD = 1 << 16
# A longer line keeps both its ends, and loses its middle.
_LONGEST_LINE = 1 << 17
# A launcher's labels can begin anywhere, so this much at both ends of each chunk is looked at.
_PROBE, _PROBE_LINES = 3000, 24
# Ray starts processes without end, and a program can number its lines as a launcher would.
_MOST_LABELS = 1 << 14


def split(
    source: Stream,
    pieces: Iterable[str],
    shelf: Shelf | None = None,
    is_one_pod: bool = False,
    gaps: list[str] | None = None,
) -> Iterator[Batch]:
    """`pieces` is the text, cut anywhere. Lines that name no pod or task are the source's own.

    `is_one_pod` is for a platform's own log: it is no export, it is oldest first, and a host that
    it names is a task. `gaps` receives the cause of any text that was lost or not understood.
    """
    sorter = _Sorter(
        source, [] if shelf is None else shelf, is_one_pod, [] if gaps is None else gaps
    )
    head, pieces = _with_head(map(_as_shown, pieces))
    if not is_one_pod and documents.is_a_notebook(head):
        head, pieces = _with_head(documents.notebook_outputs(pieces))
        if not head:
            raise MalformedLogError("is a notebook whose cells have no saved output")
    elif not is_one_pod and (records := _exported(head, pieces, sorter)):
        yield from sorter.sort(records)
        return
    chunks, first = whole_lines(pieces), _lines(head)[:SAMPLE_LINES]
    is_wrapped = may_be_wrapped(first) and layers_of(list(map(Record, first)))
    if not (is_wrapped or is_one_pod) and (cause := unknown_layout(source.pod, head, first)):
        sorter.gaps.append(cause)
    if is_wrapped or (not is_one_pod and is_newest_first(list(map(Record, first)))):
        yield from sorter.sort(_records(chunks))
        return
    # Most logs have no wrapper, and their lines are never taken apart.
    for chunk in chunks:
        if sorter.finds_launcher(_lines(chunk[:_PROBE]), _lines(chunk[-_PROBE:])):
            yield from sorter.sort(_records(chain([chunk], chunks)), is_bare=True)
            return
        yield Batch(source, chunk)


def _exported(head: str, pieces: Iterator[str], sorter: "_Sorter") -> Iterator[Record] | None:
    """The records of a JSON document or a table. JSON Lines are unwrapped as a prefix is."""
    if _is_a_known_record(head.partition("\n")[0]):
        return None
    if place := documents.place_of_records(head):
        return _with_text(sorter.of_rows(documents.rows_in_document(pieces, place)))
    if table := tables.table_in(head):
        sorter.setting = table.export.setting
        chunks = whole_lines(pieces, tables.LONGEST_ROW)
        lines = (f"{line}\n" for chunk in chunks for line in _lines(chunk))
        return tables.records_in_table(lines, table, sorter.gaps)
    return None


def is_an_export(head: str) -> bool:
    """Whether a data file in a folder is a log. A table of samples has text too, but no times."""
    if table := tables.table_in(head):
        return bool(table.export.time or table.export.pod)
    return bool(documents.place_of_records(head)) or _is_a_known_record(head.partition("\n")[0])


def _is_a_known_record(line: str) -> bool:
    row = exports.parsed(line)
    return row is not None and exports.known_export_of(row) is not None


def _as_shown(piece: str) -> str:
    """A terminal shows nothing for NUL, nor for the shifts with which tmux and screen end a colour.

    Text that was copied from a web page or a mail has no-break spaces in place of spaces.
    """
    for control in "\0\x0e\x0f":
        if control in piece:
            piece = piece.replace(control, "")
    return piece.replace("\xa0", " ")


def whole_lines(pieces: Iterable[str], longest: int = _LONGEST_LINE) -> Iterator[str]:
    rest = ""
    for piece in pieces:
        text = rest + piece
        # A bar that is redrawn for hours is one line, so a carriage return ends a chunk too.
        end = text.rfind("\n") + 1 or text.rfind("\r", 0, -1) + 1
        rest = text[end:]
        if len(rest) > longest and "\r" not in rest[:-1]:
            rest = f"{rest[: longest // 2]} {rest[-longest // 2 :]}"
        if end:
            yield text[:end]
    if rest:
        yield rest


def _with_text(records: Iterable[Record]) -> Iterator[Record]:
    has_text = False
    for record in records:
        has_text = has_text or bool(record.text)
        yield record
    if not has_text:
        raise MalformedLogError("is an export with no log text in it")


def _with_head(pieces: Iterator[str]) -> tuple[str, Iterator[str]]:
    start = ""
    for piece in pieces:
        start += piece
        if len(start) >= _HEAD:
            break
    return start[:_HEAD], chain([start], pieces)


def _lines(chunk: str) -> list[str]:
    if "\r" in chunk:
        chunk = chunk.replace("\r\n", "\n") if "\n" in chunk else chunk.replace("\r", "\n")
    return chunk.removesuffix("\n").split("\n")


def _records(chunks: Iterable[str]) -> Iterator[Record]:
    return (Record(line) for chunk in chunks for line in _lines(chunk))


@dataclass
class _Sorter:
    source: Stream
    shelf: Shelf
    is_one_pod: bool
    gaps: list[str]
    setting: Setting | None = None
    launcher: LabelFormat | None = None
    # How many records have been placed.
    _count: int = 0
    _names_pods: bool = False
    _streams: dict[tuple[str, str, str], Stream] = field(default_factory=dict)

    def of_rows(self, rows: Iterable[object]) -> Iterator[Record]:
        for outer in rows:
            if not isinstance(outer, dict):
                continue
            row = exports.without_envelope(outer)
            if export := exports.export_of(row) or exports.export_with_columns(tuple(row)):
                self.setting = export.setting
                yield exports.record_of(row, export)

    def finds_launcher(self, first: Sequence[str], last: Sequence[str]) -> bool:
        self.launcher = launcher_of(first[:_PROBE_LINES]) or launcher_of(last[-_PROBE_LINES:])
        return self.launcher is not None

    def sort(self, records: Iterator[Record], is_bare: bool = False) -> Iterator[Batch]:
        if not is_bare:
            sample, records = with_sample(records)
            layers = layers_of(sample)
            self.setting = next((each.setting for each in layers if each.setting), self.setting)
            records = unwrap(records, layers, self.gaps)
        is_backwards = None
        for group in in_groups(records):
            if is_backwards is None:
                is_backwards = not self.is_one_pod and is_newest_first(group)
            if is_backwards:
                for batch in self._batches(group[::-1], is_backwards=True):
                    self.shelf.append(batch)
            else:
                yield from self._batches(group, is_backwards=False)
        while len(self.shelf):
            yield self.shelf.pop()

    def _batches(self, group: list[Record], is_backwards: bool) -> Iterator[Batch]:
        if not self.launcher:
            texts = [record.text for record in (*group[:_PROBE_LINES], *group[-_PROBE_LINES:])]
            self.finds_launcher(texts, texts)
        if self.launcher:
            spread_ties(group)
        places: dict[Stream, list[int]] = {}
        for place, record in enumerate(group):
            if self.launcher:
                self._label(record, self.launcher)
            places.setdefault(self._stream_of(record), []).append(place)
        first = -self._count - len(group) if is_backwards else self._count
        self._count += len(group)
        for stream, own in places.items():
            records, timeline = [group[place] for place in own], ""
            moments: list[float] = []
            if any(record.time for record in records):
                records, moments, timeline = *_by_time(records), WALL_CLOCK
            elif self.launcher:
                # A launcher passes lines on as they come, where a collector may go pod by pod.
                moments, timeline = [first + place for place in own], repr(self.source)
            yield Batch(
                stream,
                *lines_and_moments(records, moments),
                timeline,
                (self.launcher and self.launcher.setting) or self.setting,
                is_launcher=not stream.task and self._is_unlabelled(stream),
            )

    def _label(self, record: Record, launcher: LabelFormat) -> None:
        pod = record.pod
        assign_task(record, launcher)
        is_full = len(self._streams) >= _MOST_LABELS
        if is_full and (record.pod, record.task, record.channel) not in self._streams:
            record.pod, record.task = pod, ""

    def _is_unlabelled(self, stream: Stream) -> bool:
        if self.launcher:
            return stream.pod == self.source.pod or "host" not in self.launcher.pattern.groupindex
        # Such as the heading with which stern, compose and journalctl begin.
        return stream.pod == self.source.pod and self._names_pods

    def _stream_of(self, record: Record) -> Stream:
        key = (record.pod, record.task, record.channel)
        if key not in self._streams:
            pod, task, source = pod_name(record.pod), record.task, self.source
            if self.is_one_pod:
                pod, task = "", task or pod
            self._names_pods |= pod not in ("", source.pod)
            channel = record.channel or source.channel
            self._streams[key] = source._replace(
                pod=pod or source.pod, task=task or source.task, channel=channel
            )
        return self._streams[key]


def _by_time(records: list[Record]) -> tuple[list[Record], list[float]]:
    """A record without a time stays behind the one before it."""
    time = next(record.time for record in records if record.time)
    for record in records:
        time = record.time = record.time or time
    records = sorted(records, key=lambda record: record.time or 0)
    return records, [record.time or 0 for record in records]
