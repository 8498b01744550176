"""Why one workload waits: SPEC, CAPACITY, SCHEDULER_SUSPECT or UNCLASSIFIED."""

from dataclasses import dataclass, replace

from gputriage.model.cluster_evidence import Inspection, PendingWorkload, describe_affinity
from gputriage.model.findings import Quote
from gputriage.model.job_evidence import QUEUE_STRATEGY
from gputriage.model.reasons import PendingClass, Reason
from gputriage.rules.messages.vocabulary import BEYOND_LABELS_AND_TAINTS
from gputriage.rules.pools.fit import Fit
from gputriage.rules.pools.history import Statement, current_statements
from gputriage.rules.pools.survey import Waiting
from gputriage.rules.wording import count, listing

BLOCKS = {
    Reason.PLACEMENT_MISMATCH: "its selector, affinity or tolerations rule out every node",
    Reason.REQUEST_TOO_LARGE: "no node is large enough for what one pod asks",
    Reason.OVER_QUOTA: "it is over its quota or limit",
    Reason.IMAGE_UNAVAILABLE: "its image cannot be pulled",
    Reason.VOLUME_UNAVAILABLE: "a volume that it needs is not available",
    Reason.CONFIG_MISSING: "an object that it refers to does not exist",
    Reason.POLICY_DENIED: "an admission check refuses its pods",
    Reason.QUEUE_UNAVAILABLE: "its queue is missing or closed",
    Reason.GANG_INCOMPLETE: "not all pods of its gang exist",
    Reason.WAITING_ON_PURPOSE: "it is gated, suspended or queued on purpose",
    Reason.DEVICE_ERROR: "a node failed to hand it its devices",
}
_SPLIT = "enough GPUs are free in all, but they are split across nodes"
_ITS_TURN = "it waits its turn behind other jobs"
_ALL_QUOTA_CHECKS = 4
# Reasons that a workload's placement pin helps to explain.
_ABOUT_PINS = (Reason.PLACEMENT_MISMATCH, Reason.SHORTAGE_UNEXPLAINED)


@dataclass(frozen=True, slots=True)
class Classification:
    waiting: Waiting
    pending_class: PendingClass
    reason: Reason
    message: str
    quotes: tuple[Quote, ...] = ()

    @property
    def workload(self) -> PendingWorkload:
        return self.waiting.workload

    @property
    def is_suspect(self) -> bool:
        return self.pending_class is PendingClass.SCHEDULER_SUSPECT

    @property
    def wants_pins(self) -> bool:
        return self.reason in _ABOUT_PINS

    def accuses(self, pool: str) -> bool:
        return self.is_suspect and self.waiting.fits[pool] is Fit.YES

    def may_accuse(self, pool: str) -> bool:
        """With all evidence read, it could have been a suspect in this pool."""
        is_silent = self.is_suspect or self.reason is Reason.EVIDENCE_MISSING
        return is_silent and self.waiting.fits[pool].possible


def classify(waiting: Waiting, inspection: Inspection) -> Classification:
    statements = current_statements(waiting.workload, inspection.events)
    statements = [_checked_against_the_nodes(each, waiting) for each in statements]
    shortages = [s for s in statements if s.reading.pending_class is PendingClass.CAPACITY]
    pins = _pins(waiting.workload, inspection)
    return (
        _reported_block(waiting, statements, shortages, pins)
        or _visible_block(waiting, pins)
        or (_reported_shortage(waiting, shortages[0], pins) if shortages else None)
        or _held_by_quota(waiting, inspection)
        or _no_room(waiting)
        or _unexplained(waiting, statements, inspection)
    )


def _checked_against_the_nodes(statement: Statement, waiting: Waiting) -> Statement:
    """A scheduler counts a dead node's taint as a mismatch, and newer ones do not name the taint."""
    reading = statement.reading
    is_disproved = (
        reading.reason is Reason.PLACEMENT_MISMATCH
        and waiting.workload.goes_where_allowed
        and "taint" in statement.message.text
        and not BEYOND_LABELS_AND_TAINTS.search(statement.message.text)
        and any(fit is not Fit.RULED_OUT for fit in waiting.fits.values())
    )
    if not is_disproved:
        return statement
    down = replace(reading, pending_class=PendingClass.CAPACITY, reason=Reason.NODES_UNAVAILABLE)
    return Statement(statement.message, down)


def _pins(workload: PendingWorkload, inspection: Inspection) -> str:
    on_pods = sorted({describe_affinity(p.affinity) for p in workload.pods or () if p.affinity})
    return listing(inspection.pins or on_pods)


def _reported_block(
    waiting: Waiting, statements: list[Statement], shortages: list[Statement], pins: str
) -> Classification | None:
    blocks = [s for s in statements if s.reading.pending_class is PendingClass.SPEC]
    # Pools are alternatives: being ruled out of one is no block while another is merely full.
    merely_full = {s.reading.pool for s in shortages} - {s.reading.pool for s in blocks} - {None}
    for block in blocks:
        is_moot = shortages and block.reading.hypothetical
        if not is_moot and not (block.reading.pool and merely_full):
            reason = block.reading.reason
            pinned = f"; it is pinned to {pins}" if pins and reason in _ABOUT_PINS else ""
            message = BLOCKS[reason] + pinned
            return Classification(waiting, PendingClass.SPEC, reason, message, (block.quote,))
    return None


