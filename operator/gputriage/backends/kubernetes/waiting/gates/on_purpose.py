"""Work that its owner, or a controller that we do not know, holds back."""

from gputriage.backends import wire
from gputriage.backends.kubernetes.cache.survey import Survey
from gputriage.backends.kubernetes.waiting.work import GateReader, Work
from gputriage.backends.wire import Row
from gputriage.evidence.messages import Reading
from gputriage.model.reasons import Gate, PendingClass, Reason
from gputriage.rules.wording import listing


async def hold(work: Work, _survey: Survey) -> None:
    _hold(work, work.scheduling_gates())


async def foresee(work: Work, _manifest: Row, _survey: Survey) -> None:
    gates = (gate for ask in work.asks for gate in wire.rows(ask.row, "spec", "schedulingGates"))
    # A queue lets go of the suspended work that names it.
    if not any(key.endswith("/queue-name") for key in work.family.top.labels):
        _hold(work, list(dict.fromkeys(wire.text(gate, "name") for gate in gates)))


def _hold(work: Work, gates: list[str]) -> None:
    if work.gate:
        return
    if work.is_suspended:
        words, step = "it is suspended", "It starts once someone sets suspend to false"
    elif gates:
        words = f"its pods are held by the scheduling gates {listing(gates)}"
        step = "It starts once the controller that set those gates removes them"
    else:
        return
    work.hold(Gate.CONTROLLER, "")
    work.state(Reading(PendingClass.SPEC, Reason.WAITING_ON_PURPOSE, words=words, step=step))


GATE = GateReader(hold, foresee=foresee)
