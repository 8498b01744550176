"""Answers inquiries with engines in this process, and keeps them open from one to the next."""

import contextlib
import time

from gputriage.backends.base import utc_now
from gputriage.cli.asking.inquiry import Inquiry
from gputriage.cli.asking.installation import Installation, answers_to_recall
from gputriage.cli.asking.locally import LocalSetup, first_found, local_at
from gputriage.cli.asking.place import Place
from gputriage.cli.certainty import qualify_local
from gputriage.engine import Engine
from gputriage.model.request import DiagnosisRequest


class OwnEngines:
    def __init__(self, place: Place, save: str | None, stack: contextlib.AsyncExitStack) -> None:
        """`save` is the file of --save. The engines close with `stack`."""
        self._place, self._save, self._open = place, save, stack
        # By the backend's name and settings.
        self._engines: dict[str, Engine] = {}

    @property
    def calls(self) -> int:
        """The spinner reads this from a thread of its own, so the collections are copied first."""
        engines = list(self._engines.values())
        return sum(each.total() for engine in engines for each in list(engine.calls.values()))

    async def answer(self, inquiry: Inquiry, installation: Installation) -> DiagnosisRequest:
        if self._is_for_the_cluster_itself(inquiry, installation):
            installation = Installation()
        local = await local_at(self._place, installation)
        requests = await local.requests(inquiry)
        assert inquiry.question
        recalled = await answers_to_recall(self._place, installation, inquiry.question)
        if self._save is None:
            engine = await self._engine(local)
            engine.recall(*recalled)
            # The workloads of one file are tried against one reading of the cluster.
            fresh_after = 0 if inquiry.workload else time.monotonic()
            return qualify_local(await first_found(engine, requests, fresh_after))

        from gputriage.cli.saved.file import write_saved
        from gputriage.cli.saved.recording import Recorder
        from gputriage.cli.saved.replay import replayed

        recorder = Recorder(local.backend, local.open, utc_now())
        engine = self._engines["recorded"] = local.engine(lambda: recorder.now, recorder.open)
        async with engine:
            engine.recall(*recalled)
            saved = recorder.saved(await first_found(engine, requests))
        saved = saved.model_copy(update={"recalled": recalled})
        write_saved(self._save, saved)
        # Judged from the redacted evidence, so that a replay prints just the same.
        return await replayed(saved)

    async def _engine(self, local: LocalSetup) -> Engine:
        key = local.backend.model_dump_json()
        if key not in self._engines:
            self._engines[key] = await self._open.enter_async_context(local.engine())
        return self._engines[key]

    def _is_for_the_cluster_itself(self, inquiry: Inquiry, installation: Installation) -> bool:
        """What was typed means nothing to the operator's backend, and no backend was named."""
        if installation.is_native or self._place.backend:
            return False
        understood = inquiry.requests(installation.backend_name, None, (), is_native=False)
        return self._place.pool_label is not None or not understood
