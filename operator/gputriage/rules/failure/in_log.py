"""Weighs what the scanner kept of one log, and puts the likeliest first cause first."""

from dataclasses import dataclass
from itertools import compress

from gputriage.model.findings import OutputQuote, Quote
from gputriage.model.reasons import FailureCategory
from gputriage.rules.failure.catalogue import Code, Role
from gputriage.rules.failure.scanner import STEPS_TO_SURVIVE, FailureScanner, Hit
from gputriage.rules.failure.sighting import Sighting, Weight, weight_of

# A rank that catches one of these and skips its batch leaves its peers waiting.
_GRAVE = (FailureCategory.OUT_OF_MEMORY, FailureCategory.HARDWARE, FailureCategory.STORAGE)
_MESSAGE_LINES = 6
_PASSING = (FailureCategory.NETWORK, FailureCategory.SYSTEM)
_FABRIC = (Code.FABRIC_LINK_DOWN, Code.RDMA_TRANSFER_FAILED, Code.HOST_UNREACHABLE, Code.NODE_LOST)
_NO_OUTPUT = (Code.FILE_MISSING, Code.MODEL_NOT_FOUND)
_SIGNALS = (Code.WORKER_KILLED, Code.NATIVE_CRASH, Code.BUS_ERROR)


@dataclass(frozen=True, slots=True)
class LogReading:
    # The likeliest first cause first.
    sightings: tuple[Sighting, ...] = ()
    # Those that the program may have outlived, for it showed life after them.
    doubtful: tuple[Sighting, ...] = ()
    # When the first of them was printed.
    clock: float | None = None
    last_line: Quote | None = None
    # The last exception, if only training steps and wrappers come after it.
    before_last_steps: Sighting | None = None


def read_log(scanner: FailureScanner, source: str) -> LogReading:
    hits = scanner.hits
    weighed = [(hit, _weigh(hit, hits, scanner)) for hit in hits]

    def order(entry: tuple[Hit, Weight]) -> tuple[int, ...]:
        hit, weight = entry
        if weight < Weight.FALLOUT:
            return (-weight, hit.signature.category is FailureCategory.UNKNOWN, -hit.number)
        # Within one pod, a suspect and a clue are as good as each other.
        tier = Weight.CLUE if weight is Weight.SUSPECT else weight
        is_other_rank = bool(hit.stream) and scanner.root_rank not in (None, hit.stream)
        return (-tier, is_other_rank, hit.number)

    weighed.sort(key=order)
    sightings = [_sighting(hit, weight, source) for hit, weight in weighed]
    stepped_after = [hit.steps < scanner.steps for hit, _ in weighed]
    raised = [h for h in hits if h.is_exception and weight_of(h.signature) >= Weight.FALLOUT]
    last = raised[-1] if raised and not raised[-1].is_mild else None
    return LogReading(
        sightings=tuple(sightings),
        doubtful=tuple(compress(sightings, stepped_after)),
        clock=weighed[0][0].clock if weighed else None,
        last_line=OutputQuote(source=source, text=scanner.last_line) if scanner.last_line else None,
        before_last_steps=_sighting(last, Weight.WARNING, source) if last else None,
    )


def _sighting(hit: Hit, weight: Weight, source: str) -> Sighting:
    texts = (hit.text, hit.frame) if hit.frame and weight is Weight.GENERAL else (hit.text,)
    quotes = tuple(OutputQuote(source=source, text=text.strip()[:4000]) for text in texts)
    return Sighting(hit.signature, weight, quotes)


def _weigh(hit: Hit, hits: list[Hit], scanner: FailureScanner) -> Weight:
    signature, weight = hit.signature, weight_of(hit.signature)
    if scanner.steps - hit.steps >= STEPS_TO_SURVIVE:
        return Weight.SURVIVED
    if signature.role is Role.CONTEXT:
        return Weight.WARNING
    if hit.is_mild:
        return _weigh_mild(hit, is_last_word=hit.episode == scanner.episode)
    if signature.tentative and not hit.is_exception:
        return Weight.WRAPPER
    if weight <= Weight.FALLOUT:
        return weight
    if _was_outlived(hit, hits, scanner):
        return Weight.WARNING
    if hit.is_in_thread and signature.category not in _GRAVE:
        # A thread's death does not end its process.
        return Weight.CLUE if hit.episode == scanner.episode else Weight.WARNING
    if _then_waited_on_peers(hit, hits):
        return min(weight, Weight.CLUE)
    if weight is Weight.GENERAL and hit.is_exception:
        return _weigh_general_exception(hit, hits, scanner.root_rank)
    return weight


