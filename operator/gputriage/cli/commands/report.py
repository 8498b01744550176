"""`gputriage report`, also installed as `kubectl triage`."""

import asyncio
import time
from typing import Annotated

import typer
from pydantic import ValidationError

from gputriage.cli.exits import CommandError, ExitCode
from gputriage.cli.output import Format, FormatOption, print_requests, spinner
from gputriage.model.request import DiagnosisRequest
from gputriage.model.validation import describe_error

_POLL_SECONDS = 0.3


def report(
    name: Annotated[str, typer.Argument(help="The DiagnosisRequest's name.")],
    namespace: Annotated[
        str | None,
        typer.Option("--namespace", "-n", metavar="NS", help="Default: the kubeconfig's."),
    ] = None,
    output: FormatOption = Format.TEXT,
    wait: Annotated[
        float, typer.Option(min=0, metavar="SECONDS", help="How long to wait for an answer.")
    ] = 10,
    kubeconfig: Annotated[str | None, typer.Option(metavar="FILE", help="As in kubectl.")] = None,
    context: Annotated[str | None, typer.Option(metavar="NAME", help="As in kubectl.")] = None,
) -> None:
    """Show a stored request's answer on one screen.

    Exits with 0, or 2 if the request cannot be read, 3 if it has no answer yet.
    """
    # As kubectl does, take "dr/name" too.
    name = name.rpartition("/")[2]
    with spinner("Waiting for the answer"):
        request = asyncio.run(_fetch(name, namespace, wait, kubeconfig, context))
    print_requests([request], output)
    raise typer.Exit(ExitCode.OK if request.status.verdict else ExitCode.NO_ANSWER)


async def _fetch(
    name: str, namespace: str | None, wait: float, kubeconfig: str | None, context: str | None
) -> DiagnosisRequest:
    from gputriage.controller.kube import REQUESTS, connect
    from gputriage.transport.kube_login import KubeError

    deadline = time.monotonic() + wait
    try:
        async with connect(kubeconfig, context) as kube:
            namespace = namespace or kube.namespace
            while body := name and await kube.get(REQUESTS, name, namespace):
                request = DiagnosisRequest.model_validate(body)
                if _is_answered(request) or time.monotonic() >= deadline:
                    return request
                await asyncio.sleep(_POLL_SECONDS)
    except KubeError as error:
        raise CommandError(str(error)) from None
    except ValidationError as error:
        why = describe_error(error)
        raise CommandError(f"{name}: {why}; is this gputriage older than the operator?") from None
    raise CommandError(f"the namespace {namespace} has no DiagnosisRequest named {name}")


def _is_answered(request: DiagnosisRequest) -> bool:
    status = request.status
    is_rerun = request.spec.suspend or request.rerun_token in (None, status.last_handled_rerun)
    return status.observed_generation == request.metadata.generation and is_rerun
