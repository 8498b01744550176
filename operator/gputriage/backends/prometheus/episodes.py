"""Turns one GPU's history into signs: one for each time that something came anew."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from itertools import accumulate

from gputriage.backends.prometheus.exporters import SENTINEL, STATES, Gpu
from gputriage.backends.prometheus.history import LINGER, Stretch
from gputriage.evidence.node_health import GpuSign, SignKind

_SHORTLY_SECONDS = 600
_HELD_BEFORE_SECONDS = 300


class _Watched:
    """When the GPU had any sample at all."""

    def __init__(self, in_order: Sequence[Stretch]) -> None:
        self._firsts = [each.first for each in in_order]
        self._reaches = list(accumulate((each.last for each in in_order), max))

    def between(self, start: int, end: int) -> bool:
        begun = bisect_left(self._firsts, end)
        return begun > 0 and self._reaches[begun - 1] > start

    def shortly_before(self, onset: Stretch) -> bool:
        return self.between(onset.first - max(_SHORTLY_SECONDS, 2 * onset.step), onset.first)


def signs_of(gpu: Gpu, history: Sequence[Stretch], since: int) -> Iterator[GpuSign]:
    history = sorted(history)
    watched = _Watched(history)
    showing: dict[tuple[str, int | None], list[Stretch]] = defaultdict(list)
    for each in history:
        state = STATES.get(each.metric)
        if state and (state.is_lifelong or state.least <= each.value <= state.most):
            xid = int(each.value) if state.kind is SignKind.XID else None
            showing[each.metric, xid].append(each)

    for (metric, xid), stretches in showing.items():
        state = STATES[metric]
        found = (
            _growth(stretches, since)
            if state.is_lifelong
            else _episodes(stretches, history, watched)
        )
        for episode, amount in found:
            onset, last = episode[0], max(each.last for each in episode)
            if last < since:
                continue
            first = max(onset.first, since)
            yield GpuSign(
                node=gpu.node,
                gpu=gpu.index,
                kind=state.kind,
                xid=xid,
                amount=amount if state.kind is SignKind.UNCORRECTABLE_ERRORS else 0,
                first_seen=datetime.fromtimestamp(first, UTC),
                last_seen=datetime.fromtimestamp(last, UTC),
                is_dated=onset.first >= since and watched.shortly_before(onset),
                holders=_holders(history, first),
            )


def _episodes(
    showing: Sequence[Stretch], history: Sequence[Stretch], watched: _Watched
) -> list[tuple[list[Stretch], float]]:
    """Each with its highest value. A new holder, a silent exporter or a blank does not end one."""
    metric = showing[0].metric
    blanks = [each for each in history if each.metric == metric and each.value >= SENTINEL]
    episodes, until = [[showing[0]]], showing[0].last
    for each in showing[1:]:
        # Within this much, a value that changed cannot be told from one that ended.
        start, end = until + episodes[-1][-1].step + LINGER, each.first
        if start < end and watched.between(until, end) and not _fill(blanks, until, end):
            episodes.append([])
        episodes[-1].append(each)
        until = max(until, each.last)
    return [(episode, max(each.value for each in episode)) for episode in episodes]


def _fill(blanks: Sequence[Stretch], start: int, end: int) -> bool:
    """Whether there are blanks at both ends of the span."""
    return all(
        any(
            each.first - each.step - LINGER <= time <= each.last + each.step + LINGER
            for each in blanks
        )
        for time in (start, end)
    )


def _growth(counts: Sequence[Stretch], since: int) -> list[tuple[list[Stretch], float]]:
    """One episode from the first rise on, with the sum of the rises."""
    rises: list[Stretch] = []
    total, before = 0.0, None
    for each in counts:
        # A lower count that began while a higher one lasted is another scraper's, lagging.
        if each.value >= SENTINEL or (
            before and each.value < before.value and each.first < before.last
        ):
            continue
        if before and each.value > before.value and each.first >= since:
            total += each.value - before.value
            rises.append(each)
        elif rises and each.value == rises[-1].value:
            rises.append(each)
        before = each
    return [(rises, total)] if rises else []


def _holders(history: Sequence[Stretch], time: int) -> tuple[str, ...]:
    start = time - _HELD_BEFORE_SECONDS
    held = {each.holder for each in history if each.first <= time and each.last >= start}
    return tuple(sorted(held - {""}))
