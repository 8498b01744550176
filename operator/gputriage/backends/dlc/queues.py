"""What PAI Studio knows of one waiting job: its diagnosis call, or else the documented calls."""

import asyncio
from collections import Counter
from dataclasses import replace

from gputriage.backends import wire
from gputriage.backends.base import or_gap
from gputriage.backends.dlc import amounts, api
from gputriage.backends.dlc.api import DlcApi
from gputriage.backends.dlc.events import without_other_jobs
from gputriage.backends.dlc.measurements import OUTCOMES
from gputriage.backends.wire import Row
from gputriage.model.cluster_evidence import Message
from gputriage.model.findings import Gap
from gputriage.model.job_evidence import QUEUE_STRATEGY, HyperNode, QueueEvidence, QuotaReading

SELF_QUOTA = "SelfQuota"
# ShowOwn here means this quota without its children, not this user.
WAITING = {"Status": "Enqueued", "ShowOwn": "true"}

_CHECKS = {
    SELF_QUOTA: "SelfQuotaLimit",
    "AncestorQuota": "AncestorQuotaLimit",
    "UserLimit": "UserLimit",
    QUEUE_STRATEGY: "QueueStrategyLimit",
}


async def diagnosed(client: DlcApi, quota_id: str, job_id: str) -> QueueEvidence:
    body = await client.get(api.DIAGNOSIS, quota_id, job_id)
    diagnosis = body.get("Diagnosis") or wire.dig(body, "body", "Diagnosis")
    checks = {name: wire.dig(diagnosis, "ResourceDiagnosis", key) for name, key in _CHECKS.items()}
    readings = tuple(
        _reading(name, check, wire.text(diagnosis, "QueueStrategy"))
        for name, check in checks.items()
        if isinstance(check, dict)
    )
    if all(reading.passed is None for reading in readings):
        raise api.malformed(api.DIAGNOSIS, "no quota checks")
    scheduling = wire.dig(diagnosis, "SchedulingDiagnosis")
    # Some nodes are always passed over. That is no block while enough others would take the job.
    if wire.text(scheduling, "Status") == "Succeeded":
        return QueueEvidence(quotas=readings)
    return QueueEvidence(
        quotas=readings,
        unschedulable_nodes=_passed_over(scheduling),
        hyper_nodes=tuple(
            HyperNode(wire.text(row, "NodeName") or "a hyper-node", available, minimum)
            for row in wire.rows(scheduling, "TotalHyperNodes")
            if (available := wire.integer(row, "AvailableNodeCount")) is not None
            and (minimum := wire.integer(row, "MinAvailable"))
        ),
    )


def _reading(name: str, check: Row, strategy: str) -> QuotaReading:
    reading = QuotaReading(
        name,
        OUTCOMES.get(wire.text(check, "Status")),
        used=amounts.amount(check.get("Used")),
        limit=amounts.amount(check.get("Limit")),
        exceeded=tuple(filter(None, wire.texts(check, "ExceedResources"))),
    )
    if name != QUEUE_STRATEGY:
        return reading
    return replace(reading, ahead=len(wire.texts(check, "WorkloadIds")) or None, detail=strategy)


def _passed_over(scheduling: object) -> dict[str, int]:
    counts: Counter[str] = Counter()
    for row in wire.rows(scheduling, "UnschedulableNodes"):
        if isinstance(nodes := row.get("Nodes"), list) and nodes:
            counts[wire.text(row, "Reason") or "Unknown"] += len(nodes)
    return dict(counts)


async def documented(client: DlcApi, quota_id: str, job_id: str) -> QueueEvidence:
    gaps: list[Gap] = []
    quota, entries = await asyncio.gather(
        or_gap(client.get(api.GET_QUOTA, quota_id, query={"Verbose": "true"}), "quota", gaps),
        or_gap(
            client.items(api.QUEUE, quota_id, query={**WAITING, "WorkloadIds": job_id}),
            "queue",
            gaps,
        ),
    )
    entry = next((row for row in wire.rows(entries) if row.get("WorkloadId") == job_id), None)
    readings = []
    used, limit = amounts.quota_figures(quota or {})
    # Once it is dequeued, the quota's use includes the job itself.
    if limit and (entry or entries is None):
        readings.append(QuotaReading(SELF_QUOTA, None, used, limit))
    if entry:
        before = client.count(api.QUEUE, quota_id, query={**WAITING, "BeforeWorkloadId": job_id})
        if (ahead := await or_gap(before, "queue", gaps)) is not None:
            strategy = wire.text(entry, "QueueStrategy") or wire.text(quota, "QueueStrategy")
            readings.append(QuotaReading(QUEUE_STRATEGY, None, ahead=ahead, detail=strategy))
    return QueueEvidence(quotas=tuple(readings), messages=complaints(entry or {}), gaps=tuple(gaps))


def complaints(entry: Row) -> tuple[Message, ...]:
    """The error on a queue's entry, if it has one."""
    code = wire.text(entry, "Code")
    text = without_other_jobs(wire.text(entry, "Reason"), wire.text(entry, "WorkloadId"))
    if not (code or text):
        return ()
    is_rule = wire.text(entry, "CodeType") == "ConfigRule"
    return (
        Message(
            "queue", text, f"policy violation {code}" if is_rule else code, may_hold_output=False
        ),
    )
