"""One run of one request: diagnose, write the status, then announce what changed."""

from collections.abc import Callable, Sequence
from datetime import UTC, datetime

import structlog

from gputriage.controller.backends import BackendRegistry
from gputriage.controller.children import make_children
from gputriage.controller.compacting import compact, with_shared_parts
from gputriage.controller.events import Change, EventPoster, announced, changes, perhaps_unposted
from gputriage.controller.tracked import TrackedRequest, WrittenStatus
from gputriage.engine import Engine, RequestOutcome
from gputriage.engine.status import fingerprint, next_status, suspended_status
from gputriage.model.reasons import Reason, Verdict
from gputriage.model.request import HEARTBEAT, DiagnosisRequest
from gputriage.model.status import Diagnosis
from gputriage.transport.kube_client import REQUESTS, Kube

log = structlog.get_logger(__name__)


class Runner:
    def __init__(
        self, kube: Kube, engine: Engine, backends: BackendRegistry, events: EventPoster
    ) -> None:
        self._kube, self._engine, self._backends, self._events = kube, engine, backends, events
        # Called with a request once a change of one of its verdicts has been written.
        self.on_news: Callable[[DiagnosisRequest], None] = lambda _: None

    def recall(self, tracked: TrackedRequest) -> None:
        self._engine.recall(request := tracked.request)
        for change in perhaps_unposted(request, datetime.now(UTC)) if tracked.answered else ():
            self._events.post(request, change)

    async def run(self, tracked: TrackedRequest) -> bool:
        """Returns False if the run needs an early retry.

        Raises KubeError if the status write fails.
        """
        request = tracked.request
        if request.spec.suspend:
            status, succeeded = suspended_status(request, datetime.now(UTC)), True
        else:
            outcome = await self._ask(tracked)
            if (
                outcome is None
                or tracked.request.metadata.generation != request.metadata.generation
            ):
                tracked.run_again = True
                return True
            status = await make_children(self._kube, request, outcome.status)
            succeeded = outcome.diagnosis.verdict is not Verdict.UNKNOWN

        written, now = tracked.written, datetime.now(UTC)
        new = changes(request.model_copy(update={"status": status}), written.verdicts)
        recent = announced(new, request.status.announced, now)
        status = status.model_copy(update={"announced": recent})
        kept = with_shared_parts(status) if request.spec.period else status
        tracked.request = tracked.request.model_copy(update={"status": kept})
        compact(tracked.request)
        tracked.answered = request.spec
        is_due = not written.time or now - written.time >= HEARTBEAT
        if is_due or fingerprint(status) != written.fingerprint:
            await self._kube.write_status(REQUESTS, request.metadata, status.to_json())
            tracked.written = WrittenStatus.of(status)
            self._announce(request, new)
            if new:
                self.on_news(request.model_copy(update={"status": status}))
        return succeeded

    async def _ask(self, tracked: TrackedRequest) -> RequestOutcome | None:
        """Returns None if the backend changed during the run, since the asker's rights may have
        too.
        """
        request, name = tracked.request, tracked.request.spec.backend
        fresh_after, tracked.fresh_after = tracked.fresh_after, 0
        if tracked.invalid:
            diagnosis = Diagnosis.unknown(tracked.invalid)
            return RequestOutcome(
                next_status(request, diagnosis, datetime.now(UTC)), diagnosis, None
            )
        outcome = await self._engine.ask(
            request, own_namespace=self._kube.namespace, fresh_after=fresh_after
        )
        if outcome.backend and self._backends.get(name) is not outcome.backend:
            return None
        if outcome.backend and outcome.diagnosis.reason is not Reason.ACCESS_DENIED:
            self._backends.note_run(name, answered_at=outcome.diagnosis.as_of)
        return outcome

    def _announce(self, request: DiagnosisRequest, new: Sequence[Change]) -> None:
        for change in new:
            self._events.post(request, change)
            log.info(
                change.note,
                request=f"{request.metadata.namespace}/{request.metadata.name}",
                reason=str(change.reason),
            )
