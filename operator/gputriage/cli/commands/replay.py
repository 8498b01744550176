"""`gputriage replay`."""

from typing import Annotated

import typer

from gputriage.cli.options import Format, FormatOption


def replay(
    file: Annotated[str, typer.Argument(metavar="FILE", hidden=True)],
    output: FormatOption = Format.TEXT,
    allow_edits: Annotated[
        bool, typer.Option("--allow-edits", help="Take a file that was changed after it was saved.")
    ] = False,
) -> None:
    """Judge again, offline, the evidence that --save kept.

    Exits as the question did, or with 2 if the file is damaged or too new.
    """
    import asyncio

    from gputriage.cli.exits import exit_code_of
    from gputriage.cli.output import print_answer
    from gputriage.cli.saved.file import read_saved
    from gputriage.cli.saved.replay import replayed

    request = asyncio.run(replayed(read_saved(file, allow_edits=allow_edits)))
    print_answer(request, output)
    raise typer.Exit(exit_code_of([request]))
