"""The step that a pod with no fault is in, and for how long."""

import re
from collections.abc import Sequence
from datetime import datetime

from gputriage import lazy_re
from gputriage.evidence.jobs import Job, JobPod, PodReport
from gputriage.evidence.messages import Message
from gputriage.logs.parse.server_phases import ServerPhase, server_phase_in
from gputriage.model.findings import OutputQuote
from gputriage.model.reasons import Reason
from gputriage.questions.job.judge.startup.stage import Stage, for_how_long, its_container, quote_of
from gputriage.rules.messages.names import without_name

STEP_IN_WORDS = {
    Reason.SANITY_CHECKING: "it is running the sanity check",
    Reason.PULLING_IMAGE: "it is pulling its image",
    Reason.COPYING_DATA: "it is copying data",
    Reason.MOUNTING_VOLUME: "it is mounting a volume",
    Reason.STARTING: "its containers are starting",
}
# The first match wins.
_STEPS = [
    (lazy_re.compile(pattern, re.IGNORECASE), reason)
    for pattern, reason in (
        (r"^pulling image", Reason.PULLING_IMAGE),
        (r"(started|created) container|container (started|created)|WaitingForRun|\bpulled\b"
         r"|already present", Reason.STARTING),
        (r"sanity ?check", Reason.SANITY_CHECKING),
        (r"\bpulling\b", Reason.PULLING_IMAGE),
        (r"\b(copy|download|sync|clon|preload|warm)\w*.{0,40}(data|code|model|repo)|data ?(copy|load)",
         Reason.COPYING_DATA),
        (r"\b(mount|attach)|setting volume ownership", Reason.MOUNTING_VOLUME),
    )
]  # fmt: skip
# These events only name a pod, a node or a service, and describe no start-up step.
_ONLY_NAMES = lazy_re.compile(r"successfully assigned|created (?:pod|service|job)", re.IGNORECASE)
_NAMED_FOR_A_DOWNLOAD = lazy_re.compile(
    r"storage-initializer|(?:model|dataset)-(?:initializer|puller|loader)|download|fetch"
)
_PERCENT = lazy_re.compile(r"(?<![\d.])(100|\d{1,2})(?:\.\d+)?%")
_LINES_WITH_A_BAR = 3


def latest_step(
    job: Job, pod: JobPod | None, events: Sequence[Message], now: datetime | None
) -> Stage | None:
    for event in reversed(events):
        text = without_name(event.text[:2000], job.name)
        reason = next((reason for pattern, reason in _STEPS if pattern.search(text)), None)
        if reason is None or _ONLY_NAMES.match(text):
            continue
        words = STEP_IN_WORDS[reason]
        if reason is Reason.PULLING_IMAGE and (duration := for_how_long(event.time, now)):
            onto = f" onto {pod.node}" if pod and pod.node else ""
            words = f"it has been pulling its image{onto}{duration}"
        return Stage(reason, words, since=event.time, quotes=(quote_of(event),))
    return None


def running_init_container(report: PodReport, now: datetime | None) -> Stage:
    pod, log = report.pod, [line for line in report.log or () if line.strip()]
    is_a_download = bool(_NAMED_FOR_A_DOWNLOAD.search(pod.container)) or (
        phase_in(log) is ServerPhase.DOWNLOADING
    )
    words = its_container(pod)
    if pod.setup and pod.setup.init_position and pod.setup.init_position[1] > 1:
        words += " ({} of {})".format(*pod.setup.init_position)
    words += f" has been {'downloading' if is_a_download else 'running'}"
    words += for_how_long(pod.started, now)
    if percents := _PERCENT.findall(" ".join(log[-_LINES_WITH_A_BAR:])):
        words += f", and its log shows {percents[-1]}%"
    # A progress bar redraws one line, so the end of that line is its present state.
    last_lines = [line.rstrip().rpartition("\r")[2] for line in log[-1:]]
    return Stage(
        Reason.COPYING_DATA if is_a_download else Reason.STARTING,
        words,
        since=pod.started,
        quotes=tuple(OutputQuote(source=f"log of {pod.container}", text=t) for t in last_lines),
        step=pod.log_command,
    )


def phase_in(log: Sequence[str]) -> ServerPhase | None:
    return next(filter(None, map(server_phase_in, reversed(log))), None)
