"""Whether a stored answer may no longer hold, and how to renew it."""

import shlex
from dataclasses import dataclass
from datetime import datetime, timedelta

from gputriage.engine.status import HEARTBEAT
from gputriage.model.reasons import Verdict
from gputriage.model.request import RERUN_ANNOTATION, DiagnosisRequest
from gputriage.rules.wording import span

_ONE_SHOT_HOLDS_FOR = timedelta(minutes=5)
_MISSED_RUNS = 3
_FINAL = (Verdict.FAILED, Verdict.SUCCEEDED, Verdict.STOPPED)


@dataclass(frozen=True)
class Staleness:
    cautions: tuple[str, ...] = ()
    steps: tuple[str, ...] = ()


def staleness(request: DiagnosisRequest, now: datetime) -> Staleness:
    status, period = request.status, request.spec.period
    ran = status.last_run_time or status.as_of
    if not request.is_stored or request.spec.suspend or ran is None:
        return Staleness()
    old = f"this answer is {span(now - (status.as_of or ran))} old"
    if request.awaits_a_rerun:
        return Staleness((f"{old}, and a rerun went unanswered; is the operator running?",))
    # An answer that has not changed is written only once a heartbeat.
    if period and now - ran > _MISSED_RUNS * period + HEARTBEAT:
        due = f"it should be renewed every {span(period)}"
        return Staleness((f"{old}, though {due}; is the operator running?",))
    if not period and now - ran > _ONE_SHOT_HOLDS_FOR and status.verdict not in _FINAL:
        return Staleness((f"{old}, and is not renewed by itself",), (_rerun(request, now),))
    return Staleness()


def _rerun(request: DiagnosisRequest, now: datetime) -> str:
    metadata = request.metadata
    token = f"{RERUN_ANNOTATION}={int(now.timestamp())}"
    where = ["-n", metadata.namespace] if metadata.namespace else []
    return shlex.join(["kubectl", "annotate", f"dr/{metadata.name}", *where, token, "--overwrite"])
