"""Reads a log of any size in pieces, however it was saved."""

import codecs
import contextlib
import gzip
import io
import re
import sys
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePath
from typing import cast

from gputriage.cli.charsets import decodings
from gputriage.cli.exits import CommandError

_PIECE = 1 << 18
# Of a longer line, both ends are kept.
_LONGEST_LINE = 1 << 16
_SAMPLE = 4096
# The library takes terminal controls and a bar's blocks (U+25xx) for mess, and refuses half of a
# UTF-16 surrogate pair. So the sample goes without them.
_BLANKED = bytes.maketrans(b"\x1b\x08\x25" + bytes(range(0xD8, 0xE0)), b" " * 11)
# Progress bars and tables make a log messier than prose.
_MOST_MESS = 0.5
_GZIP = b"\x1f\x8b"
_OTHER_ARCHIVES = {
    b"PK\x03\x04": "zip",
    b"\x28\xb5\x2f\xfd": "zstd",
    b"\xfd7zXZ\x00": "xz",
    b"BZh91AY": "bzip2",
}
_SUFFIXES = re.compile(r"(?<=.)(?:\.(?:log|txt|gz))+$", re.IGNORECASE)


def pod_names(files: Sequence[str]) -> list[str]:
    """Each file's name without its suffixes, with as much of its path as tells it from the rest."""
    if twice := next((file for file, times in Counter(files).items() if times > 1), None):
        raise CommandError(f"{twice}: is given twice")
    paths = [
        PurePath("stdin" if file == "-" else _SUFFIXES.sub("", file)).parts or (file,)
        for file in files
    ]
    names = [parts[-1] for parts in paths]
    for depth in range(2, max(map(len, paths)) + 1):
        times = Counter(names)
        names = [
            str(PurePath(*parts[-depth:])) if times[name] > 1 else name
            for name, parts in zip(names, paths, strict=True)
        ]
    times = Counter(names)
    return [file if times[name] > 1 else name for name, file in zip(names, files, strict=True)]


def read_chunks(name: str) -> Iterator[str]:
    """Whole lines, some hundred kilobytes at a time. `-` is standard input."""
    try:
        with _opened(name) as file:
            yield from _whole_lines(_decoded(name, file))
    except (gzip.BadGzipFile, zlib.error):
        raise CommandError(f"{name}: is a damaged gzip file") from None
    except OSError as error:
        raise CommandError(f"{name}: {error.strerror or 'cannot be read'}") from None


@contextlib.contextmanager
def _opened(name: str) -> Iterator[io.BufferedIOBase]:
    if name == "-" and sys.stdin is None:
        raise CommandError("-: standard input is closed")
    with contextlib.nullcontext(sys.stdin.buffer) if name == "-" else Path(name).open("rb") as file:
        stream = cast(io.BufferedReader, file)
        # A pipe may have only the first byte ready.
        is_gzip = stream.peek()[: len(_GZIP)] in (_GZIP, _GZIP[:1])
        yield gzip.GzipFile(fileobj=stream) if is_gzip else stream


def _pieces(file: io.BufferedIOBase) -> Iterator[bytes]:
    piece = bytearray()
    # A gzip file whose writer was killed has no end, and what it holds still counts.
    with contextlib.suppress(EOFError):
        while data := file.read1(_PIECE):
            piece += data
            if len(piece) >= _PIECE:
                yield bytes(piece)
                piece.clear()
    yield bytes(piece)


def _decoded(name: str, file: io.BufferedIOBase) -> Iterator[str]:
    decoder = None
    for piece in _pieces(file):
        if decoder is None:
            _refuse_archive(name, piece)
            decoder = codecs.getincrementaldecoder(_encoding(piece))(errors="replace")
        yield decoder.decode(piece)


def _encoding(piece: bytes) -> str:
    """Never a code page: a few broken bytes make UTF-8 look like one, and would spoil the rest."""
    sample = piece[:_SAMPLE].rstrip(b"\0").translate(_BLANKED)
    matches = decodings(sample[: len(sample) // 4 * 4], ["gb18030", "latin_1"], _MOST_MESS)
    is_wide = matches and matches[0].encoding.startswith(("utf_16", "utf_32"))
    return matches[0].encoding if is_wide else "utf-8-sig"


def _refuse_archive(name: str, head: bytes) -> None:
    kind = next((kind for mark, kind in _OTHER_ARCHIVES.items() if head.startswith(mark)), None)
    if kind or head[257:263] in (b"ustar\0", b"ustar "):
        raise CommandError(f"{name}: is a {kind or 'tar'} archive; unpack it first")


def _whole_lines(texts: Iterator[str]) -> Iterator[str]:
    rest = ""
    for text in texts:
        text = rest + text
        # A bar that is redrawn for hours is one line, so a carriage return ends a piece too.
        end = text.rfind("\n") + 1 or text.rfind("\r", 0, -1) + 1
        rest = text[end:]
        if len(rest) > _LONGEST_LINE and "\r" not in rest[:-1]:
            rest = f"{rest[: _LONGEST_LINE // 2]} {rest[-_LONGEST_LINE // 2 :]}"
        if end:
            yield text[:end]
    if rest:
        yield rest
