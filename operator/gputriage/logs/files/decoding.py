"""Turns one file's bytes into text, in pieces, however it was saved."""

import bz2
import codecs
import gzip
import io
import lzma
import re
import sys
from collections.abc import Callable, Iterator
from typing import IO, Any

from gputriage import lazy_re
from gputriage.logs.files.charsets import FOR_LOGS, encoding_of
from gputriage.logs.streams import MalformedLogError

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

ZstdError = zstd.ZstdError

_PIECE = 1 << 18
_HEAD = 4096
# No byte below this is part of a longer character in UTF-8 or GBK.
_FIRST_TRAILING_BYTE = 0x30
_DECOMPRESSORS: dict[re.Pattern[bytes], Callable[[Any], io.BufferedIOBase]] = {
    lazy_re.compile(rb"\x1f\x8b"): lambda file: gzip.GzipFile(fileobj=file),
    lazy_re.compile(rb"BZh[1-9](?:1AY|\x17rE)"): bz2.BZ2File,
    lazy_re.compile(rb"\xfd7zXZ\x00"): lzma.LZMAFile,
    # pzstd begins with a frame that decoders skip.
    lazy_re.compile(rb"\x28\xb5\x2f\xfd|\x50\x2a\x4d\x18"): zstd.ZstdFile,
}
# No terminal program prints these. One in ten random bytes is one.
_CONTROLS = lazy_re.compile("[\x01-\x06\x10-\x1a\x1c-\x1f]")
_MOST_CONTROLS = 0.02


class Rewound(io.RawIOBase):
    """A file whose start can be looked at, even if it is a pipe."""

    def __init__(self, file: IO[bytes] | io.BufferedIOBase) -> None:
        self._file = file
        # It is compressed, and ends before its end marker.
        self.is_cut = False
        self.head = self._unread = self._up_to(_HEAD)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self.take(len(buffer))
        buffer[: len(data)] = data
        return len(data)

    def take(self, size: int) -> bytes:
        """As `read`, without its copy through a buffer. It gives less only at the file's end."""
        seen, self._unread = self._unread[:size], self._unread[size:]
        return seen + self._up_to(size - len(seen))

    def _up_to(self, size: int) -> bytes:
        read, pieces = getattr(self._file, "read1", self._file.read), list[bytes]()
        try:
            while size > 0 and (more := read(size)):
                pieces.append(more)
                size -= len(more)
        except EOFError:
            # Its writer or its download was stopped, and what it holds still counts.
            self.is_cut = True
        return b"".join(pieces)


def decompressed(file: IO[bytes]) -> Rewound:
    plain = Rewound(file)
    opener = next((each for mark, each in _DECOMPRESSORS.items() if mark.match(plain.head)), None)
    return Rewound(opener(io.BufferedReader(plain))) if opener else plain


class DecodedFile:
    """A file's text, in the encoding that its first piece shows."""

    def __init__(self, file: Rewound) -> None:
        self._file = file
        first = file.take(_PIECE)
        encoding = encoding_of(_whole_characters(first), FOR_LOGS)
        if encoding is None:
            raise MalformedLogError("is not text in a known encoding; save it as UTF-8")
        self.encoding = encoding
        self._decoder = codecs.getincrementaldecoder(encoding)(errors="replace")
        self._first = self._decoder.decode(first).removeprefix("\ufeff")
        self.head = self._first[:_HEAD]

    def pieces(self) -> Iterator[str]:
        yield self._first
        while data := self._file.take(_PIECE):
            yield self._decoder.decode(data)


def _whole_characters(piece: bytes) -> bytes:
    """A piece can end inside a character. Four bytes are a whole unit of UTF-16 and UTF-32."""
    if len(piece) < _PIECE:
        return piece
    ends = (end for end in range(_PIECE, 0, -4) if piece[end - 1] < _FIRST_TRAILING_BYTE)
    return piece[: next(ends, _PIECE)]


def is_binary(text: str) -> bool:
    text = text.replace("\0", "")
    return len(_CONTROLS.findall(text)) > _MOST_CONTROLS * len(text)
