"""Reads running and waiting workloads, quotas and GPU utilisation."""

import asyncio
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from datetime import datetime

from gputriage.evidence.base import or_gap
from gputriage.evidence.gpu_use import GpuUses
from gputriage.evidence.quotas import Quota
from gputriage.evidence.waiting import Inspection, PendingWorkload
from gputriage.model.findings import Gap
from gputriage.model.grant import EVERY
from gputriage.model.request import DiagnosisRequest, UsageTarget
from gputriage.model.status import Diagnosis, RequestStatus
from gputriage.model.usage_result import UsageResult
from gputriage.questions.answerer import Answerer, Gauge, Need, QuestionRun
from gputriage.questions.node_history import with_faulty_nodes
from gputriage.questions.usage.judge import UsageEvidence, judge_usage
from gputriage.questions.usage.scope import Scope
from gputriage.questions.usage.series import usage_series
from gputriage.questions.waits import inspect_wait
from gputriage.rules.waiting.classifier import Classification, classify
from gputriage.rules.waiting.pools import PoolIndex, Waiting

_INSPECTED_PER_PROJECT, _MOST_INSPECTED = 3, 30


class UsageAnswerer(Answerer[UsageTarget, UsageResult]):
    def needs(self, target: UsageTarget) -> Need:
        return Need(project=target.project, or_cluster=True)

    async def answer(self, target: UsageTarget, run: QuestionRun[UsageResult]) -> Diagnosis:
        sources, gaps = run.sources, list[Gap]()
        if not (sources.capacity and sources.waiting and sources.holders):
            raise sources.missing("holders")
        scope = Scope("" if target.project == EVERY else target.project, run.grant.cluster)
        use_gaps: list[Gap] = []
        capacity, listed, holders, quotas, uses = await asyncio.gather(
            with_faulty_nodes(sources.capacity.read_capacity(""), run),
            sources.waiting.list_waiting(),
            sources.holders.list_holders("", scope.project),
            _read_quotas(run, gaps),
            _read_use(run, target, use_gaps),
        )
        pending = [each for each in listed.workloads if each.total_gpus]
        index = PoolIndex(capacity, pending)
        waits = await _classify(run, index, pending)
        gaps += [*capacity.gaps, *listed.gaps, *holders.gaps, *use_gaps]
        unread = None
        if sources.gpu_use and (uses is None or uses.is_partial):
            unread = next(iter(uses.gaps if uses else use_gaps))
        evidence = UsageEvidence(index, holders.holders, waits, quotas, uses, gaps, unread)
        return judge_usage(evidence, target, scope, run.commands, run.earlier)

    def change_key(self, status: RequestStatus, result: UsageResult) -> Hashable:
        standings = frozenset((each.name, each.standing) for each in result.projects)
        return standings, frozenset((each.id, each.gpus) for each in result.idle)

    def series(self, requests: Sequence[DiagnosisRequest], now: datetime) -> Iterable[Gauge]:
        return usage_series(requests)


async def _read_quotas(run: QuestionRun[UsageResult], gaps: list[Gap]) -> Sequence[Quota]:
    if run.sources.quotas is None:
        gaps.append(run.sources.missing("quotas").as_gap("quotas", essential=False))
        return ()
    return await or_gap(run.sources.quotas.list_quotas(""), "quotas", gaps, essential=False) or ()


async def _read_use(
    run: QuestionRun[UsageResult], target: UsageTarget, gaps: list[Gap]
) -> GpuUses | None:
    if run.sources.gpu_use is None:
        gaps.append(run.sources.missing("gpu_use").as_gap("utilization", essential=False))
        return None
    window = max(target.window.seconds, target.idle_for.seconds)
    read = run.sources.gpu_use.read_gpu_use(window, target.idle_for.seconds)
    return await or_gap(read, "utilization", gaps, essential=False)


async def _classify(
    run: QuestionRun[UsageResult], index: PoolIndex, pending: Sequence[PendingWorkload]
) -> list[Classification]:
    """Classifies the waits. If inspection takes API calls, only each project's oldest get it."""
    inspections: Counter[str | None] = Counter()
    to_inspect, uninspected = list[Waiting](), list[Classification]()
    for workload in sorted(pending, key=lambda each: (each.since, each.id)):
        waiting = index.place(workload)
        is_within_budget = (
            inspections[workload.project] < _INSPECTED_PER_PROJECT
            and len(to_inspect) < _MOST_INSPECTED
        )
        if is_within_budget and not workload.standing:
            inspections[workload.project] += 1
            to_inspect.append(waiting)
        else:
            uninspected.append(classify(waiting, Inspection(), run.now))
    inspected = await asyncio.gather(
        *(inspect_wait(run.sources, w, (), run.now) for w in to_inspect)
    )
    return [*(found for _, found in inspected), *uninspected]
