"""Each rank's last steps and lines, from the ends of a task's streams."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import dropwhile, islice

from gputriage import lazy_re
from gputriage.logs.facts import GaveUp
from gputriage.logs.parse import steps
from gputriage.logs.parse.exits import is_schedulers_stop
from gputriage.logs.parse.lines import Line
from gputriage.logs.scan.launcher import is_from_a_launcher
from gputriage.logs.streams.stream import WALL_CLOCK
from gputriage.logs.streams.times import has_a_year
from gputriage.logs.timeline.job import Task
from gputriage.logs.timeline.stream_attempt import StreamAttempt

_LINES_A_RANK, _LINES_OF_A_VICTIM = 12, 3
_OWN_RANK = lazy_re.compile(r"(?i)(?<!local.)(?<!node.)\brank[ =:]{0,2}(\d{1,6})\b")


@dataclass
class LastLines:
    # The last first.
    steps: list[int] = field(default_factory=list)
    lines: list[str] = field(default_factory=list)
    time: float | None = None

    def add_step(self, step: int | None) -> None:
        if step is not None and len(self.steps) < 2 and step not in self.steps:
            self.steps.append(step)


def last_lines_of(task: Task, known: Sequence[int]) -> dict[int | None, LastLines]:
    found: defaultdict[int | None, LastLines] = defaultdict(LastLines)
    for stream in task.streams:
        tail, has_waited = stream.tail, any(each.wait for each in stream.errors)
        # A rank that waited has no last words but its error.
        most = (_LINES_OF_A_VICTIM if has_waited else _LINES_A_RANK) * max(1, len(known))
        for line, _ in islice(tail.to_last_step.backwards(), most):
            step = steps.step_in(line.body)
            found[_rank_of(line, task, known)].add_step(step.number if step else None)
        last_words = tail.to_last_step.backwards() if has_waited else _before_the_report(stream)
        for line, moment in islice(last_words, most):
            own = found[_rank_of(line, task, known)]
            own.lines.append(line.whole)
            if moment and stream.timeline == WALL_CLOCK and has_a_year(moment):
                own.time = own.time or moment
    return found


def _before_the_report(stream: StreamAttempt) -> Iterator[tuple[Line, float | None]]:
    """The last lines first, from where the launcher begins to report a failure."""
    lines = (each for each in stream.tail.end.backwards() if not _is_slurms(each[0]))
    if not stream.last(GaveUp) or b"failed (exitcode" not in stream.tail.end.data:
        return lines
    from_the_report = dropwhile(lambda each: "failed (exitcode" not in each[0].body, lines)
    return (each for each in from_the_report if not is_from_a_launcher(each[0]))


def _is_slurms(line: Line) -> bool:
    return is_schedulers_stop(line.message) or line.message.startswith("srun: ")


def _rank_of(line: Line, task: Task, known: Sequence[int]) -> int | None:
    if len(known) <= 1:
        return known[0] if known else None
    rank = task.ranks.printer_of(line.process, line.rank)
    if rank is None and (own := _OWN_RANK.search(line.whole, 0, 200)):
        return int(own[1])
    return rank
