"""Weighs what the scanner kept of one log, and puts the likeliest first cause first."""

from dataclasses import dataclass

from gputriage.model.findings import Quote
from gputriage.model.reasons import FailureCategory
from gputriage.rules.failure.catalogue import Role
from gputriage.rules.failure.scanner import STEPS_TO_SURVIVE, FailureScanner, Hit
from gputriage.rules.failure.sighting import Sighting, Weight, weight_of

# A rank that catches one of these and skips its batch leaves its peers waiting.
_GRAVE = (FailureCategory.OUT_OF_MEMORY, FailureCategory.HARDWARE, FailureCategory.STORAGE)


@dataclass(frozen=True, slots=True)
class LogReading:
    # The likeliest first cause first.
    sightings: tuple[Sighting, ...] = ()
    # Those that the program may have outlived, for it showed life after them.
    doubtful: tuple[Sighting, ...] = ()
    # When the first of them was printed.
    clock: float | None = None
    last_line: Quote | None = None


def read_log(scanner: FailureScanner, source: str) -> LogReading:
    hits = scanner.hits
    weighed = [(hit, _weigh(hit, hits, scanner)) for hit in hits]

    def order(entry: tuple[Hit, Weight]) -> tuple[int, ...]:
        hit, weight = entry
        if weight < Weight.FALLOUT:
            return (-weight, not hit.is_exception, -hit.number)
        # Within one pod, a suspect and a clue are as good as each other.
        tier = Weight.CLUE if weight is Weight.SUSPECT else weight
        is_other_rank = bool(hit.stream) and scanner.root_rank not in (None, hit.stream)
        return (-tier, is_other_rank, hit.number)

    weighed.sort(key=order)
    sightings, doubtful = [], []
    for hit, weight in weighed:
        texts = (hit.text, hit.frame) if hit.frame and weight is Weight.GENERAL else (hit.text,)
        quotes = tuple(Quote(source=source, text=text.strip()[:4000]) for text in texts)
        sightings.append(Sighting(hit.signature, weight, quotes))
        if hit.steps < scanner.steps:
            doubtful.append(sightings[-1])
    last_line = Quote(source=source, text=scanner.last_line) if scanner.last_line else None
    clock = weighed[0][0].clock if weighed else None
    return LogReading(tuple(sightings), tuple(doubtful), clock, last_line)


def _weigh(hit: Hit, hits: list[Hit], scanner: FailureScanner) -> Weight:
    weight = weight_of(hit.signature)
    if scanner.steps - hit.steps >= STEPS_TO_SURVIVE:
        return Weight.SURVIVED
    if hit.signature.role is Role.CONTEXT:
        return Weight.WARNING
    if hit.is_mild:
        is_last_word = hit.episode == scanner.episode
        if is_last_word and weight is Weight.CAUSE and hit.signature.category in _GRAVE:
            return Weight.CLUE
        return Weight.WARNING if weight > Weight.FALLOUT else Weight.SURVIVED
    if weight <= Weight.FALLOUT:
        return weight
    if _was_outlived(hit, hits, scanner):
        return Weight.WARNING
    if weight is Weight.GENERAL and hit.is_exception:
        return _weigh_general_exception(hit, hits)
    return weight


def _was_outlived(hit: Hit, hits: list[Hit], scanner: FailureScanner) -> bool:
    """Whether its process went on to do something else."""
    if hit.signature.category is FailureCategory.HARDWARE:
        return False
    later = [each for each in hits if each.number > hit.number and not each.is_mild]
    if not hit.is_exception:
        if hit.signature.role is Role.GENERAL:
            # A script goes on after a failed command unless it is told not to.
            return hit.episode < scanner.episode or any(
                each.is_exception and each.signature.role is not Role.WRAPPER for each in later
            )
        if hit.steps < scanner.steps and hit.signature.category is FailureCategory.NETWORK:
            return True
    return any(
        each.episode > hit.episode
        and each.is_exception
        and each.origin is None
        and (each.stream == hit.stream or not hit.stream)
        and weight_of(each.signature) >= Weight.CLUE
        for each in later
    )


def _weigh_general_exception(hit: Hit, hits: list[Hit]) -> Weight:
    if hit.origin and hit.origin.role is Role.FALLOUT and hit.origin.reason != "WaitFailed":
        # It only passes on the symptom that began its chain.
        return Weight.WRAPPER
    follows_symptom = any(
        each.number < hit.number
        and (each.stream, each.episode) == (hit.stream, hit.episode)
        and each.signature.role is Role.FALLOUT
        and each.signature.reason != "WaitFailed"
        and not each.is_mild
        for each in hits
    )
    # An error while cleaning up, or in a thread, is not what ends a process.
    return Weight.CLUE if follows_symptom or hit.is_in_thread else Weight.GENERAL
