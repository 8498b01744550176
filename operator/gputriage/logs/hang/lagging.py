"""Compares how far each rank got, by its last step and its last line."""

from collections import Counter
from collections.abc import Sequence

from gputriage import lazy_re
from gputriage.logs.hang.lead import Lead
from gputriage.logs.hang.process import JobRanks, RankState
from gputriage.logs.hang.ranges import is_few, others
from gputriage.logs.streams.labels import split_prefix

# What differs between ranks that print the same line: times, measurements and their own number.
_OWN_FIGURES = lazy_re.compile(
    r"(?i)\d{1,20}(?:[-:.,/]\d{1,20}){2,6}|\d{1,20}\.\d{1,20}(?:e[-+]?\d{1,3})?"
    r"|(?:rank|gpu|cuda|pid|worker|node)[-_ =:]{0,2}\d{1,8}"
)
_DIGITS = lazy_re.compile(r"\d+")


def lead_without_errors(job: JobRanks) -> Lead:
    """Finds suspects in a job whose ranks are still waiting, and so have printed no error."""
    everyone = job.processes
    if len(everyone) < 2 or any(each.has_finished for each in everyone):
        return Lead()
    if (lead := lead_of_laggards(everyone)).culprits:
        return lead
    steps = [each.step for each in everyone if each.step is not None]
    if len(steps) > 1 and len(set(steps)) == 1:
        return Lead(
            doubt=job.missing or f"all {len(steps)} that print steps stop at step {steps[0]}"
        )
    return Lead(doubt=job.missing or "the ranks' last lines single none of them out")


def lead_of_laggards(everyone: Sequence[RankState]) -> Lead:
    if late := behind(everyone):
        rest = [each for each in everyone if each.step is not None and each not in late]
        ahead = f"while {others(rest)} reached step {rest[0].step}"
        return Lead(tuple(each.accused(f"stopped at step {each.step}, {ahead}") for each in late))
    if late := _still_in_the_last_round(everyone):
        rest = [each for each in everyone if each.step is not None and each not in late]
        why = f"never printed step {rest[0].step} of the round that {others(rest)} began"
        return Lead(tuple(each.accused(why) for each in late))
    if late := _short_of_the_last_line(everyone):
        why = f"did not reach the line that {others([e for e in everyone if e not in late])} end on"
        return Lead(tuple(each.accused(why) for each in late))
    return Lead()


def behind(everyone: Sequence[RankState]) -> list[RankState]:
    """The few ranks whose last step is lower than the step at which all the others stopped."""
    stepping = [each for each in everyone if each.step is not None]
    last = max((each.step or 0 for each in stepping), default=0)
    late = [each for each in stepping if each.step != last]
    # A rank counts as behind only if it missed one or two of its usual prints. With less, it
    # just prints seldom. With more, it cannot have been training in step with the others.
    is_due = all(
        each.stride and each.stride <= last - (each.step or 0) <= 2 * each.stride for each in late
    )
    return late if is_due and is_few(late, stepping) else []


def _still_in_the_last_round(everyone: Sequence[RankState]) -> list[RankState]:
    """The few ranks that ended an epoch or a trial, while all the others' count began again."""
    stepping = [each for each in everyone if each.step is not None and each.stride]
    late = [each for each in stepping if (each.stride or 0) > 0]
    rounds = {(each.step, each.stride) for each in stepping if each not in late}
    if len(rounds) != 1 or not is_few(late, stepping):
        return []
    ((step, stride),) = rounds
    return late if all(each.step == (step or 0) - (stride or 0) for each in late) else []


def _short_of_the_last_line(everyone: Sequence[RankState]) -> list[RankState]:
    """The few ranks that printed the others' last line in earlier rounds, but not in this one."""
    if not all(each.lines for each in everyone):
        return []
    endings = [_shared_part(each.lines[0]) for each in everyone]
    usual = Counter(endings).most_common(1)[0][0]
    odd = [each for each, ending in zip(everyone, endings, strict=True) if ending != usual]
    if len(everyone) < 3 or not is_few(odd, everyone):
        return []
    # Ranks at another step were already judged by `behind`.
    step = everyone[endings.index(usual)].step
    return [each for each in odd if each.step == step and _fell_short(each, usual)]


def _fell_short(process: RankState, usual: str) -> bool:
    shape = _DIGITS.sub("0", usual)
    alike = (line for line in map(_shared_part, process.lines) if _DIGITS.sub("0", line) == shape)
    latest = next(alike, None)
    return latest is not None and _figures(latest) < _figures(usual)


def _figures(line: str) -> list[int]:
    return [int(digits[:18]) for digits in _DIGITS.findall(line)]


def _shared_part(line: str) -> str:
    return _OWN_FIGURES.sub("", split_prefix(line[:400])[1])
