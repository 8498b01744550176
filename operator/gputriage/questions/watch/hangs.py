"""Finds hung jobs. A job is checked only once it could be hung, within a budget for each run."""

import asyncio
import math
import time
import zlib
from collections import Counter
from collections.abc import Awaitable, Callable, Iterator, Sequence
from datetime import datetime, timedelta

from gputriage.evidence.jobs import Job
from gputriage.model.findings import Gap, one_gap_per_source
from gputriage.model.reasons import Reason, Verdict
from gputriage.model.request import WatchTarget
from gputriage.model.status import Diagnosis
from gputriage.model.watch_result import HangCoverage, ProblemKind, WatchResult
from gputriage.questions.answerer import QuestionRun
from gputriage.questions.watch.hang_history import HangCheck, HangHistory, HangOutcome
from gputriage.questions.watch.output_probe import CALLS_FOR_PODS, OutputProbe
from gputriage.questions.watch.problems import may_be_hung
from gputriage.transport.turns import Pace

# A run may make as many calls as the default rate limit allows in its interval. The interval is
# clamped to these bounds.
_CALLS_PER_SECOND, _FEWEST_SECONDS, _MOST_SECONDS = 20, 15, 60
_CALLS_PER_FIRST_CHECK, _CALLS_PER_DIAGNOSIS = CALLS_FOR_PODS + 1, 6
_CHECKS_PER_ONE_SHOT = 100
_CHECKS_AT_ONCE = 16
# Hung and silent jobs can change at any time, so each run rechecks this many, in rotation.
_HUNG_RECHECKS_PER_RUN, _SILENT_RECHECKS_PER_RUN = 10, 20
# This many unreadable jobs in a row mean an outage, and end the run's checks. Each node counts for
# only a few, so that one dead node cannot do that.
_FAILURES_IN_AN_OUTAGE, _MAX_FAILURES_PER_NODE = 20, 4
_JOBS_BETWEEN_YIELDS = 500
# These mean that the backend can never read logs, which is no outage. The watch still finds every
# problem except hangs.
_PERMANENT_GAPS = (Reason.EVIDENCE_MISSING, Reason.PERMISSION_DENIED)


def is_recent(then: datetime, run: QuestionRun[WatchResult]) -> bool:
    """Whether a result from that time, perhaps another watch's, is fresh enough for this run."""
    # Watches of one backend reuse each other's checks for half an interval.
    max_age = (run.period or timedelta()) / 2
    return not run.is_rerun and timedelta() <= run.now - then < max_age


