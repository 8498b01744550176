"""Fills the templates. Every value that they print is cleaned of secrets, and then escaped."""

import re
from collections.abc import Sequence
from itertools import groupby

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from gputriage import __version__
from gputriage.cli.report.page import geometry
from gputriage.cli.report.pasting import is_a_command
from gputriage.questions.blocks import CAUTION, NOT_READ, Block, Sheet, Table
from gputriage.redaction import clean

# The class that gives a verdict or a rating its colour and its sign.
_MOODS = {
    **dict.fromkeys(("STUCK", "HUNG", "FAILED", "Failed", "Critical"), "bad"),
    **dict.fromkeys(("DEGRADED", "QUEUED", "Warning"), "warn"),
    **dict.fromkeys(("HEALTHY", "SUCCEEDED", "FINISHED", "Succeeded", "Finished", "OK"), "good"),
    **dict.fromkeys(("UNKNOWN", "UNRESOLVED", "NO ANSWER", "Unknown", "Unresolved"), "unsure"),
}
# Only these columns hold verdicts. Elsewhere, the same word may be somebody's name for a job.
_VERDICT_COLUMNS = ("VERDICT", "RATING", "OUTCOME")
_SECTION_CLASSES = {CAUTION: "limit", NOT_READ: "limit", "Evidence": "quotes", "Next": "next"}
_A_NUMBER = re.compile(r"(at least )?[-\d.,/?]+%?|")
_LONGEST_SHORT_CELL = 24


def as_html(reports: Sequence[Sequence[Block]]) -> str:
    environment = Environment(
        loader=PackageLoader("gputriage.cli.report.page"),
        autoescape=True,
        finalize=_cleaned,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.globals.update(
        geometry=geometry,
        moods=_MOODS,
        section_classes=_SECTION_CLASSES,
        column_classes=_column_classes,
        runs_of=_runs_of,
        is_a_command=is_a_command,
        # Several reports stand under one heading, so theirs are a level lower.
        level=1 if len(reports) == 1 else 2,
    )
    return environment.get_template("page.html").render(reports=reports, version=__version__)


def _cleaned(value: object) -> object:
    # A stored status can hold any text. Markup is what a macro has already rendered.
    is_text = isinstance(value, str) and not isinstance(value, Markup)
    return clean(str(value), 2048) if is_text else value


def _runs_of(blocks: Sequence[Block]) -> list[tuple[str, list[Block]]]:
    """Neighbours of one kind, with the kind's name."""
    shown = (block for block in blocks if not isinstance(block, Sheet))
    return [(kind.__name__, list(run)) for kind, run in groupby(shown, key=type)]


def _column_classes(table: Table) -> list[str]:
    def class_of(index: int) -> str:
        cells = [row[index] for row in table.rows]
        if table.columns[index] in _VERDICT_COLUMNS:
            return "verdicts"
        if index and all(map(_A_NUMBER.fullmatch, cells)):
            return "number"
        return "short" if all(len(cell) <= _LONGEST_SHORT_CELL for cell in cells) else "long"

    return [class_of(index) for index in range(len(table.columns))]
