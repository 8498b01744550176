"""Runs watches: lists the jobs, and looks closer only where something seems wrong."""

import asyncio
import math
import random
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from cachetools import LRUCache

from gputriage.backends.base import JobSource, or_gap
from gputriage.engine.jobs.health import listen
from gputriage.model.findings import Gap
from gputriage.model.grant import Grant
from gputriage.model.job_evidence import Job
from gputriage.model.reasons import Reason, Verdict
from gputriage.model.request import RequestSpec, WatchTarget
from gputriage.model.status import Diagnosis
from gputriage.model.watch_result import HangCoverage, Problem, ProblemKind, WatchResult
from gputriage.rules.watch.judge import WatchEvidence, judge_watch
from gputriage.rules.watch.problems import (
    Sighting,
    as_problem,
    is_dead,
    may_be_hung,
    sight,
    take_up,
)

# Never raises: what cannot be read is an UNKNOWN diagnosis.
DiagnoseJob = Callable[[str], Awaitable[Diagnosis]]

HANG_CHECKS_A_RUN = 20
_HANG_RECHECKS_A_RUN = 10
_DEATH_CHECKS_A_RUN = 50


@dataclass(frozen=True, slots=True)
class _Check:
    time: datetime
    is_positive: bool


_Key = tuple[str, datetime | None, str]


