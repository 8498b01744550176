"""Is a running job hung? Silence alone never proves it."""

import re
from datetime import timedelta

from gputriage import lazy_re
from gputriage.evidence.gpu_use import IDLE_PERCENT
from gputriage.evidence.jobs import Job, JobState, Purpose
from gputriage.logs.advice import stacks_step
from gputriage.logs.pods import hang_in
from gputriage.logs.streams.times import time_of
from gputriage.model.findings import OutputQuote, Quote
from gputriage.model.reasons import Rating, Reason
from gputriage.questions.job.judge.buffered_bar import buffering_delay
from gputriage.questions.job.judge.health_evidence import (
    NCCL_STARTUP_TIMEOUT,
    HealthEvidence,
    log_reading_order,
)
from gputriage.questions.job.judge.log_endings import ends_in_nccl_startup, last_lines
from gputriage.questions.job.judge.ratings import Rated, not_checked
from gputriage.rules.wording import span

_WAITS = [
    (lazy_re.compile(pattern, re.IGNORECASE), words)
    for pattern, words in (
        (r"watchdog caught|collective operation timeout|timeout at NCCL work|ran for \d+ milliseconds",
         "its log ends in a collective timeout"),
        (r"rendezvous|store.based barrier|initializing (?:torch )?distributed|init_process_group"
         r"|waiting for .{0,60}(?:nodes?|workers?|ranks?|peers?|master|clients?)|TCPStore"
         r"|client socket has|Initializing TorchBackend",
         "its log ends in a rendezvous wait"),
    )
]  # fmt: skip


def has_run_for(job: Job, evidence: HealthEvidence, window: timedelta) -> bool:
    return job.since is not None and evidence.now - job.since >= window


def rate_hang(
    job: Job, evidence: HealthEvidence, purpose: Purpose, *, printed_progress: bool
) -> Rated:
    threshold = evidence.hang_threshold
    if job.state is not JobState.RUNNING:
        return not_checked("the job is not running")
    if job.crash_looping:
        return not_checked("a job that keeps crashing is silent while it waits to be restarted")
    if purpose is not Purpose.TRAINING:
        return not_checked("notebooks and servers are silent by nature")
    if not evidence.reports or job.since is None:
        why = "no log" if job.since else "no start time"
        return Rated(Rating.NOT_APPLICABLE, Reason.EVIDENCE_MISSING, f"{why} could be read")

    if has_run_for(job, evidence, threshold):
        has_logged = evidence.logged_within.get(threshold)
        if has_logged is None:
            return Rated(Rating.NOT_APPLICABLE, Reason.EVIDENCE_MISSING, "a log could not be read")
        if not has_logged:
            return _silent(job, evidence, printed_progress=printed_progress)
    if evidence.logged_within.get(NCCL_STARTUP_TIMEOUT) is False and not printed_progress:
        message = (
            f"suspected hang: no output for {span(NCCL_STARTUP_TIMEOUT)} since NCCL's start-up"
        )
        return _with_suspects(Rating.WARNING, Reason.HANG_SUSPECTED, message, evidence)
    if has_run_for(job, evidence, threshold):
        return Rated(
            Rating.OK, Reason.NO_BLOCKER, f"it has logged within the last {span(threshold)}"
        )
    return Rated(Rating.OK, Reason.NO_BLOCKER, f"it has run for less than {span(threshold)}")


def _silent(job: Job, evidence: HealthEvidence, *, printed_progress: bool) -> Rated:
    silence, is_idle = _silence(job, evidence), _are_gpus_idle(job, evidence)
    held = buffering_delay(evidence.reports)
    is_held = (
        held and held > evidence.hang_threshold and evidence.logged_within.get(held) is not False
    )
    if held and is_held and not is_idle:
        why = f"its log ends in a progress bar, which the runtime can hold back for {span(held)}"
        return Rated(Rating.NOT_APPLICABLE, Reason.EVIDENCE_MISSING, f"{silence}, but {why}")
    signs = ["it printed progress before"] if printed_progress else []
    endings = [line for report in evidence.reports for line in last_lines(report)]
    signs += [words for pattern, words in _WAITS if any(map(pattern.search, endings))][:1]
    if any(map(ends_in_nccl_startup, evidence.reports)):
        signs.append("its log ends in NCCL's start-up")
    if is_idle:
        signs.append("its GPUs are idle")
    if signs:
        message = f"{silence}, and {' and '.join(signs)}"
        return _with_suspects(Rating.CRITICAL, Reason.HUNG, message, evidence)
    message = f"suspected hang: {silence}, but nothing else points to one"
    step = "Check whether the job logs to a file, and whether that file grows"
    return Rated(Rating.WARNING, Reason.HANG_SUSPECTED, message, _quotes(evidence), step)


def _silence(job: Job, evidence: HealthEvidence) -> str:
    total, pods_read = len(log_reading_order(job)), evidence.pods_checked_for_output
    whom = f" from the {pods_read} of {total} pods that were read" if pods_read < total else ""
    least = max(
        window for window, has_logged in evidence.logged_within.items() if has_logged is False
    )
    lines = [report.log[-1] for report in evidence.log_tails if report.log]
    # A progress bar's timestamp is that of its first draw, not of its latest output.
    times = [time for line in lines if "\r" not in line and (time := time_of(line))]
    if lines and len(times) == len(lines) and (length := evidence.now - max(times)) >= least:
        return f"no output for {span(length)}{whom}"
    return f"no output for at least {span(least)}{whom}"


def _are_gpus_idle(job: Job, evidence: HealthEvidence) -> bool:
    """Idle GPUs suggest a hang. Busy ones do not rule it out, as a deadlocked collective spins."""
    start = evidence.now - evidence.hang_threshold
    usage = evidence.usage
    samples = usage.gpu if usage and not usage.has_doubtful_zeros else ()
    recent = [value for time, value in samples if time > start]
    return bool(recent) and job.demand.gpus != 0 and max(recent[len(recent) // 3 :]) < IDLE_PERCENT


def _with_suspects(rating: Rating, reason: Reason, message: str, evidence: HealthEvidence) -> Rated:
    reports = evidence.log_tails or evidence.reports
    if not evidence.log_tails and evidence.pods_checked_for_output > len(reports):
        return Rated(rating, reason, message, _quotes(evidence), stacks_step(None))
    hang = hang_in(reports)
    suspected = {culprit.pod for culprit in hang.lead.culprits}
    pod = next((each.pod for each in reports if each.pod.name in suspected), reports[0].pod)
    step = stacks_step(pod if suspected or pod.exec_command else None)
    quotes = hang.quotes() if suspected else _quotes(evidence)
    return Rated(
        rating, reason, "; ".join(filter(None, (message, hang.sentence()))), quotes, step, hang
    )


def _quotes(evidence: HealthEvidence) -> tuple[Quote, ...]:
    return tuple(
        OutputQuote(source=f"log {report.pod.name}", text=line)
        for report in evidence.reports[:2]
        for line in last_lines(report)[-1:]
    )
