"""Records a Workload's place in line, and the other Workloads that decide when its turn comes."""

from gputriage.backends.kubernetes.cache.survey import Survey
from gputriage.backends.kubernetes.conditions import condition
from gputriage.backends.kubernetes.waiting.queues.kueue.line import Applicant, QueueLines
from gputriage.backends.kubernetes.waiting.queues.kueue.objects import (
    is_stopped,
    is_strict,
    namespace_of,
)
from gputriage.backends.kubernetes.waiting.queues.kueue.owners import job_of, stated_job
from gputriage.backends.kubernetes.waiting.work import Work
from gputriage.backends.wire import Row
from gputriage.evidence.ledger import Contender, QuotaLedger
from gputriage.evidence.quotas import CheckKind, Holdup, HoldupKind, QuotaReading

# With more than this many ahead, no set of running workloads is worth naming.
_MOST_CONTENDERS = 100
_MOST_UNREADY = 10


def take_place(work: Work, own: Applicant, lines: QueueLines) -> int:
    """Records the place in line, and returns how many are ahead."""
    line, rank = lines.line(own.queue), lines.rank(own)
    ahead = lines.ahead_of(own)
    is_listed = ahead < len(line) and lines.rank(line[ahead]) == rank
    work.turn = (ahead, len(line) + (not is_listed))
    work.turn_is_a_guess = lines.is_by_usage(own.queue) and work.turn[1] > 1
    return ahead


async def holdups(
    own: Applicant, ahead: int, lines: QueueLines, survey: Survey
) -> list[QuotaReading]:
    """The failed checks for what stops Kueue from even trying the Workload."""
    found = []
    if lines.blocks_admission and lines.unready:
        unready = lines.unready[:_MOST_UNREADY]
        jobs = [await _holdup(row, HoldupKind.UNREADY, survey) for row in unready]
        found.append(
            QuotaReading(
                "blockAdmission",
                CheckKind.TURN,
                passed=False,
                detail="waitForPodsReady with blockAdmission",
                held_up_by=tuple(dict.fromkeys(jobs)),
            )
        )
    if ahead and is_strict(lines.quotas.queues[own.queue]):
        head = lines.line(own.queue)[0]
        kind = HoldupKind.HEAD_NEVER_FITS if head.never_fits else HoldupKind.HEAD
        if kind is HoldupKind.HEAD and head.has_figures and not _fits_now(head):
            kind = HoldupKind.HEAD_LACKS_QUOTA
        found.append(
            QuotaReading(
                "QueueStrategy",
                CheckKind.TURN,
                ahead=ahead,
                detail="StrictFIFO",
                held_up_by=(await _holdup(head.row, kind, survey),),
            )
        )
    return found


async def _holdup(workload: Row, kind: HoldupKind, survey: Survey) -> Holdup:
    job = await job_of(workload, survey)
    return Holdup(job.id, job.name, job.namespace, kind)


def _fits_now(applicant: Applicant) -> bool:
    return applicant.quotas.tree.first_fit(applicant.queue, applicant.demand.options) is not None


def ledger_for(own: Applicant, ahead: int, lines: QueueLines) -> QuotaLedger:
    family = lines.quotas.family_of(own.queue)
    earlier = _competing(lines.line(own.queue)[:ahead], lines)
    later: list[Applicant] = []
    for name in (each.name for each in family if each.name != own.queue):
        queue = lines.quotas.queues.get(name)
        if queue is None or is_stopped(queue) or condition(queue, "Active", "False"):
            continue
        for rival in _competing(lines.line(name), lines):
            # Past usage orders a line, but not the heads of different lines.
            (earlier if lines.rank(rival)[1:] < lines.rank(own)[1:] else later).append(rival)
    if not lines.is_by_usage(own.queue):
        earlier.sort(key=lines.rank)
    return QuotaLedger(
        tuple(family),
        _contender(own),
        tuple(map(_contender, earlier[:_MOST_CONTENDERS])),
        tuple(map(_contender, later[:_MOST_CONTENDERS])),
        is_complete=len(earlier) <= _MOST_CONTENDERS,
    )


def _competing(line: list[Applicant], lines: QueueLines) -> list[Applicant]:
    """Leaves out those that Kueue passes over although their quota is free, as for a topology."""
    return [
        each
        for each in line
        if is_strict(lines.quotas.queues[each.queue])
        or not ("assign flavors" in each.said.text and _fits_now(each))
    ]


def _contender(applicant: Applicant) -> Contender:
    job = stated_job(applicant.row)
    parts = ((),) if applicant.never_fits else applicant.demand.options
    return Contender(job.id, job.name, namespace_of(applicant.row), applicant.queue, parts)
