"""`gputriage diagnose`."""

import asyncio
from collections.abc import Sequence
from typing import Annotated

import typer

from gputriage.cli.exits import ExitCode
from gputriage.cli.manifests import Manifests, load_manifests
from gputriage.cli.output import AnsweredRequest, Format, FormatOption, print_requests, spinner
from gputriage.model.reasons import Verdict
from gputriage.model.request import DiagnosisRequest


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

    Exits with 0, or 1 if a failOn is met, 2 on bad input, 3 if any verdict is UNKNOWN.
    """
    manifests = load_manifests(files)
    with spinner("Diagnosing"):
        answered = asyncio.run(answer(manifests))
    print_requests(answered, output)
    raise typer.Exit(_exit_code(answered))


async def answer(manifests: Manifests) -> list[DiagnosisRequest]:
    from gputriage.engine import Engine
    from gputriage.engine.children import missing_children

    async def answer_one(request: DiagnosisRequest) -> DiagnosisRequest:
        status = (await engine.ask(request)).status
        children = map(DiagnosisRequest.model_validate, missing_children(request, status).values())
        return AnsweredRequest(
            metadata=request.metadata,
            spec=request.spec,
            status=status,
            children=list(await asyncio.gather(*map(answer_one, children))) or None,
        )

    async with Engine(manifests.read_secret, find_backend=manifests.find_backend) as engine:
        return await asyncio.gather(*map(answer_one, manifests.requests))


def _exit_code(answered: Sequence[DiagnosisRequest]) -> ExitCode:
    verdicts = [(request.spec, request.status.verdict or Verdict.UNKNOWN) for request in answered]
    if any(verdict is Verdict.UNKNOWN for _, verdict in verdicts):
        return ExitCode.NO_ANSWER
    return ExitCode.FAILED if any(spec.fails_on(v) for spec, v in verdicts) else ExitCode.OK
