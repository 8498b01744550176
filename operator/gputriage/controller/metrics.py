"""Metrics, built at scrape time from live requests, so that no series outlives its object."""

import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping

from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from gputriage import __version__
from gputriage.controller import access
from gputriage.controller.backends import BackendRegistry
from gputriage.controller.kube import Kube
from gputriage.controller.scheduler import Scheduler
from gputriage.controller.tracked import Tracked
from gputriage.model.cluster_result import PoolResult
from gputriage.model.reasons import POOL_VERDICTS_WORST_FIRST, PendingClass, Reason, Verdict
from gputriage.model.status import RequestStatus
from gputriage.model.watch_result import ProblemKind


def _gauge(name: str, description: str, *labels: str) -> GaugeMetricFamily:
    return GaugeMetricFamily(f"gputriage_{name}", description, labels=labels)


class ProcessState(Collector):
    """What a standby exports too."""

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
        kube: Kube,
    ) -> None:
        self._scheduler, self._backends = scheduler, backends
        self._calls, self._own_namespace = calls, kube.namespace
        self._is_leading = kube.may_write

    def collect(self) -> Iterator[Metric]:
        if not self._is_leading():
            return
        periodic = [
            tracked
            for tracked in self._scheduler.requests
            if (spec := tracked.request.spec).period and not spec.suspend and tracked.answered
        ]
        answers = [(t.request.spec.backend, t.request.status) for t in periodic if self._feeds(t)]
        yield from _cluster_series(answers)
        yield from _request_series(periodic)
        yield from self._operator_series()

    def _feeds(self, tracked: Tracked) -> bool:
        """Only those trusted with the whole cluster may raise its alerts."""
        request = tracked.request
        if not tracked.answered or tracked.answered.backend != request.spec.backend:
            return False
        if not (request.spec.is_about_the_cluster and tracked.answered.is_about_the_cluster):
            return False
        if request.status.reason in (None, Reason.ACCESS_DENIED):
            return False
        if backend := self._backends.get(request.spec.backend):
            return access.grant_for(request, backend, self._own_namespace).cluster
        return request.metadata.namespace == self._own_namespace or bool(request.status.cluster)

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


def _request_series(periodic: Iterable[Tracked]) -> Iterator[Metric]:
    labels = ("request_namespace", "request")
    verdicts = _gauge("request_verdict", "A periodic request's verdict.", *labels, "verdict")
    jobs = _gauge(
        "watch_jobs", "A watch's jobs. Hung ones also count as running.", *labels, "state"
    )
    for tracked in periodic:
        metadata, status = tracked.request.metadata, tracked.request.status
        key = (str(metadata.namespace), metadata.name)
        if status.verdict:
            verdicts.add_metric([*key, status.verdict], 1)
        if status.watch and status.watch.total is not None:
            for state in ("queued", "running", "succeeded", "failed", "stopped"):
                jobs.add_metric([*key, state], getattr(status.watch, state))
            jobs.add_metric([*key, "hung"], status.watch.problem_counts.get(ProblemKind.HUNG, 0))
    yield from (verdicts, jobs)


def _cluster_series(answers: Iterable[tuple[str, RequestStatus]]) -> Iterator[Metric]:
    clusters: dict[str, set[Verdict | None]] = {}
    # The worst verdict counts, and among equals the newest figures.
    pools: dict[tuple[str, str], tuple[tuple[int, float], PoolResult]] = {}
    for backend, status in answers:
        clusters.setdefault(backend, set()).add(status.verdict)
        age = -status.as_of.timestamp() if status.as_of else 0
        for pool in status.cluster.pools if status.cluster else ():
            rank = (POOL_VERDICTS_WORST_FIRST.index(pool.verdict), age)
            key = (backend, pool.name)
            if key not in pools or rank < pools[key][0]:
                pools[key] = (rank, pool)

    family = _gauge("cluster_verdict", "1 for the cluster's verdict, else 0.", "backend", "verdict")
    for backend, seen in clusters.items():
        worst = next((v for v in POOL_VERDICTS_WORST_FIRST if v in seen), Verdict.UNKNOWN)
        for verdict in POOL_VERDICTS_WORST_FIRST:
            family.add_metric([backend, verdict], verdict is worst)
    yield family
    yield from _pool_series({key: pool for key, (_, pool) in pools.items()})


def _pool_series(pools: Mapping[tuple[str, str], PoolResult]) -> Iterator[Metric]:
    labels = ("backend", "pool")
    verdicts = _gauge("pool_verdict", "1 for the pool's verdict, else 0.", *labels, "verdict")
    gpus = _gauge("pool_gpus", "GPUs: total, allocatable, allocated and free.", *labels, "state")
    pending = _gauge("pool_pending_workloads", "Pending workloads, by class.", *labels, "class")
    unhealthy = _gauge("pool_unhealthy_nodes", "Nodes that are down or cordoned.", *labels)
    oldest = _gauge("pool_oldest_pending_seconds", "The longest current wait, or 0.", *labels)
    for key, pool in pools.items():
        for verdict in POOL_VERDICTS_WORST_FIRST:
            verdicts.add_metric([*key, verdict], verdict is pool.verdict)
        for state, amount in (pool.gpus.to_json() if pool.gpus else {}).items():
            gpus.add_metric([*key, state], amount)
        if pool.unhealthy_nodes is not None:
            unhealthy.add_metric(key, pool.unhealthy_nodes)
        if counts := pool.pending:
            for pending_class in PendingClass:
                pending.add_metric([*key, pending_class], getattr(counts, pending_class.lower()))
            since = counts.oldest_since
            oldest.add_metric(key, max(0, round(time.time() - since.timestamp())) if since else 0)
    yield from (verdicts, gpus, pending, unhealthy, oldest)
