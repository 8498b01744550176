"""Splits one stream's facts into attempts, by what follows each ending.

Steps after an ending mean one of three things. The job began again, or the process that ended was
none of the job's own, or the steps are older than they look: Python holds back standard output
unless it is a terminal and writes it out after the traceback, and people join a job's two files
with the errors first.

Output of any other shape after the last ending leaves that ending in doubt, unless it is short or
is such late output.
"""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import pairwise
from typing import NamedTuple

from gputriage.logs.facts import (
    STEPS_THAT_SHOW_WORK,
    ErrorLine,
    Exit,
    ExitHandled,
    Fact,
    Finished,
    GaveUp,
    LastStep,
    OutputAfterEnding,
    RanksStopped,
    Restart,
    Resume,
    Step,
    Stop,
    is_ending,
)
from gputriage.logs.parse.catalogue import GRAVE, Code
from gputriage.logs.parse.exits import is_native_death, is_pythons_exit
from gputriage.logs.parse.steps import StepLine
from gputriage.logs.parse.tracebacks import Reach
from gputriage.logs.scan.aftermath import LINES_OF_AN_EPILOGUE
from gputriage.logs.scan.appended_runs import cannot_have_started, is_lone
from gputriage.logs.scan.errors import SIGNALS
from gputriage.model.reasons import FailureCategory

# Python writes standard output in blocks of at least this size, and holds back at most two.
_SMALLEST_BLOCK = 4096
_MOST_BUFFERED = 24_000
_ONE_WRITE_SECONDS = 0.02
_SLOWEST_EXIT_SECONDS = 60
_LINES_OF_A_CRASH = 120
# A batch system has killed every process of a job long before this.
_LONGEST_SHUTDOWN_SECONDS = 900
# An epilogue can be longer where a launcher or a batch system confirms the ending.
_LINES_OF_A_CONFIRMED_EPILOGUE = 2 * LINES_OF_AN_EPILOGUE
# Where none does, it can have only this many lines that do not read as an epilogue's.
_STRANGE_LINES_OF_AN_EPILOGUE = 2
# This many lines are no epilogue if the program printed their like before, or if they took long.
_LINES_OF_A_PROGRAM = 5
_LONGEST_EPILOGUE_SECONDS = 300
# The frames of `python -c` and `python -`, which scripts and programs use for their side jobs.
_INLINE_CODE = ('File "<string>"', 'File "<stdin>"')


class AttemptFacts(NamedTuple):
    facts: Sequence[Fact]
    # The job worked on after every ending before this offset.
    went_on_at: int = -1
    # Other work follows its endings, which may be another run's or the script's next command.
    is_in_doubt: bool = False


class _Sequel(Enum):
    NOTHING = auto()
    WENT_ON = auto()
    NEW_ATTEMPT = auto()


@dataclass
class _Interruption:
    """Endings with no work between them, and what came before and after."""

    step_before: Step | None
    marks: list[Fact] = field(default_factory=list)
    # From the first sign of work up to the next ending.
    after: list[Fact] = field(default_factory=list)
    next_mark: Fact | None = None

    @property
    def endings(self) -> list[ErrorLine]:
        return [each for each in self.marks if isinstance(each, ErrorLine)]

    @property
    def steps(self) -> list[Step]:
        return [each for each in self.after if isinstance(each, Step)]

    def has_after(self, kind: type[Fact]) -> bool:
        return any(isinstance(each, kind) for each in self.after)

    @property
    def is_by_scheduler(self) -> bool:
        return any(isinstance(each, Stop) and each.by_scheduler for each in self.marks)

    @property
    def ends_the_job(self) -> bool:
        """A rank, a launcher or a batch system ended. Any other process can be a helper."""
        return self.is_by_scheduler or any(
            each.from_launcher or (each.rank is not None and each.reach is Reach.UNCAUGHT)
            for each in self.endings
        )


