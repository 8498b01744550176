"""Reads the records of a JSON or CSV export."""

import csv
import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from gputriage.rules.streams.stream import MalformedLogError, Record
from gputriage.rules.streams.times import seconds_of
from gputriage.rules.streams.wrappers import BARE_CSV, DOCUMENTS, EXPORTS, Export

_DOCUMENT = re.compile(r'\s{0,99}(?:\[\s{0,99}(?=\{\s{0,99}"|\]\s*$)|\{\s{0,99}"(\w{1,20})"\s?:)')
_DOCUMENT_KEYS = re.compile(r'"(?:events|entries|result)"\s?:\s{0,9}\[')
# What an export's records hold somewhere, and a saved list of metrics or samples does not.
_RECORD_KEYS = re.compile(
    r'"(?:textPayload|jsonPayload|insertId|logStreamName|ingestionTime|@message|pod_name|line'
    r'|resultType|log)"\s?:'
)
_DELIMITERS = ",;\t"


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


def export_of(row: object, candidates: Sequence[Export] = EXPORTS) -> Export | None:
    def has_one_of(paths: Sequence[str]) -> bool:
        return isinstance(row, dict) and any(value_at(row, path) is not None for path in paths)

    return next((e for e in candidates if has_one_of(e.text) and has_one_of(e.marks)), None)


def record_of(row: Mapping[str, Any], export: Export) -> Record:
    text = _first(row, export.text)
    text = text if isinstance(text, str) else json.dumps(text)
    return Record(
        text.removesuffix("\n").removesuffix("\r"),
        seconds_of(_first(row, export.time)),
        str(_first(row, export.pod)),
        channel=str(_first(row, export.channel)),
        is_partial=export.ends_lines and len(text) > 8000 and not text.endswith("\n"),
    )


def parsed(line: str) -> dict[str, Any] | None:
    try:
        row = json.loads(line) if line.startswith("{") else None
    except (ValueError, RecursionError):
        return None
    return row if isinstance(row, dict) else None


def place_of_records(head: str) -> str | None:
    """Where its records are, if this is the start of one JSON document of them."""
    start = _DOCUMENT.match(head)
    if not (start and _RECORD_KEYS.search(head)) or (start[1] and not _DOCUMENT_KEYS.search(head)):
        return None
    return DOCUMENTS.get(start[1] or "")


def rows_in_document(pieces: Iterable[str], place: str) -> Iterator[Any]:
    import ijson

    found = ijson.sendable_list()
    parser = ijson.items_coro(found, place, use_float=True, multiple_values=True)
    try:
        for piece in filter(None, pieces):
            parser.send(piece.encode(errors="replace"))
            yield from (row for item in found for row in _entries(item))
            found.clear()
        parser.close()
    except ijson.JSONError as error:
        why = str(error).partition("\n")[0]
        raise MalformedLogError(f"is a JSON export that is cut short or broken ({why})") from None
    yield from (row for item in found for row in _entries(item))


def _entries(item: Any) -> Iterator[Any]:
    """Loki's API groups its entries under their labels."""
    if not (isinstance(item, dict) and isinstance(item.get("values"), list)):
        yield item
        return
    for entry in item["values"]:
        if isinstance(entry, list) and len(entry) > 1:
            yield {"labels": item.get("stream"), "timestamp": entry[0], "line": entry[1]}


def csv_layout(head: str) -> tuple[str, Export] | None:
    """The delimiter and the kind, if the first line names the columns of an export."""
    first = head[:20_000].partition("\n")[0].partition("\r")[0]
    for delimiter in filter(first.__contains__, _DELIMITERS):
        columns = dict.fromkeys(next(csv.reader([first], delimiter=delimiter)), "")
        if export := export_of(columns, (*EXPORTS, BARE_CSV)):
            return delimiter, export
    return None


def rows_in_csv(lines: Iterable[str], delimiter: str) -> Iterator[Any]:
    rows = csv.DictReader(lines, delimiter=delimiter)
    try:
        yield from rows
    except csv.Error as error:
        raise MalformedLogError(
            f"is a CSV export broken at line {rows.line_num} ({error})"
        ) from None
