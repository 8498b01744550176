"""Reads when each GPU showed what, in two queries however many GPUs there are.

Plain range functions, which hold one series in memory at a time, find the GPUs that showed
anything. Only those are then read step by step.
"""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from gputriage.backends.prometheus import exporters, promql
from gputriage.backends.prometheus.api import Labels, PrometheusApi, gap
from gputriage.backends.prometheus.exporters import (
    GPU_LABELS,
    HOST_LABELS,
    ID_LABELS,
    STATES,
    XID,
    Gpu,
    State,
)
from gputriage.backends.prometheus.promql import TAG, Grid, Series, by, either
from gputriage.model.findings import Gap

# The exporters' own interval.
_FINEST_STEP = 30
_COARSEST_EXACT_STEP = 120
# GPUs times steps, which take Prometheus a few seconds and a tenth of its 50 million samples.
_MOST_POINTS = 1_000_000
# A week by the minute.
_MOST_STEPS = 10_080
# Each step looks this much further back, so that a slow scrape leaves no holes.
LINGER = 60
# The steps at which a series is present come back as the bits of a float, this many in each.
_BITS = 48
# The end of an id tells GPUs apart, and keeps the URL short.
_ID_ENDING = 6
_VALUE = "triage_value"


class Stretch(NamedTuple):
    """Samples of one metric, with one value and one holder. Times are seconds since 1970."""

    first: int
    last: int
    metric: str
    value: float
    holder: str
    # How exact the times are.
    step: int


@dataclass(frozen=True)
class History:
    end: int
    stretches: Mapping[Gpu, list[Stretch]] = field(default_factory=dict)
    gaps: tuple[Gap, ...] = ()
    is_partial: bool = False


async def read_history(api: PrometheusApi, series: Series, seconds: int, end: int) -> History:
    found = await api.query(_affected(series, seconds), end)
    rows = [
        labels
        for labels, _ in found.values()
        if exporters.node_of(labels) and labels.get(TAG) in STATES
    ]
    if not rows:
        return History(end, gaps=found.gaps, is_partial=bool(found.gaps))

    gpus = len({Gpu.of(labels) for labels in rows})
    steps = max(_BITS, min(_MOST_STEPS, _MOST_POINTS // gpus))
    grid = Grid.over(seconds, end, steps, _FINEST_STEP)
    word = _BITS * grid.step
    start = grid.time - (math.ceil(grid.count / _BITS) - 1) * word
    dated = await api.query_range(_presence(series, rows, grid), start, grid.time, word)

    stretches: dict[Gpu, list[Stretch]] = defaultdict(list)
    for labels, words in dated.series():
        bits = sum(int(value) << round((time - start) / word) * _BITS for time, value in words)
        metric, holder = labels.get(TAG, "").partition(" ")[0], exporters.holder_in(labels)
        value = _number(labels.get(_VALUE) or labels.get("err_code", "0"))
        stretches[Gpu.of(labels)] += [
            Stretch(first, last, metric, value, holder, grid.step)
            for first, last in _runs(bits, start - word + grid.step - grid.shift, grid)
        ]
    partial = found.gaps + dated.gaps
    return History(end, stretches, partial + _inexact(grid), is_partial=bool(partial))


def _number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return exporters.SENTINEL


def _inexact(grid: Grid) -> tuple[Gap, ...]:
    if grid.step <= _COARSEST_EXACT_STEP:
        return ()
    return (
        gap("with so many GPUs or days to search, older Xids and faults are dated only roughly"),
    )


def _affected(series: Series, seconds: int) -> str:
    def term(metric: str, state: State) -> str:
        def extreme(which: str, labels: Iterable[str] = GPU_LABELS, matcher: str = "") -> str:
            return by(
                which, labels, f"{which}_over_time({series.named(metric, matcher)}[{seconds}s])"
            )

        if metric == XID:
            # With the code in a label, the series of sound GPUs need not be read at all.
            return extreme("max", (*GPU_LABELS, "err_code"), 'err_code!="0"') + ">0"
        if state.is_lifelong:
            return f"{extreme('max')}>{extreme('min')}"
        return f"{extreme('max')}>={state.least}" if state.least else f"{extreme('min')}==0"

    return either(promql.tagged(term(metric, state), metric) for metric, state in STATES.items())


def _presence(series: Series, rows: list[Labels], grid: Grid) -> str:
    """Each operator inside a subquery costs as much as the read itself, so there are few."""
    place = f"{_BITS - 1}-({grid.time}-time())/{grid.step}%{_BITS}"
    terms = []
    for (metric, function, matcher), among in _readings(rows).items():
        for gpus in _matchers(among):
            samples = f"{series.named(metric, matcher, gpus)}[{grid.step + LINGER}s]{grid.offset}"
            ones = f"{function}_over_time({samples})"
            if function != "present":
                state = STATES[metric]
                least = "" if state.is_lifelong else f">={state.least}"
                ones = f'count_values without()("{_VALUE}",{ones}{least})'
            bits = Grid(grid.end, grid.step, _BITS).over_time("sum", f"{ones}*2^({place})")
            terms.append(promql.tagged(bits, f"{metric} {function}"))
    return either(terms)


def _readings(rows: list[Labels]) -> dict[tuple[str, str, str], list[Labels]]:
    """The GPUs to read, by metric, by function over each step and by matcher."""
    readings = defaultdict(list)
    for row in rows:
        metric = row[TAG]
        if metric != XID:
            wanted = [(metric, "max" if STATES[metric].least else "min", "")]
        elif "err_code" in row:
            wanted = [(XID, "present", 'err_code!~"0|"')]
        else:
            # Both, for an Xid that another overwrote within one step.
            wanted = [(XID, function, 'err_code=""') for function in ("last", "max")]
        # A GPU may have no Xid series until its first Xid. Its memory shows that it was watched.
        for reading in (*wanted, (exporters.memory_beside(metric), "present", "")):
            readings[reading].append(row)
    return readings


def _matchers(rows: list[Labels]) -> Iterator[str]:
    by_label = defaultdict(list)
    for row in rows:
        label = next(name for name in (*ID_LABELS, *HOST_LABELS) if row.get(name))
        by_label[label].append(row[label])
    for label, values in by_label.items():
        if label in ID_LABELS:
            endings = promql.any_of(value[-_ID_ENDING:] for value in values)
            yield promql.matching(label, f".*({endings})")
        else:
            yield promql.matching(label, promql.any_of(values))


def _runs(bits: int, origin: int, grid: Grid) -> Iterator[tuple[int, int]]:
    """The first and the last time of each run of ones. The lowest bit is at `origin`."""
    for run in re.finditer("1+", f"{bits:b}"[::-1]):
        first, last = (origin + index * grid.step for index in (run.start(), run.end() - 1))
        yield first, last if last == grid.end else max(first, last - LINGER)
