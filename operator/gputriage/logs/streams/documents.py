"""Reads an export or a notebook that is one JSON document."""

import json
from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import Any

from gputriage import lazy_re
from gputriage.logs.streams.stream import MalformedLogError
from gputriage.logs.streams.vendors import DOCUMENTS

_START = lazy_re.compile(r'\s{0,99}(?:\[\s{0,99}(?=[{\[]\s{0,99}["{]|"|\]\s*$)|\{\s{0,99}")')
_ARRAY = lazy_re.compile(rf'"({"|".join(DOCUMENTS)})"\s?:\s{{0,9}}\[')
# What an export's records hold somewhere, and a saved list of metrics or samples does not.
_RECORD_KEYS = lazy_re.compile(
    r'"(?:textPayload|jsonPayload|insertId|logStreamName|ingestionTime|@message|pod_name|line'
    r'|resultType|log|@timestamp|_raw|TimeGenerated|__time__|_source)"\s?:'
    r'|"field"\s?:\s?"@message"|"type"\s?:\s?"log"'
)
_NOTEBOOK = lazy_re.compile(r'\s{0,99}\{\s{0,99}"(?:cells|nbformat)"\s?:')
# The parser's memory grows with the square of the depth.
_DEEPEST = 100
_NESTING = {"start_map": 1, "start_array": 1, "end_map": -1, "end_array": -1}


def is_a_document(head: str) -> bool:
    """Whether the text is JSON alone. A program can begin by printing its settings as JSON."""
    rest = head.strip()
    while _START.match(rest):
        try:
            end = json.JSONDecoder().raw_decode(rest)[1]
        except (ValueError, RecursionError):
            # The document goes on past the head.
            return True
        if not (rest := rest[end:].lstrip()):
            return True
    return False


def place_of_records(head: str) -> str | None:
    """Where its records are, if this is the start of a JSON document of them."""
    if not (_START.match(head) and _RECORD_KEYS.search(head) and is_a_document(head)):
        return None
    if head.lstrip().startswith("["):
        return "item"
    array = _ARRAY.search(head)
    return DOCUMENTS[array[1]] if array else None


def is_a_notebook(head: str) -> bool:
    return _NOTEBOOK.match(head) is not None


def notebook_outputs(pieces: Iterable[str]) -> Iterator[str]:
    """What the cells printed and raised. Their source and the values that they show are no log."""
    for output in rows_in_document(pieces, "cells.item.outputs.item"):
        match output:
            case {"traceback": [_, *_] as lines}:
                yield "".join(f"{line}\n" for line in lines)
            case {"ename": name, "evalue": value}:
                yield f"Traceback (most recent call last):\n{name}: {value}\n"
            case {"text": str(text)}:
                yield text
            case {"text": list(lines)}:
                yield "".join(map(str, lines))


def rows_in_document(pieces: Iterable[str], place: str) -> Iterator[Any]:
    import ijson

    found, events, depth = ijson.sendable_list(), ijson.sendable_list(), 0
    scout = ijson.basic_parse_coro(events, use_float=True, multiple_values=True)
    parser = ijson.items_coro(found, place, use_float=True, multiple_values=True)
    try:
        for piece in filter(None, pieces):
            data = piece.encode(errors="replace")
            scout.send(data)
            changes = [_NESTING[name] for name, _ in events if name in _NESTING]
            events.clear()
            if max(accumulate(changes, initial=depth)) > _DEEPEST:
                raise MalformedLogError(f"is JSON that is nested over {_DEEPEST} deep, and no log")
            depth += sum(changes)
            parser.send(data)
            yield from (row for item in found for row in _entries(item))
            found.clear()
        scout.close()
        parser.close()
    except ijson.JSONError as error:
        why = str(error).partition("\n")[0]
        raise MalformedLogError(f"is a JSON export that is cut short or broken ({why})") from None
    yield from (row for item in found for row in _entries(item))


def _entries(item: Any) -> Iterator[Any]:
    if isinstance(item, list):
        # CloudWatch's queries give a record as a list of its fields.
        yield {str(each.get("field")): each.get("value") for each in item if isinstance(each, dict)}
    elif isinstance(item, dict) and isinstance(item.get("values"), list):
        # Loki's API groups its entries under their labels.
        for entry in item["values"]:
            if isinstance(entry, list) and len(entry) > 1:
                yield {"labels": item.get("stream"), "timestamp": entry[0], "line": entry[1]}
    else:
        yield item
