"""The Workloads that wait in each ClusterQueue, in the order in which Kueue tries them."""

import math
from bisect import bisect_left
from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from gputriage import lazy_re
from gputriage.backends import wire
from gputriage.backends.kubernetes.cache.survey import Named, Survey
from gputriage.backends.kubernetes.conditions import condition, from_condition
from gputriage.backends.kubernetes.pods.requests import amounts
from gputriage.backends.kubernetes.waiting.queues.kueue.cohorts import KueueQuotas, read_quotas
from gputriage.backends.kubernetes.waiting.queues.kueue.demand import QueueDemand, demand_of
from gputriage.backends.kubernetes.waiting.queues.kueue.messages import (
    AWAITS_READY_PODS,
    flavors_passed_over,
    is_final,
)
from gputriage.backends.kubernetes.waiting.queues.kueue.objects import (
    GATED_BY,
    LOCAL_QUEUES,
    is_stopped,
    is_strict,
    name_of,
    namespace_of,
    weight_of,
)
from gputriage.backends.kubernetes.waiting.queues.kueue.requests import (
    Accounting,
    SetRequest,
    read_accounting,
    sets_of,
)
from gputriage.backends.kubernetes.waiting.queues.kueue.twins import Twins
from gputriage.backends.kubernetes.workloads.kueue_evictions import backoff_end
from gputriage.backends.kubernetes.workloads.kueue_workloads import (
    WORKLOADS,
    has_quota,
    is_active,
    judgement,
    title,
    turn,
)
from gputriage.backends.wire import Row
from gputriage.evidence.messages import Message

# Kueue sets these aside even under StrictFIFO.
_SET_ASIDE = lazy_re.compile(r"ClusterQueue selector")

Rank = tuple[float, float, datetime, bool, str]


@dataclass
class Applicant:
    """A Workload that waits in a ClusterQueue, or that would if it were submitted."""

    row: Row
    queue: str
    sets: list[SetRequest]
    # Kueue's reason for it, or else for an identical Workload.
    said: Message
    is_of_a_twin: bool
    quotas: KueueQuotas

    @cached_property
    def demand(self) -> QueueDemand:
        # With several pod sets, a flavor that was passed over for one may suit another.
        passed_over = flavors_passed_over(self.said.text) if len(self.sets) == 1 else ()
        queue = self.quotas.queues[self.queue]
        return demand_of(self.sets, queue, self.quotas.flavors, passed_over=passed_over)

    @property
    def has_figures(self) -> bool:
        return self.queue in self.quotas.tree.allotments

    @cached_property
    def never_fits(self) -> bool:
        is_elastic = any(each.least < each.count for each in self.sets)
        if is_final(self.said) and not (is_elastic and "maximum capacity" in self.said.text):
            return True
        return self.has_figures and not self.demand.could_fit(self.queue, self.quotas.tree)


class QueueLines:
    def __init__(
        self, survey: Survey, quotas: KueueQuotas, accounting: Accounting, local_queues: Named
    ) -> None:
        self.quotas, self._accounting, self._local_queues = quotas, accounting, local_queues
        self._now = survey.now
        self._waiting: dict[str, list[Row]] = defaultdict(list)
        self._twins: dict[str, Twins] = {}
        self._lines: dict[str, list[Applicant]] = {}
        # The Workloads that have quota, and whose pods are known not to be ready.
        self.unready: list[Row] = []
        # Kueue has said of some Workload that it waits for those, which shows `blockAdmission`.
        self.blocks_admission = False
        self.is_complete = False

    def fill(self, workloads: list[Row]) -> None:
        self.is_complete = True
        for row in workloads:
            if has_quota(row):
                self.unready += [row] if condition(row, "PodsReady", "False") else []
            elif is_active(row):
                self.blocks_admission |= AWAITS_READY_PODS in wire.text(judgement(row), "message")
                local = self._local_queue(row)
                if local and not is_stopped(local) and not self._is_held_back(row):
                    self._waiting[title(wire.text(local, "spec", "clusterQueue"))].append(row)

    def _local_queue(self, row: Row) -> Row:
        return self._local_queues.get((namespace_of(row), wire.text(row, "spec", "queueName")), {})

    def _is_held_back(self, row: Row) -> bool:
        states = {each.get("state") for each in wire.rows(row, "status", "admissionChecks")}
        is_gated = wire.text(row, "metadata", "annotations", GATED_BY)
        return bool(is_gated or states & {"Retry", "Rejected"} or backoff_end(row, self._now))

    def applicant(self, row: Row, queue: str) -> Applicant:
        said, of_a_twin = from_condition(judgement(row), "Workload"), None
        if not (said.text or is_strict(self.quotas.queues[queue])):
            twins = self._twins.setdefault(queue, Twins(self._waiting[queue]))
            of_a_twin = twins.reason_for(row)
        sets = sets_of(row, self._accounting.uncharged)
        return Applicant(row, queue, sets, of_a_twin or said, bool(of_a_twin), self.quotas)

    def line(self, queue: str) -> list[Applicant]:
        """Those that can go before another, in order. BestEffortFIFO skips what never fits."""
        if queue not in self._lines:
            everyone = [self.applicant(row, queue) for row in self._waiting[queue]]
            if is_strict(self.quotas.queues[queue]):
                counted = [each for each in everyone if not _SET_ASIDE.search(each.said.text)]
            else:
                counted = [each for each in everyone if not each.never_fits]
            self._lines[queue] = sorted(counted, key=self.rank)
        return self._lines[queue]

    def ahead_of(self, applicant: Applicant) -> int:
        return bisect_left(self.line(applicant.queue), self.rank(applicant), key=self.rank)

    def is_by_usage(self, queue: str) -> bool:
        mode = wire.text(self.quotas.queues[queue], "spec", "admissionScope", "admissionMode")
        return mode == "UsageBasedAdmissionFairSharing"

    def rank(self, applicant: Applicant) -> Rank:
        row = applicant.row
        usage = _past_usage(self._local_queue(row)) if self.is_by_usage(applicant.queue) else 0
        return (usage, *turn(row), wire.text(row, "metadata", "uid"))


def _past_usage(local_queue: Row) -> float:
    """Only an estimate, since Kueue's configuration may weigh the resources differently."""
    status = wire.dig(local_queue, "status", "fairSharing", "admissionFairSharingStatus")
    weight = weight_of(local_queue)
    consumed = sum(amounts(wire.dig(status, "consumedResources")).values())
    return consumed / weight if weight else math.inf


async def read_lines(survey: Survey) -> QueueLines | None:
    """Call it through `Survey.derived`. The lines are empty if other namespaces cannot be read."""
    quotas = await survey.derived(read_quotas)
    if quotas is None:
        return None
    workloads, local_queues = await survey.read(WORKLOADS, ""), await survey.read(LOCAL_QUEUES, "")
    by_name = {(namespace_of(row), name_of(row)): row for row in local_queues or ()}
    lines = QueueLines(survey, quotas, await survey.derived(read_accounting), by_name)
    if workloads is not None and local_queues is not None:
        lines.fill(workloads)
    return lines
