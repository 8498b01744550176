"""Metrics, built at scrape time from live requests, so that no series outlives its object."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import UTC, datetime

from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from gputriage import __version__
from gputriage.controller.backends import BackendRegistry
from gputriage.controller.periodic import PeriodicRequests
from gputriage.controller.scheduler import Scheduler
from gputriage.model.request import DiagnosisRequest
from gputriage.records.counters import Counters
from gputriage.registry import QUESTIONS
from gputriage.transport.kube_client import Kube


def _gauge(name: str, description: str, *labels: str) -> GaugeMetricFamily:
    return GaugeMetricFamily(f"gputriage_{name}", description, labels=labels)


class ProcessState(Collector):
    """The metrics that every replica exports, including a standby."""

    def __init__(self, is_leading: Callable[[], bool]) -> None:
        self._is_leading = is_leading

    def collect(self) -> Iterator[Metric]:
        build = _gauge("build_info", "Always 1.", "version")
        build.add_metric([__version__], 1)
        leader = _gauge("leader", "1 on the replica that runs the requests, 0 on a standby.")
        leader.add_metric([], self._is_leading())
        yield from (build, leader)


class StateCollector(Collector):
    def __init__(
        self,
        scheduler: Scheduler,
        backends: BackendRegistry,
        calls: Mapping[str, Counter[str]],
        counters: Counters,
        kube: Kube,
    ) -> None:
        self._scheduler, self._backends = scheduler, backends
        self._periodic = PeriodicRequests(scheduler, backends, kube.namespace)
        self._calls, self._counters = calls, counters
        self._is_leading = kube.may_write

    def collect(self) -> Iterator[Metric]:
        if not self._is_leading():
            return
        now = datetime.now(UTC)
        for question in QUESTIONS:
            requests = self._periodic.of_question(question)
            for gauge in question.answerer.series(requests, now):
                family = _gauge(gauge.name, gauge.description, *gauge.labels)
                for labels, value in gauge.samples:
                    family.add_metric(labels, value)
                yield family
        yield _request_verdicts(each.request for each in self._periodic.answered())
        yield from self._counters.collect()
        yield from self._operator_series()

    def _operator_series(self) -> Iterator[Metric]:
        latest = dict(self._backends.last_success)
        for tracked in self._scheduler.requests:
            as_of = tracked.request.status.as_of
            if as_of and tracked.answered and self._backends.get(name := tracked.answered.backend):
                latest[name] = max(latest.get(name, 0), as_of.timestamp())
        success = _gauge("last_success_timestamp_seconds", "When it was last read.", "backend")
        for name, seconds in latest.items():
            success.add_metric([name], seconds)

        calls = CounterMetricFamily(
            "gputriage_backend_calls", "HTTP calls to a platform.", labels=("backend", "outcome")
        )
        for name, outcomes in self._calls.items():
            for outcome, count in outcomes.items():
                calls.add_metric([name, outcome], count)

        depth = _gauge("queue_depth", "Runs that are under way or waiting for their backend.")
        depth.add_metric([], sum(t.task is not None for t in self._scheduler.requests))
        yield from (success, calls, depth)


def _request_verdicts(requests: Iterable[DiagnosisRequest]) -> Metric:
    labels = ("request_namespace", "request", "verdict")
    verdicts = _gauge("request_verdict", "A periodic request's verdict.", *labels)
    for request in requests:
        if verdict := request.status.verdict:
            verdicts.add_metric(
                [str(request.metadata.namespace), request.metadata.name, verdict], 1
            )
    return verdicts
