"""One stream's part of one attempt: its processes, and what each error did to its process."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from typing import TypeVar

from gputriage.logs.facts import (
    STEPS_THAT_SHOW_WORK,
    Checkpoint,
    ErrorLine,
    Fact,
    Finished,
    Step,
    Stop,
    is_ending,
)
from gputriage.logs.parse.catalogue import Code
from gputriage.logs.parse.tail import Tail
from gputriage.logs.scan.streams import ScannedStream

# A bar is drawn once more after the words that training has finished.
_BYTES_AFTER_THE_END = 2000

F = TypeVar("F", bound=Fact)


class Fate(Enum):
    """What an error did to its process. Whether it can be a cause is its signature's role."""

    ENDED_IT = auto()
    # Nothing shows that the process ended, nor that it got over the error.
    STANDING = auto()
    # The process went on to something else, though it took no more steps.
    OUTLIVED = auto()
    # The job went on with its work.
    SURVIVED = auto()


@dataclass(eq=False)
class StreamAttempt:
    stream: ScannedStream
    facts: Sequence[Fact]
    went_on_at: int = -1
    # Other work follows its endings, so they may not be the job's.
    is_in_doubt: bool = False
    # The stream ends with this attempt.
    is_last: bool = True
    has_restarted: bool = False
    # Errors that other streams show the job to have survived.
    survived_elsewhere: set[ErrorLine] = field(default_factory=set)

    @property
    def tail(self) -> Tail:
        """Only the end of a stream is kept as text."""
        return self.stream.scanner.tail if self.is_last else Tail()

    @property
    def timeline(self) -> str:
        return self.stream.scanner.timeline

    def each(self, kind: type[F]) -> Iterator[F]:
        return (fact for fact in self.facts if isinstance(fact, kind))

    def last(self, kind: type[F]) -> F | None:
        return next((fact for fact in reversed(self.facts) if isinstance(fact, kind)), None)

    @cached_property
    def errors(self) -> list[ErrorLine]:
        return list(self.each(ErrorLine))

    @cached_property
    def step_count(self) -> int:
        return self.facts[-1].at.steps if self.facts else 0

    @cached_property
    def activity(self) -> int:
        return self.stream.scanner.activity if self.is_last else self.facts[-1].at.activity

    @cached_property
    def finished(self) -> Finished | None:
        """Its clean end, unless more training followed."""
        end, step = self.last(Finished), self.last(Step)
        if end and step and step.training and step.at.offset > end.at.offset + _BYTES_AFTER_THE_END:
            return None
        return end

    @property
    def endings(self) -> list[ErrorLine]:
        return [each for each in self._own_endings if each not in self.survived_elsewhere]

    @cached_property
    def _own_endings(self) -> list[ErrorLine]:
        return [
            each for each in self.errors if is_ending(each) and each.at.offset > self.went_on_at
        ]

    @cached_property
    def _steps_at_endings(self) -> set[int]:
        return {each.at.steps for each in self._own_endings}

    def was_survived(self, error: ErrorLine) -> bool:
        if error in self.survived_elsewhere:
            return True
        if is_ending(error):
            return error.at.offset <= self.went_on_at
        # Steps that follow an ending were written out late, or they would have cleared it.
        soon = range(error.at.steps, error.at.steps + STEPS_THAT_SHOW_WORK)
        if not self._steps_at_endings.isdisjoint(soon):
            return False
        return self.step_count - error.at.steps >= STEPS_THAT_SHOW_WORK

    @cached_property
    def stop(self) -> Stop | None:
        """The first request from outside to stop. A rank hears the same from its own launcher."""
        stops = (each for each in self._own_endings if isinstance(each, Stop))
        return next((each for each in stops if each.by_scheduler or each.from_launcher), None)

    def was_obeyed(self, error: ErrorLine) -> bool:
        """Whether it is a signal on which the program saved its state or finished."""
        if not isinstance(error, Stop) or error.by_scheduler or error.from_launcher:
            return False
        if error.signature.reason != Code.TERMINATED or error.is_exception:
            return False
        ends = (self.last(Checkpoint), self.last(Finished))
        return any(each and each.at.offset > error.at.offset for each in ends)