def _visible_block(waiting: Waiting, pins: str) -> Classification | None:
    reason = Reason.PLACEMENT_MISMATCH
    if not waiting.fits and waiting.workload.pools:
        message = f"it asks for {listing(waiting.workload.pools)}, and there is no such pool"
    elif all(fit is Fit.RULED_OUT for fit in waiting.fits.values()):
        message = BLOCKS[reason] + (f"; it is pinned to {pins}" if pins else "")
    else:
        return None
    return Classification(waiting, PendingClass.SPEC, reason, message)


def _reported_shortage(waiting: Waiting, shortage: Statement, pins: str) -> Classification:
    reading, fits = shortage.reading, waiting.fits.values()
    other = [name for name in reading.short_of if "gpu" not in name and name != "resources"]
    reason, message = Reason.POOL_FULL, "the scheduler reports a shortage"
    if reading.reason is Reason.NODES_UNAVAILABLE:
        reason, message = reading.reason, "the nodes that it could use are down or cordoned"
    elif Fit.SPLIT in fits and Fit.YES not in fits:
        reason, message = Reason.FRAGMENTED, _SPLIT
    elif reading.partial_mismatch:
        message = "the nodes that it may use are full"
    elif other:
        message += f" of {listing(reading.short_of)}"
    elif Fit.YES in fits and not waiting.workload.missing_pods:
        reason = Reason.SHORTAGE_UNEXPLAINED
        message += ", although it fits on free GPUs"
        message += f"; its pin to {pins} could not be checked" if pins else ""
    return Classification(waiting, PendingClass.CAPACITY, reason, message, (shortage.quote,))


def _held_by_quota(waiting: Waiting, inspection: Inspection) -> Classification | None:
    failed = [name for name, passed in inspection.quota_checks if not passed]
    if not failed:
        return None
    if failed == [QUEUE_STRATEGY]:
        return Classification(waiting, PendingClass.CAPACITY, Reason.BEHIND_IN_QUEUE, _ITS_TURN)
    # A quota is the pool itself here, so having used it up is being full.
    if "UserLimit" not in failed:
        message = f"the quota is used up: {listing(failed)} failed"
        return Classification(waiting, PendingClass.CAPACITY, Reason.POOL_FULL, message)
    return Classification(
        waiting, PendingClass.SPEC, Reason.OVER_QUOTA, "it is over its user's limit"
    )


def _no_room(waiting: Waiting) -> Classification | None:
    workload, fits = waiting.workload, waiting.fits.values()
    if any(fit.possible for fit in fits) or not _asks_for_gpus(workload):
        return None
    if Fit.SPLIT in fits:
        return Classification(waiting, PendingClass.CAPACITY, Reason.FRAGMENTED, _SPLIT)
    message = "no node with free GPUs has room for it"
    return Classification(waiting, PendingClass.CAPACITY, Reason.POOL_FULL, message)


def _asks_for_gpus(workload: PendingWorkload) -> bool:
    if workload.pods is None:
        return bool(workload.total_gpus)
    return any(pod.gpus for pod in workload.pods)


def _unexplained(
    waiting: Waiting, statements: list[Statement], inspection: Inspection
) -> Classification:
    workload, fits = waiting.workload, waiting.fits.values()
    pending_class, reason = PendingClass.UNCLASSIFIED, Reason.NO_REASON_REPORTED
    quotes = tuple(statement.quote for statement in statements[:1])
    if workload.missing_pods:
        pending_class, reason = PendingClass.SPEC, Reason.GANG_INCOMPLETE
        existing = workload.pod_count - workload.missing_pods
        message = f"{existing} of its {count(workload.pod_count, 'pod')} exist"
    elif statements:
        reason, message = Reason.UNRECOGNIZED_MESSAGE, "it reports a reason that has no rule"
    elif workload.heads_queue is False and len(inspection.quota_checks) < _ALL_QUOTA_CHECKS:
        reason, message = Reason.BEHIND_IN_QUEUE, _ITS_TURN
    elif inspection.gap:
        reason, message = Reason.EVIDENCE_MISSING, "its events could not be read"
    elif Fit.YES in fits:
        pending_class = PendingClass.SCHEDULER_SUSPECT
        reason = Reason.FREE_GPUS_NOT_SCHEDULED
        room = "it fits on free GPUs" if _asks_for_gpus(workload) else "GPUs are free"
        message = f"{room}, and the scheduler gives no reason"
    elif Fit.UNKNOWN in fits:
        reason = Reason.EVIDENCE_MISSING
        message = "no reason is reported, and whether it fits could not be read"
    else:
        message = "no reason is reported, and it is not known to need the free GPUs"
    return Classification(waiting, pending_class, reason, message, quotes)
