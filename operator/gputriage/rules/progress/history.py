"""Picks the current run's own readings out of all that a log holds."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass

from gputriage.rules.progress.reading import Kind, Reading

_RECENT = 30
_BARE_LOSSES = 3


@dataclass(frozen=True)
class History:
    readings: list[Reading]
    """Everything that is about training, in the log's order."""
    curve: list[Reading]
    """The training loss, once a step, without the steps that a restart undid."""
    counter: list[Reading]
    """The same for the lines that count steps best, which may be the curve's."""


def history_of(found: Iterable[Reading]) -> History:
    readings = _without_other_bars(_under_their_headings(found))
    curve = _curve(readings)
    bars = [r for r in readings if r.is_bar]
    steps = [r for r in readings if r.step is not None and not r.is_bar]
    if curve and curve[-1].step is not None and not curve[-1].is_bar:
        return History(readings, _current_run(curve), _current_run(curve))
    if bars:
        _lend_steps(readings)
        counter = bars
    else:
        # DeepSpeed counts each step on two lines, of which one has the pace.
        counter = [r for r in steps if r.throughput or r.seconds] or steps
    return History(readings, _current_run(curve), _current_run(counter))


def _under_their_headings(found: Iterable[Reading]) -> list[Reading]:
    readings = []
    epoch, fit_total, heading_is_new = None, None, False
    for reading in found:
        if reading.kind is Kind.EPOCH:
            epoch, heading_is_new = reading.epoch, True
            continue
        if reading.kind is Kind.KERAS:
            if heading_is_new or fit_total is None:
                fit_total, heading_is_new = reading.total, False
            elif reading.total != fit_total:
                continue  # evaluate() draws the same bar as fit(), without a heading.
        reading.epoch = reading.epoch or epoch
        readings.append(reading)
    return readings


def _without_other_bars(readings: list[Reading]) -> list[Reading]:
    bars = [r for r in readings if r.is_bar]
    totals: set[Hashable] = set()
    if named := [r for r in bars if r.kind is Kind.BAR]:
        totals.update(r.total for r in named if r.loss)
        # Of nested bars the inner one counts steps, and it is the one drawn most.
        totals = totals or {_commonest(named, lambda r: r.total)}
    totals = _totals_before_losses(readings) or totals or _longest_bar(bars, readings)
    return [r for r in readings if not r.is_bar or r.total in totals]


def _totals_before_losses(readings: list[Reading]) -> set[Hashable]:
    """The bar that is drawn just before a loss with no step of its own is the training bar."""
    voters, bar = [], None
    for reading in readings:
        if reading.is_bar:
            bar = reading
        elif bar and reading.step is None and reading.is_from_hf_trainer:
            voters.append(bar)
            bar = None
    return {_commonest(voters[-5:], lambda r: r.total)} if voters else set()


def _longest_bar(bars: list[Reading], readings: list[Reading]) -> set[Hashable]:
    """With nothing else to go by, an unnamed bar is training if it has minutes of work to do."""
    losses = [r for r in readings if r.loss]
    if any(r.step is not None for r in losses):
        return set()
    latest = {r.total: r for r in bars if r.total and r.total >= 10}
    work = {
        total: total * (bar.seconds or 0)
        for total, bar in latest.items()
        if not (losses and bar.step == total)
    }
    longest = max(work, key=work.__getitem__, default=None)
    return {longest} if longest and work[longest] >= 120 else set()


def _commonest(readings: list[Reading], key: Callable[[Reading], Hashable]) -> Hashable:
    """Among the recent ones. The newer wins a tie."""
    return Counter(map(key, reversed(readings[-_RECENT:]))).most_common(1)[0][0]


def _series(reading: Reading) -> Hashable:
    return reading.loss_name, reading.kind, reading.step is None


def _curve(readings: list[Reading]) -> list[Reading]:
    """Epoch means and periodic estimates are printed less often than the loss itself."""
    losses = [r for r in readings if r.loss]
    placed = [r for r in losses if r.step is not None or r.epoch or r.learning_rate]
    if len(losses) - len(placed) < _BARE_LOSSES:
        losses = placed
    if not losses:
        return [r for r in readings if r.kind is Kind.MEGATRON]
    series = _commonest(losses, _series)
    curve = [r for r in losses if _series(r) == series]
    if curve[-1].kind is Kind.MEGATRON:
        return [r for r in readings if r.kind is Kind.MEGATRON]
    return curve


def _lend_steps(readings: list[Reading]) -> None:
    step = None
    for reading in readings:
        if reading.is_bar:
            step = reading.step
        elif reading.loss and reading.step is None:
            reading.step, step = step, None


def _current_run(readings: list[Reading]) -> list[Reading]:
    """A step that is printed again, by another rank or after a restart, replaces what followed it."""
    run: list[Reading] = []
    for reading in readings:
        # Lightning resets its bar before it renames it for the next epoch.
        if reading.is_bar and reading.step == 0 and reading is not readings[-1]:
            continue
        while run and _replaces(reading, run[-1]):
            run.pop()
        run.append(reading)
    return run


def _replaces(new: Reading, old: Reading) -> bool:
    if new.epoch and old.epoch and float(new.epoch) != float(old.epoch):
        return float(new.epoch) < float(old.epoch)
    if new.step is None or old.step is None:
        return (
            new.line == old.line
            and new.is_from_hf_trainer
            and bool(new.grad_norm and new.grad_norm > 0)
        )
    return new.step <= old.step
