"""Asks the operator, which may see more than the user can, through a short-lived request."""

import asyncio
import contextlib
import secrets
from collections.abc import Awaitable, Callable, Sequence
from typing import NamedTuple

from gputriage.cli.asking.inquiry import Inquiry
from gputriage.cli.asking.installation import Installation
from gputriage.cli.asking.stored import read_stored
from gputriage.model.reasons import Reason
from gputriage.model.request import ANSWERED_BY_ANNOTATION, DiagnosisRequest
from gputriage.registry import PLATFORMS
from gputriage.transport.kube_client import REQUESTS, Kube
from gputriage.transport.kube_login import KubeError

# Cleans up a request that we could not delete, as after kill -9.
_TTL_SECONDS = 60
NO_OPERATOR = "there is none, or the namespace does not exist"
_REFUSALS = {
    403: "you may not create a DiagnosisRequest in this namespace",
    404: NO_OPERATOR,
    400: "its CRD is too old for this question",
    422: "its CRD is too old for this question",
}
# JobNotFound also hides a job that the backend's access rules keep from this namespace.
_WORTH_A_LOCAL_TRY = (Reason.ACCESS_DENIED, Reason.BACKEND_NOT_FOUND, Reason.JOB_NOT_FOUND)
_VENDOR_PLATFORMS = [each.key for each in PLATFORMS if not each.is_native]


class OperatorWait(NamedTuple):
    """How long to wait for the operator, and what to do while it works."""

    seconds: float
    meanwhile: Callable[[], None] = lambda: None


class OperatorDeclinedError(Exception):
    def __init__(self, why: str, answer: DiagnosisRequest | None = None) -> None:
        super().__init__(why)
        self.answer = answer


class _UnansweredError(OperatorDeclinedError):
    """The operator is down, so asking from another namespace would only double the wait."""


async def ask_the_operator(
    kube: Kube, inquiry: Inquiry, installation: Installation, wait: OperatorWait
) -> DiagnosisRequest:
    """Asks from the operator's own namespace if the user may, since requests there see everything."""
    namespaces = [installation.namespace, kube.namespace]
    if not installation.is_native and inquiry.is_about_the_usual_project:
        # On such a platform, only the access rules say which project a namespace means.
        namespaces.reverse()
    declined: list[OperatorDeclinedError] = []
    for namespace in dict.fromkeys(namespaces):
        try:
            return await _ask_from(namespace, kube, inquiry, installation, wait)
        except _UnansweredError:
            raise
        except OperatorDeclinedError as error:
            declined.append(error)
    if installation.is_native and kube.login.namespace not in namespaces:
        # The access rules may let the user's own namespace see the one given with -n.
        with contextlib.suppress(OperatorDeclinedError):
            answer = await _ask_from(kube.login.namespace, kube, inquiry, installation, wait)
            if answer.status.platform not in _VENDOR_PLATFORMS:
                return answer
    raise next((each for each in reversed(declined) if each.answer), declined[-1])


async def _ask_from(
    namespace: str, kube: Kube, inquiry: Inquiry, installation: Installation, wait: OperatorWait
) -> DiagnosisRequest:
    backend, checks = installation.backend_name, installation.checks
    guesses, answer = [], None
    if installation.is_native:
        guesses = inquiry.requests(backend, kube.namespace, checks, is_native=True)
        answer = await _first_found(kube, namespace, guesses, wait)
    if answer is None or answer.status.platform in _VENDOR_PLATFORMS:
        requests = inquiry.requests(backend, None, checks, is_native=False)
        if not requests:
            raise OperatorDeclinedError(
                f"its backend {backend} calls every workload a job; type job/NAME for one"
            )
        if answer is None or requests[0].spec != guesses[0].spec:
            answer = await _first_found(kube, namespace, requests, wait)
    if answer.status.reason in _WORTH_A_LOCAL_TRY:
        raise OperatorDeclinedError(answer.status.summary or "", answer)
    return answer


async def _first_found(
    kube: Kube, namespace: str, requests: Sequence[DiagnosisRequest], wait: OperatorWait
) -> DiagnosisRequest:
    answers = []
    for request in requests:
        answers.append(await _ask(kube, namespace, request, wait))
        if answers[-1].status.reason != Reason.JOB_NOT_FOUND:
            return answers[-1]
    return answers[0]


async def _ask(
    kube: Kube, namespace: str, request: DiagnosisRequest, wait: OperatorWait
) -> DiagnosisRequest:
    # Named here, so that it can be deleted even if the reply to its creation is lost.
    name = f"ask-{request.metadata.name}-{secrets.token_hex(4)}"
    body = {
        "apiVersion": request.api_version,
        "kind": request.kind,
        "metadata": {"name": name, "annotations": request.metadata.annotations},
        "spec": request.spec.model_dump(mode="json", exclude_defaults=True)
        | {"ttlSecondsAfterFinished": _TTL_SECONDS},
    }
    creation = asyncio.create_task(kube.create(REQUESTS, namespace, body))
    try:
        await asyncio.shield(creation)
        wait.meanwhile()
        answered = await read_stored(kube, namespace, name, wait.seconds)
    except KubeError as error:
        if error.status in (None, 401):
            raise
        raise OperatorDeclinedError(_REFUSALS.get(error.status or 0, str(error))) from None
    finally:
        await _delete(kube, namespace, name, creation)
    if not (answered and answered.status.verdict):
        raise _UnansweredError(f"it gave no answer in {wait.seconds:g}s")
    return answered.annotated({ANSWERED_BY_ANNOTATION: "operator"})


async def _delete(kube: Kube, namespace: str, name: str, creation: Awaitable[bool]) -> None:
    try:
        await creation
    except KubeError as error:
        if error.status in _REFUSALS:
            return
    with contextlib.suppress(KubeError):
        await kube.call("DELETE", REQUESTS.path(namespace, name))