def _weigh_mild(hit: Hit, is_last_word: bool) -> Weight:
    weight, category = weight_of(hit.signature), hit.signature.category
    if weight <= Weight.FALLOUT or hit.signature.tentative:
        return Weight.SURVIVED
    if is_last_word and weight is Weight.CAUSE and category in _GRAVE:
        return Weight.CLUE
    # A network fault passes, where a wrong driver stays wrong.
    has_passed = not is_last_word and category is FailureCategory.NETWORK
    return Weight.SURVIVED if has_passed else Weight.WARNING


def _then_waited_on_peers(hit: Hit, hits: list[Hit]) -> bool:
    """Its own process went on working, and then ended like every other."""
    return hit.signature.category not in _GRAVE and any(
        each.episode > hit.episode
        and (each.stream == hit.stream or (not hit.stream and each.steps > hit.steps))
        and _is_symptom(each)
        for each in hits
    )


def _is_symptom(hit: Hit) -> bool:
    signature = hit.signature
    is_firm = (hit.is_exception or hit.is_error) and not hit.is_mild
    return is_firm and signature.role is Role.FALLOUT and not signature.tentative


def _was_outlived(hit: Hit, hits: list[Hit], scanner: FailureScanner) -> bool:
    """Whether its process went on to do something else."""
    if hit.signature.category is FailureCategory.HARDWARE:
        return False
    later = [each for each in hits if each.number > hit.number and not each.is_mild]
    if not hit.is_exception and _was_only_a_remark(hit, hits, scanner):
        return True
    if hit.is_exception and hit.signature.category in _GRAVE and hit.steps == scanner.steps:
        # A script's next command misses the file that the crashed one was to write.
        later = [each for each in later if each.signature.reason not in _NO_OUTPUT]
    return any(
        each.episode > hit.episode
        and each.is_exception
        and each.origin is None
        and (each.stream == hit.stream or not hit.stream)
        and weight_of(each.signature) >= Weight.CLUE
        for each in later
    )


def _was_only_a_remark(hit: Hit, hits: list[Hit], scanner: FailureScanner) -> bool:
    """For a line that is no exception: a program can print one and go on."""
    signature = hit.signature
    raised = [each for each in hits if each.is_exception and not each.is_mild]
    if any(0 < hit.number - each.number <= _MESSAGE_LINES for each in raised):
        # It is the rest of that exception's message.
        return False
    later = [weight_of(each.signature) for each in raised if each.number > hit.number]
    # A collective can only time out in a job that got past its start-up.
    timed_out = any(
        e.number > hit.number and e.signature.reason == Code.COLLECTIVE_TIMEOUT for e in hits
    )
    went_on = timed_out or hit.episode < scanner.episode
    if signature.role is Role.GENERAL:
        # A script goes on after a failed command unless it is told not to.
        return went_on or any(weight > Weight.WRAPPER for weight in later)
    then_raised = any(weight >= Weight.GENERAL for weight in later)
    if signature.category in _PASSING:
        # A request that failed for good would be the exception itself, or would explain it.
        if signature.reason in _FABRIC:
            return hit.steps < scanner.steps
        return went_on or (then_raised and signature.role is Role.CAUSE)
    is_setting = signature.category is FailureCategory.CONFIGURATION and not hit.is_error
    return is_setting and (went_on or then_raised)


def _weigh_general_exception(hit: Hit, hits: list[Hit], root_rank: str | None) -> Weight:
    is_other_rank = bool(hit.stream) and root_rank not in (None, hit.stream)
    if is_other_rank and any(each.signature.reason in _SIGNALS for each in hits):
        # torchrun saw another rank die of a signal first.
        return Weight.WRAPPER
    if hit.origin and hit.origin.role is Role.FALLOUT and not hit.origin.tentative:
        # It only passes on the symptom that began its chain.
        return Weight.WRAPPER
    # An error while cleaning up is not what ended the process.
    is_cleanup = any(
        each.number < hit.number
        and (each.stream, each.episode) == (hit.stream, hit.episode)
        and _is_symptom(each)
        for each in hits
    )
    return Weight.CLUE if is_cleanup else Weight.GENERAL
