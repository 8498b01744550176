"""What a job that has its place still waits on."""

import re
from collections.abc import Sequence

from gputriage.model.cluster_evidence import Message
from gputriage.model.findings import Finding, Gap
from gputriage.model.job_evidence import Job, JobPod, PodReport
from gputriage.model.job_result import QueueResult
from gputriage.model.reasons import PendingClass, Reason, Severity
from gputriage.rules.jobs.analysis import Analysis, subject
from gputriage.rules.messages import read_message
from gputriage.rules.pools.pending import BLOCKS

_STEPS = [
    (re.compile(pattern, re.IGNORECASE), words, reason)
    for pattern, words, reason in (
        (r"sanity ?check", "it is running the sanity check", Reason.SANITY_CHECKING),
        (r"pulled|already present", "its containers are starting", Reason.STARTING),
        (r"pulling", "it is pulling its image", Reason.PULLING_IMAGE),
        (r"(copy|download|sync|clon|preload|warm)\w*.{0,40}(data|code|model|repo)|data ?(copy|load)",
         "it is copying data", Reason.COPYING_DATA),
        (r"mount|attach", "it is mounting a volume", Reason.MOUNTING_VOLUME),
        (r"(started|created) container|WaitingForRun", "its containers are starting", Reason.STARTING),
    )
]  # fmt: skip
# A kubelet retries these, and follows each retry with a routine event.
_CURED_BY = re.compile(r"successfully pulled|started container", re.IGNORECASE)
_FAULTS = (
    Reason.IMAGE_UNAVAILABLE,
    Reason.VOLUME_UNAVAILABLE,
    Reason.CONFIG_MISSING,
    Reason.POLICY_DENIED,
    Reason.DEVICE_ERROR,
)


def pods_still_starting(job: Job) -> list[JobPod]:
    pods = [pod for pod in job.pods if not pod.earlier]
    return sorted(pods, key=lambda pod: (pod.status == "Running", pod.rank is None, pod.rank or 0))


def analyse_startup(
    job: Job, job_events: Sequence[Message], reports: Sequence[PodReport], gaps: Sequence[Gap]
) -> Analysis:
    streams = [(report.pod, _with_state(report)) for report in reports] + [(None, job_events)]
    faults = ((pod, fault) for pod, events in streams if (fault := _standing_fault(events)))
    steps = ((pod, step) for pod, events in streams if (step := _latest_step(events)))
    pod, found = next(faults, None) or next(steps, (None, None))
    reason, words, event = found or (Reason.STARTING, "it is being prepared", None)
    is_fault = reason in _FAULTS
    if job.phase == "SanityChecking" and not is_fault:
        _, words, reason = _STEPS[0]
    message = words + (f" (pod {pod.name})" if pod else "")
    finding = Finding(
        reason=reason,
        severity=Severity.WARNING if is_fault else Severity.INFO,
        subject=subject(job),
        message=message,
        evidence=[event.quote] if event else [],
    )
    wait = {"since": job.since, "class": PendingClass.SPEC if is_fault else None}
    return Analysis(
        reason=reason,
        summary=f"{job.name} has not started: {message}",
        findings=[finding],
        gaps=gaps,
        queue=QueueResult.model_validate(wait),
        pods_read=len(reports),
    )


def _with_state(report: PodReport) -> list[Message]:
    pod = report.pod
    has_state = pod.exit_code is None and (pod.message or pod.sub_status not in ("", "Normal"))
    # With no exit code, this is why a container cannot start, and no termination message.
    state = Message("pod", pod.message, pod.sub_status, may_hold_output=pod.status != "Pending")
    return [*report.events, *([state] if has_state else [])]


def _standing_fault(events: Sequence[Message]) -> tuple[Reason, str, Message] | None:
    for event in reversed(events):
        if _CURED_BY.search(event.text[:2000]):
            break
        reading = read_message(event.text, event.code)
        if reading and reading.reason in _FAULTS:
            return reading.reason, BLOCKS[reading.reason], event
    return None


def _latest_step(events: Sequence[Message]) -> tuple[Reason, str, Message] | None:
    for event in reversed(events):
        for pattern, words, reason in _STEPS:
            if pattern.search(event.text[:2000]):
                return reason, words, event
    return None
