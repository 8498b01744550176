"""Reads the pools and what waits for them, inspects what could matter, and judges."""

import asyncio
from collections.abc import Awaitable, Iterable, Mapping, Sequence
from datetime import datetime
from typing import Any

from gputriage.evidence.base import or_gap
from gputriage.evidence.cluster import Activity, Capacity
from gputriage.evidence.sources import Sources
from gputriage.model.cluster_result import ClusterResult, UnhealthyNode
from gputriage.model.findings import Gap
from gputriage.model.reasons import Verdict
from gputriage.model.request import ClusterTarget, DiagnosisRequest
from gputriage.model.status import Answer, Diagnosis, RequestStatus
from gputriage.questions.base import Gauge, Memories, Need, Question, QuestionRun, Subject
from gputriage.questions.blocks import Figure, Report, Sheet
from gputriage.questions.cluster import unread_pools
from gputriage.questions.cluster.backlog import Backlog
from gputriage.questions.cluster.exhibits import pool_figures, pool_sheet
from gputriage.questions.cluster.inspector import Inspector
from gputriage.questions.cluster.judge import judge_cluster
from gputriage.questions.cluster.report import cluster_blocks
from gputriage.questions.cluster.series import cluster_series
from gputriage.questions.cluster.utilization import as_activity
from gputriage.questions.fit_timer import FitTimer
from gputriage.questions.node_history import NodeHistory, with_faulty_nodes
from gputriage.questions.scope import overlap
from gputriage.questions.words import Words
from gputriage.rules.nodes.fault import METRICS
from gputriage.rules.waiting.pools import Waiting


