"""One backend in use, and the evidence that its requests share."""

import asyncio
from collections import defaultdict
from collections.abc import Awaitable
from datetime import UTC, datetime
from typing import TypeVar

from gputriage.backends.base import Backend, Environment
from gputriage.backends.dlc.backend import DlcBackend
from gputriage.backends.kubernetes.backend import KubernetesBackend
from gputriage.backends.runai.backend import RunaiBackend
from gputriage.engine.finish import finish
from gputriage.engine.inspector import Inspector
from gputriage.engine.jobs.flow import diagnose_job
from gputriage.engine.watcher import Watcher
from gputriage.engine.withholding import withhold_output
from gputriage.model.backend import BackendSpec
from gputriage.model.cluster_evidence import ClusterEvidence
from gputriage.model.findings import UnreadableError
from gputriage.model.grant import Grant
from gputriage.model.job_evidence import Job
from gputriage.model.reasons import Reason
from gputriage.model.request import (
    LONGEST_JOB_ID,
    ClusterTarget,
    JobTarget,
    RequestSpec,
    WatchTarget,
)
from gputriage.model.status import Diagnosis
from gputriage.model.watch_result import WatchResult
from gputriage.rules.pools.judge import judge_cluster
from gputriage.rules.pools.survey import Survey
from gputriage.transport.sharing import Shared

T = TypeVar("T")

LONGEST_READ_SECONDS = 120
_JOBS_AT_ONCE, _JOBS_AT_ONCE_A_TENANT = 16, 4


def _open(spec: BackendSpec, environment: Environment) -> Backend:
    if spec.runai:
        return RunaiBackend(spec.runai, environment)
    if spec.dlc:
        return DlcBackend(spec.dlc, environment)
    if spec.kubernetes:
        return KubernetesBackend(spec.kubernetes, environment)
    raise UnreadableError(Reason.INVALID_SPEC, "the backend names no platform")


async def _in_time(read: Awaitable[T]) -> T:
    try:
        async with asyncio.timeout(LONGEST_READ_SECONDS):
            return await read
    except TimeoutError:
        raise UnreadableError(
            Reason.BACKEND_UNREACHABLE,
            f"reading took over {LONGEST_READ_SECONDS}s; the platform is slow, "
            "or requestsPerSecond is too low",
        ) from None


class Connection:
    def __init__(self, spec: BackendSpec, environment: Environment, share_seconds: float) -> None:
        self.spec = spec
        self.backend = _open(spec, environment)
        self._inspector = Inspector(self.backend, share_seconds)
        self._snapshots: Shared[ClusterEvidence] = Shared(share_seconds)
        self._answers: Shared[Diagnosis] = Shared(share_seconds)
        self._listings: Shared[list[Job]] = Shared(share_seconds)
        has_logs = not spec.runai or bool(spec.runai.logs_backend)
        self._watcher = Watcher(self.backend.jobs, has_logs=has_logs)
        # Jobs take turns. All at once, each would share the rate limit and run out of time.
        self._job_slots = asyncio.Semaphore(_JOBS_AT_ONCE)
        # So that one tenant's thousand requests do not stand in front of another's one.
        self._tenant_slots: dict[Grant, asyncio.Semaphore] = defaultdict(
            lambda: asyncio.Semaphore(_JOBS_AT_ONCE_A_TENANT)
        )

    async def close(self) -> None:
        parts = (self._answers, self._snapshots, self._listings, self._inspector)
        await asyncio.gather(*(part.close() for part in parts))
        await self.backend.close()

    async def probe(self) -> str:
        return await _in_time(self.backend.probe())

    async def diagnose_cluster(
        self, target: ClusterTarget, grant: Grant, not_before: float
    ) -> Diagnosis:
        evidence = await self._snapshots.get(
            "cluster", lambda: _in_time(self.backend.read_cluster()), not_before
        )

        async def judge() -> Diagnosis:
            survey = Survey(evidence, target)
            done = await self._inspector.inspect(survey, not_before)
            return finish(
                withhold_output(judge_cluster(survey, done), grant, ""), self.backend.secrets
            )

        key = (evidence.as_of, bool(not_before), grant, target.model_dump_json())
        return await self._answers.get(key, judge)

    async def diagnose_job(self, target: JobTarget, grant: Grant, not_before: float) -> Diagnosis:
        async def judge() -> Diagnosis:
            async with self._tenant_slots[grant], self._job_slots:
                diagnosis = await _in_time(diagnose_job(self.backend.jobs, target, grant))
            return finish(diagnosis, self.backend.secrets)

        return await self._answers.get((target, grant), judge, not_before)

    async def diagnose_watch(
        self, spec: RequestSpec, grant: Grant, earlier: WatchResult, not_before: float
    ) -> Diagnosis:
        target = spec.watch or WatchTarget()

        async def list_jobs(project: str) -> list[Job]:
            cutoff = datetime.now(UTC) - target.since.delta
            return await self._listings.get(
                (project, target.since),
                lambda: _in_time(self.backend.jobs.list_jobs(project, cutoff)),
                not_before,
            )

        async def diagnose(job_id: str) -> Diagnosis:
            try:
                return await self.diagnose_job(target.job(job_id), grant, not_before)
            except UnreadableError as error:
                return Diagnosis.unknown(error)

        projects = (
            [target.project] if target.project or grant.sees_every_project else grant.projects
        )
        jobs = [job for listed in await asyncio.gather(*map(list_jobs, projects)) for job in listed]
        if not all(0 < len(job.id) <= LONGEST_JOB_ID for job in jobs):
            raise UnreadableError(Reason.EVIDENCE_MISSING, "the list holds a job with no usable id")
        diagnosis = await self._watcher.run(spec, jobs, grant, earlier, diagnose)
        return finish(diagnosis, self.backend.secrets)
