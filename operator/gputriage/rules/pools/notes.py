"""Findings that change no verdict."""

from collections.abc import Iterator, Sequence

from gputriage.model.cluster_evidence import ClusterEvidence, PoolState
from gputriage.model.findings import Finding
from gputriage.model.reasons import PendingClass, Reason, Severity
from gputriage.rules.pools.blockers import diagnose_job_hint
from gputriage.rules.pools.pending import Classification
from gputriage.rules.pools.survey import Survey
from gputriage.rules.wording import agree, count, listing


def notes(survey: Survey, inspected: Sequence[Classification]) -> list[Finding]:
    return [*_about_pools(survey), *_about_cluster(survey.evidence), *_about_workloads(inspected)]


def _note(reason: Reason, subject: str, message: str) -> Finding:
    return Finding(reason=reason, severity=Severity.INFO, subject=subject, message=message)


def _about_pools(survey: Survey) -> Iterator[Finding]:
    for name, pool in survey.pools.items():
        nodes, subject = pool.room.nodes, f"pool/{name}"
        if pool.pool.state is PoolState.EMPTY:
            yield _note(Reason.POOL_EMPTY, subject, f"{name} has no nodes")
        if down := [n.name for n in nodes if not n.gpus and n.schedulable is False]:
            message = (
                f"{name} has {count(len(down), 'unhealthy node')} without GPUs: {listing(down)}"
            )
            yield _note(Reason.NODE_UNHEALTHY, subject, message)
        if odd := [f"{n.name} ({n.status})" for n in nodes if n.schedulable is None]:
            message = f"{name} has nodes in a state that has no rule: {listing(odd)}"
            yield _note(Reason.EVIDENCE_MISSING, subject, message)


def _about_cluster(evidence: ClusterEvidence) -> Iterator[Finding]:
    if evidence.platform_issues:
        yield _note(Reason.PLATFORM_ISSUES, "cluster", listing(evidence.platform_issues))
    if (starting := evidence.starting_count) and evidence.pending == ():
        message = (
            f"{count(starting, 'pending workload')} {agree(starting, 'is', 'are')} still being "
            "created or initialised; none waits for the scheduler"
        )
        yield _note(Reason.WORKLOADS_STARTING, "cluster", message)
    if evidence.failed_count:
        down = {node.name for node in evidence.nodes if node.schedulable is False}
        victims = sorted(
            f"{workload.name} on {min(nodes)}"
            for workload in evidence.failed
            if (nodes := down.intersection(workload.nodes))
        )
        message = f"{count(evidence.failed_count, 'workload')} failed"
        message += (
            f"; these ran on a node that is now unhealthy: {listing(victims)}" if victims else ""
        )
        yield _note(Reason.WORKLOADS_FAILED, "cluster", message)


def _about_workloads(inspected: Sequence[Classification]) -> Iterator[Finding]:
    for each in inspected:
        if each.pending_class in (PendingClass.SPEC, PendingClass.UNCLASSIFIED):
            yield Finding(
                reason=each.reason,
                severity=Severity.INFO,
                subject=f"workload/{each.workload.id}",
                message=f"{each.workload.name} waits: {each.message}",
                evidence=list(each.quotes),
                next=diagnose_job_hint(each.workload),
            )
