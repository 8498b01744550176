"""Writes a saved file, and reads one back or says why not."""

import hashlib
import json
import os
import sys
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from gputriage import __version__
from gputriage.cli.exits import CommandError
from gputriage.cli.saved.contents import FORMAT, VERSION, Saved
from gputriage.evidence.base import from_json
from gputriage.evidence.sources import evidence_type
from gputriage.model.validation import describe_error
from gputriage.registry import PLATFORMS

_LARGEST_MIB = 256
_CHECKSUM = "sha256"


def _checksum(document: dict[str, Any]) -> str:
    """Of what it says: another indent, key order or spelling of a number makes no difference."""
    values = json.loads(json.dumps(document), parse_int=float)
    return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()


def write_saved(name: str, saved: Saved) -> None:
    document = saved.to_json()
    del document["request"]["status"]
    text = json.dumps(document | {_CHECKSUM: _checksum(document)}, indent=1)
    try:
        # It holds lines of a job's log, so it starts out private.
        with open(name, "w", encoding="ascii", opener=lambda p, f: os.open(p, f, 0o600)) as file:
            file.write(text + "\n")
    except OSError as error:
        raise CommandError(f"cannot write {name}: {error.strerror}") from None


def read_saved(name: str, *, allow_edits: bool = False) -> Saved:
    document = _document(name)
    version, writer = document.get("version"), document.get("savedBy")
    if isinstance(version, int) and version > VERSION:
        raise CommandError(
            f"{name} has format version {version}, from gputriage {writer}; this is gputriage "
            f"{__version__}, which reads up to {VERSION}, so upgrade it"
        )
    if document.pop(_CHECKSUM, None) != _checksum(document) and not allow_edits:
        raise CommandError(
            f"{name} is damaged, or was changed after it was saved; "
            "if the change was meant, add --allow-edits"
        )
    saved = _validated(name, document)
    if writer != __version__:
        note = f"saved by gputriage {saved.saved_by!r}, and judged by the rules of {__version__}"
        print(f"note: {note}", file=sys.stderr)
    return saved


def _document(name: str) -> dict[str, Any]:
    try:
        with sys.stdin.buffer if name == "-" else Path(name).open("rb") as file:
            content = file.read(_LARGEST_MIB * 2**20 + 1)
    except OSError as error:
        raise CommandError(f"cannot read {name}: {error.strerror}") from None
    if len(content) > _LARGEST_MIB * 2**20:
        raise CommandError(f"{name} is over the limit of {_LARGEST_MIB} MiB")
    try:
        document = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise CommandError(f"{name} is damaged, or is not a file from --save: {error}") from None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise CommandError(f"{name} is not a file from --save; make one with ask --save FILE")
    return document


def _validated(name: str, document: dict[str, Any]) -> Saved:
    try:
        saved = Saved.model_validate(document)
        for read in saved.reads:
            # A later release may have read something that this one has no use for.
            if read.failure is None and (kind := evidence_type(read.method)):
                from_json(read.evidence, kind)
    except ValidationError as error:
        raise CommandError(
            f"{name} is damaged, or too new for gputriage {__version__}: {describe_error(error)}"
        ) from None
    if saved.platform not in (each.key for each in PLATFORMS):
        raise CommandError(f"{name} is from the platform {saved.platform}, so upgrade gputriage")
    return saved
