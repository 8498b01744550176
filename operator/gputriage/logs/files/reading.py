"""Reads what `gputriage logs` was given: logs as batches of lines, and dumps as evidence."""

import io
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice
from tempfile import SpooledTemporaryFile

from gputriage.evidence.dumps import FlightRecord, Stack
from gputriage.logs.files import dumps as logdumps
from gputriage.logs.files import names as lognames
from gputriage.logs.files.charsets import code_page_warning
from gputriage.logs.files.decoding import DecodedFile, is_binary
from gputriage.logs.files.errors import BadInputError
from gputriage.logs.files.layout import FileLayout, layout_of
from gputriage.logs.files.paths import (
    MOST_GIB,
    Found,
    document_kind,
    files_in,
    is_an_archive,
    naming_errors,
)
from gputriage.logs.files.shelf import IN_MEMORY, FileShelf
from gputriage.logs.files.unread_frames import UnreadFrames
from gputriage.logs.hang.stack_text import is_stack_dump, read_stacks
from gputriage.logs.streams import Batch, Stream, split
from gputriage.logs.streams.splitting import is_an_export
from gputriage.logs.streams.unknown import unread_log_text

MOST_STREAMS = 20_000
_STACK_PIECES = 64
_DATA = (".json", ".jsonl", ".csv", ".tsv")


@dataclass
class LogFiles:
    """Take every batch from `read_paths` or `read_text`, and then ask for the `layout`.

    A batch's stream is provisional, because a file's pod, job and attempt depend on the names of
    all the other files, and a tar in a pipe cannot be listed ahead.
    """

    flight_records: list[FlightRecord] = field(default_factory=list)
    stacks: list[Stack] = field(default_factory=list)
    # Warnings about files that were left out or are not Unicode, each as "FILE: cause".
    skipped: list[str] = field(default_factory=list)
    # Log text that was lost or not understood, each as "FILE: cause". While there is a gap, a log
    # that shows no failure proves nothing, and the answer must say so.
    gaps: list[str] = field(default_factory=list)
    # Each stream, with the stream of the file that held it.
    _sources: dict[Stream, Stream] = field(default_factory=dict)
    _empty: list[Stream] = field(default_factory=list)
    # Files in a folder that are not named as logs are.
    _helpers: set[str] = field(default_factory=set)

    def read_paths(self, names: Sequence[str]) -> Iterator[Batch]:
        if twice := next((name for name, times in Counter(names).items() if times > 1), None):
            raise BadInputError(f"{twice}: is given twice")
        for found in chain.from_iterable(map(files_in, names)):
            with naming_errors(found.name):
                yield from self._read_file(found)
        if not (self._sources or self.flight_records or self.stacks):
            causes = self.gaps or self.skipped
            alone = causes[0] if len(causes) == 1 else ""
            raise BadInputError(alone or f"{', '.join(names[:3])}: no log or dump was found there")

    def read_text(self, source: Stream, pieces: Iterable[str]) -> Iterator[Batch]:
        with SpooledTemporaryFile(IN_MEMORY) as file:
            gaps: list[str] = []
            frames = UnreadFrames()
            for batch in split(source, pieces, FileShelf(file), gaps=gaps):
                self._sources.setdefault(batch.stream, source)
                if len(self._sources) > MOST_STREAMS:
                    raise BadInputError(f"the logs hold more than {MOST_STREAMS:,} pods and tasks")
                frames.feed(batch.text)
                yield batch
        if not gaps and (hidden := frames.gap()):
            gaps.append(hidden)
        self.gaps += [f"{source.pod}: {cause}" for cause in dict.fromkeys(gaps)]

    def layout(self) -> FileLayout:
        return layout_of(self._sources, self._empty, self._helpers)

    def _read_file(self, found: Found) -> Iterator[Batch]:
        name, file = found.name, found.file
        if logdumps.is_flight_record(file.head):
            self.flight_records.append(logdumps.read_flight_record(name, io.BufferedReader(file)))
            return
        if kind := document_kind(file.head):
            self._leave_out(found, f"is {kind}; save it as plain text or CSV", self.skipped)
            return
        if is_an_archive(file.head):
            self._leave_out(found, "is an archive that was not opened; unpack it first", self.gaps)
            return
        text = DecodedFile(file)
        if is_binary(text.head):
            is_a_log = lognames.is_named_as_a_log(name) and "tfevents" not in name
            self._leave_out(
                found, "is binary, so it is not a log", self.gaps if is_a_log else self.skipped
            )
        elif is_stack_dump(text.head):
            self.stacks += read_stacks(name, "".join(islice(text.pieces(), _STACK_PIECES)))
        elif found.is_named or not name.lower().endswith(_DATA) or is_an_export(text.head):
            yield from self._read_log(found, text)
            if warning := code_page_warning(name, text.encoding):
                self.skipped.append(warning)
        elif cause := unread_log_text(name, text.head):
            self.gaps.append(f"{name}: {cause}")
        if file.is_cut:
            self.gaps.append(f"{name}: is a compressed file that is cut short, so its end is lost")

    def _leave_out(self, found: Found, cause: str, causes: list[str]) -> None:
        if found.is_named:
            raise BadInputError(f"{found.name}: {cause}")
        causes.append(f"{found.name}: {cause}")

    def _read_log(self, found: Found, text: DecodedFile) -> Iterator[Batch]:
        source = lognames.stream_of(found.name)
        is_a_pod = found.is_named or lognames.is_named_as_a_log(found.name)
        pieces = _from_first_word(text.pieces())
        if (first := next(pieces, None)) is None:
            if is_a_pod:
                self._empty.append(source)
            self.skipped += [f"{found.name}: is empty"] * found.is_named
            return
        pieces = chain([first], pieces if found.is_named else _limited(found.name, pieces))
        if (local_rank := lognames.local_rank_of(found.name)) is not None:
            pieces = _as_teed(local_rank, pieces)
        if not is_a_pod:
            self._helpers.add(source.pod)
        yield from self.read_text(source, pieces)


def _from_first_word(pieces: Iterator[str]) -> Iterator[str]:
    for piece in pieces:
        if piece.strip(" \t\r\n\0"):
            yield piece
            yield from pieces


def _limited(name: str, pieces: Iterator[str]) -> Iterator[str]:
    """An archive's own figures do not count what a compressed member unpacks to."""
    size = 0
    for piece in pieces:
        if (size := size + len(piece)) > MOST_GIB << 30:
            raise BadInputError(f"{name}: holds more than {MOST_GIB} GiB; name it by itself")
        yield piece


def _as_teed(local_rank: str, pieces: Iterator[str]) -> Iterator[str]:
    """With the prefix that torchrun's --tee gives the same lines."""
    prefix = f"[default{local_rank}]:"
    yield prefix
    yield from (piece.replace("\n", f"\n{prefix}") for piece in pieces)
