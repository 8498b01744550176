"""Answers from a saved file, as of the time when it was saved."""

from collections.abc import Awaitable, Callable, Collection, Hashable
from typing import Any

from gputriage.cli.certainty import qualify_local
from gputriage.cli.saved.contents import Saved, argument_key, key_of
from gputriage.engine import Engine
from gputriage.evidence.base import from_json
from gputriage.evidence.source_types import evidence_type, evidence_types
from gputriage.evidence.sources import Sources
from gputriage.model.backend import BackendSpec, DiagnosisBackend
from gputriage.model.base import Metadata
from gputriage.model.findings import UnreadableError
from gputriage.model.reasons import Reason
from gputriage.model.request import DiagnosisRequest


class _SavedSource:
    """Stands in for every source, by answering any method from the saved reads."""

    def __init__(self, saved: Saved) -> None:
        self._reads = {read.key: read for read in saved.reads}

    def __getattr__(self, method: str) -> Callable[..., Awaitable[Any]]:
        async def read(*arguments: Hashable) -> Any:
            found = self._reads.get(key_of(method, [argument_key(each) for each in arguments]))
            if found is None:
                raise UnreadableError(Reason.EVIDENCE_MISSING, "it is not in the saved file")
            if found.failure:
                raise UnreadableError(found.failure.reason, found.failure.message)
            return from_json(found.evidence, evidence_type(method))

        return read


class _SavedBackend:
    secrets: Collection[str] = ()

    def __init__(self, saved: Saved) -> None:
        source: Any = _SavedSource(saved)
        offered = {name: source for name in saved.sources if name in evidence_types()}
        self.sources = Sources(**offered, hints=saved.hints)

    async def probe(self) -> str:
        return "a saved file"

    async def close(self) -> None:
        """It holds nothing open."""


async def replayed(saved: Saved) -> DiagnosisRequest:
    async def no_secret(_name: str) -> None:
        return None

    async def find_backend(name: str) -> DiagnosisBackend:
        # The file holds none of the backend's settings: they could name a host, and no rule reads
        # them.
        no_settings: dict[str, Any] = {saved.platform: {}}
        spec = BackendSpec.model_construct(**no_settings)
        return DiagnosisBackend.model_construct(metadata=Metadata(name=name), spec=spec)

    async with Engine(
        no_secret,
        find_backend=find_backend,
        clock=lambda: saved.saved_at,
        open_backend=lambda *_: _SavedBackend(saved),
    ) as engine:
        engine.recall(*saved.recalled)
        outcome = await engine.ask(saved.request)
    return qualify_local(saved.request.model_copy(update={"status": outcome.status}))
