"""Recognises a table or JSON of an unknown layout, in which an error could go unseen."""

import re
from collections import Counter
from collections.abc import Sequence

from gputriage import lazy_re
from gputriage.logs.streams.documents import is_a_document
from gputriage.logs.streams.exports import is_a_programs_own, parsed
from gputriage.logs.streams.tables import SEPARATORS, sample_rows

_ADVICE = "export the lines as plain text, or name their field `message`"
_TABLE_FILE = lazy_re.compile(r"\.[ct]sv(?:\.\w{2,3})?$", re.IGNORECASE)
_TIME_CELL = lazy_re.compile(r"(?=.{0,30}\d:\d\d:\d\d)[-\d/.:+, TZAPM]{16,36}(?<! )|\d{10,19}")
# Python's logging puts a comma before its milliseconds.
_LOGGER_TIME = lazy_re.compile(r"\d\d:\d\d:\d\d,\d{3}\b")
_JSON_ROW = lazy_re.compile(r'\s*(?:\{\s*"|\[[\d.]+, ?")')
_SENTENCE = lazy_re.compile(r'"[^" ]{0,200}+ [^" ]{1,200}+ [^"]{1,2000}+"\s?[,}\]]')
_SAMPLE = 8192
# What logs say, and metrics and settings do not: a level before words, an exception or a step.
_LOG_TEXT = lazy_re.compile(
    r"\b(?:INFO|WARNING|WARN|ERROR)\b[-\]:|,;\t\" ]{1,6}[^\s\"]{1,80} \S"
    r"|Traceback \(most recent call last\)|[a-zA-Z](?:Error|Exception): \S"
    r"|\b(?i:step|iteration|epoch):? {1,9}\d.{0,80}\bloss\b"
)
_TIME_OF_DAY = lazy_re.compile(r"\d:\d\d:\d\d")


def unknown_layout(name: str, head: str, lines: Sequence[str]) -> str | None:
    """The cause of a gap, for the start of a log that no export or wrapper fits."""
    lines = [line for line in lines if line.strip()]
    rows = [line for line in lines if _JSON_ROW.match(line) and line.rstrip()[-1] in "}],"]
    if 2 * len(rows) > len(lines) > 1:
        # Lines of figures are a program's metrics, and hold no error to miss.
        unknown = [row for row in rows if _SENTENCE.search(row, 0, _SAMPLE) and not _is_own(row)]
        is_unknown = 2 * len(unknown) > len(rows)
    else:
        is_unknown = is_a_document(head)
    if is_unknown:
        return f"is JSON of an unknown layout; {_ADVICE}"
    if _TABLE_FILE.search(name) or any(_is_a_table(head[:_SAMPLE], each) for each in SEPARATORS):
        return f"is a table with no known column of log text; {_ADVICE}"
    return None


def unread_log_text(name: str, head: str) -> str | None:
    """The cause of a gap, for a data file in a folder that no export fits."""
    if not _LOG_TEXT.search(head):
        return None
    if _TABLE_FILE.search(name):
        return f"is a table with no known column of log text; {_ADVICE}"
    # An evaluation's results quote exceptions too, but have no times.
    return f"is JSON of an unknown layout; {_ADVICE}" if _TIME_OF_DAY.search(head) else None


def _is_own(line: str) -> bool:
    row = parsed(line)
    return row is not None and is_a_programs_own(row)


def _is_a_table(text: str, separator: str) -> bool:
    """Most rows have one width, and a column that holds nothing but a time."""
    if separator not in text or (separator == "," and _LOGGER_TIME.search(text)):
        return False
    rows = sample_rows(text, separator)
    widths = Counter(map(len, rows))
    width = max(widths, key=widths.__getitem__, default=0)
    if width < 2 or widths[width] < max(3, 0.8 * len(rows)):
        return False
    fitting = [row for row in rows if len(row) == width]
    # Loggers also part their fields with bars, and print no header.
    if separator == "|" and re.search(r"\d", "".join(fitting[0])):
        return False
    return any(
        2 * sum(1 for cell in column if _TIME_CELL.fullmatch(cell)) > len(column)
        for column in zip(*fitting, strict=True)
    )
