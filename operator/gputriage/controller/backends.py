"""Tracks the DiagnosisBackends, and probes each platform to keep its Ready condition current."""

import asyncio
import contextlib
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, datetime

import structlog
from pydantic import ValidationError

from gputriage.controller.stored import invalid_spec, is_newer, stored_metadata, stored_status
from gputriage.engine import Engine
from gputriage.engine.conditions import conditions, state_backend
from gputriage.model.backend import BackendStatus, DiagnosisBackend
from gputriage.model.base import Metadata
from gputriage.model.findings import UnreadableError, backend_not_found
from gputriage.model.reasons import Reason
from gputriage.transport.backoff import backoff
from gputriage.transport.kube_client import BACKENDS, Json, Kube
from gputriage.transport.kube_login import KubeError
from gputriage.transport.sharing import Shared

log = structlog.get_logger(__name__)

_PROBE_SECONDS = 300
_PROBE_SECONDS_WHILE_DOWN = 60
_SHORTEST_PROBE_GAP_SECONDS = 5


@dataclass
class _TrackedBackend:
    metadata: Metadata
    backend: DiagnosisBackend | UnreadableError
    status: BackendStatus
    is_ready: bool | None = None
    probe_now: asyncio.Event = field(default_factory=asyncio.Event)
    monitor: asyncio.Task[None] | None = None


class BackendRegistry:
    def __init__(self, kube: Kube, engine: Engine) -> None:
        self._kube, self._engine = kube, engine
        self._known: dict[str, _TrackedBackend] = {}
        self._lookups: Shared[Json | None] = Shared(seconds=1)
        # Called with a backend's name, and whether its spec changed or it merely recovered.
        self.on_change: Callable[[str, bool], None] = lambda *_: None
        # Called with a backend's name and its present spec, or None if it is gone or not valid.
        self.on_spec: Callable[[str, DiagnosisBackend | None], None] = lambda *_: None
        # When each backend last gave an answer, in seconds since the epoch.
        self.last_success: dict[str, float] = {}

    def tracked(self) -> dict[str, Metadata]:
        return {str(known.metadata.uid): known.metadata for known in self._known.values()}

    def get(self, name: str) -> DiagnosisBackend | None:
        known = self._known.get(name)
        return known.backend if known and isinstance(known.backend, DiagnosisBackend) else None

    async def resolve(self, name: str) -> DiagnosisBackend:
        if name not in self._known:
            # One `kubectl apply` creates both objects, and the request's watch event may arrive
            # first.
            with contextlib.suppress(KubeError):
                body = await self._lookups.get(name, lambda: self._kube.get(BACKENDS, name))
                if body and name not in self._known:
                    self.observe(body, announce=False)
        if name not in self._known:
            raise backend_not_found(name)
        backend = self._known[name].backend
        if isinstance(backend, UnreadableError):
            raise UnreadableError(backend.reason, f"the backend {name} is not valid: {backend}")
        return backend

    def observe(self, body: Json, *, announce: bool = True) -> None:
        metadata = stored_metadata(body)
        old = self._known.get(metadata.name)
        if old and not is_newer(metadata, old.metadata):
            return
        status = stored_status(body, BackendStatus)
        backend: DiagnosisBackend | UnreadableError
        try:
            backend = DiagnosisBackend.model_validate({"metadata": metadata, "spec": body["spec"]})
        except ValidationError as error:
            backend = invalid_spec(error)
        if old and old.monitor:
            old.monitor.cancel()
        known = self._known[metadata.name] = _TrackedBackend(metadata, backend, status)
        known.monitor = asyncio.create_task(self._monitor(known))
        self.on_spec(metadata.name, self.get(metadata.name))
        # At start-up, a backend whose current spec was already probed does not count as changed.
        if old or (announce and status.observed_generation != metadata.generation):
            self.on_change(metadata.name, True)

    def forget(self, uid: str) -> None:
        for name, known in list(self._known.items()):
            if known.metadata.uid == uid:
                del self._known[name]
                if known.monitor:
                    known.monitor.cancel()
                self.last_success.pop(name, None)
                self.on_spec(name, None)
                self._engine.forget(name)
                self.on_change(name, True)

    def note_run(self, name: str, *, answered_at: datetime | None) -> None:
        """A run that contradicts the Ready condition brings the next probe forward."""
        if answered_at:
            self.last_success[name] = max(self.last_success.get(name, 0), answered_at.timestamp())
        known = self._known.get(name)
        was_answered = answered_at is not None
        if known and known.is_ready is not None and known.is_ready != was_answered:
            known.probe_now.set()

    async def close(self) -> None:
        monitors = [known.monitor for known in self._known.values() if known.monitor]
        for monitor in monitors:
            monitor.cancel()
        await asyncio.gather(*monitors, self._lookups.close(), return_exceptions=True)

    async def _monitor(self, known: _TrackedBackend) -> None:
        failures = 0
        while True:
            started = time.monotonic()
            failures = 0 if await self._probe(known) else failures + 1
            if failures:
                pause = backoff(failures, first=2, longest=_PROBE_SECONDS_WHILE_DOWN)
            else:
                pause = _PROBE_SECONDS
            known.probe_now.clear()
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(known.probe_now.wait(), pause)
                await asyncio.sleep(started + _SHORTEST_PROBE_GAP_SECONDS - time.monotonic())

    async def _probe(self, known: _TrackedBackend) -> bool:
        if isinstance(known.backend, UnreadableError):
            platform, reason, message = None, known.backend.reason, known.backend.message
        else:
            platform = known.backend.spec.platform
            reason, message = await self._engine.probe(known.backend)
        was_ready, known.is_ready = known.is_ready, reason is Reason.CONNECTED
        if known.is_ready and was_ready is False:
            self.on_change(known.metadata.name, False)

        generation, now = known.metadata.generation or 1, datetime.now(UTC)
        ready = known.status.condition("Ready")
        is_current = ready and (ready.reason, ready.observed_generation) == (reason, generation)
        if is_current and known.status.operator_namespace == self._kube.namespace:
            return known.is_ready
        status = BackendStatus(
            observed_generation=generation,
            platform=platform,
            operator_namespace=self._kube.namespace,
            conditions=conditions(state_backend(reason, message), known.status, generation, now),
        )
        log.info("probed", backend=known.metadata.name, reason=str(reason), message=message)
        try:
            await self._kube.write_status(BACKENDS, known.metadata, status.to_json())
        except KubeError as error:
            log.warning("could not write a status", backend=known.metadata.name, error=str(error))
            return False
        known.status = status
        return known.is_ready