def split_attempts(facts: Sequence[Fact], is_timed: bool) -> list[AttemptFacts]:
    starts: list[int] = []
    went_on: list[int] = []
    standing: list[Fact] = []
    is_in_doubt = False
    output = next((each for each in reversed(facts) if isinstance(each, OutputAfterEnding)), None)
    for interruption in _interruptions(facts):
        interruption.marks[:0] = standing
        sequel = _sequel_of(interruption, is_timed)
        standing = interruption.marks if sequel is _Sequel.NOTHING else []
        if output and standing and interruption.next_mark is None:
            is_in_doubt = _is_unexplained(output, interruption)
        offset = (interruption.after or interruption.marks[-1:])[0].at.offset
        if sequel is _Sequel.NEW_ATTEMPT:
            starts.append(offset)
        elif sequel is _Sequel.WENT_ON:
            went_on.append(offset)
    parts = _cut(facts, starts)
    parts = [each for part in parts for each in _cut(part, list(_repeated_endings(part)))]
    parts = [each for part in parts for each in _cut(part, list(_silent_restarts(part)))]
    *earlier, last = (AttemptFacts(part, _last_within(went_on, part)) for part in parts)
    return [*earlier, last._replace(is_in_doubt=is_in_doubt)]


def _cut(facts: Sequence[Fact], starts: Sequence[int]) -> list[Sequence[Fact]]:
    cuts = [bisect_left(facts, start, key=lambda fact: fact.at.offset) for start in starts]
    parts = [facts[start:end] for start, end in pairwise([0, *cuts, len(facts)])]
    return [part for part in parts if part] or [facts]


def _last_within(offsets: Sequence[int], facts: Sequence[Fact]) -> int:
    return max((each for each in offsets if each <= facts[-1].at.offset), default=-1)


def _is_a_mark(fact: Fact) -> bool:
    if isinstance(fact, ErrorLine):
        return is_ending(fact)
    return isinstance(fact, RanksStopped | GaveUp | ExitHandled)


def _interruptions(facts: Sequence[Fact]) -> Iterator[_Interruption]:
    current: _Interruption | None = None
    last_step = None
    for fact in facts:
        if _is_a_mark(fact):
            if current and current.after:
                current.next_mark = fact
                yield current
                current = None
            current = current or _Interruption(last_step)
            current.marks.append(fact)
        elif isinstance(fact, Step | Resume | Finished | Restart):
            last_step = fact if isinstance(fact, Step) else last_step
            if current:
                current.after.append(fact)
    if current:
        yield current


def _sequel_of(interruption: _Interruption, is_timed: bool) -> _Sequel:
    if _was_a_command(interruption):
        handled = interruption.marks[-1]
        interruption.after.insert(0, handled)
        return _Sequel.WENT_ON
    if interruption.has_after(Restart):
        return _Sequel.NEW_ATTEMPT
    may_restart = _launcher_may_restart(interruption)
    # A line about resuming can be late output too, but then so is every step.
    is_resume_real = interruption.step_before or interruption.is_by_scheduler or may_restart
    if interruption.has_after(Resume) and is_resume_real:
        return _Sequel.NEW_ATTEMPT
    if may_restart and interruption.has_after(Finished):
        return _Sequel.NEW_ATTEMPT
    steps = interruption.steps
    if not steps or steps[-1].at.steps - interruption.marks[-1].at.steps < STEPS_THAT_SHOW_WORK:
        return _Sequel.NOTHING
    if may_restart:
        return _Sequel.NEW_ATTEMPT
    if _has_count_gone_back(interruption):
        # Each rank holds back its own steps, so the count can go back as they are written out.
        is_flush = _is_reported_next(interruption) and _is_late_output(interruption, is_timed)
        return _Sequel.NOTHING if is_flush else _Sequel.NEW_ATTEMPT
    if not interruption.ends_the_job:
        is_late = _may_flush(interruption) and _is_late_output(interruption, is_timed)
        return _Sequel.NOTHING if is_late else _Sequel.WENT_ON
    # The rest of a job can take a few more steps before it is killed.
    is_winding_down = interruption.step_before and _is_short(interruption)
    if is_winding_down or _is_late_output(interruption, is_timed):
        return _Sequel.NOTHING
    return _Sequel.NEW_ATTEMPT


def _was_a_command(interruption: _Interruption) -> bool:
    """The program speaks of an exit and goes on, so the last death was that of its child."""
    last = interruption.marks[-1]
    if not isinstance(last, ExitHandled) or interruption.ends_the_job:
        return False
    return all(last.at.line - each.at.line <= _LINES_OF_A_CRASH for each in interruption.marks)


def _is_unexplained(output: OutputAfterEnding, interruption: _Interruption) -> bool:
    """Whether the output after the last ending is more than a death can leave behind."""
    if not interruption.endings or _is_an_epilogue(output, interruption):
        return False
    if output.began_again or all(map(cannot_have_started, interruption.endings)):
        return True
    return not (_is_one_flush(output, interruption) or _is_a_joined_file(output, interruption))


