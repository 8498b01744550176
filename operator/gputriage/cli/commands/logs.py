"""`gputriage logs`."""

import sys
from typing import Annotated

import typer

from gputriage.cli.options import Format, FormatOption

_UNREADABLE = (
    "warning: a quoted line has bytes that are not UTF-8, shown as \ufffd; "
    "convert the log, as with iconv -f GB18030 -t UTF-8"
)


def logs(
    files: Annotated[
        list[str],
        typer.Argument(
            metavar="FILE...", help="One log a pod, plain or gzip. - is standard input."
        ),
    ],
    output: FormatOption = Format.TEXT,
) -> None:
    """Find the first cause of a failure in local logs.

    It also reads the training's progress. Exits with 0 whatever it finds, or 2 if a file cannot be read.
    """
    from gputriage.cli.logreport import analyse_files
    from gputriage.cli.output import print_as, spinner
    from gputriage.cli.report.logs import compose

    with spinner(lambda: "Reading the logs"):
        result = analyse_files(files)
    if any("\ufffd" in quote.text for finding in result.findings for quote in finding.evidence):
        print(_UNREADABLE, file=sys.stderr)
    print_as(output, [compose(result, len(files))], result.to_json())
