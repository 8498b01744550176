"""The pool table: each row that applies to a pool is one blocker."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from gputriage.evidence.cluster import PoolState
from gputriage.evidence.waiting import PendingWorkload
from gputriage.model.findings import Finding, Quote
from gputriage.model.reasons import PendingClass, Reason, Severity, Verdict
from gputriage.questions.cluster.backlog import PoolBacklog
from gputriage.rules.waiting.classifier import Classification
from gputriage.rules.waiting.fit import Fit
from gputriage.rules.wording import agree, count, listing

_SHORTAGES_MOST_TELLING_FIRST = (Reason.SHORTAGE_UNEXPLAINED, Reason.FRAGMENTED, Reason.POOL_FULL)


@dataclass(frozen=True, slots=True)
class Blocker:
    verdict: Verdict
    finding: Finding


def diagnose_job_hint(workload: PendingWorkload) -> str:
    return f"Apply a DiagnosisRequest with spec.job: {{id: {workload.id}}}"


class PoolTable:
    def __init__(
        self,
        backlog: PoolBacklog,
        inspected: Sequence[Classification],
        utilization: float | None,
        *,
        pending_known: bool,
    ) -> None:
        self._backlog, self._pool, self._free = backlog, backlog.pool, backlog.free
        self._name = backlog.pool.name
        self._inspected, self._utilization = inspected, utilization
        self._pending_known = pending_known
        self._total = self._free.gpus
        self._down = [node for node in self._free.nodes if node.lost_gpus]
        self._lost = sum(node.lost_gpus for node in self._down)

    def blockers(self) -> list[Blocker]:
        """Worst first."""
        stuck = list(self._stuck())
        unknown = [] if stuck else list(self._unknown())[:1]
        return [*stuck, *unknown, *self._degraded()]

    def _blocker(
        self, verdict: Verdict, reason: Reason, facts: str, step: str, quotes: Sequence[Quote] = ()
    ) -> Blocker:
        finding = Finding(
            reason=reason,
            severity=Severity.CRITICAL if verdict is Verdict.STUCK else Severity.WARNING,
            subject=f"pool/{self._name}",
            message=f"{self._name} {facts}",
            evidence=list(quotes),
            next=step,
        )
        return Blocker(verdict, finding)

    @property
    def _phase_quotes(self) -> list[Quote]:
        return [Quote(source="pool", text=self._pool.message)] if self._pool.message else []

    @property
    def _describe_down_nodes(self) -> str:
        names = [
            node.name for node in self._free.nodes if node.lost_gpus or node.schedulable is False
        ]
        return f"kubectl describe node {' '.join(names[:5])}" if names else "kubectl get nodes"

    def _stuck(self) -> Iterator[Blocker]:
        stuck, state = Verdict.STUCK, self._pool.state
        if state is PoolState.SCHEDULER_DOWN:
            facts = "cannot start anything: its scheduler is not ready"
            step = f"Check the pods and logs of the scheduler for {self._name}"
            yield self._blocker(stuck, Reason.SCHEDULER_DOWN, facts, step, self._phase_quotes)
        elif state is PoolState.UNSCHEDULABLE:
            usable = self._total - self._lost
            facts = (
                f"is {self._pool.phase}, with {usable} of {count(self._total, 'GPU')} allocatable"
            )
            step = self._describe_down_nodes
            yield self._blocker(stuck, Reason.POOL_UNSCHEDULABLE, facts, step, self._phase_quotes)
        elif self._total and self._lost == self._total:
            facts = (
                f"has {count(self._total, 'GPU')}, but none is usable on a Ready, uncordoned node"
            )
            yield self._blocker(stuck, Reason.NO_SCHEDULABLE_GPUS, facts, self._describe_down_nodes)

        if suspects := [c.workload for c in self._inspected if c.proves_stuck(self._name)]:
            facts = (
                f"has {count(self._free.surely_free, 'free GPU')}, but "
                f"{count(len(suspects), 'workload')} {agree(len(suspects), 'waits', 'wait')} "
                "with no reason from the scheduler"
            )
            step = (
                f"Check the scheduler's pods and logs. Waiting: {listing([w.id for w in suspects], 10)}"
                f". {diagnose_job_hint(suspects[0])}"
            )
            quotes = [Quote(source="workload", text=f"{w.name} ({w.id})") for w in suspects]
            yield self._blocker(stuck, Reason.FREE_GPUS_NOT_SCHEDULED, facts, step, quotes)

    def _unknown(self) -> Iterator[Blocker]:
        for facts in self._unread():
            step = "Read the gaps in this result. The check is repeated by itself"
            yield self._blocker(Verdict.UNKNOWN, Reason.EVIDENCE_MISSING, facts, step)

    def _unread(self) -> Iterator[str]:
        nodes = self._free.nodes
        if self._pool.state is PoolState.UNRECOGNIZED:
            yield f"is in the phase {self._pool.phase}, which has no rule"
        if self._pool.has_nodes and not nodes:
            yield "has nodes, but the node list shows none of them"
        unclear = [node for node in nodes if node.gpus and node.schedulable is None]
        if unclear and not any(node.gpus and node.schedulable for node in nodes):
            yield f"has no GPU node known to be Ready: {unclear[0].name} is {unclear[0].status!r}"
        if not self._pending_known and self._total:
            yield "could not be judged: the pending workloads could not be read"
        if unproved := [c for c in self._inspected if c.might_prove_stuck(self._name)]:
            first = unproved[0]
            why = "its fit could not be read" if first.is_suspect else first.message
            yield f"could not be judged: {first.workload.name} waits, and {why}"
        inspected = {c.workload.id for c in self._inspected}
        if self._backlog.overdue and not inspected:
            yield "could not be judged: none of its waiting workloads was inspected in this run"
        if any(waiting.id not in inspected for waiting in self._backlog.fitting):
            yield "could not be judged: more workloads fit on its free GPUs than were inspected"

    def _degraded(self) -> Iterator[Blocker]:
        degraded, state = Verdict.DEGRADED, self._pool.state
        lost = self._lost
        if 0 < lost < self._total:
            names = [n.name + (" (maintenance)" if n.maintenance else "") for n in self._down]
            facts = (
                f"has {lost} of {count(self._total, 'GPU')} on unhealthy nodes: {listing(names)}"
            )
            yield self._blocker(
                degraded, Reason.GPUS_UNSCHEDULABLE, facts, self._describe_down_nodes
            )

        short = [c for c in self._inspected if c.pending_class is PendingClass.CAPACITY]
        for reason in _SHORTAGES_MOST_TELLING_FIRST:
            if waiting := [c for c in short if self._shortage_here(c) is reason]:
                facts = self._shortage_facts(reason, waiting)
                step = diagnose_job_hint(waiting[0].workload)
                yield self._blocker(degraded, reason, facts, step, waiting[0].quotes)

        step = "Check the pool's status on the platform"
        if state is PoolState.CHANGING:
            facts = f"is in the phase {self._pool.phase}"
            yield self._blocker(degraded, Reason.POOL_CHANGING, facts, step, self._phase_quotes)
        elif state is PoolState.MISSING_PREREQUISITES:
            reason = Reason.MISSING_PREREQUISITES
            yield self._blocker(degraded, reason, "misses prerequisites", step, self._phase_quotes)

    def _shortage_here(self, short: Classification) -> Reason:
        """A workload with alternatives can find one pool split and another full."""
        fit = short.waiting.fits[self._name]
        if short.reason is Reason.SHORTAGE_UNEXPLAINED and fit is Fit.YES:
            return short.reason
        is_about_gpus = short.reason in (Reason.FRAGMENTED, Reason.SHORTAGE_UNEXPLAINED)
        return Reason.FRAGMENTED if is_about_gpus and fit is Fit.SPLIT else Reason.POOL_FULL

    def _shortage_facts(self, reason: Reason, waiting: Sequence[Classification]) -> str:
        free = self._free.free
        has = (
            "has an unknown number of free GPUs"
            if free is None
            else f"has {count(free, 'free GPU')}"
        )
        wait = f"{count(len(waiting), 'inspected workload')} {agree(len(waiting), 'waits', 'wait')}"
        if reason is Reason.FRAGMENTED:
            return f"{has}, but at most {self._free.most_on_one_node} on one node; {wait} for more"
        if reason is Reason.POOL_FULL:
            return f"is full: {wait} for room" if free == 0 else f"{has}; {wait} for room"
        first = waiting[0]
        return f"{has}, yet {first.workload.name} waits: {first.message}{self._held_outside()}"

    def _held_outside(self) -> str:
        allocated = sum(node.allocated_gpus or 0 for node in self._free.nodes)
        busy = (self._utilization or 0) / 100 * self._total
        if busy <= allocated or all(node.allocated_gpus is None for node in self._free.nodes):
            return ""
        return (
            f"; utilisation amounts to {busy:.0f} GPUs against {allocated:g} allocated, "
            "and GPUs held outside the scheduler could not be checked"
        )
