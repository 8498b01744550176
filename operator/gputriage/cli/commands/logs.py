"""`gputriage logs`."""

import json
import sys
from typing import Annotated

import typer
import yaml

from gputriage.cli.output import Format, FormatOption, spinner, stdout_console
from gputriage.cli.report.markdown import as_markdown
from gputriage.cli.report.terminal import print_report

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
    """Find the first cause of a failure, and the training's progress, in local logs.

    Exits with 0 whatever it finds, or 2 if a file cannot be read.
    """
    from gputriage.cli.logreport import analyse_files
    from gputriage.cli.report.logs import compose

    with spinner("Reading the logs"):
        result = analyse_files(files)
    if any("\ufffd" in quote.text for finding in result.findings for quote in finding.evidence):
        print(_UNREADABLE, file=sys.stderr)
    if output is Format.TEXT:
        print_report(compose(result, len(files)), stdout_console())
    elif output is Format.MARKDOWN:
        sys.stdout.write(as_markdown(compose(result, len(files))))
    elif output is Format.JSON:
        print(json.dumps(result.to_json(), indent=2))
    else:
        yaml.safe_dump(result.to_json(), sys.stdout, sort_keys=False, allow_unicode=True)
