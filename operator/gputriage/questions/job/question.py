"""Finds the job, and runs the analysis that its state or the request calls for."""

from collections.abc import Hashable, Iterable, Sequence
from datetime import datetime
from typing import Any

from gputriage.evidence.jobs import Job, JobState
from gputriage.model.grant import EVERY
from gputriage.model.job_result import JobResult
from gputriage.model.reasons import Confidence, Reason, Verdict
from gputriage.model.request import PARENT_LABEL, DiagnosisRequest, JobTarget, WatchTarget
from gputriage.model.status import Diagnosis, RequestStatus
from gputriage.model.watch_result import Problem
from gputriage.questions.base import Memories, Need, Question, QuestionRun
from gputriage.questions.blocks import Report
from gputriage.questions.job.gather.failure import investigate_failure
from gputriage.questions.job.gather.health import gather_health
from gputriage.questions.job.gather.locate import locate
from gputriage.questions.job.gather.past import investigate_past
from gputriage.questions.job.gather.queue import investigate_wait
from gputriage.questions.job.gather.reader import JobReader
from gputriage.questions.job.gather.server import investigate_server
from gputriage.questions.job.gather.startup import investigate_startup
from gputriage.questions.job.judge.analysis import Analysis, by_state_alone
from gputriage.questions.job.judge.conclusion import conclude
from gputriage.questions.job.judge.health import analyse_health
from gputriage.questions.job.judge.past import Past
from gputriage.questions.job.judge.routes import Route, routes
from gputriage.questions.job.report import job_report
from gputriage.questions.node_history import NodeHistory
from gputriage.questions.words import Words
from gputriage.rules.nodes.from_failed_jobs import DiagnosedFailure


class JobQuestion(Question[JobTarget, JobResult]):
    key = "job"
    target_type = JobTarget
    usage = "job/NAME, or any TYPE/NAME"
    description = (
        "Why one workload is queued and what is in its way, why it failed, or whether it hangs."
    )
    words = ("job/",)
    takes_turns = True
    thresholds = ("hang_threshold",)
    recalls = ("cluster",)

    def targets_for(self, words: Words, project: str, *, is_native: bool) -> list[dict[str, Any]]:
        project = "" if project == EVERY else project
        if is_native and words.name:
            return [{"name": str(words), "project": project}]
        if words.kind in ("job", "jobs") and words.name:
            return [{"name": words.name, "project": project}, {"id": words.name}]
        return []

    def covering_check(
        self, target: JobTarget, checks: Sequence[DiagnosisRequest]
    ) -> JobTarget | WatchTarget | None:
        covering = [
            check
            for each in checks
            if (check := each.spec.job or each.spec.watch)
            and any(_is_meant(target, job) for job in _jobs_reported_by(each.status))
        ]
        return min(covering, key=lambda each: each.hang_threshold.delta, default=None)

    def needs(self, target: JobTarget) -> Need:
        # The project is checked in `locate`, so that a refusal does not reveal that a job exists.
        return Need()

    async def answer(self, target: JobTarget, run: QuestionRun[JobResult]) -> Diagnosis:
        job = await locate(run.sources, target, run.grant)
        past = await investigate_past(JobReader(run.sources, job), run)
        analyses = [
            await _analyse(past, route, target, run) for route in routes(job, target.scenario)
        ]
        return conclude(past, analyses)

    def report(self, status: RequestStatus, result: JobResult) -> Report:
        return job_report(status, result)

    def project(self, result: JobResult) -> str:
        return result.project or ""

    def remember(self, result: JobResult, as_of: datetime, memories: Memories) -> None:
        if failure := result.failure:
            memories.of(NodeHistory).note(
                DiagnosedFailure(
                    result.id,
                    result.name or result.id,
                    result.project or "",
                    failure.node,
                    failure.category,
                    failure.reason or "",
                    failure.confidence is Confidence.HIGH,
                    failure.ended or as_of,
                )
            )

    def part_to_recall(self, result: JobResult) -> JobResult | None:
        if result.failure and result.failure.node:
            return JobResult(
                id=result.id, name=result.name, project=result.project, failure=result.failure
            )
        return None

    def worth_keeping(self, request: DiagnosisRequest, result: JobResult) -> Iterable[JobTarget]:
        is_a_watchs_child = PARENT_LABEL in (request.metadata.labels or {})
        if is_a_watchs_child or request.status.verdict is Verdict.HUNG:
            yield JobTarget(id=result.id, hang_threshold=self.target(request.spec).hang_threshold)

    def change_key(self, status: RequestStatus, result: JobResult) -> Hashable:
        # The findings' messages are left out, since their figures change on every run.
        return result.phase


def _jobs_reported_by(status: RequestStatus) -> Sequence[JobResult | Problem]:
    if status.watch:
        return status.watch.problems
    return [status.job] if status.job else []


def _is_meant(target: JobTarget, job: JobResult | Problem) -> bool:
    if target.id:
        return target.id == job.id
    # The name may follow a kind, in any of its spellings.
    return target.name.rpartition("/")[2] == job.name and target.project in ("", job.project)


async def _analyse(
    past: Past, route: Route, target: JobTarget, run: QuestionRun[JobResult]
) -> Analysis:
    job = past.job
    reader = JobReader(run.sources, job)
    match route:
        case Route.QUEUE:
            return await investigate_wait(job, run)
        case Route.STARTUP:
            return await _or_its_wait(await investigate_startup(reader, run.now), job, run)
        case Route.SERVER:
            return await _or_its_wait(await investigate_server(reader, past, run), job, run)
        case Route.FAILURE:
            return await investigate_failure(reader, past)
        case Route.HEALTH:
            return analyse_health(past, await gather_health(reader, target, run))
    return by_state_alone(job)


async def _or_its_wait(analysis: Analysis, job: Job, run: QuestionRun[JobResult]) -> Analysis:
    """The cluster question counts a pod with a device error as waiting, and this must agree."""
    is_held = job.state is JobState.STARTING and analysis.reason is Reason.DEVICE_ERROR
    if is_held and run.sources.waiting:
        (workload, *_) = (await run.sources.waiting.waiting_of(job)).workloads
        if workload.standing:
            return await investigate_wait(job, run)
    return analysis
