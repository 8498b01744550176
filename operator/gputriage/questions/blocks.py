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
class ReportSection:
    label: str
    lines: Sequence[str]


@dataclass(frozen=True)
class Link:
    """A URL, printed unbroken on a line of its own so that it can be clicked."""

    url: str


@dataclass(frozen=True)
class Footnote:
    text: str


Block = Headline | Table | ReportSection | Link | Footnote


@dataclass(frozen=True)
class Report:
    """A question's own part of a report."""

    body: Sequence[Block]
    # Printed after the gaps and the next steps.
    closing: Sequence[Block] = ()
    # What such an answer cannot show.
    caveat: str = ""
    # Commands to suggest, after the findings' own next steps.
    commands: Sequence[str] = ()
    # False for an answer that only reports. Its headline then shows no verdict.
    judges: bool = True


def section(label: str, lines: Sequence[str], at_most: int = 4, omitted: int = 0) -> list[Block]:
    """A section of at most `at_most` lines and a count of the rest. Empty if there are no lines."""
    more = max(0, len(lines) - at_most) + omitted
    shown = [*lines[:at_most], *([f"and {more} more; see -o yaml"] if more else [])]
    return [ReportSection(label, shown)] if lines else []


def table(columns: Sequence[str], rows: Sequence[Sequence[str]]) -> list[Block]:
    """A table without its empty columns. Empty if there are no rows."""
    kept = [index for index in range(len(columns)) if any(row[index] for row in rows)]
    cells = [[row[index] for index in kept] for row in rows]
    return [Table([columns[index] for index in kept], cells)] if rows else []


def figure(value: float | None, unit: str = "") -> str:
    return "?" if value is None else f"{value:g}{unit}"
