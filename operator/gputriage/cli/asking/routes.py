"""Chooses who answers: a stored request, the operator, or the engine here."""

import asyncio
import os
import shlex
import signal
import sys
from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from gputriage.backends.base import utc_now
from gputriage.cli.asking.inquiry import WHAT_TO_TYPE, Inquiry
from gputriage.cli.asking.locally import first_found, local_at
from gputriage.cli.asking.place import Place
from gputriage.cli.asking.stored import read_stored
from gputriage.cli.asking.through_operator import NO_OPERATOR, DeclinedError, ask_the_operator
from gputriage.cli.exits import CommandError, ExitCode, exit_code_of
from gputriage.cli.options import Format
from gputriage.cli.output import print_answer, print_requests, spinner
from gputriage.controller.kube import Kube
from gputriage.engine import Engine
from gputriage.model.reasons import Reason
from gputriage.model.request import DECLINED_ANNOTATION, DiagnosisRequest
from gputriage.redaction import clean
from gputriage.rules.wording import count
from gputriage.transport.kube_login import KubeError


def answer_and_print(
    inquiry: Inquiry,
    place: Place,
    output: Format,
    wait: float,
    *,
    local: bool = False,
    save: str | None = None,
) -> ExitCode:
    is_local = local or save is not None or place.describes_a_backend
    asking = _Asking(inquiry, place, wait, save)
    for flag in inquiry.idle_flags:
        print(f"warning: {flag} has no effect on this question", file=sys.stderr)
    try:
        with spinner(asking.progress):
            request = asyncio.run(_until_signalled(asking.locally if is_local else asking.anyhow))
    except KubeError as error:
        raise CommandError(str(error)) from None
    if asking.is_stored:
        print_requests([request], output, place.flags)
        if request.status.verdict and inquiry.fails_on(request.status.verdict):
            return ExitCode.FAILED
        return ExitCode.OK if request.status.verdict else ExitCode.NO_ANSWER
    print_answer(request, output, place.flags)
    if save is not None:
        print(
            f"Saved. Read it before you share it; to judge it again: gputriage replay {shlex.quote(save)}",
            file=sys.stderr,
        )
    return exit_code_of([request])


async def _until_signalled(work: Callable[[], Awaitable[DiagnosisRequest]]) -> DiagnosisRequest:
    """A closed terminal or a kill ends it as Ctrl-C does, so that it cleans up."""

    def stop(number: int) -> None:
        received.append(number)
        task.cancel()

    received: list[int] = []
    task = asyncio.ensure_future(work())
    for number in (signal.SIGTERM, signal.SIGHUP) if os.name == "posix" else ():
        asyncio.get_running_loop().add_signal_handler(number, stop, number)
    try:
        return await task
    except asyncio.CancelledError:
        if received:
            sys.exit(128 + received[0])
        raise


@dataclass
class _Asking:
    inquiry: Inquiry
    place: Place
    wait: float
    save: str | None
    is_stored: bool = False
    engine: Engine | None = None

    def progress(self) -> str:
        if self.engine is None:
            return "Asking"
        calls = sum(each.total() for each in list(self.engine.calls.values()))
        return f"Reading: {count(calls, 'call')} so far"

    async def anyhow(self) -> DiagnosisRequest:
        async with self.place.kube() as kube:
            if stored := await self._stored(kube):
                self.is_stored = True
                return stored
            try:
                return await ask_the_operator(
                    kube, self.inquiry, self.place.backend_name, self.wait
                )
            except DeclinedError as error:
                declined = error
            except KubeError as error:
                declined = DeclinedError(str(error))
        return await self._in_place_of_the_operator(declined)

    async def _stored(self, kube: Kube) -> DiagnosisRequest | None:
        name, is_a_question = self.inquiry.stored_name, self.inquiry.question is not None
        try:
            stored = await read_stored(kube, name, self.wait) if name else None
        except KubeError as error:
            if is_a_question:
                return None
            raise CommandError(f"{error}{self._hint() if error.status == 403 else ''}") from None
        if stored or is_a_question:
            return stored
        missing = f"the namespace {kube.namespace} has no DiagnosisRequest named {name}"
        raise CommandError(missing + self._hint())

    def _hint(self) -> str:
        words = self.inquiry.words
        return (
            ""
            if words.name
            else f". For a workload, type job/{words.kind}. You can ask about: {WHAT_TO_TYPE}"
        )

    async def _in_place_of_the_operator(self, declined: DeclinedError) -> DiagnosisRequest:
        theirs = declined.answer
        try:
            ours = await self.locally()
        except CommandError as error:
            if theirs and theirs.status.reason != Reason.BACKEND_NOT_FOUND:
                return theirs
            raise CommandError(f"the operator did not answer ({declined}), and {error}") from None
        if theirs and theirs.status.reason == Reason.JOB_NOT_FOUND and not ours.status.has_answer:
            return theirs
        if str(declined) == NO_OPERATOR:
            return ours
        return ours.annotated({DECLINED_ANNOTATION: clean(str(declined))})

    async def locally(self) -> DiagnosisRequest:
        if self.inquiry.question is None:
            flags = "--local, --save, -f, --pool-label and --prometheus"
            raise CommandError(f"{flags} are not for a stored request{self._hint()}")
        local = await local_at(self.place)
        requests = await local.requests(self.inquiry)
        if self.save is None:
            self.engine = local.engine()
            async with self.engine:
                return await first_found(self.engine, requests)

        from gputriage.cli.saved.file import write_saved
        from gputriage.cli.saved.recording import Recorder
        from gputriage.cli.saved.replay import replayed

        recorder = Recorder(local.backend, local.open, utc_now())
        self.engine = local.engine(lambda: recorder.now, recorder.open)
        async with self.engine:
            saved = recorder.saved(await first_found(self.engine, requests))
        write_saved(self.save, saved)
        # Judged from the redacted evidence, so that a replay prints just the same.
        return await replayed(saved)
