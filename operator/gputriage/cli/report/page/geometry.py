"""Where the parts of a figure go. Lengths are percentages, so that a figure fits any width."""

from collections.abc import Iterable
from datetime import UTC, datetime, timedelta

from gputriage.questions.blocks import (
    Amounts,
    BarChart,
    Legend,
    Period,
    TileChart,
    Timeline,
    Tone,
)

_MOST_TICKS = 7
_TICK_STEPS = (
    *(timedelta(seconds=n) for n in (1, 2, 5, 10, 15, 30)),
    *(timedelta(minutes=n) for n in (1, 2, 5, 10, 15, 30)),
    *(timedelta(hours=n) for n in (1, 2, 3, 6, 12)),
    *(timedelta(days=n) for n in (1, 2, 5, 7, 14, 30, 90, 365)),
)
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
# A tile with more units than this is drawn as a bar, since its cells could not be counted.
_MOST_CELLS = 16


def percent(part: float, whole: float) -> float:
    return round(100 * min(max(part / whole, 0.0), 1.0), 2) if whole else 0


def number(amount: float | None) -> str:
    if amount is None:
        return "\N{EN DASH}"
    if 0 < amount < 0.01:
        return "<0.01"
    decimals = 0 if amount >= 100 else 1 if amount >= 1 else 2
    return f"{round(amount, decimals):,.10g}"


def in_words(amounts: Amounts, legend: Legend) -> str:
    """What a drawing shows, for a tooltip and for a screen reader."""
    named = ((amounts.get(tone), name) for tone, name in legend.items())
    return ", ".join(f"{number(amount)} {name.lower()}" for amount, name in named if amount)


def bar_scale(chart: BarChart) -> float:
    """The amount that fills the width. A mark far beyond the bars is not allowed to shrink them."""
    longest = max((sum(bar.amounts.values()) for bar in chart.bars), default=0)
    marks = [bar.mark for bar in chart.bars if bar.mark and bar.mark <= 4 * longest]
    return max([longest, *marks])


def legend_in_use(figure: BarChart | Timeline | TileChart) -> Legend:
    tones: Iterable[Tone]
    match figure:
        case BarChart():
            tones = (tone for bar in figure.bars for tone in bar.amounts)
        case Timeline():
            tones = (period.tone for lane in figure.lanes for period in lane.periods)
        case TileChart():
            tiles = (tile for group in figure.groups for tile in group.tiles)
            tones = (tone for tile in tiles for tone, amount in tile.amounts.items() if amount)
    used = set(tones)
    return {tone: name for tone, name in figure.legend.items() if tone in used}


def cells(amounts: Amounts, legend: Legend) -> list[tuple[Tone, int]]:
    """A tile's cells, each with the number of units that it stands for."""
    parts = [(tone, int(amounts[tone])) for tone in legend if amounts.get(tone)]
    if sum(units for _, units in parts) > _MOST_CELLS:
        return parts
    return [(tone, 1) for tone, units in parts for _ in range(units)]


def position(moment: datetime, timeline: Timeline) -> float:
    length = timeline.end - timeline.start
    return percent((moment - timeline.start).total_seconds(), length.total_seconds())


def extent(period: Period, timeline: Timeline) -> tuple[float, float]:
    """Its left edge and its width."""
    left = position(period.start, timeline)
    return left, round(position(period.end, timeline) - left, 2)


def ticks(timeline: Timeline) -> list[tuple[float, str]]:
    """Round times along the axis, each with its position and its label."""
    length = timeline.end - timeline.start
    step = next((each for each in _TICK_STEPS if length / each <= _MOST_TICKS), length / 4)
    first = (timeline.start + (_EPOCH - timeline.start) % step).astimezone(UTC)
    moments = [first + index * step for index in range((timeline.end - first) // step + 1)]
    return [(position(moment, timeline), _tick_label(moment, step)) for moment in moments]


def _tick_label(moment: datetime, step: timedelta) -> str:
    if step < timedelta(minutes=1):
        return f"{moment:%H:%M:%S}"
    if step >= timedelta(days=1) or (moment.hour, moment.minute) == (0, 0):
        return f"{moment.day} {moment:%b}"
    return f"{moment:%H:%M}"


def time_range(start: datetime, end: datetime) -> str:
    start, end = start.astimezone(UTC), end.astimezone(UTC)
    until = f"{end:%H:%M}" if start.date() == end.date() else f"{end:%Y-%m-%d %H:%M}"
    return f"{start:%Y-%m-%d %H:%M} to {until} UTC"
