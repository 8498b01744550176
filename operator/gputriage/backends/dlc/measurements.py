"""Translates sanity checks and utilisation samples."""

import re
from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from statistics import fmean

from gputriage import lazy_re
from gputriage.backends import wire
from gputriage.backends.dlc.pod_rows import instant
from gputriage.evidence.jobs import SanityPhase

OUTCOMES = {"Succeeded": True, "Failed": False}

_LONGEST_MESSAGE = 500_000
# A message's format is undocumented. Figures are taken only from "node: name=1.5, ..." and from
# the same as JSON, and only under the names of benchmarks: a temperature is no score.
_NODE_ENTRY = lazy_re.compile(
    r'(?:^|[;{,])\s{0,16}"?([\w.-]{1,253})"?: ?\{?([^;{}\n]{1,2000})', re.M
)
_FIGURE = lazy_re.compile(
    r'\b((?:gemm|all_?reduce|all_?gather|all_?to_?all)\w{0,40})"? ?[=:] ?"?(\d{1,12}(?:\.\d{1,12})?)',
    re.IGNORECASE,
)


def sanity_phases(runs: list[object]) -> tuple[SanityPhase, ...]:
    return tuple(
        SanityPhase(
            run=wire.integer(row, "CheckNumber") or number,
            phase=wire.text(row, "Phase") or "an unnamed phase",
            passed=OUTCOMES.get(wire.text(row, "Status")),
            message=wire.text(row, "Message"),
            figures=_figures(wire.text(row, "Message")),
        )
        for number, run in enumerate(runs, start=1)
        for row in wire.rows(run if isinstance(run, list) else [run])
    )


def _figures(message: str) -> dict[str, dict[str, float]]:
    figures: dict[str, dict[str, float]] = defaultdict(dict)
    for node, scores in _NODE_ENTRY.findall(message[:_LONGEST_MESSAGE]):
        for name, value in _FIGURE.findall(scores):
            figures[name][node] = float(value)
    return dict(figures)


def percentages(pod: object) -> Iterator[tuple[datetime, float]]:
    for sample in wire.rows(pod, "Metrics"):
        time, value = instant(sample, "Time"), wire.number(sample, "Value")
        if time and value is not None and value <= 100:
            yield time, value


def mean_over_pods(pod_metrics: list[object]) -> tuple[tuple[datetime, float], ...]:
    by_minute: dict[datetime, list[float]] = defaultdict(list)
    for pod in pod_metrics:
        for time, value in percentages(pod):
            by_minute[time.replace(second=0, microsecond=0)].append(value)
    return tuple(sorted((time, fmean(values)) for time, values in by_minute.items()))
