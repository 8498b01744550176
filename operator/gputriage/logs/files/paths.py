"""Finds the files in what was named: a file, a folder, a tar or a zip. Nothing is unpacked to disk."""

import contextlib
import io
import lzma
import os
import re
import sys
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple, NoReturn, Self

from gputriage import lazy_re
from gputriage.logs.files.decoding import Rewound, ZstdError, decompressed
from gputriage.logs.files.errors import BadInputError
from gputriage.logs.streams import MalformedLogError

MOST_FILES = 10_000
MOST_GIB = 4
_ZIP = (b"PK\x03\x04", b"PK\x05\x06")
_UNSUPPORTED = {b"\x04\x22\x4d\x18": "lz4", b"7z\xbc\xaf": "7z", b"Rar!\x1a": "rar"}
# Their text is inside markup. An office file is a zip whose first member has one of these names.
_DOCUMENTS = {
    lazy_re.compile(rb"%PDF-"): "a PDF",
    lazy_re.compile(rb"\{\\rtf"): "rich text",
    lazy_re.compile(
        rb"PK\x03\x04.{26}(?:\[Content_Types\]\.xml|_rels/|docProps/|xl/|word/|mimetypeapplication/)",
        re.DOTALL,
    ): "a spreadsheet or an office document",
}
# In a folder, these hold code, settings or data, whose words can look like errors.
_NO_LOG = lazy_re.compile(
    r"(?:^|/)(?:\.(?!\.?/)|__MACOSX|__pycache__|site-packages|lost\+found)|requirements[^/]*$"
    r"|\.(?:py[ci]?|ipynb|sh|sbatch|slurm|ya?ml|toml|ini|cfg|md|rst|html|js|c|cu|cpp|h|patch|diff|lock"
    r"|pth?|ckpt|safetensors|bin|np[yz]|parquet|arrow|wandb|png|jpe?g|pdf|so)$"
)
_DAMAGE = (
    zlib.error,
    ZstdError,
    lzma.LZMAError,
    tarfile.TarError,
    zipfile.BadZipFile,
    NotImplementedError,
)


class Found(NamedTuple):
    # An archive's members are named as if it were a folder.
    name: str
    file: Rewound
    # The user named it, and not just its folder or archive.
    is_named: bool


@contextlib.contextmanager
def naming_errors(name: str) -> Iterator[None]:
    try:
        yield
    except MalformedLogError as error:
        raise BadInputError(f"{name}: {error}") from None
    except _DAMAGE as error:
        raise BadInputError(f"{name}: is a damaged archive or compressed file ({error})") from None
    except OSError as error:
        why = error.strerror or f"is a damaged archive or compressed file ({error})"
        raise BadInputError(f"{name}: {why}") from None


def files_in(name: str) -> Iterator[Found]:
    """Each must be read before the next is asked for. `-` is standard input."""
    if name == "-" and sys.stdin is None:
        raise BadInputError("-: standard input is closed")
    with naming_errors(name):
        if name == "-":
            yield from _in_file(name, sys.stdin.buffer, is_named=True)
            return
        is_folder = Path(name).is_dir()
        for path in map(str, _in_folder(Path(name))) if is_folder else [name]:
            with naming_errors(path), Path(path).open("rb") as file:
                yield from _in_file(path, file, is_named=not is_folder)


def is_an_archive(head: bytes) -> bool:
    return _is_tar(head) or head.startswith((*_ZIP, *_UNSUPPORTED))


def document_kind(head: bytes) -> str | None:
    return next((kind for mark, kind in _DOCUMENTS.items() if mark.match(head)), None)


def _is_tar(head: bytes) -> bool:
    return head[257:263] in (b"ustar\0", b"ustar ")


def _in_folder(folder: Path) -> list[Path]:
    """A file counts once, though a link such as latest.log leads to it too."""
    by_target: dict[Path, Path] = {}
    for parent, folders, files in os.walk(folder, onerror=_refuse):
        folders[:] = sorted(name for name in folders if not _NO_LOG.search(f"{name}/"))
        for path in (Path(parent, name) for name in sorted(files) if not _NO_LOG.search(name)):
            if path.is_file() and not (path.is_symlink() and path.resolve() in by_target):
                by_target[path.resolve()] = path
                _check_limits(str(folder), len(by_target), 0)
    return sorted(by_target.values())


def _refuse(error: OSError) -> NoReturn:
    """To pass over a folder would be to judge the job without the logs in it."""
    raise BadInputError(f"{error.filename}: {error.strerror}")


def _in_file(name: str, raw: IO[bytes], is_named: bool) -> Iterator[Found]:
    file = decompressed(raw)
    kind = next((kind for mark, kind in _UNSUPPORTED.items() if file.head.startswith(mark)), None)
    if kind and is_named:
        raise BadInputError(f"{name}: is a {kind} archive; unpack it first")
    if _is_tar(file.head):
        yield from _in_tar(name, file)
    elif file.head.startswith(_ZIP) and not document_kind(file.head):
        if not raw.seekable():
            raise BadInputError(f"{name}: is a zip archive, which cannot be read from a pipe")
        yield from _in_zip(name, raw)
    else:
        yield Found(name, file, is_named)


class _CheckedMember(tarfile.TarInfo):
    """tarfile takes a missing or damaged header for the end of the archive, and says nothing."""

    @classmethod
    def fromtarfile(cls, archive: tarfile.TarFile) -> Self:
        try:
            return super().fromtarfile(archive)
        except tarfile.HeaderError as error:
            if isinstance(error, tarfile.EOFHeaderError):  # type: ignore[attr-defined]
                raise
            raise tarfile.ReadError("it is cut short, or a header is damaged") from None


def _in_tar(name: str, file: Rewound) -> Iterator[Found]:
    size = 0
    with tarfile.open(
        fileobj=io.BufferedReader(file), mode="r|", tarinfo=_CheckedMember
    ) as archive:
        for count, member in enumerate(archive, 1):
            size += member.size
            _check_limits(name, count, size)
            if member.isfile() and (content := archive.extractfile(member)):
                yield from _member(name, member.name, content)


def _in_zip(name: str, file: IO[bytes]) -> Iterator[Found]:
    with zipfile.ZipFile(file) as archive:
        members = [each for each in archive.infolist() if not each.is_dir()]
        _check_limits(name, len(members), sum(each.file_size for each in members))
        if any(each.flag_bits & 1 for each in members):
            raise BadInputError(f"{name}: is an encrypted zip archive; unpack it first")
        for member in sorted(members, key=lambda each: each.filename):
            with archive.open(member) as content:
                yield from _member(name, member.filename.replace("\\", "/"), content)


def _member(archive: str, name: str, content: IO[bytes]) -> Iterator[Found]:
    if not _NO_LOG.search(name):
        path = str(PurePosixPath(archive, name.lstrip("/")))
        yield Found(path, decompressed(content), is_named=False)


def _check_limits(name: str, count: int, size: int) -> None:
    if count > MOST_FILES:
        raise BadInputError(f"{name}: holds more than {MOST_FILES:,} files; name the job's own")
    if size > MOST_GIB << 30:
        raise BadInputError(
            f"{name}: unpacks to more than {MOST_GIB} GiB; name the logs by themselves"
        )