class ClusterQuestion(Question[ClusterTarget, ClusterResult]):
    key = "cluster"
    target_type = ClusterTarget
    usage = "nothing, or pool/NAME"
    description = "Whether each GPU pool is stuck or merely full, and what waits for it."
    words = ("pools", "pool/")
    caps = {"cluster.pools": 400, "cluster.unhealthyNodes": 100, "cluster.nodeGroups": 200}
    # The alerts are built from the pools.
    truncated_last = ("cluster.pools",)
    dropped_first = ("cluster.nodeGroups",)
    follows_changes = True
    incident = ("pool", Verdict.STUCK)
    thresholds = ("pending_threshold", "pending_sample")
    recalls = ("cluster",)

    def targets_for(self, words: Words, project: str, *, is_native: bool) -> list[dict[str, Any]]:
        is_meant = words.kind in ("", "pool", "pools") or words == Words("cluster")
        return [{"pools": [words.name] if words.name else []}] if is_meant else []

    def covering_check(
        self, target: ClusterTarget, checks: Sequence[DiagnosisRequest]
    ) -> ClusterTarget | None:
        targets = [self.target(each.spec) for each in checks if each.status.cluster]
        covering = [each for each in targets if overlap(target.pools, each.pools)]
        return min(covering, key=lambda each: each.pending_threshold.delta, default=None)

    def needs(self, target: ClusterTarget) -> Need:
        return Need(cluster=True)

    async def answer(self, target: ClusterTarget, run: QuestionRun[ClusterResult]) -> Diagnosis:
        sources, gaps = run.sources, list[Gap]()
        if not (sources.capacity and sources.waiting):
            raise sources.missing("capacity")
        (capacity, activity), listed = await asyncio.gather(
            _with_activity(with_faulty_nodes(sources.capacity.read_capacity(""), run), sources),
            or_gap(sources.waiting.list_waiting(), "pending workloads", gaps),
        )

        def timed(waiting: Waiting) -> Waiting:
            timer, threshold = run.memory(FitTimer), target.pending_threshold.delta
            if run.period is None:
                return timer.consult(waiting, capacity.as_of)
            return timer.advance(waiting, capacity.as_of, run.period, threshold)

        backlog = Backlog(
            capacity, listed.workloads if listed else None, target, timed, run.commands
        )
        done = await run.memory(Inspector).inspect(backlog, sources, afresh=run.is_rerun)
        gaps += listed.gaps if listed else ()
        return judge_cluster(
            backlog,
            done,
            activity,
            gaps,
            has_gpu_metrics=sources.gpu_signs is not None,
            # A periodic check is written again and again, and no alert needs its nodes.
            lists_nodes=run.period is None,
        )

    def report(self, status: RequestStatus, result: ClusterResult) -> Report:
        has_a_report = any(node.fault_source for node in result.unhealthy_nodes)
        sees_bad_gpus = result.has_gpu_metrics or has_a_report
        caveat = "" if sees_bad_gpus else "Bad GPUs show only to agents or metrics."
        return Report(cluster_blocks(status, result), caveat=caveat)

    def figures(self, status: RequestStatus, result: ClusterResult) -> Sequence[Figure]:
        return pool_figures(status, result)

    def sheet(self, status: RequestStatus, result: ClusterResult) -> Sheet:
        return pool_sheet(status, result)

    def recall(self, request: DiagnosisRequest, result: ClusterResult, memories: Memories) -> None:
        if result.pending and (expires := request.stale_after):
            for workload in result.pending.workloads:
                memories.of(FitTimer).restore(workload, expires)
        if request.spec.period:
            faults = {node.name: node.reason or "" for node in _faulty_by_metrics(result)}
            memories.of(NodeHistory).metric_faults |= faults

    def part_to_recall(self, result: ClusterResult) -> ClusterResult | None:
        pending, faulty = result.pending, _faulty_by_metrics(result)
        timed = [each for each in pending.workloads if each.fits_since] if pending else []
        if not (timed or faulty):
            return None
        pending = pending and pending.model_copy(update={"workloads": timed})
        return ClusterResult(id=result.id, pending=pending, unhealthy_nodes=faulty)

    def subjects(self, result: ClusterResult) -> Iterable[Subject]:
        for pool in result.pools:
            note = f"Pool {pool.verdict}: {pool.message}"
            name, waiting = f"pool/{pool.name}", pool.pending.total if pool.pending else None
            yield Subject(name, pool.verdict, pool.reason, note, pool.since, waiting=waiting)

    def dated(self, result: ClusterResult, since: Mapping[str, datetime]) -> ClusterResult:
        pools = [p.model_copy(update={"since": since[f"pool/{p.name}"]}) for p in result.pools]
        return result.model_copy(update={"pools": pools})

    def hold(self, earlier: Answer, diagnosis: Diagnosis) -> Answer:
        return unread_pools.hold_unread_pools(earlier, diagnosis) or super().hold(
            earlier, diagnosis
        )

    def result_in_outage(self, earlier: ClusterResult, reason: str) -> ClusterResult | None:
        return unread_pools.as_unknown(earlier, reason)

    def series(self, requests: Sequence[DiagnosisRequest], now: datetime) -> Iterable[Gauge]:
        return cluster_series(requests, now)


def _faulty_by_metrics(result: ClusterResult) -> list[UnhealthyNode]:
    return [node for node in result.unhealthy_nodes or () if node.fault_source == METRICS]


async def _with_activity(read: Awaitable[Capacity], sources: Sources) -> tuple[Capacity, Activity]:
    capacity = await read
    if sources.activity is None:
        return capacity, await _from_gpu_samples(capacity, sources)
    with_gpus = {node.pool for node in capacity.nodes if node.gpus}
    gpu_pools = tuple(sorted(pool.name for pool in capacity.pools if pool.name in with_gpus))
    has_unhealthy_node = any(node.schedulable is False for node in capacity.nodes)
    gaps: list[Gap] = []
    figures = sources.activity.read_activity(gpu_pools, has_unhealthy_node)
    activity = await or_gap(figures, "workload counts", gaps, essential=False)
    return capacity, activity or Activity(gaps=tuple(gaps))


async def _from_gpu_samples(capacity: Capacity, sources: Sources) -> Activity:
    if sources.node_utilization is None:
        return Activity()
    gaps: list[Gap] = []
    read = sources.node_utilization.read_node_utilization()
    samples = await or_gap(read, "utilization", gaps, essential=False)
    return as_activity(samples, capacity.nodes) if samples else Activity(gaps=tuple(gaps))
