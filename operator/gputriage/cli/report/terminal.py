"""Prints a report. Rich adds colour on a terminal only."""

import os
from collections.abc import Sequence
from itertools import groupby

from rich import table
from rich.console import Console, RenderableType
from rich.text import Text

from gputriage.cli.report.pasting import is_a_command
from gputriage.questions.blocks import (
    Block,
    Footnote,
    Headline,
    Link,
    ReportSection,
    Table,
    TextBlock,
)
from gputriage.redaction import clean

_WIDTH_WITHOUT_TERMINAL, _NARROWEST_TEXT = 100, 20
_STYLES = {
    **dict.fromkeys(("STUCK", "HUNG", "FAILED", "Critical"), "bold red"),
    **dict.fromkeys(("DEGRADED", "QUEUED", "Warning"), "yellow"),
    **dict.fromkeys(("HEALTHY", "SUCCEEDED", "OK"), "green"),
    "UNKNOWN": "magenta",
}


def _text(words: str, style: str = "") -> Text:
    # A stored status can hold any text, so it is cleaned again here.
    return Text(clean(words, 2048), style=style or _STYLES.get(words, ""))


def print_reports(reports: Sequence[Sequence[Block]]) -> None:
    console = Console(highlight=False)
    if not console.is_terminal and "COLUMNS" not in os.environ:
        console.width = _WIDTH_WITHOUT_TERMINAL
    for index, report in enumerate(reports):
        console.line(2 if index else 0)
        print_report(report, console)


def print_report(blocks: Sequence[Block], console: Console) -> None:
    printable = [block for block in blocks if isinstance(block, TextBlock)]
    for index, (kind, group) in enumerate(groupby(printable, key=_layout)):
        if index and kind is not Footnote:
            console.print()
        run = list(group)
        if kind is ReportSection:
            _print_sections([b for b in run if isinstance(b, ReportSection | Link)], console)
            continue
        for place, block in enumerate(run):
            if isinstance(block, Headline):
                _print(Text("  ").join([_text(block.verdict), _text(block.title, "bold")]), console)
                _print(_text(block.summary), console)
            elif isinstance(block, Table):
                console.line(1 if place else 0)
                _print(_table(block), console)
            elif isinstance(block, Footnote):
                _print(_text(block.text, "dim"), console)


def _layout(block: TextBlock) -> type:
    """A link lines up with the sections before it."""
    return ReportSection if isinstance(block, Link) else type(block)


def _print(renderable: RenderableType, console: Console) -> None:
    """Prints without the trailing spaces that Rich pads lines with."""
    with console.capture() as captured:
        console.print(renderable)
    for line in captured.get().splitlines():
        console.file.write(line.rstrip() + "\n")


def _table(block: Table) -> table.Table:
    rendered = table.Table(box=None, pad_edge=False, header_style="dim")
    for column in block.columns:
        rendered.add_column(column, overflow="fold")
    for row in block.rows:
        rendered.add_row(*map(_text, row))
    return rendered


def _print_sections(sections: Sequence[ReportSection | Link], console: Console) -> None:
    margin = max(len(section.label) for section in sections) + 2
    for section in sections:
        label = section.label
        for line in [section.url] if isinstance(section, Link) else section.lines:
            text = _text(line)
            # A command or a URL stays on one line, so that it can be pasted.
            is_unbroken = isinstance(section, Link) or is_a_command(line)
            width = max(console.width - margin, _NARROWEST_TEXT)
            for part in [text] if is_unbroken else text.wrap(console, width):
                part.rstrip()
                console.print(Text.assemble((label.ljust(margin), "bold"), part), soft_wrap=True)
                label = ""
