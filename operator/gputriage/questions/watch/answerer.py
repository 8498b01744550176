"""Lists the jobs, and looks closer only where something seems wrong."""

import asyncio
from collections.abc import Hashable, Iterable, Mapping, Sequence
from datetime import datetime

from gputriage.evidence.jobs import JobList
from gputriage.model.findings import UnreadableError
from gputriage.model.grant import EVERY
from gputriage.model.reasons import Reason
from gputriage.model.request import (
    LONGEST_JOB_ID,
    DiagnosisRequest,
    JobTarget,
    RequestSpec,
    WatchTarget,
)
from gputriage.model.status import Diagnosis, RequestStatus
from gputriage.model.watch_result import Problem, ProblemKind, WatchResult
from gputriage.questions.answerer import (
    Answerer,
    Child,
    Gauge,
    Memories,
    Need,
    QuestionRun,
    Subject,
)
from gputriage.questions.node_history import NodeHistory
from gputriage.questions.watch.checks import JobDiagnoser
from gputriage.questions.watch.deleted import deleted_failures
from gputriage.questions.watch.hangs import HangChecks
from gputriage.questions.watch.judge import WatchEvidence, judge_watch
from gputriage.questions.watch.problems import (
    Symptom,
    as_diagnosed,
    as_failure,
    as_problem,
    find_symptoms,
    select_to_report,
)
from gputriage.questions.watch.series import watch_series
from gputriage.questions.watch.servers import ServerChecks
from gputriage.transport.turns import Pace

_RETRIES_PER_RUN = 5


class WatchAnswerer(Answerer[WatchTarget, WatchResult]):
    def needs(self, target: WatchTarget) -> Need:
        # Refused outright, since an empty watch would read as HEALTHY.
        return Need(project=target.project)

    async def answer(self, target: WatchTarget, run: QuestionRun[WatchResult]) -> Diagnosis:
        listed, checks = await _list_jobs(target, run), JobDiagnoser(target, run)
        jobs, earlier = listed.jobs, run.earlier or WatchResult()
        hangs, pace = HangChecks(target, run, checks.diagnose), run.memory(Pace)
        servers = ServerChecks(target, run, checks.diagnose)
        await asyncio.gather(hangs.check(jobs), servers.check(jobs))
        await pace.give_way()
        symptoms = find_symptoms(jobs, target, run.now, hangs.hung, earlier, servers.kinds)
        symptoms += await checks.find_impossible(jobs, symptoms)
        problems = await _diagnose_problems(symptoms, earlier, checks, run.now)
        symptoms = as_diagnosed(symptoms, problems)
        dead = hangs.hung | await checks.find_dead(jobs, symptoms)
        await pace.give_way()
        gaps = [*listed.gaps, *hangs.gaps, *servers.gaps, *checks.gaps]
        deleted = await deleted_failures(target, run, jobs, gaps)
        evidence = WatchEvidence(
            run.now,
            jobs,
            symptoms,
            problems,
            dead,
            hangs.coverage,
            gaps,
            hangs.unchecked,
            hangs.outage,
            deleted,
        )
        return judge_watch(evidence, run.commands.with_hang_threshold(target.hang_threshold))

    def remember(self, result: WatchResult, as_of: datetime, memories: Memories) -> None:
        for each in result.problems:
            if each.kind is ProblemKind.FAILED and (failure := as_failure(each)):
                memories.of(NodeHistory).note(failure)

    def subjects(self, result: WatchResult) -> Iterable[Subject]:
        for each in result.problems:
            note = f"{each.project}/{each.message}" if each.project else each.message
            note += f" (see dr/{each.request})" if each.request else ""
            name = "problem/{}/{}/{}".format(*each.key)
            yield Subject(name, each.verdict, each.reason, note, recurs=False)

    def change_key(self, status: RequestStatus, result: WatchResult) -> Hashable:
        return result.model_dump_json(exclude={"hang_check", "dead", "unchecked"})

    def result_in_outage(self, earlier: WatchResult, reason: str) -> WatchResult:
        return WatchResult(problems=earlier.problems, problem_counts=earlier.problem_counts)

    def children(self, target: WatchTarget, result: WatchResult) -> Iterable[Child]:
        for problem in result.problems:
            if not (problem.request or target.once):
                # The cause of a crash loop is in the attempt before this one.
                is_looping = problem.kind is ProblemKind.CRASH_LOOPING
                job = target.job(problem.id, "Failure" if is_looping else "Auto")
                spec = RequestSpec(job=job, ttl_seconds_after_finished=round(target.keep.seconds))
                yield Child(_identity(problem), spec)

    def worth_keeping(self, request: DiagnosisRequest, result: WatchResult) -> Iterable[JobTarget]:
        # A problem that has a child request is kept when the child has run.
        hung = (each for each in result.problems if each.kind is ProblemKind.HUNG)
        target = request.spec.watch or WatchTarget()
        return [target.job(each.id) for each in hung if not each.request]

    def with_children(self, result: WatchResult, names: Mapping[str, str]) -> WatchResult:
        problems = [
            each.model_copy(update={"request": each.request or names.get(_identity(each))})
            for each in result.problems
        ]
        return result.model_copy(update={"problems": problems})

    def series(self, requests: Sequence[DiagnosisRequest], now: datetime) -> Iterable[Gauge]:
        return watch_series(requests)


def _identity(problem: Problem) -> str:
    return "{}|{}|{}".format(*problem.key)


async def _list_jobs(target: WatchTarget, run: QuestionRun[WatchResult]) -> JobList:
    source, grant = run.sources.jobs, run.grant
    if source is None:
        raise run.sources.missing("jobs")
    project = "" if target.project == EVERY else target.project
    projects = [project] if project or grant.sees_every_project else grant.projects
    lists = await asyncio.gather(
        *(source.list_jobs(each, target.since.seconds) for each in projects)
    )
    # Watches that share a job list all wake at once, so each yields to the event loop.
    await run.memory(Pace).give_way()
    jobs = [job for listed in lists for job in listed.jobs]
    if not all(0 < len(job.id) <= LONGEST_JOB_ID for job in jobs):
        raise UnreadableError(Reason.EVIDENCE_MISSING, "the list holds a job with no usable id")
    return JobList(
        tuple(j for j in jobs if grant.sees(j.project) and j.name.startswith(target.name_prefix)),
        tuple(gap for listed in lists for gap in listed.gaps),
    )


async def _diagnose_problems(
    symptoms: Sequence[Symptom], earlier: WatchResult, checks: JobDiagnoser, now: datetime
) -> list[Problem]:
    """A problem is diagnosed once, while its pods and logs are still there."""
    current = {symptom.key: symptom for symptom in symptoms}
    kept = {problem.key: problem for problem in earlier.problems if problem.key in current}
    retries = [
        current[key] for key, known in kept.items() if known.reason is Reason.EVIDENCE_MISSING
    ]

    async def examine(symptom: Symptom) -> None:
        problem = as_problem(symptom, await checks.diagnose(symptom.job))
        child = kept[symptom.key].request if symptom.key in kept else None
        kept[symptom.key] = problem.model_copy(update={"request": child})

    new = select_to_report(symptoms, earlier, now)
    await asyncio.gather(*map(examine, new + retries[:_RETRIES_PER_RUN]))
    return list(kept.values())
