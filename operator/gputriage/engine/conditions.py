"""The conditions that kubectl wait, Flux and Argo CD read."""

from datetime import datetime
from typing import Literal

from gputriage.model.base import Condition, ResourceStatus
from gputriage.model.reasons import GOOD_VERDICTS, NEEDS_A_PERSON, NEUTRAL_VERDICTS, Reason, Verdict
from gputriage.model.request import RequestSpec
from gputriage.model.status import Answer

Truth = Literal["True", "False", "Unknown"]
# Type, status, reason and message.
Stated = tuple[str, Truth, str, str]


def state_request(spec: RequestSpec, answer: Answer) -> list[Stated]:
    suspended: Stated = ("Suspended", "True", Reason.SUSPENDED, "spec.suspend is true")
    if answer.verdict is None:
        return [("Ready", "False", Reason.SUSPENDED, "suspended before its first run"), suspended]

    verdict = answer.verdict
    truths: dict[str, Truth] = {"Evaluated": "True", "Healthy": "False", "Ready": "False"}
    if verdict in GOOD_VERDICTS or verdict in NEUTRAL_VERDICTS:
        truths["Healthy"] = "True" if verdict in GOOD_VERDICTS else "Unknown"
    if spec.fails_on(verdict) or (verdict is Verdict.UNKNOWN and answer.reason in NEEDS_A_PERSON):
        truths["Stalled"] = "True"
    elif verdict is not Verdict.UNKNOWN:
        truths["Ready"] = "True"
    elif not spec.suspend:
        truths["Reconciling"] = "True"
    message = f"{verdict}: {answer.summary}"
    stated = [(type_, truth, str(answer.reason), message) for type_, truth in truths.items()]
    return [*stated, suspended] if spec.suspend else stated


def state_backend(reason: Reason, message: str) -> list[Stated]:
    if reason is Reason.CONNECTED:
        return [("Ready", "True", reason, message)]
    why = "Stalled" if reason in NEEDS_A_PERSON else "Reconciling"
    return [("Ready", "False", reason, message), (why, "True", reason, message)]


def conditions(
    stated: list[Stated], previous: ResourceStatus, generation: int, now: datetime
) -> list[Condition]:
    since = {(c.type, c.status): c.last_transition_time for c in previous.conditions}
    return [
        Condition(
            type=type_,
            status=status,
            reason=str(reason),
            message=message,
            observed_generation=generation,
            last_transition_time=since.get((type_, status), now),
        )
        for type_, status, reason, message in stated
    ]
