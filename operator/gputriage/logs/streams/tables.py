"""Reads an export that is a table, with any separator and any rows above its header."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from gputriage import lazy_re
from gputriage.logs.streams.exports import export_with_columns, record_of
from gputriage.logs.streams.stream import MalformedLogError, Record
from gputriage.logs.streams.vendors import Export

SEPARATORS = ",;\t|"
# Cloud services take entries of up to a megabyte.
LONGEST_ROW = 1 << 22
_MOST_TITLE_LINES = 20
_SAMPLE_ROWS = 50
_TIME_OF_DAY = lazy_re.compile(r"\d:\d\d:\d\d")
_ONE_COLUMN = lazy_re.compile(r'"?@?\w{1,40}"?\n')
# A spreadsheet can save a time as its count of days since 1900. These are the years 2017 to 2064.
_SERIAL_DAYS, _SERIAL_DAY_OF_THE_EPOCH = (43_000, 60_000), 25_569
_EXCEL_HINT = lazy_re.compile(r'"?sep=.')


class TableHeader(NamedTuple):
    title_lines: int
    separator: str
    # Each separator is followed by a space, which is then no part of a line's indentation.
    is_spaced: bool
    columns: list[str]
    export: Export


def table_in(head: str) -> TableHeader | None:
    """The table whose header names a column of log text, and whose rows mostly fit that header."""
    head_lines = io.StringIO(head, newline=None).readlines()
    for number, line in enumerate(head_lines[:_MOST_TITLE_LINES]):
        if _TIME_OF_DAY.search(line):
            # A logger's line can end in a word that is also a column's name.
            continue
        separators = [each for each in SEPARATORS if each in line]
        if number == 0 and _ONE_COLUMN.fullmatch(line):
            separators = [","]
        for separator in separators:
            below = head_lines[number + 1 :]
            is_spaced = all(
                each.count(f"{separator} ") >= line.count(separator) > 0
                for each in (line, *below[:1])
            )
            columns = next(csv.reader([line], delimiter=separator, skipinitialspace=is_spaced), [])
            if export := export_with_columns(tuple(columns)):
                table = TableHeader(number, separator, is_spaced, columns, export)
                if _rows_fit(table, "".join(below)):
                    return table
    return None


def _rows_fit(table: TableHeader, text: str) -> bool:
    rows = sample_rows(text, table.separator, table.is_spaced)
    if not text.endswith("\n"):
        # The sample can end inside a row.
        rows = rows[:-1]
    fitting = sum(_record_in(row, table) is not None for row in rows)
    return 2 * fitting > len(rows) or (not rows and table.title_lines == 0)


def sample_rows(text: str, separator: str, is_spaced: bool = False) -> list[list[str]]:
    rows = csv.reader(
        io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=is_spaced
    )
    return list(islice(filter(any, rows), _SAMPLE_ROWS))


def records_in_table(lines: Iterator[str], table: TableHeader, gaps: list[str]) -> Iterator[Record]:
    """Text that is no row of the table is passed on as it stands, so that none is lost."""
    for title in islice(lines, table.title_lines):
        if not _EXCEL_HINT.match(title):
            yield Record(title.rstrip(f"{table.separator}\n"))
    has_rows = False
    for cells, source in _rows(lines, table, gaps):
        if cells == table.columns or not any(cells):
            continue
        record = _record_in(cells, table)
        has_rows = has_rows or bool(record and record.text)
        if record and record.time is None and not gaps and (stamp := _time_cell(cells, table)):
            gaps.append(
                f"has times such as {stamp[:40]!r}, so its order is unknown; export them as ISO 8601"
            )
        if record and record.time and _SERIAL_DAYS[0] < record.time < _SERIAL_DAYS[1]:
            record.time = round((record.time - _SERIAL_DAY_OF_THE_EPOCH) * 86_400, 3)
        yield record or Record(source.removesuffix("\n"))
    if not has_rows:
        raise MalformedLogError("is an export with no log text in it")


def _time_cell(cells: list[str], table: TableHeader) -> str:
    row = dict(zip(table.columns, cells, strict=False))
    return next(
        (row[name] for name in table.export.time if re.search(r"\d", row.get(name, ""))), ""
    )


def _rows(
    lines: Iterable[str], table: TableHeader, gaps: list[str]
) -> Iterator[tuple[list[str], str]]:
    """Each row's cells, and the text that they came from."""
    taken: list[str] = []
    has_ended = False

    def remembered() -> Iterator[str]:
        nonlocal has_ended
        for line in lines:
            taken.append(line)
            yield line
        has_ended = True

    csv.field_size_limit(max(csv.field_size_limit(), LONGEST_ROW))
    rows = csv.reader(remembered(), delimiter=table.separator, skipinitialspace=table.is_spaced)
    try:
        for cells in rows:
            # The reader looks past the last line of a row only while a quote is open.
            if has_ended:
                gaps.append("is a CSV export that is cut short inside a quoted cell")
            yield cells, "".join(taken)
            taken.clear()
    except csv.Error as error:
        line = rows.line_num + table.title_lines
        raise MalformedLogError(f"is a CSV export broken at line {line} ({error})") from None


def _record_in(cells: list[str], table: TableHeader) -> Record | None:
    """A row of another width counts if its time is in place."""
    width = len(table.columns)
    row = dict(zip(table.columns, cells, strict=False))
    if any(cells[width:]) and table.columns[-1] in table.export.text:
        # The text holds separators, and was not quoted.
        row[table.columns[-1]] = table.separator.join(cells[width - 1 :])
    record = record_of(row, table.export)
    is_whole = len(cells) >= width and not any(cells[width:])
    return record if is_whole or record.time else None
