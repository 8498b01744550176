"""Finds a loss that climbs, or that never fell. Either must stand well clear of the noise."""

import math
from itertools import combinations, takewhile
from statistics import fmean, median

from gputriage.rules.progress.readout import Alarm, Layout, Readout

MIN_READOUTS = 8
# Enough for a change that noise cannot imitate.
MIN_READOUTS_IF_PLAIN = 6
RISE = 1.3
FLAT_BAND = 0.005
# Cross-entropy of guessing among that many classes.
_CHANCE = tuple(math.log(classes) for classes in (2, 10, 100, 1000))
# From a language model that knows word frequencies alone to one that knows nothing.
_UNTRAINED = (6.5, 12.6)
# Guessing among 30,000 tokens, about the smallest vocabulary in use.
_KNOWS_NOTHING = 10.3
# A healthy BERT lingers just below this for thousands of steps.
_KNOWS_FREQUENCIES = 7.2
_PAST_THE_START = 200
_PAST_WARM_UP = 2000


def _points(curve: list[Readout]) -> tuple[list[Readout], list[float]]:
    """Nothing, for a loss that need not fall."""
    readouts = [r for r in curve if r.loss and math.isfinite(float(r.loss)) and not _is_early(r)]
    values = [float(r.loss or 0) for r in readouts]
    if len(values) < MIN_READOUTS_IF_PLAIN or readouts[-1].noisy:
        return [], []
    if min(values) < 0 or max(values) > 1e100:
        return [], []
    return readouts, values


def _is_early(readout: Readout) -> bool:
    """Keras prints the epoch's running mean, which swings while it has few batches."""
    return readout.layout is Layout.KERAS and (readout.step or 0) < (readout.total or 0) / 5


def _noise(values: list[float]) -> float:
    """About one standard deviation. Second differences are blind to a steady trend."""
    triples = zip(values, values[1:], values[2:], strict=False)
    return median(abs(a - 2 * b + c) for a, b, c in triples) / 1.65


def climbs_throughout(values: list[float]) -> bool:
    """Nine pairs in ten are in rising order, which noise does under once in 2,000 times."""
    rising = [a < b for a, b in combinations(values[-30:], 2)]
    return len(values) >= MIN_READOUTS and fmean(rising) >= (0.9 if len(values) >= 10 else 0.96)


def find_rise(curve: list[Readout]) -> Alarm | None:
    readouts, values = _points(curve)
    return _risen(readouts, values) or _running_away(readouts, values)


def _running_away(readouts: list[Readout], values: list[float]) -> Alarm | None:
    """A loss that multiplies at every readout has no level, and no noise to be measured against."""
    newest_first = zip(values[::-1], values[-2::-1], strict=False)
    rises = len(list(takewhile(lambda pair: pair[0] > 1.15 * pair[1], newest_first)))
    if rises < 4:
        return None
    ceiling = max(values[:-rises][-20:])
    if values[-1] < max(3 * ceiling, ceiling + 1) or values[-3] < RISE * ceiling:
        return None
    message = (
        f"The loss rose from {values[-rises - 1]:.4g} to {values[-1]:.4g}, "
        f"and grew in each of the last {rises} readings."
    )
    return Alarm(message, (readouts[-rises - 1], readouts[-1]))


def _risen(readouts: list[Readout], values: list[float]) -> Alarm | None:
    if len(values) < MIN_READOUTS:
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
    in_noise = min(recent) < low + 4 * noise or now < low + (8 if len(values) >= 20 else 10) * noise
    if in_noise and not (now >= 1.6 * low and len(values) >= 10 and climbs_throughout(values)):
        return None
    if _is_recovering(values[start:], low) or _has_come_back_before(values[start:], low, now):
        return None
    place = f" at step {readouts[start].step}" if readouts[start].step is not None else ""
    message = (
        f"The loss rose from {low:.4g}{place} to {values[-1]:.4g}, "
        f"and has been high for the last {held} readings."
    )
    return Alarm(message, (readouts[start], readouts[-held], readouts[-1]))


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


