"""`gputriage diagnose`."""

from typing import Annotated

import typer

from gputriage.cli.options import Format, FormatOption


def diagnose(
    files: Annotated[
        list[str],
        typer.Option(
            "--filename",
            "-f",
            metavar="FILE",
            help="A file or folder of backends, requests and Secrets, or - for standard input. "
            "May be repeated.",
        ),
    ],
    output: FormatOption = Format.TEXT,
) -> None:
    """Answer the requests in files, with no operator.

    It exits with 1 if a failOn is met, with 2 on bad input, and with 3 if any verdict is UNKNOWN.
    """
    import asyncio

    from gputriage.cli.batch import answer
    from gputriage.cli.exits import exit_code_of
    from gputriage.cli.manifests import load_manifests
    from gputriage.cli.output import print_requests, spinner

    manifests = load_manifests(files)
    with spinner(lambda: "Diagnosing"):
        answered = asyncio.run(answer(manifests))
    print_requests(answered, output)
    raise typer.Exit(exit_code_of(answered))