class HangChecks:
    def __init__(
        self,
        target: WatchTarget,
        run: QuestionRun[WatchResult],
        diagnose: Callable[[Job], Awaitable[Diagnosis]],
    ) -> None:
        self._target, self._run, self._diagnose = target, run, diagnose
        self._threshold = target.hang_threshold.delta
        self._history, self._pace = run.memory(HangHistory), run.memory(Pace)
        # After a restart, the status is all that remembers which jobs were hung.
        problems = run.earlier.problems if run.earlier else []
        self._listed = {each.id for each in problems if each.kind is ProblemKind.HUNG}
        period = run.period.total_seconds() if run.period else _MOST_SECONDS
        self._seconds = min(max(period, _FEWEST_SECONDS), _MOST_SECONDS)
        self._budget, self._spent = self._seconds * _CALLS_PER_SECOND, 0
        # Failed checks since the last successful one, by node.
        self._failures: Counter[str] = Counter()
        self.hung: set[str] = set()
        self.coverage: HangCoverage | None = None
        # How many jobs could be hung, and have no current check.
        self.unchecked = 0
        self.gaps: list[Gap] = []

    async def check(self, jobs: Sequence[Job]) -> None:
        eligible = [job for job in jobs if may_be_hung(job, self._target, self._run.now)]
        if self._run.sources.logs:
            await self._work_through([*await self._plan(eligible), *self._look_ahead(jobs)])
            await self._sum_up(eligible)
            self.unchecked = len(eligible) - (self.coverage.covered if self.coverage else 0)
        elif eligible:
            self.hung = {job.id for job in eligible} & self._listed
            self.unchecked = len(eligible)
            message = "this backend has no logs, so hangs are not detected"
            self.gaps = [Gap(source="hang check", reason=Reason.EVIDENCE_MISSING, message=message)]

    @property
    def outage(self) -> Gap | None:
        """Why no job could be checked, if a source that should serve logs is failing."""
        if self.coverage is None or self.coverage.covered:
            return None
        failures = (gap for gap in self.gaps if gap.reason not in _PERMANENT_GAPS)
        return next(iter(one_gap_per_source(failures)), None)

    def _last_check(self, job: Job) -> HangCheck | None:
        return self._history.last_check(job, self._threshold)

    def _is_hung(self, job: Job, check: HangCheck | None) -> bool:
        return job.id in self._listed if check is None or check.is_hung is None else check.is_hung

    async def _plan(self, jobs: Sequence[Job]) -> list[Job]:
        run = self._run
        hung: list[tuple[float, int, Job]] = []
        overdue, silent, unread = hung.copy(), hung.copy(), hung.copy()
        salt = zlib.crc32(str(run.now).encode())
        for index, job in enumerate(jobs):
            if index % _JOBS_BETWEEN_YIELDS == 0:
                await self._pace.give_way()
            check = self._last_check(job)
            due = self._history.due(job, check, self._threshold) if check else None
            if check and due and is_recent(check.time, run):
                continue
            if self._is_hung(job, check):
                line, since = hung, check.time if check else None
            elif not (check and due) or due <= run.now or run.is_rerun:
                line, since = overdue, due
            elif check.found is HangOutcome.NO_HANG:
                continue
            else:
                line, since = silent if check.found is HangOutcome.SILENT else unread, check.time
            # Shuffled among equals, so that restarts do not favour the same jobs.
            shuffle = zlib.crc32(job.id.encode(errors="replace"), salt)
            line.append((since.timestamp() if since else 0, shuffle, job))
        for line in (hung, overdue, silent, unread):
            line.sort(key=lambda entry: entry[:2])
        first, others = hung[:_HUNG_RECHECKS_PER_RUN], hung[_HUNG_RECHECKS_PER_RUN:]
        again = sorted([*others, *silent], key=lambda entry: entry[:2])[:_SILENT_RECHECKS_PER_RUN]
        plan = [job for *_, job in (*first, *overdue, *again, *unread)]
        return plan if run.period else plan[:_CHECKS_PER_ONE_SHOT]

    def _look_ahead(self, jobs: Sequence[Job]) -> list[Job]:
        """The jobs that will soon be old enough to be hung.

        A large batch reaches that age all at once, so spare calls look up its pods beforehand.
        """
        if not self._run.period or len(jobs) * _CALLS_PER_FIRST_CHECK < self._budget / 2:
            return []
        now, target = self._run.now, self._target
        return [
            job
            for job in jobs
            if not may_be_hung(job, target, now)
            and may_be_hung(job, target, now + self._threshold / 2)
            and self._last_check(job) is None
        ]

    async def _work_through(self, plan: Sequence[Job]) -> None:
        # Under a lower rate limit, or beside other work, time runs out before the calls do.
        deadline = time.monotonic() + self._seconds if self._run.period else math.inf

        async def work(jobs: Iterator[Job]) -> None:
            for job in jobs:
                is_outage = self._failures.total() >= _FAILURES_IN_AN_OUTAGE
                if is_outage or self._spent >= self._budget or time.monotonic() > deadline:
                    return
                self._count(job, await self._check_or_join(job))
                await self._pace.give_way()

        jobs = iter(plan)
        await asyncio.gather(*(work(jobs) for _ in plan[:_CHECKS_AT_ONCE]))

    def _count(self, job: Job, check: HangCheck) -> None:
        self._spent += check.calls
        if check.found is not HangOutcome.UNREAD:
            self._failures.clear()
        elif self._failures[where := check.node or job.id] < _MAX_FAILURES_PER_NODE:
            self._failures[where] += 1

    async def _check_or_join(self, job: Job) -> HangCheck:
        async def in_turn() -> HangCheck:
            async with self._history.turns.turn():
                return self._done_meanwhile(job) or await self._check(job)

        key = (job.id, job.since, self._threshold, self._run.is_rerun)
        return self._done_meanwhile(job) or await self._history.under_way.get(key, in_turn)

    def _done_meanwhile(self, job: Job) -> HangCheck | None:
        check = self._last_check(job)
        if not check or self._run.is_rerun or not self._history.due(job, check, self._threshold):
            return None
        return check if check.time > self._run.now or is_recent(check.time, self._run) else None

    async def _check(self, job: Job) -> HangCheck:
        run, last = self._run, self._last_check(job)
        probe = OutputProbe(run.sources, run.now, self._threshold, runs_again=bool(run.period))
        was_silent = last and last.found in (HangOutcome.SILENT, HangOutcome.HUNG)
        has_logged = await probe.has_logged(
            job, None if was_silent else self._history.last_output(job)
        )
        calls, found = (
            probe.calls,
            HangOutcome.UNREAD if has_logged is None else HangOutcome.NO_HANG,
        )
        if probe.last_output:
            self._history.note_output(job, probe.last_output)
        elif has_logged is False and may_be_hung(job, self._target, run.now):
            calls += _CALLS_PER_DIAGNOSIS
            diagnosis = await self._diagnose(job)
            outcomes = {Verdict.HUNG: HangOutcome.HUNG, Verdict.UNKNOWN: HangOutcome.UNREAD}
            found = outcomes.get(diagnosis.verdict, HangOutcome.SILENT)
            if found is HangOutcome.UNREAD:
                # Watches with other grants share this check, so it must not quote the diagnosis.
                message = f"{job.name} is silent, and whether it hangs could not be read"
                gap = Gap(source="hang check", reason=diagnosis.reason, message=message)
                probe.gaps.append(gap)
        is_hung = (
            (last.is_hung if last else None)
            if found is HangOutcome.UNREAD
            else found is HangOutcome.HUNG
        )
        check = HangCheck(run.now, found, is_hung, tuple(probe.gaps), calls, probe.unread_node)
        self._history.note_check(job, self._threshold, check)
        return check

    async def _sum_up(self, jobs: Sequence[Job]) -> None:
        run, times, calls_per_round = self._run, [], 0
        for index, job in enumerate(jobs):
            if index % _JOBS_BETWEEN_YIELDS == 0:
                await self._pace.give_way()
            check = self._last_check(job)
            calls_per_round += 1 if self._history.last_output(job) else _CALLS_PER_FIRST_CHECK
            if self._is_hung(job, check):
                self.hung.add(job.id)
            if check is None:
                continue
            is_current = check.time >= run.now or is_recent(check.time, run)
            if is_current or check.found is HangOutcome.UNREAD:
                self.gaps += check.gaps
            due = self._history.due(job, check, self._threshold)
            if check.found is not HangOutcome.UNREAD and due and (is_current or due > run.now):
                times.append(min(check.time, run.now))
        round_time = math.ceil(calls_per_round / self._budget) * (run.period or timedelta())
        if jobs:
            self.coverage = HangCoverage(
                eligible=len(jobs),
                covered=len(times),
                oldest_check_seconds=round((run.now - min(times)).total_seconds())
                if times
                else None,
                worst_case_seconds=round(round_time.total_seconds()),
            )