class Watcher:
    """Remembers checks between runs, so that each run can take the next few jobs."""

    def __init__(self, source: JobSource, *, has_logs: bool) -> None:
        self._has_logs = has_logs
        self._source = source
        self._checks: LRUCache[_Key, _Check] = LRUCache(100_000)

    async def run(
        self,
        spec: RequestSpec,
        listing: Sequence[Job],
        grant: Grant,
        earlier: WatchResult,
        diagnose: DiagnoseJob,
    ) -> Diagnosis:
        target, now, gaps = spec.watch or WatchTarget(), datetime.now(UTC), list[Gap]()
        jobs = [
            j for j in listing if grant.sees(j.project) and j.name.startswith(target.name_prefix)
        ]
        old_enough = [job for job in jobs if may_be_hung(job, target, now)]
        hung = await self._find_hung(old_enough, target, earlier, diagnose, gaps)
        sightings = sight(jobs, target, now, hung, earlier)
        diagnosed = await _diagnose_problems(sightings, earlier, diagnose, now)
        dead = hung | await self._find_dead(jobs, sightings, earlier, diagnose, gaps)
        coverage = self._coverage(old_enough, target, spec.period or timedelta())
        return judge_watch(WatchEvidence(now, jobs, sightings, diagnosed, dead, coverage, gaps))

    def _longest_unchecked(self, jobs: Sequence[Job], purpose: str) -> list[Job]:
        def age(job: Job) -> tuple[float, float]:
            check = self._checks.get((job.id, job.since, purpose))
            # At random among equals, so that restarts do not favour the same jobs.
            return (check.time.timestamp() if check else 0, random.random())

        return sorted(jobs, key=age)

    async def _find_hung(
        self,
        jobs: Sequence[Job],
        target: WatchTarget,
        earlier: WatchResult,
        diagnose: DiagnoseJob,
        gaps: list[Gap],
    ) -> set[str]:
        purpose = target.hang_threshold
        # After a restart, the status is all that remembers which jobs were hung.
        listed = {problem.id for problem in earlier.problems if problem.kind is ProblemKind.HUNG}

        def is_hung(job: Job) -> bool:
            check = self._checks.get((job.id, job.since, purpose))
            return check.is_positive if check else job.id in listed

        async def check(job: Job) -> bool:
            now = datetime.now(UTC)
            whole = await or_gap(self._source.get(job.id), "hang check", gaps)
            spoke = (
                (await listen(self._source, whole, now - purpose.delta, gaps))[0] if whole else None
            )
            verdict = (await diagnose(job.id)).verdict if spoke is False else None
            was_read = spoke is not None and verdict is not Verdict.UNKNOWN
            # A job that could not be read keeps its last outcome, but still yields its turn.
            outcome = verdict is Verdict.HUNG if was_read else is_hung(job)
            self._checks[job.id, job.since, purpose] = _Check(now, outcome)
            return was_read

        queue = self._longest_unchecked(jobs, purpose)
        due = [job for job in queue if is_hung(job)][:_HANG_RECHECKS_A_RUN]
        due += [job for job in queue if job not in due][:HANG_CHECKS_A_RUN]
        if due and self._has_logs:
            await asyncio.gather(*map(check, due))
        elif due:
            message = "this backend has no logs, so hangs are not detected"
            gaps.append(Gap(source="hang check", reason=Reason.EVIDENCE_MISSING, message=message))
        return {job.id for job in jobs if is_hung(job)}

    def _coverage(
        self, jobs: Sequence[Job], target: WatchTarget, period: timedelta
    ) -> HangCoverage | None:
        if not jobs or not self._has_logs:
            return None
        keys = ((job.id, job.since, target.hang_threshold) for job in jobs)
        times = [self._checks[key].time for key in keys if key in self._checks]
        oldest = (datetime.now(UTC) - min(times)).total_seconds() if times else None
        return HangCoverage(
            eligible=len(jobs),
            covered=len(times),
            oldest_check_seconds=None if oldest is None else round(oldest),
            worst_case_seconds=round(
                math.ceil(len(jobs) / HANG_CHECKS_A_RUN) * period.total_seconds()
            ),
        )

    async def _find_dead(
        self,
        jobs: Sequence[Job],
        sightings: Sequence[Sighting],
        earlier: WatchResult,
        diagnose: DiagnoseJob,
        gaps: list[Gap],
    ) -> set[str]:
        """Only worth any calls when nothing else shows that the batch is alive."""
        kinds = (ProblemKind.NEVER_STARTED, ProblemKind.QUEUED_TOO_LONG)
        waiting = {s.job.id: s for s in sightings if s.kind in kinds}
        hung = sum(sighting.kind is ProblemKind.HUNG for sighting in sightings)
        if len(waiting) + hung < sum(not job.state.is_final for job in jobs):
            return set()

        def outcome(job: Job) -> bool | None:
            """Until a job is checked, a stored verdict or the listing's own sign stands."""
            if seen := self._checks.get((job.id, job.since, "dead")):
                return seen.is_positive
            return earlier.was_dead or job.unadmitted or None

        async def check(job: Job) -> bool:
            diagnosis = await diagnose(job.id)
            found = is_dead(waiting[job.id], diagnosis)
            if found is None:
                gaps.extend(diagnosis.gaps)
            else:
                self._checks[job.id, job.since, "dead"] = _Check(datetime.now(UTC), found)
            return bool(found)

        queue = self._longest_unchecked([s.job for s in waiting.values()], "dead")
        # One job that merely waits settles it, so those known to go first.
        queue.sort(key=lambda job: outcome(job) is not False)
        if queue and await check(queue[0]):
            await asyncio.gather(*map(check, queue[1:_DEATH_CHECKS_A_RUN]))
        outcomes = [outcome(job) for job in queue]
        if None in outcomes and False not in outcomes:
            message = f"{outcomes.count(None)} of {len(queue)} have not been classed yet"
            gaps.append(Gap(source="waiting jobs", reason=Reason.EVIDENCE_MISSING, message=message))
        return {job.id for job in queue if outcome(job)}


async def _diagnose_problems(
    sightings: Sequence[Sighting], earlier: WatchResult, diagnose: DiagnoseJob, now: datetime
) -> list[Problem]:
    """A problem is diagnosed once, while its pods and logs are still there."""
    current = {sighting.key: sighting for sighting in sightings}
    kept = {problem.key: problem for problem in earlier.problems if problem.key in current}
    retries = [
        current[key] for key, known in kept.items() if known.reason is Reason.EVIDENCE_MISSING
    ]

    async def examine(sighting: Sighting) -> None:
        problem = as_problem(sighting, await diagnose(sighting.job.id))
        child = kept[sighting.key].request if sighting.key in kept else None
        kept[sighting.key] = problem.model_copy(update={"request": child})

    await asyncio.gather(*map(examine, take_up(sightings, earlier, now) + retries[:5]))
    return list(kept.values())