def _is_an_epilogue(output: OutputAfterEnding, interruption: _Interruption) -> bool:
    endings = interruption.endings
    if endings[-1].frame.startswith(_INLINE_CODE) and not interruption.ends_the_job:
        return output.lines <= 1
    is_another_try = output.began_again and output.opens_each_run and output.lines > 1
    if is_another_try and not interruption.ends_the_job:
        return False
    if not interruption.ends_the_job and _is_too_much_for_one_process(output, endings):
        return False
    if output.lines < _LINES_OF_A_PROGRAM:
        return True
    if output.began_again or output.seconds > _LONGEST_EPILOGUE_SECONDS:
        return False
    if interruption.is_by_scheduler or any(each.from_launcher for each in endings):
        return output.lines <= _LINES_OF_A_CONFIRMED_EPILOGUE
    # The other ranks can print their usual lines for a moment yet.
    is_the_programs = output.familiar_lines >= _LINES_OF_A_PROGRAM and not interruption.ends_the_job
    return output.lines <= LINES_OF_AN_EPILOGUE and not is_the_programs


def _is_too_much_for_one_process(output: OutputAfterEnding, endings: Sequence[ErrorLine]) -> bool:
    """A process that dies alone says no more, and one that never started leaves no errors behind."""
    if isinstance(endings[-1], Stop):
        # It was only told to stop, and may finish its step first.
        return False
    if output.size > _MOST_BUFFERED and cannot_have_started(endings[-1]):
        return True
    # A script that catches an error outside any function prints the same traceback as a crash does.
    # Running out of memory is seldom handled there.
    last = endings[-1]
    is_out_of_memory = last.signature.category is FailureCategory.OUT_OF_MEMORY
    may_be_caught = bool(last.frame) and is_lone(last) and not is_out_of_memory
    return output.strange_lines > (0 if may_be_caught else _STRANGE_LINES_OF_AN_EPILOGUE)


def _is_one_flush(output: OutputAfterEnding, interruption: _Interruption) -> bool:
    last = interruption.endings[-1]
    if output.is_unbuffered or output.size > _MOST_BUFFERED:
        return False
    if last.rank is not None or is_pythons_exit(last.message):
        return True
    # Only lines that are plainly the program's are taken to be late.
    is_the_programs = bool(interruption.steps) or output.familiar_lines >= _LINES_OF_A_PROGRAM
    # A script's output comes before its traceback, unless a container runtime read them out of order.
    is_a_traceback = bool(last.frame) and not last.frame.startswith(_INLINE_CODE)
    may_be_late = is_a_traceback and (last.is_run_as_module or last.at.moment is not None)
    return is_the_programs and (may_be_late or interruption.ends_the_job)


def _is_a_joined_file(output: OutputAfterEnding, interruption: _Interruption) -> bool:
    """Whether it is the job's standard output, which was put after its standard error."""
    ended = interruption.endings[-1].at
    if output.at.clock and ended.clock and output.at.clock < ended.clock:
        return True
    has_all_steps = interruption.step_before is None and _begins_at_the_start(interruption)
    # A lone program that crashed at its start and was run again prints the same. That is the
    # likelier reading, unless its error is one that strikes in the middle of a run.
    is_grave = any(each.signature.category in GRAVE for each in interruption.endings)
    return has_all_steps and (interruption.ends_the_job or is_grave) and not output.is_unbuffered


def _is_sudden(ending: ErrorLine) -> bool:
    """A process that aborts or dies of a signal never writes out what it held back."""
    is_a_signal = isinstance(ending, Exit) and ending.signature.reason in SIGNALS
    return is_a_signal or is_native_death(ending.message)


def _launcher_may_restart(interruption: _Interruption) -> bool:
    """torchrun has stopped its ranks, so that none of them can still be printing."""
    stops = [each for each in interruption.marks if isinstance(each, RanksStopped)]
    if not stops or any(isinstance(each, GaveUp) for each in interruption.marks):
        return False
    return any(each.failure for each in stops) or not _is_reported_next(interruption)


def _is_reported_next(interruption: _Interruption) -> bool:
    """A launcher reports a death next, and has reported none so far."""
    following = interruption.next_mark
    is_a_report = isinstance(following, RanksStopped | GaveUp) or (
        isinstance(following, ErrorLine) and following.from_launcher
    )
    return is_a_report and not any(each.from_launcher for each in interruption.endings)


