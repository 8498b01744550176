"""Finds from the logs which ranks the others waited for.

When the evidence is unclear, no rank is named: a wrong suspect is worse than none.
"""

from collections import Counter
from collections.abc import Sequence

from gputriage.logs.hang.in_stacks import read_stack_dumps
from gputriage.logs.hang.lagging import behind, lead_without_errors
from gputriage.logs.hang.lead import Lead
from gputriage.logs.hang.odd_waits import odd_among_waiting
from gputriage.logs.hang.process import SIGABRT, SIGTERM, JobRanks, RankState
from gputriage.logs.hang.ranges import is_few, others
from gputriage.logs.hang.waits import DEFAULT_GROUP, WaitKind

_OWN_WAITS = (
    WaitKind.UNREACHED,
    WaitKind.RENDEZVOUS,
    WaitKind.LOST_PEER,
    WaitKind.TIMEOUT,
    WaitKind.MISMATCH,
)
_WHAT_OTHERS_DID = {
    WaitKind.TIMEOUT: "timed out in a collective",
    WaitKind.LOST_PEER: "lost a peer",
    WaitKind.RENDEZVOUS: "timed out at the rendezvous",
    WaitKind.UNREACHED: "could not reach the rendezvous",
    WaitKind.LOST_STORE: "lost the job's store",
}


def suspects_in_logs(job: JobRanks) -> Lead:
    everyone = job.processes
    if not any(process.wait for process in everyone):
        in_stacks = read_stack_dumps(job.stacks)
        return in_stacks if in_stacks.culprits else lead_without_errors(job)
    if named := _named_by_pytorch(everyone) or _lost_its_launcher(job):
        return named
    waiting = [each for each in everyone if _waited(each)]
    if not any(each.kind in (WaitKind.TIMEOUT, WaitKind.LOST_PEER) for each in waiting):
        # Before the rendezvous, ranks wait only on the TCPStore, so losing it counts as a wait.
        waiting += [each for each in everyone if each.kind is WaitKind.LOST_STORE]
    if not waiting or any(each.kind is WaitKind.MISMATCH for each in waiting):
        return Lead(doubt="no rank's log shows what it waits for")
    waiting_ids = set(map(id, waiting))
    absent = [each for each in everyone if id(each) not in waiting_ids]
    if proved := _proved_absent(absent, waiting):
        return proved
    if absent := [each for each in absent if not each.may_have_waited]:
        return _suspects_among_silent(absent, waiting, job)
    lead = odd_among_waiting(waiting)
    return lead if lead.culprits or not job.missing else Lead(doubt=job.missing)


def _waited(process: RankState) -> bool:
    wait = process.wait
    if wait and wait.kind is WaitKind.SIGNALLED:
        # The rank had not timed out yet, but it was waiting if it had unfinished work.
        return None not in (wait.enqueued, wait.completed) and wait.enqueued != wait.completed
    return process.kind in _OWN_WAITS


def _named_by_pytorch(everyone: Sequence[RankState]) -> Lead | None:
    accusers = [each for each in everyone if each.wait and each.wait.accuses]
    votes = Counter(rank for each in accusers if each.wait for rank in each.wait.accuses)
    # In a mismatch each side names the other, so at least two ranks must agree.
    is_mismatch = any(each.kind is WaitKind.MISMATCH for each in accusers)
    named = sorted(r for r, n in votes.items() if 2 * n > len(accusers) and n > is_mismatch)
    if not named:
        return None
    why = (
        f"ran another collective than {others(accusers[: votes[named[0]]])}, as PyTorch reports"
        if is_mismatch
        else "did not join the collective that the others wait in, as PyTorch reports"
    )
    by_rank = {each.rank: each for each in everyone}
    return Lead(tuple(by_rank.get(rank, RankState("", rank=rank)).accused(why) for rank in named))


def _lost_its_launcher(job: JobRanks) -> Lead | None:
    """Finds the ranks of a launcher that was killed while it hosted the TCPStore.

    Every other node loses the store. The launcher's own ranks lose their peers, and have no exit
    code because no launcher is left to report one.
    """
    rest = [each for each in job.processes if each.has_lost_the_store]
    orphans = [each for each in job.processes if not each.has_lost_the_store]
    if job.missing or len({each.place for each in rest}) < 2:
        return None
    if len({each.place for each in orphans}) != 1 or any(e.kind is WaitKind.TIMEOUT for e in rest):
        return None
    if not all(each.kind is WaitKind.LOST_PEER and each.exit_code is None for each in orphans):
        return None
    why = f"had a launcher that went silent, while {others(rest)} lost the job's store"
    return Lead(tuple(each.accused(why) for each in orphans))


