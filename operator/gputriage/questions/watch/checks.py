"""The checks that cost calls, spread over runs: which jobs are hung, and which are dead."""

import asyncio
import math
import zlib
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from cachetools import LRUCache

from gputriage.evidence.base import or_gap
from gputriage.evidence.jobs import Job
from gputriage.model.findings import Gap
from gputriage.model.reasons import Reason, Verdict
from gputriage.model.request import RequestSpec, WatchTarget
from gputriage.model.status import Diagnosis
from gputriage.model.watch_result import HangCoverage, ProblemKind, WatchResult
from gputriage.questions.base import Run
from gputriage.questions.job.gather.health import has_logged_since
from gputriage.questions.job.gather.reader import JobReader
from gputriage.questions.watch.problems import Symptom, is_dead

_HANG_CHECKS_A_RUN = 20
_HANG_CHECKS_IN_A_SOLE_RUN = 100
_HANG_RECHECKS_A_RUN = 10
_DEATH_CHECKS_A_RUN = 50


@dataclass(frozen=True, slots=True)
class _Check:
    time: datetime
    is_positive: bool


class CheckHistory:
    """Kept between runs, so that each run can take the next few jobs."""

    def __init__(self) -> None:
        self.hangs: LRUCache[Hashable, _Check] = LRUCache(100_000)
        self.deaths: LRUCache[Hashable, _Check] = LRUCache(100_000)


class Checks:
    def __init__(self, target: WatchTarget, run: Run[WatchResult]) -> None:
        self._target, self._run = target, run
        self._history = run.memory(CheckHistory)
        self._earlier = run.earlier or WatchResult()
        self.gaps: list[Gap] = []

    async def diagnose(self, job: Job) -> Diagnosis:
        return await self._run.ask(RequestSpec(job=self._target.job(job.id)))

    def _key(self, job: Job) -> Hashable:
        return (job.id, job.since, self._target.hang_threshold)

    def _longest_unchecked(
        self, jobs: Sequence[Job], checks: LRUCache[Hashable, _Check]
    ) -> list[Job]:
        def turn(job: Job) -> tuple[float, int]:
            check = checks.get(self._key(job))
            # Shuffled among equals, so that restarts do not favour the same jobs.
            shuffle = zlib.crc32(f"{self._run.now}{job.id}".encode(errors="replace"))
            return (check.time.timestamp() if check else 0, shuffle)

        return sorted(jobs, key=turn)

    async def find_hung(self, jobs: Sequence[Job]) -> set[str]:
        checks = self._history.hangs
        # After a restart, the status is all that remembers which jobs were hung.
        listed = {p.id for p in self._earlier.problems if p.kind is ProblemKind.HUNG}

        def is_hung(job: Job) -> bool:
            check = checks.get(self._key(job))
            return check.is_positive if check else job.id in listed

        async def check(job: Job) -> None:
            found = await self._is_hung_now(job)
            # A job that could not be read keeps its last outcome, but still yields its turn.
            checks[self._key(job)] = _Check(self._run.now, is_hung(job) if found is None else found)

        queue = self._longest_unchecked(jobs, checks)
        due = [job for job in queue if is_hung(job)][:_HANG_RECHECKS_A_RUN]
        most = _HANG_CHECKS_A_RUN if self._run.period else _HANG_CHECKS_IN_A_SOLE_RUN
        due += [job for job in queue if job not in due][:most]
        if due and self._run.sources.logs:
            await asyncio.gather(*map(check, due))
        elif due:
            message = "this backend has no logs, so hangs are not detected"
            self.gaps.append(
                Gap(source="hang check", reason=Reason.EVIDENCE_MISSING, message=message)
            )
        return {job.id for job in jobs if is_hung(job)}

    async def _is_hung_now(self, job: Job) -> bool | None:
        sources = self._run.sources
        assert sources.jobs
        with_pods = await or_gap(sources.jobs.get(job.id), "hang check", self.gaps)
        if with_pods is None:
            return None
        reader = JobReader(sources, with_pods)
        has_logged, _ = await has_logged_since(
            reader, self._run.now - self._target.hang_threshold.delta
        )
        self.gaps += reader.gaps
        if has_logged is not False:
            return None if has_logged is None else False
        verdict = (await self.diagnose(job)).verdict
        return None if verdict is Verdict.UNKNOWN else verdict is Verdict.HUNG

    def hang_coverage(self, jobs: Sequence[Job]) -> HangCoverage | None:
        if not jobs or not self._run.sources.logs:
            return None
        times = [check.time for job in jobs if (check := self._history.hangs.get(self._key(job)))]
        a_round = math.ceil(len(jobs) / _HANG_CHECKS_A_RUN) * (self._run.period or timedelta())
        return HangCoverage(
            eligible=len(jobs),
            covered=len(times),
            oldest_check_seconds=round((self._run.now - min(times)).total_seconds())
            if times
            else None,
            worst_case_seconds=round(a_round.total_seconds()),
        )

    async def find_dead(self, jobs: Sequence[Job], symptoms: Sequence[Symptom]) -> set[str]:
        """Only worth any calls when nothing else shows that the batch is alive."""
        checks = self._history.deaths
        kinds = (ProblemKind.NEVER_STARTED, ProblemKind.QUEUED_TOO_LONG)
        waiting = {each.job.id: each for each in symptoms if each.kind in kinds}
        hung = sum(each.kind is ProblemKind.HUNG for each in symptoms)
        if len(waiting) + hung < sum(not job.state.is_final for job in jobs):
            return set()

        def outcome(job: Job) -> bool | None:
            """Until a job is checked, a stored verdict or the listing's own sign stands."""
            if seen := checks.get(self._key(job)):
                return seen.is_positive
            return self._earlier.was_dead or job.unadmitted or None

        async def check(job: Job) -> bool:
            diagnosis = await self.diagnose(job)
            found = is_dead(waiting[job.id], diagnosis)
            if found is None:
                self.gaps += diagnosis.gaps
            else:
                checks[self._key(job)] = _Check(self._run.now, found)
            return bool(found)

        queue = self._longest_unchecked([each.job for each in waiting.values()], checks)
        # One job that merely waits settles it, so those known to go first.
        queue.sort(key=lambda job: outcome(job) is not False)
        if queue and await check(queue[0]):
            await asyncio.gather(*map(check, queue[1:_DEATH_CHECKS_A_RUN]))
        outcomes = [outcome(job) for job in queue]
        if None in outcomes and False not in outcomes:
            message = f"{outcomes.count(None)} of {len(queue)} have not been classed yet"
            self.gaps.append(
                Gap(source="waiting jobs", reason=Reason.EVIDENCE_MISSING, message=message)
            )
        return {job.id for job in queue if outcome(job)}
