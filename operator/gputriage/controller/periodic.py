"""Picks the periodic requests that may feed series, alerts and incidents."""

from typing import Any

from gputriage.controller.backends import BackendRegistry
from gputriage.controller.scheduler import Scheduler
from gputriage.controller.tracked import TrackedRequest
from gputriage.engine import access
from gputriage.model.reasons import Reason
from gputriage.model.request import DiagnosisRequest
from gputriage.questions.base import Question
from gputriage.registry import QUESTIONS


class PeriodicRequests:
    def __init__(self, scheduler: Scheduler, backends: BackendRegistry, own_namespace: str) -> None:
        self._scheduler, self._backends, self._own_namespace = scheduler, backends, own_namespace

    def answered(self) -> list[TrackedRequest]:
        return [
            tracked
            for tracked in self._scheduler.requests
            if (spec := tracked.request.spec).period and not spec.suspend and tracked.answered
        ]

    def of_question(self, question: Question[Any, Any]) -> list[DiagnosisRequest]:
        return [each.request for each in self.answered() if self._feeds(each, question)]

    def with_incidents(self, backend: str) -> list[DiagnosisRequest]:
        checks = (each for q in QUESTIONS if q.incident for each in self.of_question(q))
        return [each for each in checks if each.spec.backend == backend]

    def _feeds(self, tracked: TrackedRequest, question: Question[Any, Any]) -> bool:
        request, answered = tracked.request, tracked.answered
        if not answered or not request.spec.question == answered.question == question.key:
            return False
        if not question.answerer.needs(question.target(request.spec)).cluster:
            return True
        # Only a namespace that may see the whole cluster may raise alerts about it.
        if answered.backend != request.spec.backend or request.status.reason in (
            None,
            Reason.ACCESS_DENIED,
        ):
            return False
        namespace = request.metadata.namespace
        if backend := self._backends.get(request.spec.backend):
            return access.may_see_pools(namespace, backend, self._own_namespace)
        return namespace == self._own_namespace or question.result(request.status) is not None
