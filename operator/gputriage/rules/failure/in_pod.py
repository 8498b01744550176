"""Joins one pod's status, events, log and exit code into its own best explanation."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from gputriage.model.cluster_evidence import Message
from gputriage.model.findings import Quote
from gputriage.model.job_evidence import JobPod
from gputriage.rules.failure.catalogue import Role, for_exit_code, named
from gputriage.rules.failure.in_events import is_program_output, sight, sight_events, strongest
from gputriage.rules.failure.in_log import LogReading, read_log
from gputriage.rules.failure.scanner import FailureScanner
from gputriage.rules.failure.sighting import Sighting, Weight, weight_of


@dataclass(frozen=True, slots=True)
class PodReading:
    pod: JobPod
    best: Sighting | None
    # Its own report that a peer failed or stalled.
    symptom: Sighting | None
    # None if its log was not read.
    log: LogReading | None

    @property
    def weight(self) -> int:
        return self.best.weight if self.best else 0

    @property
    def has_failed(self) -> bool:
        return self.pod.status == "Failed" or bool(self.pod.exit_code) or self.pod.blamed


def read_pod(pod: JobPod, scanner: FailureScanner | None, events: Sequence[Message]) -> PodReading:
    log = read_log(scanner, f"log {pod.name}") if scanner else None
    if pod.status == "Succeeded":
        return PodReading(pod, None, None, log)
    printed = [*(log.sightings if log else ()), *_in_message(pod)]
    has_run = bool(log and log.last_line) or pod.exit_code not in (None, 128)
    said = [*sight_events(events, f"event {pod.name}", has_run), *_in_status(pod)]
    ending = _in_exit_code(pod)
    if log and any(each.signature.reason.endswith("Killed") for each in (*ending, *printed)):
        # An error that was followed by a training step did not send the signal.
        printed = [
            replace(each, weight=min(each.weight, Weight.WARNING))
            if each in log.doubtful and not each.is_hardware_fault
            else each
            for each in printed
        ]
    symptom = next((each for each in printed if each.waits_on_peer), None)
    if any(each.weight >= Weight.FALLOUT for each in printed) or symptom:
        # The log says how it ended. The exit code is only the last act of that.
        ending = [replace(each, weight=Weight.WRAPPER) for each in ending]
    own = strongest(printed)
    if own and own.weight is Weight.CLUE and printed[0].weight is Weight.SUSPECT:
        own = printed[0]
    # The platform's specific word beats the log's. Its general word does not.
    specific = [each for each in said if each.weight is Weight.CAUSE]
    best = strongest([*specific, *filter(None, [own]), *said, *ending])
    if best:
        best = _explain(best, [*printed, *said])
    if best and best.signature.role is Role.CONTEXT and best.weight is Weight.WARNING:
        best = strongest([e for e in (*printed, *ending) if e.signature.role is not Role.CONTEXT])
    if (
        best
        and own
        and best.weight > own.weight >= Weight.CLUE
        and own.quotes[0] not in best.quotes
    ):
        best = replace(best, quotes=(*best.quotes, own.quotes[0]))
    return PodReading(pod, best, symptom, log)


def _in_message(pod: JobPod) -> Sequence[Sighting]:
    if not pod.message:
        return ()
    source = f"log {pod.name}"
    if not is_program_output(pod.message) and (sighting := sight(source, "", pod.message)):
        return (sighting,)
    scanner = FailureScanner()
    scanner.feed(pod.message)
    return read_log(scanner, source).sightings


def _in_status(pod: JobPod) -> list[Sighting]:
    source = f"event {pod.name}"
    found = [sight(source, word) for word in (pod.sub_status, pod.status) if word]
    if pod.node_trouble and pod.status != "Running":
        # It is the node's state now, which does not prove what it was then.
        trouble = sight(source, "", pod.node_trouble)
        signature = (
            trouble.signature if trouble and trouble.is_hardware_fault else named("NodeLost")
        )
        quote = Quote(source=source, text=pod.node_trouble)
        found.append(Sighting(signature, Weight.CLUE, (quote,)))
    return [sighting for sighting in found if sighting]


def _in_exit_code(pod: JobPod) -> list[Sighting]:
    if (signature := for_exit_code(pod.exit_code)) is None:
        return []
    quote = Quote(source=f"event {pod.name}", text=f"exit code {pod.exit_code}")
    return [Sighting(signature, min(weight_of(signature), Weight.CLUE), (quote,))]


def _explain(best: Sighting, others: Sequence[Sighting]) -> Sighting:
    for other in others:
        if best.signature.reason in other.signature.explains and other.weight > Weight.SURVIVED:
            is_context = other.signature.role is Role.CONTEXT
            weight = Weight.CAUSE if is_context else max(weight_of(other.signature), best.weight)
            return Sighting(other.signature, weight, (other.quotes[0], best.quotes[0]))
    return best
