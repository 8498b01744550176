"""One backend in use, and what its requests share."""

import asyncio
from collections import defaultdict
from collections.abc import Awaitable, Callable, Hashable
from typing import Any

from gputriage.backends.base import Environment
from gputriage.engine.cleaning import cap_and_redact
from gputriage.engine.reading import in_time, wrapped
from gputriage.engine.withholding import withhold_output
from gputriage.model.backend import BackendSpec
from gputriage.model.base import Model
from gputriage.model.findings import UnreadableError
from gputriage.model.grant import Grant
from gputriage.model.request import RequestSpec
from gputriage.model.status import Diagnosis
from gputriage.questions.base import Run
from gputriage.registry import open_backend, question_of
from gputriage.transport.sharing import Shared

_TURNS_AT_ONCE, _TURNS_AT_ONCE_A_TENANT = 16, 4


class Connection:
    def __init__(self, spec: BackendSpec, environment: Environment, share_seconds: float) -> None:
        self.spec = spec
        self.backend = open_backend(spec, environment)
        self._clock = environment.clock
        self._reads: Shared[Any] = Shared(share_seconds)
        self._answers: Shared[Diagnosis] = Shared(share_seconds)
        self._memories: dict[type, Any] = {}
        # All at once, runs that make many calls would share the rate limit and run out of time.
        self._turns = asyncio.Semaphore(_TURNS_AT_ONCE)
        # So that one tenant's thousand requests do not stand in front of another's one.
        self._tenants_turns: dict[Grant, asyncio.Semaphore] = defaultdict(
            lambda: asyncio.Semaphore(_TURNS_AT_ONCE_A_TENANT)
        )

    async def close(self) -> None:
        await asyncio.gather(self._answers.close(), self._reads.close())
        await self.backend.close()

    async def diagnose(
        self, spec: RequestSpec, grant: Grant, fresh_after: float, earlier: Model | None
    ) -> Diagnosis:
        question = question_of(spec)
        target, is_rerun = question.target(spec), fresh_after > 0
        key = (question.key, target.model_dump_json(), spec.period, grant, is_rerun)

        async def read(what: Hashable, call: Callable[[], Awaitable[Any]]) -> Any:
            flight = self._reads.start(what, lambda: in_time(call()), fresh_after)
            # An answer is as old as its oldest evidence.
            self._answers.backdate(key, flight.started)
            return await flight.outcome()

        async def ask(other: RequestSpec) -> Diagnosis:
            try:
                return await self.diagnose(other, grant, fresh_after, None)
            except UnreadableError as error:
                return Diagnosis.unknown(error)

        def answer() -> Awaitable[Diagnosis]:
            sources = wrapped(self.backend.sources, read)
            run = Run(
                self._clock(), sources, grant, spec.period, is_rerun, earlier, ask, self._memories
            )
            return question.answer(target, run)

        async def finished() -> Diagnosis:
            if question.takes_turns:
                async with self._tenants_turns[grant], self._turns:
                    diagnosis = await in_time(answer())
            else:
                diagnosis = await answer()
            diagnosis = withhold_output(
                diagnosis, grant, question.project(question.result(diagnosis))
            )
            return cap_and_redact(diagnosis, self.backend.secrets)

        if question.builds_on_earlier:
            return await finished()
        return await self._answers.get(key, finished, fresh_after)
