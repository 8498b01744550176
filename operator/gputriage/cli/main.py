"""The entry points."""

import gc
import io
import sys
from typing import Annotated

import typer

from gputriage import __version__
from gputriage.cli.commands.demo import demo
from gputriage.cli.commands.diagnose import diagnose
from gputriage.cli.commands.logs import logs
from gputriage.cli.commands.report import report
from gputriage.cli.commands.run import run
from gputriage.cli.commands.simulate import simulate
from gputriage.cli.exits import CommandError
from gputriage.redaction import one_line


def _new_app() -> typer.Typer:
    return typer.Typer(
        add_completion=False,
        pretty_exceptions_enable=False,
        no_args_is_help=True,
        context_settings={"help_option_names": ["-h", "--help"]},
    )


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"gputriage {__version__}")
        raise typer.Exit


app = _new_app()
for command in (run, diagnose, report, logs, demo, simulate):
    app.command()(command)


@app.callback()
def _root(
    version: Annotated[
        bool,
        typer.Option(
            "--version", callback=_print_version, is_eager=True, help="Print the version."
        ),
    ] = False,
) -> None:
    """Say whether a GPU pool is stuck or merely full."""


def collect_garbage_less_often() -> None:
    """Parsing makes many short-lived objects and no cycles, which the default would rescan."""
    gc.set_threshold(20_000, 10, 10)


def _start(program: typer.Typer, name: str) -> None:
    collect_garbage_less_often()
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Platforms' text can be in any script, whatever the locale.
        sys.stdout.reconfigure(errors="replace")
    try:
        program(prog_name=name)
    except CommandError as error:
        print(f"error: {one_line(str(error))[:2048]}", file=sys.stderr)
        sys.exit(error.code)


def main() -> None:
    _start(app, "gputriage")


def kubectl_triage() -> None:
    plugin = _new_app()
    plugin.command(no_args_is_help=True)(report)
    _start(plugin, "kubectl triage")