def find_plateau(curve: list[Readout]) -> Alarm | None:
    """A converged loss is flat too, so there must be a sign that nothing was ever learnt."""
    readouts, values = _points(curve)
    if not values:
        return None
    level = median(values)
    if not (
        _has_nothing_to_learn_from(readouts, values)
        or _is_pinned_to_chance(readouts, values)
        or _is_stuck(readouts, values, level)
    ):
        return None
    first, last = readouts[0], readouts[-1]
    span = f"from step {first.step} to {last.step}" if _steps(readouts) else ""
    message = f"The loss has stayed at {level:.4g} {span or f'for {len(values)} readings'}."
    return Alarm(message, (first, last))


def _has_nothing_to_learn_from(readouts: list[Readout], values: list[float]) -> bool:
    """As when every label is masked. A tiny loss also rounds to 0, but still has a gradient."""
    if len(values) < MIN_READOUTS or any(values) or not readouts[-1].is_from_hf_trainer:
        return False
    return all(r.grad_norm == 0 for r in readouts) or _has_no_learning_rate(readouts)


def _has_no_learning_rate(readouts: list[Readout]) -> bool:
    return all(r.learning_rate and float(r.learning_rate.replace(",", "")) == 0 for r in readouts)


def _is_language_model(readout: Readout) -> bool:
    return readout.layout is Layout.MEGATRON or bool(readout.mfu)


def _is_pinned_to_chance(readouts: list[Readout], values: list[float]) -> bool:
    """So close that a few readouts suffice, once the run has had time to move."""
    first, last = readouts[0], readouts[-1]
    had_time = (first.step or 0) >= _PAST_THE_START or float(last.epoch or 0) >= 3
    if not had_time or _is_language_model(last):
        return False
    return any(all(abs(value - chance) < 0.0005 * chance for value in values) for chance in _CHANCE)


def _is_overdue(readouts: list[Readout], level: float) -> bool:
    """A language model that is this bad this late needs no long stretch to prove it."""
    due = _PAST_THE_START if level >= _KNOWS_NOTHING else _PAST_WARM_UP
    untrained = _KNOWS_FREQUENCIES <= level <= _UNTRAINED[1]
    return untrained and _is_language_model(readouts[-1]) and (readouts[0].step or 0) >= due


def _is_stuck(readouts: list[Readout], values: list[float], level: float) -> bool:
    if len(values) < MIN_READOUTS or level < 0.05:
        return False
    third = len(values) // 3
    drift = abs(fmean(values[:third]) - fmean(values[-third:])) / level
    noise = _noise(values) / level
    if noise > 0.02 or min(values[:third]) > max(values[-third:]):
        return False
    if _is_overdue(readouts, level):
        return drift <= max(FLAT_BAND, 2 * noise)
    return drift <= FLAT_BAND and _learnt_nothing(readouts, values, level)


def _steps(readouts: list[Readout]) -> int:
    first, last = readouts[0].step, readouts[-1].step
    return 0 if first is None or last is None else max(0, last - first)


def _learnt_nothing(readouts: list[Readout], values: list[float], level: float) -> bool:
    first, last = readouts[0], readouts[-1]
    if all(r.grad_norm == 0 for r in readouts):
        return True
    if _has_no_learning_rate(readouts):
        return len(readouts) >= 20 or (last.step or 0) > 30 or float(last.epoch or 0) > 0.1
    steps, epochs = _steps(readouts), float(last.epoch or 0) - float(first.epoch or 0)
    if steps < 100 and epochs < 0.5:
        return False
    frozen = len(set(values)) == 1 and len((last.loss or "").lstrip("0.")) >= 4
    # A language model passes through these values on its way down.
    guessing = not _is_language_model(last) and any(
        abs(level - chance) < 0.002 * max(1, chance)
        and max(values) - min(values) < 0.012 * max(1, chance)
        for chance in _CHANCE
    )
    # A detector's loss is a sum of many terms, and may well converge that high.
    untrained = _UNTRAINED[0] <= level <= _UNTRAINED[1] and last.line.count("loss_") < 2
    from_the_start = (first.step or 0) <= steps / 10 and float(first.epoch or 0) <= 1
    return frozen or guessing or untrained or (from_the_start and (steps >= 1000 or epochs >= 5))
