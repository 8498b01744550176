"""Why a job waits for a place."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime

from gputriage.model.cluster_evidence import Message
from gputriage.model.findings import Finding, Quote, UnreadableError
from gputriage.model.job_evidence import QUEUE_STRATEGY, Job, JobState, QueueEvidence
from gputriage.model.job_result import NodeCount, QueueResult, QuotaCheck
from gputriage.model.reasons import PendingClass, Reason, Severity
from gputriage.model.request import ClusterTarget
from gputriage.rules.jobs import quota
from gputriage.rules.jobs.analysis import Analysis, subject
from gputriage.rules.messages import counted_reasons, read_message
from gputriage.rules.pools.pending import BLOCKS, classify
from gputriage.rules.pools.survey import Survey
from gputriage.rules.wording import count, listing, span

# A scheduler needs a moment to give its reason. Until then, silence accuses nobody.
_SCHEDULER_GRACE_SECONDS = 5

# The reasons for which a platform passes a node over, by what their names hold.
_NODE_REASONS = [
    (re.compile(pattern, re.IGNORECASE), words, reason)
    for pattern, words, reason in (
        ("^NotEnough", "fragmented", Reason.FRAGMENTED),
        ("^OutOf", "full", Reason.POOL_FULL),
        ("B(lack|lock)List", "blocklisted", Reason.NODES_UNAVAILABLE),
        ("Unhealthy", "with an unhealthy GPU", Reason.NODES_UNAVAILABLE),
        ("Unschedulable", "cordoned", Reason.NODES_UNAVAILABLE),
        ("Available", "unavailable", Reason.NODES_UNAVAILABLE),
        ("Topology", "outside the topology that it needs", Reason.FRAGMENTED),
        ("Taint", "with a taint that it does not tolerate", Reason.PLACEMENT_MISMATCH),
        ("Affinity", "outside its affinity", Reason.PLACEMENT_MISMATCH),
        ("Driver", "with another driver version", Reason.PLACEMENT_MISMATCH),
    )
]
_SPOT_BID = "its spot bid has not been met"
_MARKET = [
    (re.compile("|".join(forms), re.IGNORECASE), words, reason)
    for reason, words, *forms in (
        (Reason.SPOT_BID_WAITING, _SPOT_BID, r"spot.{0,40}(price|bid)|\bbid(ding)?\b|竞价|出价"),
        (
            Reason.OUT_OF_STOCK,
            "its instance type is out of stock",
            r"(no|of|insufficient|enough) ?stock|stock.{0,30}(insufficient|exhausted|not|out)",
            "sold out|inventory|库存|售罄",
        ),
        (
            Reason.OUT_OF_STOCK,
            "its zone cannot supply it",
            r"zone.{0,60}(not|\bno |\bun)|\b(not|no|un\w+)\b.{0,60}\bzone|可用区",
        ),
    )
]
_NEXT = {
    Reason.OVER_QUOTA: "Wait for running jobs to end, ask for less, or have the quota raised",
    Reason.FRAGMENTED: "Ask for smaller pods, or wait for whole nodes to come free",
    Reason.FREE_GPUS_NOT_SCHEDULED: "Check the scheduler's pods and logs",
    Reason.PLACEMENT_MISMATCH: "Compare the job's selectors and tolerations with the nodes",
    Reason.NODES_UNAVAILABLE: "Check the nodes that are down, cordoned or blocklisted",
    Reason.OUT_OF_STOCK: "Choose another instance type or zone, or use a quota",
    Reason.SPOT_BID_WAITING: "Raise the bid, or use an instance that is not spot",
}


@dataclass(frozen=True)
class _Block:
    pending_class: PendingClass | None
    reason: Reason
    message: str
    quotes: Sequence[Quote] = ()


def analyse_queue(job: Job, evidence: QueueEvidence, now: datetime) -> Analysis:
    readings = [(quota.check(reading, evidence.demand), reading) for reading in evidence.quotas]
    checks = [check for check, _ in readings if check]
    end = job.queued_until or (now if job.state is JobState.QUEUED else None)
    seconds = (
        max(0, int((end - job.queued_from).total_seconds())) if end and job.queued_from else None
    )

    failed = [(check, reading) for check, reading in readings if check and not check.passed]
    described = [quota.describe(check, reading, evidence.demand) for check, reading in failed]
    if evidence.in_cluster:
        blocks = list(_by_pool_rules(evidence, described, seconds))
    else:
        blocks = [
            _quota_block(check, text) for (check, _), text in zip(failed, described, strict=True)
        ]
        blocks += [*_node_blocks(evidence), *_hyper_node_blocks(evidence)]
    blocks = blocks or [_reported(job, evidence.messages) or _no_reason(job, evidence)]

    lead = blocks[0]
    quota_is_clear = len(checks) == len(evidence.quotas) >= 4 and not failed
    clear = "quota is not the block; " if quota_is_clear else ""
    verb = "waits" if job.state is JobState.QUEUED else "waited"
    facts = Finding(
        reason=Reason.QUEUE_FACTS, severity=Severity.INFO, subject=subject(job), message=_facts(job)
    )
    return Analysis(
        reason=lead.reason,
        summary=f"{job.name} {verb}: {clear}{lead.message}",
        findings=[*(_finding(job, block) for block in blocks), facts],
        gaps=evidence.gaps,
        queue=QueueResult.model_validate(
            {
                "since": job.queued_from,
                "seconds": seconds,
                "class": lead.pending_class,
                "quotaId": job.quota_id,
                "checks": checks,
                "nodes": _node_counts(evidence),
            }
        ),
    )


def _finding(job: Job, block: _Block) -> Finding:
    is_suspect = block.pending_class is PendingClass.SCHEDULER_SUSPECT
    return Finding(
        reason=block.reason,
        severity=Severity.CRITICAL if is_suspect else Severity.WARNING,
        subject=subject(job),
        message=block.message,
        evidence=list(block.quotes),
        next=_NEXT.get(block.reason),
    )


def _by_pool_rules(
    evidence: QueueEvidence, quotas: list[str], seconds: int | None
) -> Iterator[_Block]:
    assert evidence.in_cluster
    cluster, workload, inspection = evidence.in_cluster
    try:
        found = classify(Survey(cluster, ClusterTarget()).place(workload), inspection)
    except UnreadableError:
        return
    if found.is_suspect and (seconds or 0) < _SCHEDULER_GRACE_SECONDS:
        yield _Block(
            PendingClass.UNCLASSIFIED, Reason.NO_REASON_REPORTED, "it has only just been queued"
        )
        return
    figures = f": {'; '.join(quotas)}" if quotas and found.reason is Reason.OVER_QUOTA else ""
    yield _Block(found.pending_class, found.reason, found.message + figures, found.quotes)


def _quota_block(check: QuotaCheck, message: str) -> _Block:
    if check.name == QUEUE_STRATEGY:
        return _Block(PendingClass.CAPACITY, Reason.BEHIND_IN_QUEUE, message)
    return _Block(PendingClass.SPEC, Reason.OVER_QUOTA, message)


def _node_blocks(evidence: QueueEvidence) -> Iterator[_Block]:
    kinds: Counter[Reason] = Counter()
    parts = []
    for name, nodes in Counter(evidence.unschedulable_nodes).most_common():
        unknown = ("", Reason.UNRECOGNIZED_MESSAGE)
        words, reason = next(((w, r) for p, w, r in _NODE_REASONS if p.search(name)), unknown)
        kinds[reason] += nodes
        parts.append(f"{nodes} {words} ({name})".replace("  ", " "))
    if not kinds:
        return
    # As in a scheduler's message, a mismatch is the block only if it rules out every node.
    pending_class, reason = PendingClass.UNCLASSIFIED, Reason.UNRECOGNIZED_MESSAGE
    if set(kinds) == {Reason.PLACEMENT_MISMATCH}:
        pending_class, reason = PendingClass.SPEC, Reason.PLACEMENT_MISMATCH
    for shortage in (Reason.NODES_UNAVAILABLE, Reason.POOL_FULL, Reason.FRAGMENTED):
        if shortage in kinds:
            pending_class, reason = PendingClass.CAPACITY, shortage
    yield _Block(pending_class, reason, f"nodes that cannot take it: {listing(parts, 10)}")


def _hyper_node_blocks(evidence: QueueEvidence) -> Iterator[_Block]:
    short = [
        f"{node.name} has {node.available} of the {node.minimum} nodes needed"
        for node in evidence.hyper_nodes
        if node.available < node.minimum
    ]
    if short:
        message = f"hyper-nodes are below their minimum: {listing(short)}"
        yield _Block(PendingClass.CAPACITY, Reason.FRAGMENTED, message)


def _reported(job: Job, messages: Sequence[Message]) -> _Block | None:
    stated = Message("job", job.reason_message, job.reason_code)
    for message in (*reversed(messages), stated):
        quotes = [message.quote]
        reading = read_message(message.text, message.code)
        if reading and reading.pending_class is PendingClass.SPEC:
            return _Block(PendingClass.SPEC, reading.reason, BLOCKS[reading.reason], quotes)
        for pattern, words, reason in _MARKET:
            if pattern.search(message.text[:2000]):
                return _Block(PendingClass.CAPACITY, reason, words, quotes)
        if reading and reading.pending_class is PendingClass.CAPACITY:
            return _Block(PendingClass.CAPACITY, reading.reason, "a shortage is reported", quotes)
    return None


def _no_reason(job: Job, evidence: QueueEvidence) -> _Block:
    quotes = [m.quote for m in evidence.messages[-2:] if m.text]
    if job.phase == "Bidding":
        return _Block(PendingClass.CAPACITY, Reason.SPOT_BID_WAITING, _SPOT_BID, quotes)
    if job.unadmitted:
        return _Block(None, Reason.NOT_YET_ADMITTED, "it is accepted, but in no queue yet", quotes)
    unread = listing([gap.source for gap in evidence.gaps])
    message = f"no reason was found; not readable: {unread}" if unread else "no reason is reported"
    return _Block(PendingClass.UNCLASSIFIED, Reason.NO_REASON_REPORTED, message, quotes)


def _node_counts(evidence: QueueEvidence) -> list[NodeCount]:
    from_messages = (counted_reasons(message.text) for message in reversed(evidence.messages))
    counts = Counter(evidence.unschedulable_nodes) or next(filter(None, from_messages), Counter())
    return [NodeCount(reason=reason, count=nodes) for reason, nodes in counts.most_common()]


def _facts(job: Job) -> str:
    demand, parts = job.demand, []
    if demand.pods and demand.gpus and demand.gpus % demand.pods == 0:
        each = count(demand.gpus / demand.pods, "GPU")
        parts.append(
            f"it asks for {count(demand.pods, 'pod')} x {each} = {count(demand.gpus, 'GPU')}"
        )
    elif sizes := [count(n, noun) for n, noun in ((demand.pods, "pod"), (demand.gpus, "GPU")) if n]:
        parts.append(f"it asks for {' and '.join(sizes)}")
    if demand.instance_type:
        parts.append(f"instance type {demand.instance_type}")
    if job.quota_id:
        parts.append(f"quota {job.quota_id}")
    if job.queued_from and job.queued_until:
        parts.append(f"queued for {span(job.queued_until - job.queued_from)}")
    parts.append(f"state {job.phase}" + (f" ({job.reason_code})" if job.reason_code else ""))
    return "; ".join(parts)
