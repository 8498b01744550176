"""Turns what the gates found of a workload into evidence."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from gputriage.backends import wire
from gputriage.backends.kubernetes.cache.survey import Survey
from gputriage.backends.kubernetes.kinds import POD
from gputriage.backends.kubernetes.kinds.apps import DEPLOYMENT
from gputriage.backends.kubernetes.nodes import pool_labels
from gputriage.backends.kubernetes.waiting.work import Work
from gputriage.evidence.waiting import PendingWorkload, WaitState
from gputriage.model.reasons import Gate


def as_pending(work: Work, survey: Survey, pool_keys: Sequence[str]) -> PendingWorkload:
    """`pool_keys` are the labels that may name a pool."""
    top, requests = work.family.top, tuple(work.requests())
    selector = wire.mapping(work.asks[0].row, "spec", "nodeSelector") if work.asks else {}
    named = pool_labels.pool_in(selector, pool_keys)
    is_loose_gang = top.kind is POD and work.gang and len(work.pods) > 1
    unjudged = sum(pod.is_waiting for pod in work.family.pods) - len(work.pods)
    return PendingWorkload(
        id=top.id,
        name=work.gang.name if work.gang and is_loose_gang else top.name,
        since=work.since,
        project=top.namespace,
        pools=(named,) if named else (),
        total_gpus=sum(each.gpus or 0 for each in (*requests, *requests[:1] * max(0, unjudged))),
        by_memory=any(each.by_memory for each in requests),
        pod_count=len(work.placed) + len(requests) + work.missing_pods,
        pods=requests,
        missing_pods=work.missing_pods,
        gang=work.is_a_gang,
        kind=top.kind.name,
        is_pooled=bool(requests) and not top.is_dispatched,
        priority=work.pods[0].priority if work.pods else None,
        quota_checks=tuple(work.checks),
        messages=tuple(work.messages),
        standing=_standing(work, survey),
    )


def _standing(work: Work, survey: Survey) -> WaitState:
    held: dict[str, Counter[str]] = defaultdict(Counter)
    for pod in work.placed if work.runs_together else ():
        held[pod.node].update(pod.needs)
    is_a_deployment = work.family.top.kind is DEPLOYMENT and bool(work.pods)
    owners_of_placed = {pod.owner for pod in work.placed}
    return WaitState(
        held_by=work.gate or Gate.CONTROLLER,
        component=work.component,
        needed=work.needed,
        runs_together=work.runs_together,
        placed_pods=len(work.placed),
        held_gpus=sum(survey.catalogue.gpus_in(pod.needs) for pod in work.placed),
        held={node: dict(amounts) for node, amounts in held.items()},
        replaces_its_own=is_a_deployment and bool(owners_of_placed - {p.owner for p in work.pods}),
        excuse=work.excuse,
        last_tried=work.last_tried,
        expected_on=work.expected_on,
        turn=work.turn,
        turn_is_a_guess=work.turn_is_a_guess,
        ledger=work.ledger,
        quota_unused_since=work.quota_unused_since,
        preempts_below=work.preempts_below,
        selections=tuple(work.selections),
        promises=tuple(work.promises),
        gaps=tuple(work.gaps),
    )
