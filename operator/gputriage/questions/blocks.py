"""The parts of a report, free of any format. Their text is never markup."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Headline:
    verdict: str
    title: str
    summary: str


@dataclass(frozen=True)
class Table:
    columns: Sequence[str]
    rows: Sequence[Sequence[str]]


@dataclass(frozen=True)
class Section:
    label: str
    lines: Sequence[str]


@dataclass(frozen=True)
class Link:
    """On a line of its own, unbroken, so that it can be clicked."""

    url: str


@dataclass(frozen=True)
class Footnote:
    text: str


Block = Headline | Table | Section | Link | Footnote


@dataclass(frozen=True)
class Report:
    """A question's own part of a report."""

    body: Sequence[Block]
    # After the gaps and the next steps.
    closing: Sequence[Block] = ()
    # What such an answer cannot show.
    caveat: str = ""
    # To be typed next, after the findings' own steps.
    commands: Sequence[str] = ()


def section(label: str, lines: Sequence[str], at_most: int = 4, omitted: int = 0) -> list[Block]:
    """Nothing if there are no lines, and a count of those that do not fit."""
    more = max(0, len(lines) - at_most) + omitted
    shown = [*lines[:at_most], *([f"and {more} more; see -o yaml"] if more else [])]
    return [Section(label, shown)] if lines else []


def table(columns: Sequence[str], rows: Sequence[Sequence[str]]) -> list[Block]:
    """Without the columns that are empty throughout, and nothing if there are no rows."""
    kept = [index for index in range(len(columns)) if any(row[index] for row in rows)]
    cells = [[row[index] for index in kept] for row in rows]
    return [Table([columns[index] for index in kept], cells)] if rows else []


def figure(value: float | None, unit: str = "") -> str:
    return "?" if value is None else f"{value:g}{unit}"
