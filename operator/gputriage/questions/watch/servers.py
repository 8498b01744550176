"""Finds the servers that are down, whose engine hangs, or whose rollout is stuck.

The listing and the engines' metrics show which servers may have such a problem. Each of those is
then diagnosed, so that the watch and the job question agree.
"""

import asyncio
from collections import defaultdict
from collections.abc import Awaitable, Callable, Sequence
from datetime import timedelta
from typing import NamedTuple

from gputriage.evidence.base import or_gap
from gputriage.evidence.jobs import Job
from gputriage.evidence.serving import Serving
from gputriage.model.findings import Gap
from gputriage.model.reasons import Reason, Verdict
from gputriage.model.request import WatchTarget
from gputriage.model.status import Diagnosis
from gputriage.model.watch_result import ProblemKind, WatchResult
from gputriage.questions.answerer import QuestionRun
from gputriage.rules.engines import stall_of

_DIAGNOSES_PER_RUN = 50
# A pod's name begins with its workload's, which controllers may shorten to make room for a suffix.
_KEPT_OF_A_NAME = 30
# With no readiness probe, a crashing container is Ready for a moment after each restart.
_BRIEFLY_READY = timedelta(minutes=5)


class _Suspicion(NamedTuple):
    kind: ProblemKind
    # It stands even if the server cannot be diagnosed.
    is_evident: bool


class ServerChecks:
    def __init__(
        self,
        target: WatchTarget,
        run: QuestionRun[WatchResult],
        diagnose: Callable[[Job], Awaitable[Diagnosis]],
    ) -> None:
        self._run, self._diagnose = run, diagnose
        self._threshold = target.pending_threshold.delta
        problems = run.earlier.problems if run.earlier else []
        self._listed = {(each.id, each.kind) for each in problems}
        # By namespace, the pods whose engine has stalled. None if that could not be read.
        self._stalled: dict[str, list[str]] | None = {}
        # By the id of each server that has a problem.
        self.kinds: dict[str, ProblemKind] = {}
        self.gaps: list[Gap] = []

    async def check(self, jobs: Sequence[Job]) -> None:
        servers = [(job, job.serving) for job in jobs if job.serving and not job.state.is_final]
        if any(serving.ready for _, serving in servers):
            await self._read_stalls()
        unconfirmed = []
        for job, serving in servers:
            suspicions = self._suspicions(job, serving)
            if (
                suspicions
                and (job.id, suspicions[0].kind) in self._listed
                and suspicions[0].is_evident
            ):
                self.kinds[job.id] = suspicions[0].kind
            elif suspicions:
                unconfirmed.append((job, suspicions))

        diagnosed = unconfirmed[:_DIAGNOSES_PER_RUN]
        diagnoses = await asyncio.gather(*(self._diagnose(job) for job, _ in diagnosed))
        by_id = {job.id: each for (job, _), each in zip(diagnosed, diagnoses, strict=True)}
        for job, suspicions in unconfirmed:
            for suspicion in suspicions:
                if self._stands(job, suspicion, by_id.get(job.id)):
                    self.kinds[job.id] = suspicion.kind
                    break

    async def _read_stalls(self) -> None:
        if (source := self._run.sources.engines) is None:
            return
        found = await or_gap(source.read_engines(), "engine metrics", self.gaps, essential=False)
        if found is None or found.gaps:
            self.gaps += found.gaps if found else ()
            self._stalled = None
            return
        self._stalled = defaultdict(list)
        for load in found.loads:
            if stall_of(load, self._run.now) and not load.has_lagging_gauges:
                self._stalled[load.project].append(load.pod)

    def _suspicions(self, job: Job, serving: Serving) -> list[_Suspicion]:
        """The most pressing first."""
        found = [self._down(job, serving), self._hung(job, serving), self._stuck(job, serving)]
        return [each for each in found if each]

    def _down(self, job: Job, serving: Serving) -> _Suspicion | None:
        now, kind = self._run.now, ProblemKind.SERVER_DOWN
        was_down = (job.id, kind) in self._listed
        if serving.ready:
            has_just_restarted = job.since is not None and now - job.since < _BRIEFLY_READY
            is_between_crashes = job.crash_looping and has_just_restarted and not serving.failing
            return _Suspicion(kind, is_evident=True) if was_down and is_between_crashes else None
        # An outage lasts until a replica is ready, even if a new pod is starting.
        if was_down or serving.is_down:
            return _Suspicion(kind, is_evident=True)
        # Only a pod's Events can tell a long start from one that has failed.
        is_late = serving.down_since is not None and now - serving.down_since >= self._threshold
        return _Suspicion(kind, is_evident=False) if is_late and serving.starting else None

    def _hung(self, job: Job, serving: Serving) -> _Suspicion | None:
        kind = ProblemKind.HUNG
        if not serving.ready:
            return None
        if self._stalled is None:
            # An outage of Prometheus is no recovery.
            return _Suspicion(kind, is_evident=True) if (job.id, kind) in self._listed else None
        pods = self._stalled.get(job.project, ())
        may_be_its_own = any(pod.startswith(job.name[:_KEPT_OF_A_NAME]) for pod in pods)
        return _Suspicion(kind, is_evident=False) if may_be_its_own else None

    def _stuck(self, job: Job, serving: Serving) -> _Suspicion | None:
        kind, rollout = ProblemKind.ROLLOUT_STUCK, serving.rollout
        if not (rollout and serving.ready):
            return None
        if rollout.is_past_deadline:
            return _Suspicion(kind, is_evident=True)
        is_old = rollout.since is not None and self._run.now - rollout.since >= self._threshold
        return _Suspicion(kind, is_evident=False) if rollout.is_held_up and is_old else None

    def _stands(self, job: Job, suspicion: _Suspicion, diagnosis: Diagnosis | None) -> bool:
        if diagnosis is None or diagnosis.verdict is Verdict.UNKNOWN:
            return suspicion.is_evident or (job.id, suspicion.kind) in self._listed
        if suspicion.kind is ProblemKind.SERVER_DOWN:
            return diagnosis.verdict is Verdict.FAILED
        if suspicion.kind is ProblemKind.HUNG:
            return diagnosis.verdict is Verdict.HUNG
        return diagnosis.reason is Reason.ROLLOUT_STUCK
