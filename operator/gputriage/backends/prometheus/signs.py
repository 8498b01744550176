"""The signs of trouble on every GPU, in at most eight queries."""

import asyncio
import math
from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime

from gputriage.backends.base import Clock
from gputriage.backends.prometheus import exporters, promql
from gputriage.backends.prometheus.api import SOURCE, PrometheusApi, Result, gap
from gputriage.backends.prometheus.episodes import signs_of
from gputriage.backends.prometheus.exporters import GPU_LABELS, KINDS, SENTINEL, Gpu
from gputriage.backends.prometheus.history import History, Stretch, read_history
from gputriage.backends.prometheus.patience import Patience, attempt
from gputriage.backends.prometheus.promql import TAG, Series, by, either
from gputriage.backends.prometheus.scans import OVERLAP_SECONDS, Scans, is_whole
from gputriage.evidence.node_health import GpuSign, GpuSigns, SignKind
from gputriage.model.findings import UnreadableError, one_gap_a_source
from gputriage.transport.sharing import Shared

_KEEP_SECONDS = 10
_DAY = 86_400
# Read apart from the rest, so that it is dated finely even where thousands of GPUs show an Xid.
_LATELY = _DAY // 2


class PrometheusSigns:
    def __init__(self, api: PrometheusApi, series: Series, clock: Clock, seconds: float) -> None:
        self._api, self._series, self._clock = api, series, clock
        self._patience = Patience(seconds)
        self._scans = Scans(api, series)
        self._results: Shared[GpuSigns] = Shared(_KEEP_SECONDS)
        self._presents: Shared[tuple[Result, Result, History]] = Shared(_KEEP_SECONDS)

    async def close(self) -> None:
        await asyncio.gather(self._results.close(), self._presents.close(), self._scans.close())

    async def read_gpu_signs(self, since_seconds: float) -> GpuSigns:
        now = int(self._clock().timestamp())
        key = (since_seconds, now // _KEEP_SECONDS)
        return await self._results.get(key, lambda: self._read(since_seconds, now))

    async def read_nodes(self) -> tuple[str, ...]:
        now = int(self._clock().timestamp())
        return self._nodes(await self._api.query(self._published(), now))

    async def _read(self, since_seconds: float, now: int) -> GpuSigns:
        loop = asyncio.get_running_loop()
        deadline = loop.time() + self._patience.seconds
        # First and alone, so that a Prometheus in trouble is not sent the costly queries too.
        published, rates, recent = await self._presents.get(
            now // _KEEP_SECONDS, lambda: self._patience.wait_for(lambda: self._read_present(now))
        )
        nodes, gaps = self._nodes(published), [*published.gaps, *rates.gaps]
        scans = (
            attempt(self._scans.read(oldest, newest, now, max(0, deadline - loop.time())))
            for oldest, newest in _older_spans(since_seconds)
        )
        stretches: dict[Gpu, list[Stretch]] = defaultdict(list)
        histories = (recent, *await asyncio.gather(*scans))
        for history in histories:
            if isinstance(history, UnreadableError):
                gaps.append(history.as_gap(SOURCE, essential=False))
                continue
            gaps += history.gaps
            for gpu, found in history.stretches.items():
                stretches[gpu] += found

        since = now - int(since_seconds)
        signs = [sign for gpu in sorted(stretches) for sign in signs_of(gpu, stretches[gpu], since)]
        names = {labels.get("__name__") for labels, _ in published.values()}
        if not nodes:
            gaps.append(gap("the GPUs' series in Prometheus have no label that names their node"))
        return GpuSigns(
            signs=(*signs, *_signs_in(rates, now)),
            nodes=nodes,
            kinds=tuple(dict.fromkeys(kind for name, kind in KINDS.items() if name in names)),
            gaps=tuple(one_gap_a_source(gaps)),
            is_partial=not all(map(is_whole, histories)),
        )

    async def _read_present(self, now: int) -> tuple[Result, Result, History]:
        return await asyncio.gather(
            self._api.query(self._published(), now),
            self._api.query(self._rates(), now),
            read_history(self._api, self._series, OVERLAP_SECONDS, now),
        )

    def _nodes(self, published: Result) -> tuple[str, ...]:
        if not published.rows:
            raise self._series.none_found()
        return tuple(sorted({exporters.node_of(labels) for labels, _ in published.values()} - {""}))

    def _published(self) -> str:
        in_use = self._series.named([*exporters.UTILIZATION, exporters.XID])
        names = by("count", ["__name__"], self._series.named(KINDS))
        # On the name, since `or` otherwise ignores it.
        return f"{names} or on(__name__) {by('count', exporters.HOST_LABELS, in_use)}"

    def _rates(self) -> str:
        """Each is first brought to one series a GPU, whoever held it and whoever scraped it."""
        counters = f"{self._series.named(exporters.LINK_COUNTERS)}<{SENTINEL}"
        counts = by("max", (*GPU_LABELS, TAG), promql.tagged_by_name(counters))
        reasons = f"{self._series.named(exporters.CLOCK_REASONS)}<{SENTINEL}"
        masks = promql.tagged_by_name(reasons)
        # 0x8 is a hardware slowdown, 0x40 its thermal kind, and 0x80 the power brake.
        slowed = by("max", GPU_LABELS, f"({masks}%16>=bool 8)+({masks}%256>=bool 64)>bool 0")
        throttled = promql.tagged(f"avg_over_time(({slowed})[10m:30s])", exporters.CLOCK_REASONS[0])
        return either([f"round(increase(({counts})[1h:2m]))>0", f"{throttled}>0"])


def _older_spans(since_seconds: float) -> list[tuple[int, int]]:
    """As ages. Whole days, so that callers with different windows share them."""
    spans = [(_LATELY, 0)] if since_seconds > OVERLAP_SECONDS / 2 else []
    if since_seconds > _LATELY:
        spans.append((math.ceil(since_seconds / _DAY) * _DAY, _LATELY))
    return spans


def _signs_in(rates: Result, now: int) -> Iterator[GpuSign]:
    # One GPU may come twice, under two spellings of its labels.
    highest: dict[tuple[Gpu, str], float] = defaultdict(float)
    for labels, value in rates.values():
        key = (Gpu.of(labels), labels.get(TAG, ""))
        highest[key] = max(highest[key], value)
    totals: dict[tuple[Gpu, SignKind], float] = defaultdict(float)
    for (gpu, metric), value in highest.items():
        if gpu.node and metric in KINDS:
            totals[gpu, KINDS[metric]] += value
    seen = datetime.fromtimestamp(now, UTC)
    for (gpu, kind), amount in sorted(totals.items()):
        yield GpuSign(gpu.node, gpu.index, kind, amount=amount, last_seen=seen)
