"""The body of a job's report."""

from datetime import timedelta

from gputriage.model.base import format_time
from gputriage.model.job_result import FailureResult, JobResult, QueueResult
from gputriage.model.reasons import Reason
from gputriage.model.status import RequestStatus
from gputriage.questions.blocks import Block, Link, Table, section
from gputriage.rules.wording import clause, count, listing, span

_LONGEST_QUOTE = 300


def job_blocks(status: RequestStatus, job: JobResult) -> list[Block]:
    said = (status.summary or "") + "".join(row.message for row in job.health)
    more = [
        f.message
        for f in status.findings
        if clause(f.message) not in said and f.reason is not Reason.QUEUE_FACTS
    ]
    quotes = [f"{q.source}: {_shortened(q.text)}" for f in status.findings for q in f.evidence]
    return [
        *section("Job", [_identity(job)]),
        *(_queue(job.queue) if job.queue else []),
        *(_failure(job.failure, status) if job.failure else []),
        *section("Also", more),
        *section("Evidence", list(dict.fromkeys(quotes))),
    ]


def closing_blocks(job: JobResult) -> list[Block]:
    blocks: list[Block] = [Link(job.links.overview), Link(job.links.monitor)] if job.links else []
    if rows := [[row.dimension, row.rating, row.message] for row in job.health]:
        blocks.append(Table(["DIMENSION", "RATING", "FINDING"], rows))
    return blocks


def _shortened(text: str) -> str:
    return text if len(text) <= _LONGEST_QUOTE else f"{text[:_LONGEST_QUOTE]}…"


def _identity(job: JobResult) -> str:
    parts = [job.id + (f" in {job.project}" if job.project else ""), job.phase]
    if demand := job.demand:
        sizes = ((demand.pods, "pod"), (demand.gpus, "GPU"))
        parts += [*(count(n, noun) for n, noun in sizes if n), demand.instance_type]
    if job.pods and job.pods.total:
        parts.append(f"read {job.pods.read} of {count(job.pods.total, 'pod')}")
    return ", ".join(filter(None, parts))


def _queue(queue: QueueResult) -> list[Block]:
    wait = [f"for {span(timedelta(seconds=queue.seconds))}"] if queue.seconds is not None else []
    wait += [f"since {format_time(queue.since)}"] if queue.since else []
    wait += [f"in {queue.quota_id}"] if queue.quota_id else []
    wait += [f"at the {queue.held_by.lower()} gate"] if queue.held_by else []
    wait += [f"(class {queue.class_})"] if queue.class_ else []
    checks = [
        f"{check.name} {'passed' if check.passed else 'FAILED'}"
        + (
            f": {check.used} of {check.limit} {check.resource} used"
            if check.used and check.limit
            else ""
        )
        + (f", {check.gap} short" if check.gap else "")
        for check in queue.checks
    ]
    return [
        *section("Queued", [" ".join(wait)] if wait else []),
        *section("Quota", checks),
        *section("Nodes", [f"{node.count} {node.reason}" for node in queue.nodes]),
    ]


def _failure(failure: FailureResult, status: RequestStatus) -> list[Block]:
    cause = [f"{failure.category}, {failure.confidence} confidence"]
    named = (("pod", failure.pod), ("node", failure.node), ("exit code", failure.exit_code))
    cause += [f"{label} {value}" for label, value in named if value is not None]
    pods = [
        pod.name + (f" ({pod.sub_status})" if pod.sub_status else "")
        for pod in failure.affected_pods
    ]
    total = len(pods) + (status.omitted or {}).get("job.failure.affectedPods", 0)
    timeline = [f"{entry.event} {entry.time:%H:%M:%S}" for entry in failure.timeline[-6:]]
    if timeline:
        timeline[-1] += f" UTC on {failure.timeline[-1].time:%Y-%m-%d}"
    return [
        *section("Cause", [", ".join(cause)]),
        *section("Affected", [f"{count(total, 'pod')}: {listing(pods[:4])}"] if pods else []),
        *section("Timeline", [" > ".join(timeline)] if timeline else []),
    ]
