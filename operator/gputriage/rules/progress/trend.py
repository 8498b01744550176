"""Finds a loss that climbs, or that never fell. Either must stand well clear of the noise."""

import math
from statistics import fmean, median

from gputriage.rules.progress.reading import Alarm, Kind, Reading

MIN_READINGS = 8
RISE = 1.3
FLAT_BAND = 0.005
# Cross-entropy of guessing among that many classes.
_CHANCE = tuple(math.log(classes) for classes in (2, 10, 100, 1000))
# From a language model that knows word frequencies alone to one that knows nothing.
_UNTRAINED = (6.5, 12.6)


def _points(curve: list[Reading]) -> tuple[list[Reading], list[float]]:
    """Nothing, for a loss that need not fall."""
    readings = [r for r in curve if r.loss and math.isfinite(float(r.loss)) and not _is_early(r)]
    values = [float(r.loss or 0) for r in readings]
    if len(values) < MIN_READINGS or readings[-1].noisy or min(values) < 0 or max(values) > 1e100:
        return [], []
    return readings, values


def _is_early(reading: Reading) -> bool:
    """Keras prints the epoch's running mean, which swings while it has few batches."""
    return reading.kind is Kind.KERAS and (reading.step or 0) < (reading.total or 0) / 5


def _noise(values: list[float]) -> float:
    """About one standard deviation. Second differences are blind to a steady trend."""
    triples = zip(values, values[1:], values[2:], strict=False)
    return median(abs(a - 2 * b + c) for a, b, c in triples) / 1.65


def find_rise(curve: list[Reading]) -> Alarm | None:
    readings, values = _points(curve)
    if not values:
        return None
    held = max(4, min(len(values) // 10, 12))
    recent, earlier = values[-held:], values[:-held]
    width = max(3, min(len(earlier) // 4, 20))
    starts = range(0, len(earlier) - width + 1, max(1, width // 2))
    low, start = min((median(earlier[at : at + width]), at) for at in starts)
    now = median(values[-3:])
    if now < max(low * RISE, low + 0.1) or min(recent) < low * 1.1:
        return None
    # The noise of a climb is no measure of the calm before it, if enough of the calm was seen.
    calm = values[: start + width]
    noise = _noise(calm if len(calm) >= 12 else values)
    if min(recent) < low + 4 * noise or now < low + (8 if len(values) >= 20 else 10) * noise:
        return None
    if _is_recovering(values[start:], low) or _has_come_back_before(values[start:], low, now):
        return None
    place = f" at step {readings[start].step}" if readings[start].step is not None else ""
    message = (
        f"The loss rose from {low:.4g}{place} to {values[-1]:.4g}, "
        f"and has been high for the last {held} readings."
    )
    return Alarm(message, (readings[start], readings[-held], readings[-1]))


def _is_recovering(values: list[float], low: float) -> bool:
    """A spike jumps and then decays. A loss that settles at an untrained level is not coming back."""
    peak = max(map(median, zip(values, values[1:], values[2:], strict=False)))
    last = values[-4:]
    falling = last == sorted(last, reverse=True) and last[0] - last[-1] > 0.1 * (last[0] - low)
    now = median(values[-3:])
    return falling or (now - low < 0.7 * (peak - low) and now < max(2 * low, _UNTRAINED[0]))


def _has_come_back_before(values: list[float], low: float, now: float) -> bool:
    """Data that is sorted by task or length makes a loss swing in waves."""
    middle = (low + now) / 2
    last_low = max((at for at, value in enumerate(values) if value <= middle), default=0)
    return sum(value >= 0.9 * now for value in values[:last_low]) >= 4


def find_plateau(curve: list[Reading]) -> Alarm | None:
    """A converged loss is flat too, so there must be a sign that nothing was ever learnt."""
    readings, values = _points(curve)
    if not values or (level := median(values)) < 0.05:
        return None
    third = len(values) // 3
    drift = abs(fmean(values[:third]) - fmean(values[-third:])) / level
    noise = _noise(values) / level
    creeping = min(values[:third]) > max(values[-third:])
    if drift > FLAT_BAND or noise > 0.02 or creeping:
        return None
    if not _learnt_nothing(readings, values, level):
        return None
    first, last = readings[0], readings[-1]
    span = f"from step {first.step} to {last.step}" if _steps(readings) else ""
    message = f"The loss has stayed at {level:.4g} {span or f'for {len(values)} readings'}."
    return Alarm(message, (first, last))


def _steps(readings: list[Reading]) -> int:
    first, last = readings[0].step, readings[-1].step
    return 0 if first is None or last is None else max(0, last - first)


def _learnt_nothing(readings: list[Reading], values: list[float], level: float) -> bool:
    first, last = readings[0], readings[-1]
    if all(r.grad_norm == 0 for r in readings):
        return True
    if all(r.learning_rate and float(r.learning_rate.replace(",", "")) == 0 for r in readings):
        return len(readings) >= 20 or (last.step or 0) > 30 or float(last.epoch or 0) > 0.1
    steps, epochs = _steps(readings), float(last.epoch or 0) - float(first.epoch or 0)
    if steps < 100 and epochs < 0.5:
        return False
    frozen = len(set(values)) == 1 and len((last.loss or "").lstrip("0.")) >= 4
    # A language model passes through these values on its way down.
    guessing = (
        last.kind is not Kind.MEGATRON
        and not last.mfu
        and any(
            abs(level - chance) < 0.002 * max(1, chance)
            and max(values) - min(values) < 0.012 * max(1, chance)
            for chance in _CHANCE
        )
    )
    # A detector's loss is a sum of many terms, and may well converge that high.
    untrained = _UNTRAINED[0] <= level <= _UNTRAINED[1] and last.line.count("loss_") < 2
    from_the_start = (first.step or 0) <= steps / 10 and float(first.epoch or 0) <= 1
    return frozen or guessing or untrained or (from_the_start and (steps >= 1000 or epochs >= 5))
