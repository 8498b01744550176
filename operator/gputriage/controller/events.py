"""Events: one for each change of a verdict, and never in the way of a status."""

import asyncio
import hashlib
import socket
import time
from collections.abc import Mapping
from dataclasses import dataclass

import structlog

from gputriage.controller.kube import EVENTS, Json, Kube, micro_time_now
from gputriage.engine.status import subjects_of
from gputriage.model.base import API_VERSION, GROUP
from gputriage.model.reasons import GOOD_VERDICTS, Verdict
from gputriage.model.request import DiagnosisRequest
from gputriage.model.status import RequestStatus
from gputriage.transport.kube_login import KubeError

log = structlog.get_logger(__name__)

_LONGEST_NOTE_BYTES = 1024
_MOST_QUEUED = 50_000
_RETRY_SECONDS = (1, 2, 4, 8, 15, 30, 60, 60, 120, 300)
_LULL_SECONDS, _LONGEST_YIELD_SECONDS = 0.1, 15
_SELF = ""
_NO_CAUSE_FOR_ALARM = (*GOOD_VERDICTS, Verdict.QUEUED, Verdict.STOPPED)


@dataclass(frozen=True, slots=True)
class Change:
    subject: str
    reason: str
    note: str
    is_good: bool
    # If not, it is posted once however often it is noticed.
    recurs: bool = True


def verdicts(status: RequestStatus) -> dict[str, Verdict | None]:
    """The verdicts whose changes are announced, by subject."""
    return {_SELF: status.verdict} | {each.name: each.verdict for each in subjects_of(status)}


def changes(request: DiagnosisRequest, before: Mapping[str, Verdict | None]) -> list[Change]:
    status, found = request.status, []
    if status.verdict and status.verdict != before.get(_SELF):
        note = f"{status.verdict}: {status.summary}"
        found.append(Change(_SELF, str(status.reason), note, status.verdict in _NO_CAUSE_FOR_ALARM))
    # A one-shot request gets one Event in all, and a subject that starts out healthy gets none.
    for each in subjects_of(status) if request.spec.period else ():
        if each.verdict != before.get(each.name, Verdict.HEALTHY):
            is_good = each.verdict in GOOD_VERDICTS
            found.append(Change(each.name, each.reason, each.message, is_good, each.recurs))
    return found


class EventPoster:
    def __init__(self, kube: Kube) -> None:
        self._kube = kube
        self._instance = socket.gethostname()[:128]
        self._queue: asyncio.Queue[tuple[float, Json]] = asyncio.Queue(_MOST_QUEUED)

    def post(self, request: DiagnosisRequest, change: Change) -> None:
        try:
            self._queue.put_nowait((time.monotonic(), self._event(request, change)))
        except asyncio.QueueFull:
            log.warning("dropped an Event: too many are waiting", request=request.metadata.name)

    async def run(self) -> None:
        while True:
            queued_at, event = await self._queue.get()
            await self._yield_to_status_writes(until=queued_at + _LONGEST_YIELD_SECONDS)
            await self._deliver(event)
            self._queue.task_done()

    async def drain(self) -> None:
        await self._queue.join()

    async def _yield_to_status_writes(self, until: float) -> None:
        """In a burst, the API server's time goes to the answers first."""
        while (now := time.monotonic()) < until:
            if now - self._kube.last_status_write > _LULL_SECONDS:
                return
            await asyncio.sleep(_LULL_SECONDS)

    async def _deliver(self, event: Json) -> None:
        for pause in _RETRY_SECONDS:
            try:
                await self._kube.create(EVENTS, event["regarding"]["namespace"], event)
                return
            except KubeError as error:
                log.warning("could not post an Event", error=str(error))
                if error.status and 401 < error.status < 429:
                    return
                await asyncio.sleep(pause)

    def _event(self, request: DiagnosisRequest, change: Change) -> Json:
        metadata = request.metadata
        # The same name on every attempt, so that a retry cannot post it twice.
        occasion = request.status.last_run_time if change.recurs else None
        identity = f"{metadata.uid}|{change.subject}|{occasion}"
        suffix = hashlib.sha256(identity.encode()).hexdigest()[:16]
        return {
            "metadata": {"name": f"{metadata.name[:200].rstrip('.-')}.{suffix}"},
            "eventTime": micro_time_now(),
            "type": "Normal" if change.is_good else "Warning",
            "action": "Diagnose",
            "reason": change.reason,
            "note": change.note.encode()[:_LONGEST_NOTE_BYTES].decode(errors="ignore"),
            "reportingController": f"{GROUP}/operator",
            "reportingInstance": self._instance,
            "regarding": {
                "apiVersion": API_VERSION,
                "kind": request.kind,
                "namespace": metadata.namespace,
                "name": metadata.name,
                "uid": metadata.uid,
            },
        }
