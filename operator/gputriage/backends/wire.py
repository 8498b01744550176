"""Lenient reading of JSON in which any field may be absent, null or of another type."""

import math
from datetime import UTC, datetime
from typing import Any
from urllib.parse import quote

Row = dict[str, Any]

# Larger numbers are not counts of anything, and would overflow a status field.
_LARGEST_NUMBER = 1e15


def dig(value: object, *path: str) -> object:
    for key in path:
        if not isinstance(value, dict):
            return None
        value = value.get(key)
    return value


def text(value: object, *path: str) -> str:
    found = dig(value, *path)
    if isinstance(found, str):
        return found
    return str(found) if type(found) is int else ""


def number(value: object, *path: str) -> float | None:
    """A finite number of zero or more, even if it came as a string."""
    found = dig(value, *path)
    if isinstance(found, bool) or not isinstance(found, (int, float, str)):
        return None
    try:
        parsed = float(found)
    except (ValueError, OverflowError):
        return None
    return parsed if math.isfinite(parsed) and 0 <= parsed < _LARGEST_NUMBER else None


def integer(value: object, *path: str) -> int | None:
    parsed = number(value, *path)
    return None if parsed is None else int(parsed)


def signed(value: object, *path: str) -> int | None:
    """A whole number that may be negative, such as a priority."""
    found = dig(value, *path)
    return found if isinstance(found, int) and not isinstance(found, bool) else None


def moment(value: object, *path: str) -> datetime | None:
    try:
        parsed = datetime.fromisoformat(text(value, *path))
    except ValueError:
        return None
    # Go writes an unset time as the year 1.
    if not 1971 <= parsed.year < 9000:
        return None
    return parsed if parsed.tzinfo else parsed.replace(tzinfo=UTC)


def rows(value: object, *path: str) -> list[Row]:
    found = dig(value, *path)
    return [row for row in found if isinstance(row, dict)] if isinstance(found, list) else []


def texts(value: object, *path: str) -> tuple[str, ...]:
    found = dig(value, *path)
    return tuple(item for item in found if isinstance(item, str)) if isinstance(found, list) else ()


def segment(value: str) -> str:
    """A value as one part of a URL's path."""
    return quote(value, safe="", errors="replace") if value.strip(".") else "-"


def mapping(value: object, *path: str) -> dict[str, str]:
    """An object of strings, such as labels."""
    found = dig(value, *path)
    return {key: text(found, key) for key in found} if isinstance(found, dict) else {}
