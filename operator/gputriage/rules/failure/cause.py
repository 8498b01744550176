"""The answer, and its wording."""

from dataclasses import dataclass

from gputriage.evidence.jobs import JobPod
from gputriage.model.findings import Quote
from gputriage.model.reasons import Confidence, FailureCategory
from gputriage.rules.failure.across_pods import Origin
from gputriage.rules.failure.catalogue import Role
from gputriage.rules.failure.sighting import Weight
from gputriage.rules.wording import listing

_MOST_QUOTES = 4


@dataclass(frozen=True)
class Cause:
    category: FailureCategory
    confidence: Confidence
    # The signature's code.
    reason: str
    # Never holds text from a log or an event: tenants without a log grant see it.
    message: str
    # None when no single pod is to blame.
    pod: JobPod | None
    quotes: tuple[Quote, ...]
    next: str | None
    # No cause was proved, so reading more pods or lines may help.
    only_fallout: bool


def describe(origin: Origin) -> Cause:
    sighting, signature = origin.sighting, origin.sighting.signature
    is_proved = sighting.weight >= Weight.GENERAL or (
        sighting.weight is Weight.SUSPECT and not origin.is_unconfirmed
    )
    is_certain = is_proved and not signature.tentative
    pods = () if signature.whole_job else origin.pods
    clause = signature.meaning
    if not is_proved and signature.role in (Role.CAUSE, Role.GENERAL, Role.SUSPECT):
        clause += ", but nothing read shows that this ended the job"
    return Cause(
        category=signature.category,
        confidence=Confidence.HIGH if is_certain else Confidence.LOW,
        reason=signature.reason,
        message=_sentence(clause, pods),
        pod=pods[0] if len(pods) == 1 else None,
        quotes=tuple(dict.fromkeys(sighting.quotes))[:_MOST_QUOTES],
        next=signature.next,
        only_fallout=not is_proved,
    )


def _sentence(clause: str, pods: tuple[JobPod, ...]) -> str:
    if not pods:
        return clause[0].upper() + clause[1:]
    where = f"pod {pods[0].name}"
    if len(pods) > 1:
        where = f"{len(pods)} pods ({listing([pod.name for pod in pods], 3)})"
    if pods[0].node and len({pod.node for pod in pods}) == 1:
        where += f" on node {pods[0].node}"
        if pods[0].node_trouble:
            where += " (now unhealthy)"
    return f"In {where}, {clause}"