def _has_count_gone_back(interruption: _Interruption) -> bool:
    before = interruption.step_before.training if interruption.step_before else None
    after = next(iter(numbered(interruption.steps)), None)
    if not (before and after) or before.number is None or after.number is None:
        return False
    if (before.is_bar, before.total) != (after.is_bar, after.total):
        return False
    if before.epoch and after.epoch and float(before.epoch) != float(after.epoch):
        return float(after.epoch) < float(before.epoch)
    return after.number < before.number + (not after.is_bar)


def numbered(steps: Sequence[Step]) -> list[StepLine]:
    return [each.training for each in steps if each.training and each.training.number is not None]


def _may_flush(interruption: _Interruption) -> bool:
    """Whether the process that ended could have held back the steps that follow."""
    endings = interruption.endings
    if all(_is_sudden(each) for each in endings):
        return False
    before = interruption.step_before
    if before:
        # A step that came before the first block was full was not held back.
        return before.at.offset >= _SMALLEST_BLOCK
    # A library that fails to import an option prints the same, and imports come before any step.
    return not all(each.signature.reason == Code.MODULE_MISSING for each in endings)


def _is_short(interruption: _Interruption) -> bool:
    return interruption.steps[-1].at.offset - interruption.marks[-1].at.offset <= _MOST_BUFFERED


def _is_late_output(interruption: _Interruption, is_timed: bool) -> bool:
    ended, steps = interruption.marks[-1].at, interruption.steps
    first, second = steps[0].at, steps[min(1, len(steps) - 1)].at
    if not is_timed and first.clock and ended.clock and first.clock < ended.clock:
        return True
    is_alive = any((each.unbuffered_at or 0) > ended.offset for each in steps)
    if is_alive or interruption.has_after(Finished):
        return False
    if is_timed and first.moment and second.moment and ended.moment:
        is_one_write = second.moment - first.moment < _ONE_WRITE_SECONDS
        is_prompt = first.moment - ended.moment < _SLOWEST_EXIT_SECONDS
        return _is_short(interruption) and is_one_write and is_prompt
    if _is_short(interruption):
        return True
    # Two files that were joined: all of the run's steps follow its errors.
    return interruption.step_before is None and _begins_at_the_start(interruption)


def _begins_at_the_start(interruption: _Interruption) -> bool:
    numbers = [each.number or 0 for each in numbered(interruption.steps)]
    is_first_step = len(numbers) > 1 and numbers[0] <= max(1, numbers[1] - numbers[0])
    return is_first_step or interruption.has_after(Resume)


def _repeated_endings(facts: Sequence[Fact]) -> Iterator[int]:
    """The starts of attempts that died before any step: nothing ends twice in one attempt."""
    dead_ranks: set[str] = set()
    failures: dict[str | None, str | None] = {}
    stopped: Fact | None = None
    for fact in facts:
        is_again = False
        if isinstance(fact, RanksStopped) and fact.failure:
            launcher, rank = fact.failure
            is_again = launcher is not None and failures.get(launcher, rank) != rank
        elif isinstance(fact, ErrorLine) and is_ending(fact) and stopped:
            is_again = _is_a_ranks_death(fact) and fact.process in dead_ranks
            if isinstance(stopped, Stop) and stopped.at.clock and fact.at.clock:
                is_again |= fact.at.clock - stopped.at.clock > _LONGEST_SHUTDOWN_SECONDS
        if is_again and stopped:
            yield stopped.at.offset + 1
            dead_ranks, failures, stopped = set(), {}, None
        if isinstance(fact, RanksStopped):
            stopped = fact
            failures |= dict([fact.failure]) if fact.failure else {}
        elif isinstance(fact, Stop) and fact.by_scheduler:
            stopped = fact
        elif isinstance(fact, ErrorLine) and _is_a_ranks_death(fact) and not stopped:
            dead_ranks.add(fact.process)


def _is_a_ranks_death(error: ErrorLine) -> bool:
    is_raised = error.reach is Reach.UNCAUGHT and bool(error.frame) and error.origin is None
    return is_raised and error.rank is not None


def _silent_restarts(facts: Sequence[Fact]) -> Iterator[int]:
    """A kill leaves no word, but a run that resumes in the middle of its steps has begun again."""
    is_training, resumed_at = False, None
    for fact in facts:
        if isinstance(fact, Finished):
            is_training, resumed_at = False, None
        elif isinstance(fact, Resume) and is_training and resumed_at is None:
            resumed_at = fact.at.offset
        elif isinstance(fact, Step) and fact.training:
            if resumed_at is not None and not isinstance(fact, LastStep):
                yield resumed_at
                resumed_at = None
            is_training = True