def _proved_absent(absent: Sequence[RankState], waiting: Sequence[RankState]) -> Lead | None:
    """Finds ranks whose own lines show that they never joined. This needs no other logs."""
    waits = [each.wait for each in waiting if each.wait and each.wait.sequence is not None]
    # A dump signal carries the default group's counters, whichever group hung.
    stuck = min((w.sequence or 0 for w in waits if w.group == DEFAULT_GROUP), default=None)
    found = []
    for process in absent:
        enqueued = process.wait.enqueued if process.wait else None
        if process.kind is WaitKind.FROZEN:
            found.append(
                process.accused(f"had its NCCL watchdog stop, while {_what_others_did(waiting)}")
            )
        elif stuck is not None and enqueued is not None and enqueued < stuck:
            why = f"never started collective {stuck}: its last was {enqueued}"
            found.append(process.accused(f"{why}, while {_what_others_did(waiting)}"))
    return Lead(tuple(found)) if found and len(found) <= len(waiting) else None


def _suspects_among_silent(
    silent: list[RankState], waiting: Sequence[RankState], job: JobRanks
) -> Lead:
    everyone, kinds = job.processes, {each.kind for each in waiting}
    if lead := _ended_first(silent, waiting):
        return lead
    if job.missing:
        return Lead(doubt=job.missing)
    # The watchdog aborts a rank that timed out, so a SIGABRT counts as a wait.
    silent = [each for each in silent if each.exit_code != SIGABRT]
    has_watchdog = any(each.wait and each.wait.is_from_a_watchdog for each in waiting)
    places_with_waits = {each.place for each in waiting}
    in_silent_places = [each for each in silent if each.place not in places_with_waits]
    if not has_watchdog and (in_silent_places or WaitKind.TIMEOUT not in kinds or len(silent) > 1):
        # A launcher stops its other ranks as soon as one fails, often before they can say anything.
        unstopped = [each for each in silent if each.exit_code != SIGTERM]
        lagging = [each for each in behind(everyone) if each in silent]
        is_sure = WaitKind.TIMEOUT in kinds or any(each.failed_first for each in waiting)
        silent = (
            in_silent_places or lagging or (unstopped if is_sure and len(unstopped) == 1 else [])
        )
    is_one_pod = bool(in_silent_places) and len({each.place for each in silent}) == 1
    if not silent or not (is_one_pod or is_few(silent, everyone)):
        quiet = len(everyone) - len(waiting)
        why = "too many to single one out" if silent else "but may have been killed first"
        return Lead(doubt=f"{quiet} of {len(everyone)} reported no wait, {why}")
    return Lead(
        tuple(
            each.accused(f"{_how_it_ended(each)}, while {_what_others_did(waiting)}")
            for each in silent
        )
    )


def _ended_first(silent: Sequence[RankState], waiting: Sequence[RankState]) -> Lead | None:
    """Finds a rank that its launcher saw end first. This needs no other logs."""
    exited = [each for each in silent if each.failed_first and (each.exit_code or 0) > 0]
    if len(exited) == 1:
        how = f"exited with code {exited[0].exit_code} and no error of its own"
        return Lead((exited[0].accused(f"{how}, while {_what_others_did(waiting)}"),))
    # After a timeout, a SIGTERM may be the clean-up.
    stopped = [each for each in silent if each.was_terminated_first]
    if len(stopped) == 1 and all(each.kind is WaitKind.LOST_PEER for each in waiting):
        return Lead((stopped[0].accused(f"got a SIGTERM, and then {_what_others_did(waiting)}"),))
    return None


def _how_it_ended(process: RankState) -> str:
    step = "" if process.step is None else f" after step {process.step}"
    if process.has_finished:
        return f"finished{step}"
    if process.kind is WaitKind.SIGNALLED:
        return "never timed out"
    return f"went silent{step}"


def _what_others_did(waiting: Sequence[RankState]) -> str:
    kinds = Counter(each.kind for each in waiting)
    did = next(
        words
        for kind, words in _WHAT_OTHERS_DID.items()
        if kinds[kind] or kind is WaitKind.LOST_STORE
    )
    if kinds[WaitKind.TIMEOUT] and kinds[WaitKind.LOST_PEER]:
        did = "timed out or lost a peer"
    return f"{others(waiting)} {did}"
