"""Reads a request from the cluster, once the operator has answered it."""

import asyncio
import time

from pydantic import ValidationError

from gputriage.cli.exits import CommandError
from gputriage.model.request import DiagnosisRequest
from gputriage.model.validation import describe_error
from gputriage.transport.kube_client import REQUESTS, Kube

_FIRST_PAUSE_SECONDS, _LONGEST_PAUSE_SECONDS = 0.015, 0.3


async def read_stored(
    kube: Kube, namespace: str, name: str, wait: float
) -> DiagnosisRequest | None:
    """Waits up to `wait` seconds for an answer, then returns the request, or None if it is absent."""
    deadline, pause = time.monotonic() + wait, _FIRST_PAUSE_SECONDS
    while body := await kube.get(REQUESTS, name, namespace):
        try:
            request = DiagnosisRequest.model_validate(body)
        except ValidationError as error:
            why = describe_error(error)
            raise CommandError(
                f"{name}: {why}; is this gputriage older than the operator?"
            ) from None
        is_current = request.status.observed_generation == request.metadata.generation
        if (is_current and not request.awaits_a_rerun) or time.monotonic() >= deadline:
            return request
        await asyncio.sleep(pause)
        pause = min(pause * 1.2, _LONGEST_PAUSE_SECONDS)
    return None
