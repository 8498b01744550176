"""Prints answers in the format that was asked for."""

import contextlib
import json
import os
import sys
from collections.abc import Callable, Iterator, Sequence

import yaml
from rich.console import Console

from gputriage.cli.options import Format
from gputriage.cli.report.compose import compose, compose_with_children
from gputriage.cli.report.markdown import as_markdown
from gputriage.cli.report.pasting import Flags
from gputriage.cli.report.spreadsheet import as_csv, what_csv_cannot_say
from gputriage.cli.report.terminal import print_report
from gputriage.model.request import DiagnosisRequest
from gputriage.questions.blocks import Block, Footnote

_WIDTH_WITHOUT_TERMINAL = 100


def print_as(output: Format, reports: Sequence[Sequence[Block]], document: object) -> None:
    if output is Format.TEXT:
        console = Console(highlight=False)
        if not console.is_terminal and "COLUMNS" not in os.environ:
            console.width = _WIDTH_WITHOUT_TERMINAL
        for index, report in enumerate(reports):
            console.line(2 if index else 0)
            print_report(report, console)
    elif output is Format.MARKDOWN:
        sys.stdout.write("\n".join(map(as_markdown, reports)))
    elif output is Format.HTML:
        # Jinja takes a while to import, and no other format needs it.
        from gputriage.cli.report.page import as_html

        _write_utf8(as_html(reports))
    elif output is Format.CSV:
        _write_utf8(as_csv(reports))
        for warning in what_csv_cannot_say(reports):
            print(f"warning: {warning}", file=sys.stderr)
    elif output is Format.JSON:
        print(json.dumps(document, indent=2))
    else:
        yaml.safe_dump(document, sys.stdout, sort_keys=False, allow_unicode=True)


def _write_utf8(text: str) -> None:
    """A file that declares its encoding must not get the locale's, nor have its line ends changed."""
    sys.stdout.flush()
    sys.stdout.buffer.write(text.encode(errors="replace"))
    sys.stdout.buffer.flush()


def print_answer(request: DiagnosisRequest, output: Format, flags: Flags | None = None) -> None:
    print_as(output, [compose(request, flags)], request.to_json())


def print_requests(
    requests: Sequence[DiagnosisRequest], output: Format, flags: Flags | None = None
) -> None:
    if output is Format.CSV:
        # A watch's own table has a row for each of its children.
        reports = [compose(request, flags) for request in requests]
    else:
        reports = [each for request in requests for each in compose_with_children(request, flags)]
    print_as(output, reports, {"items": [request.to_json() for request in requests]})


def print_dry_runs(requests: Sequence[DiagnosisRequest], output: Format, flags: Flags) -> None:
    note = f"Each of the {len(requests)} workloads was tried alone. Together they may not all fit."
    reports = [compose(request, flags) for request in requests]
    reports[-1].append(Footnote(note))
    print_as(output, reports, {"items": [request.to_json() for request in requests]})
    if output in (Format.JSON, Format.YAML, Format.CSV):
        print(note, file=sys.stderr)


class _LiveText:
    def __init__(self, text: Callable[[], str]) -> None:
        self.__rich__ = text


@contextlib.contextmanager
def spinner(text: Callable[[], str]) -> Iterator[None]:
    """On a terminal only. `text` is called for each frame."""
    console = Console(stderr=True, markup=False)
    with console.status(_LiveText(text)) if console.is_terminal else contextlib.nullcontext():
        yield
