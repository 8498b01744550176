"""The answers' main tables as one CSV file that a spreadsheet opens as it is meant."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime

from gputriage.model.reasons import Verdict
from gputriage.questions.blocks import (
    CAUTION,
    NOT_READ,
    Block,
    Cell,
    Headline,
    ReportSection,
    Sheet,
)
from gputriage.redaction import clean
from gputriage.rules.wording import count

# Without it, Excel reads the file in the system's code page.
_BYTE_ORDER_MARK = "\ufeff"
# Excel's own limit.
_LONGEST_CELL = 32_000
# Where a formula could begin, with a sign in its plain or its full-width form. Where lists are
# separated by semicolons, as in much of Europe, Excel starts a new cell after each of those too.
_SIGN = r"[-=+@\uff0d\uff1d\uff0b\uff20]"
_BEFORE_A_FORMULA = re.compile(rf'^(?=\s*{_SIGN})|(?<=;)(?="*{_SIGN})')
# Names that a spreadsheet would change, by reading them as a number, a date or a time.
_LOOKS_LIKE_A_VALUE = re.compile(
    r"0\d+|\d{12,}|\d+\.\d+|[\d.]+e[-+]?\d+|\d+([-/:]\d+){1,2}"
    r"|(jan|feb|mar|apr|may|jun|jul|aug|sept?|oct|nov|dec)-?\d{1,4}",
    re.IGNORECASE,
)


def as_csv(reports: Sequence[Sequence[Block]]) -> str:
    """Several answers share one table, with all of their columns. No table at all gives no text."""
    sheets = [block for report in reports for block in report if isinstance(block, Sheet)]
    if not sheets:
        return ""
    columns = ["request"] if len(reports) > 1 else []
    columns += dict.fromkeys(column for sheet in sheets for column in sheet.columns)
    file = io.StringIO()
    writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(columns)
    for sheet in sheets:
        for row in sheet.rows:
            cells = {"request": sheet.request, **dict(zip(sheet.columns, row, strict=True))}
            writer.writerow(_value(cells.get(column)) for column in columns)
    return _BYTE_ORDER_MARK + file.getvalue()


def what_csv_cannot_say(reports: Sequence[Sequence[Block]]) -> Iterator[str]:
    """Why a table may be empty, short or out of date, since it has no place for that itself."""
    for headline, *blocks in reports:
        assert isinstance(headline, Headline)
        sheet = next((block for block in blocks if isinstance(block, Sheet)), None)
        answer = f"{headline.verdict} {headline.title}: {headline.summary}"
        warnings = []
        if sheet is None or not sheet.rows:
            warnings.append(f"there are no rows. The answer is {answer}")
        elif headline.verdict == Verdict.UNKNOWN:
            warnings.append(f"the answer is {answer}")
        if sheet and sheet.omitted:
            warnings.append(f"the answer leaves out {count(sheet.omitted, 'more row')}")
        for block in blocks:
            if isinstance(block, ReportSection) and block.label in (CAUTION, NOT_READ):
                warnings += [f"{block.label.lower()}: {line}" for line in block.lines]
        whose = f"{sheet.request if sheet else headline.title}: " if len(reports) > 1 else ""
        yield from (clean(whose + warning, 2048) for warning in warnings)


def _value(cell: Cell) -> str | float:
    match cell:
        case None:
            return ""
        case bool():
            return "TRUE" if cell else "FALSE"
        case datetime():
            # Excel takes this form for a time, and ISO 8601's for text.
            return f"{cell.astimezone(UTC):%Y-%m-%d %H:%M:%S}"
        case str():
            return _kept_as_text(clean(cell, _LONGEST_CELL))
        case _:
            return int(cell) if round(cell, 3) == int(cell) else round(cell, 3)


def _kept_as_text(text: str) -> str:
    if _LOOKS_LIKE_A_VALUE.fullmatch(text):
        return f"'{text}"
    return _BEFORE_A_FORMULA.sub("'", text)
