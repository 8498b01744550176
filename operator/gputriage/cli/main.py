"""The entry points."""

import sys

import typer

from gputriage.cli.commands.run import run
from gputriage.cli.exits import CommandError

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, no_args_is_help=True)
app.command()(run)


@app.callback()
def _root() -> None:
    """Say whether a GPU pool is stuck or merely full."""


def main() -> None:
    try:
        app(prog_name="gputriage")
    except CommandError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(error.code)
