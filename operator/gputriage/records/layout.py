"""How facts are laid out in DiagnosisRecords: their names, their labels and their data."""

import base64
import re
import sys
from collections.abc import Sequence
from datetime import date, datetime
from typing import Any, TypeVar

from pydantic import ValidationError

from gputriage.evidence.base import adapter_of
from gputriage.model.base import GROUP
from gputriage.model.record import (
    FORMAT_VERSION,
    DiagnosisRecord,
    RecordMetadata,
    RecordSpec,
    RecordType,
)
from gputriage.rules.history.entries import digest

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

T = TypeVar("T")

BACKEND_LABEL, TYPE_LABEL, PROJECT_LABEL = (f"{GROUP}/{n}" for n in ("backend", "type", "project"))
EXPIRY_ANNOTATION = f"{GROUP}/expires"

_LABEL_VALUE = re.compile(r"[a-zA-Z0-9]([-._a-zA-Z0-9]{0,61}[a-zA-Z0-9])?")
# Far more than any record holds. It bounds what a damaged one can cost.
_MOST_UNPACKED_BYTES = 64 << 20


class UnreadableRecordError(ValueError):
    """A record is damaged, or a later release wrote it."""


def label_value(name: str) -> str:
    return name if _LABEL_VALUE.fullmatch(name) else digest(name)


def selector(backend: str, *types: RecordType) -> str:
    """The label selector of a backend's records of these types."""
    return f"{BACKEND_LABEL}={label_value(backend)},{TYPE_LABEL} in ({','.join(types)})"


def record_name(backend: str, day: date | None, project: str = "", project_uid: str = "") -> str:
    """A name that people can read, which the digest makes unique. With no day, the ledger's."""
    parts = (backend[:40], str(day or "ledger"), project[:40])
    words = re.findall(r"[a-z0-9]+", " ".join(parts).lower())
    return "-".join([*words, digest(f"{backend}|{day}|{project}|{project_uid}")])


def new_record(
    backend: str,
    type_: RecordType,
    day: date | None,
    expires: datetime,
    lines: Sequence[bytes],
    **fields: Any,
) -> DiagnosisRecord:
    """It has no owner, so that nothing but its expiry removes it."""
    spec = RecordSpec(
        backend=backend, type=type_, day=day, expires=expires, data=packed(lines), **fields
    )
    labels = {BACKEND_LABEL: label_value(backend), TYPE_LABEL: str(type_)}
    if spec.project is not None:
        labels[PROJECT_LABEL] = label_value(spec.project)
    metadata = RecordMetadata(
        name=record_name(backend, day, spec.project or "", spec.project_uid or ""),
        labels=labels,
        # The search for expired records then needs only their metadata.
        annotations={EXPIRY_ANNOTATION: spec.to_json()["expires"]},
    )
    return DiagnosisRecord(metadata=metadata, spec=spec)


def set_aside(record: DiagnosisRecord) -> DiagnosisRecord:
    """A copy that expires as the record would. It has no type label, so nothing reads it."""
    metadata = RecordMetadata(
        name=f"{record.metadata.name}-damaged-{digest(record.spec.data)}",
        labels={BACKEND_LABEL: label_value(record.spec.backend)},
        annotations={EXPIRY_ANNOTATION: record.spec.to_json()["expires"]},
    )
    return DiagnosisRecord(metadata=metadata, spec=record.spec)


def packed(lines: Sequence[bytes]) -> str:
    return base64.b64encode(zstd.compress(b"\n".join(lines), level=6)).decode()


def lines_of(record: DiagnosisRecord) -> list[bytes]:
    name = record.metadata.name
    if record.spec.format != FORMAT_VERSION:
        raise UnreadableRecordError(f"the record {name} was written by a later release")
    unpacker = zstd.ZstdDecompressor()
    try:
        data = unpacker.decompress(base64.b64decode(record.spec.data), _MOST_UNPACKED_BYTES)
    except (ValueError, zstd.ZstdError):
        data = b""
    lines: list[bytes] = data.split(b"\n")
    if not unpacker.eof or len(lines) != len(record.spec.jobs or [None]):
        raise UnreadableRecordError(f"the record {name} is damaged")
    return lines


def as_line(fact: object) -> bytes:
    return adapter_of(type(fact)).dump_json(fact, exclude_defaults=True)


def from_line(line: bytes, kind: type[T], record: DiagnosisRecord) -> T:
    try:
        fact: T = adapter_of(kind).validate_json(line)
    except ValidationError:
        raise UnreadableRecordError(f"the record {record.metadata.name} is damaged") from None
    return fact


def only_fact(record: DiagnosisRecord, kind: type[T]) -> T:
    return from_line(lines_of(record)[0], kind, record)
