"""Gives a command the questions' own flags, and their part of its help.

Importing the questions, or even their types, would make --help three times as slow. So
`make generate` writes what is needed of them to question_options.json.
"""

import inspect
import json
import textwrap
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, TypeVar

import typer

Command = TypeVar("Command", bound=Callable[..., None])

OPTIONS_FILE = Path(__file__).with_suffix(".json")
_STORED = ("NAME, dr/NAME", "The answer in a stored DiagnosisRequest.")
_TABLE_WIDTH = 78


def with_question_options(command: Command) -> Command:
    """The command gets the flags' values in its **settings, and the table at {WHAT} in its help."""
    options = json.loads(OPTIONS_FILE.read_text(encoding="utf-8"))
    signature = inspect.signature(command)
    own = [each for each in signature.parameters.values() if each.kind is not each.VAR_KEYWORD]
    added = [_parameter(name, flag) for name, flag in options["flags"].items()]
    parameters = [*own, *added]
    command.__signature__ = signature.replace(parameters=parameters)  # type: ignore[attr-defined]
    command.__annotations__ = {each.name: each.annotation for each in parameters}
    table = _table([("WHAT", "Tells"), *options["questions"].items(), _STORED])
    command.__doc__ = (inspect.getdoc(command) or "").replace("{WHAT}", table)
    return command


def _parameter(name: str, flag: dict[str, str]) -> inspect.Parameter:
    annotation: Any = Annotated[
        str | None, typer.Option(metavar=flag["metavar"], help=flag["help"])
    ]
    return inspect.Parameter(
        name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation
    )


def _table(rows: list[tuple[str, str]]) -> str:
    margin = max(len(words) for words, _ in rows) + 2
    return "\n".join(
        textwrap.fill(
            description,
            _TABLE_WIDTH,
            initial_indent=words.ljust(margin),
            subsequent_indent=" " * margin,
        )
        for words, description in rows
    )
