"""Sets what the pods show against what the platform says of the whole job."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from gputriage.evidence.jobs import JobPod, PodReport
from gputriage.evidence.messages import Message
from gputriage.model.findings import OutputQuote, Quote
from gputriage.rules.failure.across_pods import Origin, find_origin
from gputriage.rules.failure.catalogue import Code, named
from gputriage.rules.failure.cause import Cause, describe
from gputriage.rules.failure.in_events import is_program_output, sight, sight_events, strongest
from gputriage.rules.failure.in_log import read_log
from gputriage.rules.failure.in_pod import PodReading, read_pod
from gputriage.rules.failure.scanner import FailureScanner
from gputriage.rules.failure.sighting import Sighting, Weight
from gputriage.rules.messages.names import without_name

_NAME = re.compile(r"[-\w]+")


def is_decisive(reason_code: str) -> bool:
    """Whether the job's reason code settles the matter, so that no log need be read."""
    sighting = sight("job", reason_code)
    return sighting is not None and sighting.signature.decisive


def first_cause(
    reason_code: str,
    reason_message: str,
    job_events: Sequence[Message],
    pods: Sequence[PodReport],
    job_name: str = "",
) -> Cause:
    readings = [_read(report, job_name) for report in pods if not report.pod.earlier]
    origin = find_origin(readings)
    stated = _in_reason(reason_code, reason_message, job_name)
    if stated and is_decisive(reason_code):
        return describe(_place(stated, origin, readings, is_final=True))
    if stated and _outweighs(stated, origin):
        origin = _place(stated, origin, readings)
    event = _in_job_events(job_events, readings, job_name)
    # A job's events span all of its attempts, so a cause in a pod is nearer the mark.
    if event and _outweighs(replace(event, weight=min(event.weight, Weight.GENERAL)), origin):
        origin = _place(event, origin, readings)
    if origin is None or describe(origin).only_fallout:
        before = find_origin([_read(report, job_name) for report in pods if report.pod.earlier])
        if before and (origin is None or not describe(before).only_fallout):
            origin = before
    return describe(origin or _nothing_found(reason_code, reason_message, readings))


def cause_in_logs(logs: Mapping[str, FailureScanner]) -> Cause | None:
    """For logs alone, by pod name. None if they show no failure at all."""
    readings = [read_pod(JobPod(name), scanner, ()) for name, scanner in logs.items()]
    has_failed = any(
        sighting.weight not in (Weight.SURVIVED, Weight.WARNING)
        for reading in readings
        for sighting in (reading.log.sightings if reading.log else ())
    )
    origin = find_origin(readings) if has_failed else None
    return describe(origin) if origin else None


def _read(report: PodReport, job_name: str) -> PodReading:
    scanner = None
    if report.log is not None:
        scanner = FailureScanner()
        scanner.feed("\n".join(line.removesuffix("\n") for line in report.log))
    return read_pod(report.pod, scanner, report.events, job_name)


def _in_reason(code: str, message: str, job_name: str) -> Sighting | None:
    if is_decisive(code) or not is_program_output(message):
        stated = sight("job", code, message, job_name=job_name)
        if stated and stated.weight > Weight.WRAPPER:
            return stated
    scanner = FailureScanner()
    scanner.feed(message if is_program_output(message) else without_name(message, job_name))
    return strongest([*filter(None, [sight("job", code)]), *read_log(scanner, "job").sightings])


def _in_job_events(
    events: Sequence[Message], readings: Sequence[PodReading], job_name: str
) -> Sighting | None:
    began = min((r.pod.started for r in readings if r.pod.started), default=None)
    has_run = bool(readings) and all(
        r.log is None or r.log.last_line or r.pod.exit_code is not None for r in readings
    )
    has_run = has_run and any(r.log or r.pod.exit_code is not None for r in readings)
    current = [e for e in events if not (has_run and began and e.time and e.time < began)]
    return strongest(list(sight_events(current, "event", has_run, job_name)))


def _outweighs(sighting: Sighting, origin: Origin | None) -> bool:
    if origin is None:
        return True
    if origin.sighting.signature.reason in sighting.signature.explains:
        return sighting.weight >= origin.sighting.weight
    return sighting.weight > max(origin.sighting.weight, Weight.WRAPPER)


def _place(
    sighting: Sighting,
    origin: Origin | None,
    readings: Sequence[PodReading],
    is_final: bool = False,
) -> Origin:
    """Finds the pods that a statement about the job is about."""
    category = sighting.signature.category
    if origin and origin.sighting.signature.category is category and origin.pods:
        quotes = (*sighting.quotes, *origin.sighting.quotes)
        return Origin(replace(sighting, quotes=quotes), origin.pods)
    words = set(_NAME.findall(sighting.quotes[0].text))
    pods = sorted((r.pod for r in readings if r.pod.name in words), key=lambda pod: pod.name)
    if pods or is_final:
        return Origin(sighting, tuple(pods))
    if origin and len(origin.pods) == 1:
        return Origin(sighting, origin.pods)
    return Origin(sighting, (readings[0].pod,) if len(readings) == 1 else ())


def _nothing_found(code: str, message: str, readings: Sequence[PodReading]) -> Origin:
    failed = [reading for reading in readings if reading.has_failed]
    quotes = [r.log.last_line for r in failed[:1] if len(failed) == 1 and r.log and r.log.last_line]
    stated = ": ".join(filter(None, (code, message)))[:4000]
    if stated or not quotes:
        kind = OutputQuote if message else Quote
        quotes.append(kind(source="job", text=stated or "(no reason given)"))
    sighting = Sighting(named(Code.CAUSE_NOT_FOUND), Weight.WRAPPER, tuple(quotes))
    return Origin(sighting, (failed[0].pod,) if len(failed) == 1 else ())
