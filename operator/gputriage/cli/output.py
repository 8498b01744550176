"""Prints answered requests in the format that was asked for."""

import contextlib
import json
import os
import sys
from collections.abc import Iterator, Sequence
from enum import StrEnum, auto
from typing import Annotated

import typer
import yaml
from rich.console import Console

from gputriage.cli.report.markdown import as_markdown
from gputriage.cli.report.terminal import print_report
from gputriage.model.request import DiagnosisRequest

_WIDTH_WITHOUT_TERMINAL = 100


class Format(StrEnum):
    TEXT = auto()
    JSON = auto()
    YAML = auto()
    MARKDOWN = auto()


class AnsweredRequest(DiagnosisRequest):
    # With no API server to hold a watch's children, they are shown with it.
    children: Sequence[DiagnosisRequest] | None = None


FormatOption = Annotated[
    Format, typer.Option("--output", "-o", case_sensitive=False, help="The output format.")
]


def stdout_console() -> Console:
    console = Console(highlight=False)
    if not console.is_terminal and "COLUMNS" not in os.environ:
        console.width = _WIDTH_WITHOUT_TERMINAL
    return console


def print_requests(requests: Sequence[DiagnosisRequest], output: Format) -> None:
    # Imported here: it loads every question and platform, which `--help` need not wait for.
    from gputriage.cli.report.compose import compose

    reports = [
        compose(each)
        for request in requests
        for each in (request, *(getattr(request, "children", None) or ()))
    ]
    if output is Format.TEXT:
        console = stdout_console()
        for index, report in enumerate(reports):
            console.line(2 if index else 0)
            print_report(report, console)
    elif output is Format.MARKDOWN:
        sys.stdout.write("\n".join(map(as_markdown, reports)))
    else:
        document = {"items": [request.to_json() for request in requests]}
        if output is Format.JSON:
            print(json.dumps(document, indent=2))
        else:
            yaml.safe_dump(document, sys.stdout, sort_keys=False, allow_unicode=True)


@contextlib.contextmanager
def spinner(message: str) -> Iterator[None]:
    console = Console(stderr=True)
    with console.status(message) if console.is_terminal else contextlib.nullcontext():
        yield
