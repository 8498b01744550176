"""Reads the few steps that matter: those just after another fact, and the last before an ending.

Parsing every step would take most of a scan's time.
"""

from itertools import islice

from gputriage import lazy_re
from gputriage.logs.facts import STEPS_THAT_SHOW_WORK, LastStep, Position
from gputriage.logs.parse.steps import StepLine, step_in
from gputriage.logs.parse.tail import Excerpt
from gputriage.logs.streams.times import clock_in

# Python never holds back loggers, warnings and bars, so a process that prints one is alive.
UNBUFFERED = lazy_re.compile(
    rb"(?:WARNING|Warning:)(?!.{0,40}destroy_process_group)|(?<!NCCL )INFO|%\|"
)
# An attempt's first steps are looked for in this many lines that have a step's words.
_LINES_AT_A_START = 600
_BYTES_AT_A_START = 1 << 20
_LINES_LOOKED_BACK = 200
_RECENT_STEPS = 8


class StepReader:
    def __init__(self) -> None:
        self.count = 0
        self._wanted_until = 0
        self._recent: list[object] = []
        # The total of the first bar that was drawn since the last error.
        self._bar_after_error: int | None = None
        # HF Trainer's bar for training is the longest of its unnamed bars.
        self._longest_bar = 0
        self._follows_a_bar = False
        self._numbers_wanted = self._lines_left = self._start_ends_at = 0
        self.expect_a_start(0)

    def is_wanted(self, offset: int) -> bool:
        is_starting = self._numbers_wanted and self._lines_left and offset < self._start_ends_at
        return self.count < self._wanted_until or bool(is_starting)

    def expect_a_start(self, offset: int, is_certain: bool = True) -> None:
        """An attempt may begin here. Its first step numbers show where it resumed from."""
        if is_certain:
            self._recent = []
        self._numbers_wanted, self._lines_left = STEPS_THAT_SHOW_WORK, _LINES_AT_A_START
        self._start_ends_at = offset + _BYTES_AT_A_START

    def forget_steps_before(self, last: StepLine | None) -> None:
        """Steps that were read long before the last are not recent: a new attempt repeats them."""
        if last and last.number is not None and (last.number, last.epoch) not in self._recent:
            self._recent = []

    def expect_work(self) -> None:
        """The steps after an error show whether the program went on."""
        self._wanted_until = self.count + STEPS_THAT_SHOW_WORK
        self._bar_after_error = None

    def is_longest_bar(self, total: int) -> bool:
        return total >= self._longest_bar

    def note_line(self) -> None:
        self._lines_left = max(0, self._lines_left - 1)

    def is_new(self, step: StepLine | str) -> bool:
        """Counts a step, or a line of other counted work, unless it repeats a recent one."""
        identity: object = step
        if isinstance(step, StepLine):
            if step.is_bar and not self._has_moved(step):
                return False
            # HF Trainer and Rich print the loss of a bar's step on a line of its own.
            is_the_bars = step.number is None and self._follows_a_bar
            self._follows_a_bar = step.is_bar
            if is_the_bars:
                return False
            # Every rank may print the same step, each with its own loss.
            identity = (step.number, step.epoch) if step.number is not None else step
        if identity in self._recent:
            return False
        self._recent = [*self._recent[1 - _RECENT_STEPS :], identity]
        self.count += 1
        if isinstance(step, StepLine) and step.number is not None:
            self._numbers_wanted = max(0, self._numbers_wanted - 1)
        return True

    def _has_moved(self, bar: StepLine) -> bool:
        if bar.is_unnamed_bar:
            self._longest_bar = max(self._longest_bar, bar.total or 0)
        if not bar.number:
            return False
        # A dying process draws each of its open bars once more.
        is_another_bar = self._bar_after_error not in (None, bar.total or 0)
        self._bar_after_error = bar.total or 0
        return not is_another_bar

    def last_step(self, excerpt: Excerpt, now: Position) -> LastStep | None:
        """The last numbered training step in an excerpt that ends with a step."""
        lines = list(islice(excerpt.backwards(), 1))
        if not lines:
            return None
        line, moment = lines[0]
        earlier = islice(excerpt.backwards(), _LINES_LOOKED_BACK)
        steps = filter(None, (step_in(each.bar or each.body) for each, _ in earlier))
        last = next(filter(self._is_numbered_training, steps), None) or step_in(line.body)
        at = now._replace(offset=excerpt.offset - 1, moment=moment, clock=clock_in(line.whole))
        return LastStep(at, last, _last_unbuffered_output(excerpt))

    def _is_numbered_training(self, step: StepLine) -> bool:
        is_evaluation = step.is_unnamed_bar and (step.total or 0) < self._longest_bar
        return step.number is not None and not is_evaluation


def _last_unbuffered_output(excerpt: Excerpt) -> int | None:
    data = excerpt.data
    # Plain searches from the end are much faster than the pattern over the whole excerpt.
    places = (data.rfind(word) for word in (b"WARNING", b"Warning:", b"INFO", b"%|"))
    found = [place for place in places if place >= 0 and UNBUFFERED.match(data, place)]
    return excerpt.offset - len(data) + max(found) if found else None
