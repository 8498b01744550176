"""Reads a failed job's pods, wider and deeper while only fallout is found."""

import asyncio

from gputriage.backends.base import JobSource, or_gap
from gputriage.model.findings import Gap
from gputriage.model.job_evidence import Job, JobPod, JobState, PodReport
from gputriage.model.reasons import Confidence
from gputriage.rules.failure import first_cause, is_decisive
from gputriage.rules.jobs.analysis import Analysis
from gputriage.rules.jobs.failure import analyse_failure, reading_order
from gputriage.rules.jobs.startup import analyse_startup, pods_still_starting

_EVENTS = 50
_FIRST_LINES, _DEEP_LINES = 100, 2000
# Together at most 8 x 2 + 8 + 32 x 2 = 88 calls.
_FIRST_PODS, _MOST_PODS = 8, 40
_STARTING_PODS = 4


async def investigate_failure(source: JobSource, job: Job) -> Analysis:
    gaps: list[Gap] = []
    reports: dict[JobPod, PodReport] = {}
    wants_logs = not is_decisive(job.reason_code)

    async def read(pod: JobPod, lines: int) -> None:
        known = reports.get(pod)
        log = await or_gap(source.read_log(job, pod, lines), "logs", gaps) if wants_logs else None
        if known:
            reports[pod] = PodReport(pod, log or known.log, known.events)
        else:
            events = await or_gap(source.read_events(job, pod, _EVENTS), "pod events", gaps)
            reports[pod] = PodReport(pod, log, events or ())

    order = reading_order(job)
    if job.state is JobState.RUNNING:
        # What failed is an earlier attempt, and the health check has spent most of the calls.
        order = sorted(order, key=lambda pod: not pod.earlier)[:_FIRST_PODS]
    first, rest = order[:_FIRST_PODS], order[_FIRST_PODS:_MOST_PODS]
    job_events = await or_gap(source.read_events(job, None, _EVENTS), "job events", gaps) or ()
    for pods, lines in ((first, _FIRST_LINES), (first, _DEEP_LINES), (rest, _DEEP_LINES // 4)):
        # A log that came back short has no more to give.
        unread = [p for p in pods if p not in reports or len(reports[p].log or ()) >= _FIRST_LINES]
        await asyncio.gather(*(read(pod, lines) for pod in unread))
        everyone = [reports.get(pod) or PodReport(pod) for pod in job.pods]
        cause = await asyncio.to_thread(
            first_cause, job.reason_code, job.reason_message, job_events, everyone
        )
        if cause.confidence is Confidence.HIGH or not wants_logs:
            break
    return analyse_failure(job, cause, list(reports.values()), gaps)


async def investigate_startup(source: JobSource, job: Job) -> Analysis:
    gaps: list[Gap] = []
    pods = pods_still_starting(job)[:_STARTING_PODS]
    job_events, *pod_events = await asyncio.gather(
        *(or_gap(source.read_events(job, pod, _EVENTS), "events", gaps) for pod in (None, *pods))
    )
    reports = [
        PodReport(pod, None, events or ()) for pod, events in zip(pods, pod_events, strict=True)
    ]
    return analyse_startup(job, job_events or (), reports, gaps)
