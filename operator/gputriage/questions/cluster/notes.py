"""Findings that change no verdict."""

from collections.abc import Iterator, Sequence

from gputriage.evidence.cluster import Activity, PoolState
from gputriage.model.findings import Finding
from gputriage.model.reasons import PendingClass, Reason, Severity
from gputriage.questions.cluster.backlog import Backlog
from gputriage.rules.waiting.classifier import Classification
from gputriage.rules.wording import agree, count, listing


def notes(
    backlog: Backlog, activity: Activity, inspected: Sequence[Classification]
) -> list[Finding]:
    return [
        *_about_pools(backlog),
        *_about_cluster(backlog, activity),
        *_about_workloads(backlog, inspected),
    ]


def _note(reason: Reason, subject: str, message: str) -> Finding:
    return Finding(reason=reason, severity=Severity.INFO, subject=subject, message=message)


def _about_pools(backlog: Backlog) -> Iterator[Finding]:
    for name, pool in backlog.pools.items():
        nodes, subject = pool.free.nodes, f"pool/{name}"
        if pool.pool.state is PoolState.EMPTY:
            yield _note(Reason.POOL_EMPTY, subject, f"{name} has no nodes")
        if down := [n.name for n in nodes if not n.is_gpu_node and n.is_unhealthy]:
            message = (
                f"{name} has {count(len(down), 'unhealthy node')} without GPUs: {listing(down)}"
            )
            yield _note(Reason.NODE_UNHEALTHY, subject, message)
        if changing := [f"{n.name} is {n.transit}" for n in nodes if n.transit]:
            yield _note(Reason.NODES_CHANGING, subject, f"in {name}, {listing(changing)}")
        if odd := [f"{n.name} ({n.status})" for n in nodes if n.schedulable is None]:
            message = f"{name} has nodes in a state that gputriage does not know: {listing(odd)}"
            yield _note(Reason.EVIDENCE_MISSING, subject, message)


def _about_cluster(backlog: Backlog, activity: Activity) -> Iterator[Finding]:
    if backlog.capacity.platform_issues:
        yield _note(Reason.PLATFORM_ISSUES, "cluster", listing(backlog.capacity.platform_issues))
    if (starting := activity.starting_count) and backlog.pending == ():
        message = (
            f"{count(starting, 'pending workload')} {agree(starting, 'is', 'are')} still being "
            "created or initialised; none waits for the scheduler"
        )
        yield _note(Reason.WORKLOADS_STARTING, "cluster", message)
    if activity.failed_count:
        down = {n.name for n in backlog.capacity.nodes if n.schedulable is False and not n.transit}
        victims = sorted(
            f"{workload.name} on {min(nodes)}"
            for workload in activity.failed
            if (nodes := down.intersection(workload.nodes))
        )
        message = f"{count(activity.failed_count, 'workload')} failed in the whole cluster"
        message += (
            f"; these ran on a node that is now unhealthy: {listing(victims)}" if victims else ""
        )
        yield _note(Reason.WORKLOADS_FAILED, "cluster", message)


def _about_workloads(backlog: Backlog, inspected: Sequence[Classification]) -> Iterator[Finding]:
    for each in inspected:
        if each.pending_class in (PendingClass.SPEC, PendingClass.UNCLASSIFIED):
            yield Finding(
                reason=each.reason,
                severity=Severity.INFO,
                subject=f"workload/{each.workload.id}",
                message=f"{each.workload.name} waits: {each.message}",
                evidence=list(each.quotes),
                next=each.step or backlog.command_about(each.workload),
            )
