"""Reads what the health rules need, and no more."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from gputriage.backends.base import JobSource, or_gap
from gputriage.model.findings import Gap
from gputriage.model.job_evidence import Job, JobPod, JobState, PodReport
from gputriage.rules.jobs.hang import ends_in_nccl_startup, has_run_for, is_exempt
from gputriage.rules.jobs.health import rate_throughput
from gputriage.rules.jobs.health_evidence import NCCL_PATIENCE, HealthEvidence, listening_order

_LINES = 1000
_PODS_SEARCHED_FOR_METRICS = 4
# One pod that speaks settles it, so pods are asked in growing groups.
_LISTENING_GROUPS = (slice(0, 1), slice(1, 2), slice(2, 8), slice(8, 32))


async def gather_health(
    source: JobSource, job: Job, hang_threshold: timedelta, now: datetime
) -> HealthEvidence:
    gaps: list[Gap] = []
    pods = listening_order(job)
    end = (job.since if job.state.is_final else None) or now
    start = end - max(timedelta(hours=1), hang_threshold)
    (reports, printed), usage = await asyncio.gather(
        _read_until_metrics(source, job, pods[:_PODS_SEARCHED_FOR_METRICS], gaps),
        or_gap(source.read_usage(job, start, end), "utilization", gaps),
    )
    evidence = HealthEvidence(now, hang_threshold, reports, usage=usage)
    if job.has_sanity_check:
        sanity = await or_gap(source.read_sanity_check(job), "sanity check", gaps)
        evidence = replace(evidence, sanity=sanity)

    if (
        job.state is JobState.RUNNING
        and reports
        and not is_exempt(job, reports, printed_progress=printed)
    ):
        windows = [hang_threshold]
        if hang_threshold > NCCL_PATIENCE and any(map(ends_in_nccl_startup, reports)):
            windows.append(NCCL_PATIENCE)
        for window in (w for w in windows if has_run_for(job, evidence, w)):
            spoke, asked = await listen(source, job, now - window, gaps)
            evidence = replace(
                evidence,
                spoke_within={**evidence.spoke_within, window: spoke},
                pods_listened_to=max(asked, evidence.pods_listened_to),
            )
    return replace(evidence, gaps=tuple(gaps))


async def _read_until_metrics(
    source: JobSource, job: Job, pods: Sequence[JobPod], gaps: list[Gap]
) -> tuple[tuple[PodReport, ...], bool]:
    """The logs that were read, and whether the last of them shows progress."""
    reports = []
    for pod in pods:
        log = await or_gap(source.read_log(job, pod, _LINES), "logs", gaps)
        if log is not None:
            reports.append(PodReport(pod, log))
            if rate_throughput(reports[-1:])[1]:
                return tuple(reports), True
    return tuple(reports), False


async def listen(
    source: JobSource, job: Job, since: datetime, gaps: list[Gap]
) -> tuple[bool | None, int]:
    """Whether any pod has logged since then, and how many were asked.

    The platform is asked for that window, because the times inside log lines are not dependable.
    """
    pods, asked = listening_order(job), 0
    for group in _LISTENING_GROUPS:
        reads = (or_gap(source.read_log(job, pod, 5, since), "logs", gaps) for pod in pods[group])
        logs = await asyncio.gather(*reads)
        asked += len(logs)
        if any(logs):
            return True, asked
        if None in logs:
            return None, asked
    return (False if asked else None), asked
