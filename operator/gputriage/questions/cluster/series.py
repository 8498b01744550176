"""The Prometheus series of clusters and their pools."""

from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime

from gputriage.model.cluster_result import PoolResult
from gputriage.model.reasons import POOL_VERDICTS_WORST_FIRST, PendingClass, Verdict
from gputriage.model.request import DiagnosisRequest
from gputriage.questions.answerer import Gauge
from gputriage.questions.cluster.alert_subjects import MOST_NAMED


def cluster_series(requests: Iterable[DiagnosisRequest], now: datetime) -> Iterator[Gauge]:
    clusters: dict[str, set[Verdict | None]] = {}
    # If several requests cover a pool, the worst verdict wins, and then the newest result.
    pools: dict[tuple[str, str], tuple[tuple[int, float], PoolResult]] = {}
    for request in requests:
        backend, status = request.spec.backend, request.status
        clusters.setdefault(backend, set()).add(status.verdict)
        age = -status.as_of.timestamp() if status.as_of else 0
        for pool in status.cluster.pools if status.cluster else ():
            rank = (POOL_VERDICTS_WORST_FIRST.index(pool.verdict), age)
            key = (backend, pool.name)
            if key not in pools or rank < pools[key][0]:
                pools[key] = (rank, pool)

    family = Gauge(
        "cluster_verdict", "1 for the cluster's verdict, else 0.", ("backend", "verdict")
    )
    for backend, seen in clusters.items():
        worst = next((v for v in POOL_VERDICTS_WORST_FIRST if v in seen), Verdict.UNKNOWN)
        for verdict in POOL_VERDICTS_WORST_FIRST:
            family.add([backend, verdict], verdict is worst)
    yield family
    yield from _pool_series({key: pool for key, (_, pool) in pools.items()}, now)


def _pool_series(pools: Mapping[tuple[str, str], PoolResult], now: datetime) -> Iterator[Gauge]:
    labels = ("backend", "pool")
    verdicts = Gauge("pool_verdict", "1 for the pool's verdict, else 0.", (*labels, "verdict"))
    gpus = Gauge("pool_gpus", "GPUs: total, allocatable, allocated and free.", (*labels, "state"))
    pending = Gauge("pool_pending_workloads", "Pending workloads, by class.", (*labels, "class"))
    unhealthy = Gauge("pool_unhealthy_nodes", "Nodes that are down or cordoned.", labels)
    oldest = Gauge("pool_oldest_pending_seconds", "The longest current wait, or 0.", labels)
    queue = Gauge("pool_queue_length", "Workloads that wait, however young.", labels)
    blockers = Gauge(
        "pool_blocker_info", "What is behind a verdict.", (*labels, "reason", "subject")
    )
    for key, pool in pools.items():
        for blocker in _blockers(pool):
            blockers.add([*key, *blocker], 1)
        for verdict in POOL_VERDICTS_WORST_FIRST:
            verdicts.add([*key, verdict], verdict is pool.verdict)
        for state, amount in (pool.gpus.to_json() if pool.gpus else {}).items():
            gpus.add([*key, state], amount)
        if pool.unhealthy_nodes is not None:
            unhealthy.add(key, pool.unhealthy_nodes)
        if counts := pool.pending:
            queue.add(key, counts.total)
            for pending_class in PendingClass:
                pending.add([*key, pending_class], getattr(counts, pending_class.lower()) or 0)
            since = counts.oldest_since
            oldest.add(key, max(0, round((now - since).total_seconds())) if since else 0)
    yield from (verdicts, gpus, pending, unhealthy, oldest, queue, blockers)


def _blockers(pool: PoolResult) -> list[tuple[str, str]]:
    if pool.verdict is Verdict.HEALTHY:
        return []
    # Redaction can make two subjects alike, and a series must not repeat.
    named = dict.fromkeys((each.reason, each.subject) for each in pool.blockers or ())
    return list(named)[:MOST_NAMED] or [(pool.reason, f"pool/{pool.name}")]
