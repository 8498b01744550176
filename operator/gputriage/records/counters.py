"""The counters that carry the totals into Prometheus."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from prometheus_client.core import CounterMetricFamily, Metric

from gputriage.evidence.records import ProjectTotals

# PromQL's increase() misses a series' first value, so a new series reads 0 until each of a pair of
# servers has seen it, or for this long.
_SCRAPES_AT_ZERO, _SECONDS_AT_ZERO = 2, 60

Labels = tuple[str, ...]


@dataclass
class _Series:
    value: float = 0
    scrapes: int = 0
    began: float = field(default_factory=time.monotonic)

    def scrape(self) -> float:
        self.scrapes += 1
        is_young = time.monotonic() - self.began < _SECONDS_AT_ZERO
        return 0 if is_young and self.scrapes <= _SCRAPES_AT_ZERO else self.value


class Counters:
    """They count only what a ledger has stored, so a restart or a new leader repeats nothing."""

    def __init__(self) -> None:
        self._endings: dict[Labels, _Series] = {}
        self._seconds: dict[Labels, _Series] = {}

    def add(self, backend: str, increase: Sequence[ProjectTotals], *, has_idleness: bool) -> None:
        for totals in increase:
            lost = sum(each.lost_gpu_seconds for each in totals.causes)
            uses = {"held": totals.held_gpu_seconds, "lost": lost}
            if has_idleness:
                uses["idle"] = totals.idle_gpu_seconds
            for use, seconds in uses.items():
                self._seconds.setdefault((backend, totals.project, use), _Series()).value += seconds
            for cause in (each for each in totals.causes if each.attempts):
                labels = (backend, totals.project, cause.ending, cause.reason)
                self._endings.setdefault(labels, _Series()).value += cause.attempts

    def forget(self, backend: str) -> None:
        self._endings = {key: each for key, each in self._endings.items() if key[0] != backend}
        self._seconds = {key: each for key, each in self._seconds.items() if key[0] != backend}

    def collect(self) -> Iterator[Metric]:
        endings = CounterMetricFamily(
            "gputriage_job_endings",
            "Attempts of GPU jobs that have ended.",
            labels=("backend", "project", "ending", "reason"),
        )
        seconds = CounterMetricFamily(
            "gputriage_gpu_seconds",
            "GPU time that jobs held, and the parts of it that were lost or idle.",
            labels=("backend", "project", "use"),
        )
        for family, series in ((endings, self._endings), (seconds, self._seconds)):
            for labels, each in series.items():
                family.add_metric(labels, each.scrape())
            yield family
