"""Tells which export a JSON or CSV row is from, and takes its record out."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any

from gputriage import lazy_re
from gputriage.logs.streams.stream import Record, Setting
from gputriage.logs.streams.times import seconds_of
from gputriage.logs.streams.vendors import ANY_COLUMNS, ENVELOPES, EXPORTS, Export

# Case, spaces, punctuation and a unit such as Azure's [UTC] are no part of a column's name.
_DECORATION = lazy_re.compile(r"\[[^\]]{0,40}\]|\([^)]{0,40}\)|\.keyword$|[\W_]")
# Grafana keeps all labels in one cell, and Datadog all tags in one list.
_POD_AMONG_LABELS = lazy_re.compile(r"""\bpod(?:_name)?["']?[=:] ?["']?([\w.-]{1,253})""")
_DEEPEST_FIELD = 3


def value_at(row: Mapping[str, Any], path: str) -> Any:
    """A CSV column is named by the whole path."""
    if path in row:
        return row[path]
    found: Any = row
    for key in path.split("."):
        found = found.get(key) if isinstance(found, dict) else None
    return found


def _first(row: Mapping[str, Any], paths: Sequence[str]) -> Any:
    return next((found for path in paths if (found := value_at(row, path)) not in (None, "")), "")


def _has_one_of(row: Mapping[str, Any], paths: Sequence[str]) -> bool:
    return any(value_at(row, path) is not None for path in paths)


def without_envelope(row: dict[str, Any]) -> dict[str, Any]:
    """A record can have a field of an envelope's name, and then has its text beside it."""
    for key in ENVELOPES:
        if isinstance(row.get(key), dict) and not _has_one_of(row, ANY_COLUMNS.text):
            return dict(row[key])
    return row


def known_export_of(row: Mapping[str, Any]) -> Export | None:
    fitting = (e for e in EXPORTS if _has_one_of(row, e.marks) and _has_one_of(row, e.text))
    return next((each for each in fitting if not _has_one_of(row, each.unless)), None)


def export_of(row: Mapping[str, Any]) -> Export | None:
    """A known export, or else any JSON record with a line and its time or pod."""
    if known := known_export_of(row):
        return known
    export = None if is_a_programs_own(row) else export_with_columns(tuple(_paths_in(row)))
    is_text = export and isinstance(_first(row, export.text), str)
    return export if export and is_text and (export.time or export.pod) else None


def is_a_programs_own(row: Mapping[str, Any]) -> bool:
    return _has_one_of(row, ANY_COLUMNS.unless)


def _paths_in(row: Mapping[str, Any], depth: int = 1) -> Iterator[str]:
    for key, value in row.items():
        if not isinstance(value, dict):
            yield key
        elif depth < _DEEPEST_FIELD:
            yield from (f"{key}.{path}" for path in _paths_in(value, depth + 1))


@lru_cache(maxsize=64)
def export_with_columns(columns: tuple[str, ...]) -> Export | None:
    """What each column holds, by its name. None if no column holds log text."""
    by_name: dict[str, list[str]] = {}
    for column in columns:
        by_name.setdefault(_bare(column), []).append(column)

    def among(names: Iterable[str]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(c for name in names for c in by_name.get(_bare(name), ())))

    if not (text := among(ANY_COLUMNS.text)):
        return None
    pod = among(ANY_COLUMNS.pod)
    return Export(
        ANY_COLUMNS.name,
        marks=(),
        text=text,
        time=among(ANY_COLUMNS.time),
        pod=pod,
        channel=among(ANY_COLUMNS.channel),
        setting=Setting.KUBERNETES if any("pod" in each.lower() for each in pod) else None,
    )


@lru_cache(maxsize=1024)
def _bare(column: str) -> str:
    return _DECORATION.sub("", column).casefold()


def record_of(row: Mapping[str, Any], export: Export) -> Record:
    text = _as_text(_first(row, export.text))
    return Record(
        text.removesuffix("\n").removesuffix("\r"),
        _time_in(row, export.time),
        _pod_in(row, export.pod),
        channel=str(_first(row, export.channel)),
        is_partial=export.ends_lines and len(text) > 8000 and not text.endswith("\n"),
    )


def _time_in(row: Mapping[str, Any], paths: Sequence[str]) -> float | None:
    for path in paths:
        if (seconds := seconds_of(value_at(row, path))) is not None:
            return seconds
    return None


def _pod_in(row: Mapping[str, Any], paths: Sequence[str]) -> str:
    for path in paths:
        name = str(value_at(row, path) or "").strip(' "')
        if name.startswith(("{", "[")) or _bare(path) == "tags":
            name = found[1] if (found := _POD_AMONG_LABELS.search(name)) else ""
        # Kibana writes a dash for a missing value.
        if name not in ("", "-"):
            return name
    return ""


def _as_text(value: object) -> str:
    if isinstance(value, str):
        return value.replace("\xa0", " ")
    # The journal writes a message with colours in it as a list of bytes.
    if isinstance(value, list) and all(isinstance(n, int) and 0 <= n < 256 for n in value):
        return bytes(value).decode(errors="replace")
    return json.dumps(value)


def parsed(line: str) -> dict[str, Any] | None:
    try:
        row = json.loads(line.rstrip(", ")) if line.lstrip().startswith("{") else None
    except (ValueError, RecursionError):
        return None
    return without_envelope(row) if isinstance(row, dict) else None
