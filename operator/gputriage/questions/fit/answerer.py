"""Reads the nodes and the project's quotas, and tries the workload against them."""

import asyncio
from collections.abc import Hashable, Sequence

from gputriage.evidence.quotas import Quota
from gputriage.evidence.waiting import Inspection
from gputriage.model.findings import Gap, UnreadableError
from gputriage.model.fit_result import FitOutcome, FitResult
from gputriage.model.grant import EVERY
from gputriage.model.reasons import Reason
from gputriage.model.request import FitTarget
from gputriage.model.status import Diagnosis, RequestStatus
from gputriage.questions.answerer import Answerer, Need, QuestionRun
from gputriage.questions.fit.judge import FAULTS, best, deciding, judge_fit
from gputriage.questions.fit.offers import offers
from gputriage.questions.fit.trials import Trials
from gputriage.questions.fit.tryout import Tryout
from gputriage.questions.node_history import with_faulty_nodes
from gputriage.questions.scope import require_nodes, require_pools
from gputriage.questions.wait_advice import within_reach
from gputriage.questions.wait_reads import read_line
from gputriage.questions.wait_rows import LineAhead
from gputriage.rules.waiting.pools import PoolIndex
from gputriage.rules.wording import count


class FitAnswerer(Answerer[FitTarget, FitResult]):
    def needs(self, target: FitTarget) -> Need:
        return Need(project=target.project or target.namespace, or_cluster=True)

    async def answer(self, target: FitTarget, run: QuestionRun[FitResult]) -> Diagnosis:
        if run.sources.capacity is None:
            raise run.sources.missing("capacity")
        project, gaps = _project_of(target, run), list[Gap]()
        proposals = run.sources.proposals
        room = proposals.read_room() if proposals else run.sources.capacity.read_capacity("")
        capacity, quotas = await asyncio.gather(
            with_faulty_nodes(room, run),
            _read_quotas(run, project),
        )
        require_nodes(capacity)
        gaps += capacity.gaps
        tryout = Tryout(run, project, capacity, gaps)
        pools = _pools_to_try(tryout.index(""), target)
        if target.workload:
            trials = await tryout.of_manifest(target)
        elif target.gpus is None:
            return await offers(run, tryout, project, pools, quotas, gaps)
        else:
            size = (target.pods or 1, target.gpus, quotas)
            trials = best([await tryout.of_size(each, *size, may_preempt=True) for each in pools])
        result = FitResult(project=project or None, workload=_title(target))
        found = judge_fit(trials, await _line(run, trials, gaps), result, gaps, run.now)
        return found.model_copy(update={"findings": within_reach(found.findings, run.grant)})

    def project(self, result: FitResult) -> str:
        return result.project or ""

    def change_key(self, status: RequestStatus, result: FitResult) -> Hashable:
        return result.pool, tuple((each.name, each.largest_pod) for each in result.pools or ())


def _project_of(target: FitTarget, run: QuestionRun[FitResult]) -> str:
    project = target.project or target.namespace or run.grant.sole_project
    # Without a project there is no quota to check, so the answer could be a false yes.
    if not project or project == EVERY:
        message = (
            "a dry run is for one project, whose quota it checks; set project, or add --project"
        )
        raise UnreadableError(Reason.INVALID_SPEC, message)
    return project


async def _read_quotas(run: QuestionRun[FitResult], project: str) -> Sequence[Quota]:
    """A platform that takes proposals checks its own quotas."""
    if run.sources.proposals or run.sources.quotas is None:
        return ()
    # A mistyped project has no quota, which would read as no limit.
    if run.sources.trails and await run.sources.trails.project_uid(project) is None:
        raise UnreadableError(Reason.INVALID_SPEC, f"the project {project} does not exist")
    return await run.sources.quotas.list_quotas(project)


def _pools_to_try(index: PoolIndex, target: FitTarget) -> list[str]:
    if target.pool:
        require_pools(index, [target.pool])
        return [target.pool]
    with_gpus = [name for name, free in index.free.items() if free.gpus]
    return with_gpus or list(index.pools)[:1]


def _title(target: FitTarget) -> str:
    if target.workload:
        metadata = target.workload.get("metadata") or {}
        name = metadata.get("name") or metadata.get("generateName") or "(unnamed)"
        return f"{target.workload['kind'].lower()}/{name}"
    size = count(target.gpus or 0, "GPU")
    pods = target.pods or 1
    return f"a pod of {size}" if pods == 1 else f"a job of {pods} pods of {size}"


async def _line(run: QuestionRun[FitResult], trials: Trials, gaps: list[Gap]) -> LineAhead | None:
    trial = deciding(trials)
    obstacle = trial.forecast.obstacle
    if trial.outcome is not FitOutcome.WAIT or obstacle is None:
        return None
    if obstacle.pending_class in FAULTS or trial.forecast.is_left_to_chance:
        return None
    return await read_line(run, trial.forecast.waiting, Inspection(), (), gaps)
