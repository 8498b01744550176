"""Finds, when every rank waited, the few that waited for something different from the rest."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence

from gputriage.logs.hang.lagging import lead_of_laggards
from gputriage.logs.hang.lead import Lead
from gputriage.logs.hang.process import RankState
from gputriage.logs.hang.ranges import is_few, others
from gputriage.logs.hang.waits import Wait, WaitKind

# Every rank must pass the same number of elements to these.
_SAME_SIZE = ("ALLREDUCE", "BROADCAST", "REDUCE")
_TRANSFERS = ("SEND", "RECV", "COALESCED")
# A waiting rank can lose a peer just as that peer times out. A rank that loses it this much later
# was not waiting yet.
_LATE_SECONDS = 3


def odd_among_waiting(waiting: Sequence[RankState]) -> Lead:
    if len(waiting) < 2:
        return Lead(doubt="only one rank or pod shows what it waits for")
    for rule in (_unreached, _in_another_collective, _came_late, _in_other_code):
        if lead := rule(waiting):
            return lead
    timed_out = [each for each in waiting if each.kind is WaitKind.TIMEOUT]
    if len(timed_out) == len(waiting) and (lead := lead_of_laggards(waiting)).culprits:
        return lead
    places = {_collective(each) for each in timed_out}
    if len(timed_out) == len(waiting) and len(places) == 1 and places != {None}:
        return Lead(
            doubt=f"all {len(waiting)} ranks wait in the same collective, as when a link or a GPU stalls"
        )
    return Lead(doubt=f"all {len(waiting)} that were read waited, and none stands out")


def _split(
    processes: Sequence[RankState], key: Callable[[RankState], Hashable]
) -> tuple[list[RankState], list[RankState]] | None:
    """Splits the ranks into the few whose key differs and the rest. None if no few stand out."""
    keys = [key(each) for each in processes]
    if len(keys) < 3 or None in keys:
        return None
    usual = Counter(keys).most_common(1)[0][0]
    odd = [each for each, own in zip(processes, keys, strict=True) if own != usual]
    rest = [each for each, own in zip(processes, keys, strict=True) if own == usual]
    return (odd, rest) if is_few(odd, processes) else None


def _unreached(waiting: Sequence[RankState]) -> Lead | None:
    odd = [each for each in waiting if each.kind is WaitKind.UNREACHED]
    rest = [each for each in waiting if each.kind is WaitKind.RENDEZVOUS]
    if len({each.place for each in odd}) != 1 or len({each.place for each in rest}) < 2:
        return None
    why = f"could not reach the rendezvous, where {others(rest)} waited"
    return Lead(tuple(each.accused(why) for each in odd))


def _collective(process: RankState) -> Hashable:
    wait = process.wait
    if not wait or wait.sequence is None or wait.operation in _TRANSFERS:
        return None
    return wait.sequence, wait.operation, wait.size if wait.operation in _SAME_SIZE else None


def _in_another_collective(waiting: Sequence[RankState]) -> Lead | None:
    """Sequence numbers count within a group, so each group is compared by itself."""
    groups: dict[str | None, list[RankState]] = {}
    for process in waiting:
        if process.wait and _collective(process):
            groups.setdefault(process.wait.group, []).append(process)
    found = []
    for group, members in groups.items():
        odd, rest = _split(members, _collective) or ([], [])
        for process in odd:
            assert process.wait
            assert rest[0].wait
            if why := _difference(process.wait, rest[0].wait, is_one_group=group is not None):
                found.append(process.accused(why.format(others(rest))))
    return Lead(tuple(found)) if found else None


def _difference(own: Wait, usual: Wait, is_one_group: bool) -> str | None:
    if own.sequence != usual.sequence:
        is_behind = is_one_group and (own.sequence or 0) < (usual.sequence or 0)
        behind = (
            f"is stuck in collective {own.sequence}, while {{}} wait for it in {usual.sequence}"
        )
        return behind if is_behind else None
    if own.operation != usual.operation:
        return f"ran {own.operation} as collective {own.sequence}, where {{}} ran {usual.operation}"
    return (
        f"passed {own.size} elements to collective {own.sequence}, where {{}} passed {usual.size}"
    )


def _came_late(waiting: Sequence[RankState]) -> Lead | None:
    """Finds a straggler that reached the collective after its peers had timed out and exited."""
    late = [each for each in waiting if each.kind is WaitKind.LOST_PEER]
    rest = [each for each in waiting if each.kind is WaitKind.TIMEOUT]
    if len(late) != 1 or len(rest) != len(waiting) - 1 or not all(e.waited_at for e in waiting):
        return None
    delay = (late[0].waited_at or 0) - max(each.waited_at or 0 for each in rest)
    why = f"reached the collective {delay:.0f}s after {others(rest)} had timed out in it"
    return Lead((late[0].accused(why),)) if delay >= _LATE_SECONDS else None


def _in_other_code(waiting: Sequence[RankState]) -> Lead | None:
    if any(each.kind is not WaitKind.TIMEOUT for each in waiting):
        return None
    odd, rest = _split(waiting, lambda each: each.frame or None) or ([], [])
    why = f"timed out at another line of the program than {others(rest)}"
    return Lead(tuple(each.accused(why) for each in odd)) if odd else None
