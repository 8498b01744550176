"""The one place that names the questions and the platforms."""

from collections.abc import Iterator
from typing import Any

from gputriage.backends.base import Backend, Environment, Platform
from gputriage.backends.dlc.backend import DlcBackend
from gputriage.backends.kubernetes.backend import KubernetesBackend
from gputriage.backends.prometheus.backend import WithoutPrometheus, WithPrometheus
from gputriage.backends.runai.backend import RunaiBackend
from gputriage.model.backend import BackendSpec
from gputriage.model.findings import UnreadableError
from gputriage.model.reasons import Reason
from gputriage.model.request import RequestSpec
from gputriage.model.status import Answer
from gputriage.questions.base import Question
from gputriage.questions.cluster.question import ClusterQuestion
from gputriage.questions.fit.question import FitQuestion
from gputriage.questions.history.question import HistoryQuestion
from gputriage.questions.job.question import JobQuestion
from gputriage.questions.nodes.question import NodesQuestion
from gputriage.questions.usage.question import UsageQuestion
from gputriage.questions.watch.question import WatchQuestion

QUESTIONS: tuple[Question[Any, Any], ...] = (
    ClusterQuestion(),
    JobQuestion(),
    WatchQuestion(),
    NodesQuestion(),
    UsageQuestion(),
    HistoryQuestion(),
    FitQuestion(),
)
PLATFORMS = (
    Platform("runai", RunaiBackend),
    Platform("dlc", DlcBackend, names_are_unique=False),
    Platform("kubernetes", KubernetesBackend, is_native=True),
)


def question_of(spec: RequestSpec) -> Question[Any, Any]:
    key = spec.question
    for question in QUESTIONS:
        if question.key == key:
            return question
    raise UnreadableError(Reason.INVALID_SPEC, f"this release cannot answer {key} requests")


def results_in(answer: Answer) -> Iterator[tuple[Question[Any, Any], Any]]:
    """At most one. After an edit it may be to another question than the spec now asks."""
    return ((q, result) for q in QUESTIONS if (result := q.result(answer)) is not None)


def platform_named(key: str) -> Platform:
    for platform in PLATFORMS:
        if platform.key == key:
            return platform
    raise UnreadableError(Reason.INVALID_SPEC, f"this release cannot read {key}")


def open_backend(spec: BackendSpec, environment: Environment) -> Backend:
    platform = platform_named(spec.platform)
    opened = platform.open(getattr(spec, spec.platform), environment)
    if spec.prometheus is None:
        return WithoutPrometheus(opened, is_native=platform.is_native)
    return WithPrometheus(opened, spec.prometheus, environment, is_native=platform.is_native)
