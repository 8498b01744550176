"""Pods that were placed, and that the kubelet refused or could not give their devices."""

import re
from collections.abc import Sequence
from dataclasses import replace

from gputriage.backends import wire
from gputriage.backends.kubernetes.messages import condition
from gputriage.backends.kubernetes.pods import Pod
from gputriage.backends.kubernetes.survey import Survey
from gputriage.backends.kubernetes.work import Work
from gputriage.evidence.messages import Message, Reading
from gputriage.model.reasons import Gate, PendingClass, Reason
from gputriage.rules.waiting.phrases import quoted
from gputriage.rules.wording import count, listing

# Only these prove a fault of the node. A tenant can provoke most other refusals.
_BROKEN = re.compile(
    r"GPU is lost|fallen off|\bnvml\b|NVML_|no healthy devices|unregistered device|unknown device"
    r"|code = (?:Unavailable|DeadlineExceeded)|connection refused|is not registered"
    r"|not found in the list of registered|driver/library version",
    re.IGNORECASE,
)
# What a driver quotes of a claim's own settings may say anything.
_OWN_SETTINGS = re.compile(r"config|parameters|decod|too large", re.IGNORECASE)
# A runtime quotes whatever it has from the pod's spec, so nothing after a quotation mark counts.
_BROKEN_DRIVER = re.compile(
    r'(?>[^"]*?hook)[^"]*?nvidia-container-cli[.\w]*: (?:initialization|detection) error'
)
_NOT_PREPARED, _NOT_STARTED = "FailedPrepareDynamicResources", "StartError"


def _rejection(pod: Pod) -> Message:
    text, code = (wire.text(pod.row, "status", key) for key in ("message", "reason"))
    time = pod.started or pod.created
    return Message("pod", text, code, time, may_hold_output=False, since=time)


def _start_error(pod: Pod) -> Message:
    time = pod.unready_since
    return Message("pod", pod.start_error, _NOT_STARTED, time, may_hold_output=False, since=time)


def _is_broken(message: Message, pod: Pod) -> bool:
    if message.code == _NOT_STARTED:
        return _BROKEN_DRIVER.match(message.text) is not None
    text = re.sub(rf"{re.escape(pod.namespace)}/\S+", "_", message.text)
    is_about_a_device = message.code in ("UnexpectedAdmissionError", _NOT_PREPARED)
    return is_about_a_device and bool(_BROKEN.search(text)) and not _OWN_SETTINGS.search(text)


def broken_device(pod: Pod) -> Message | None:
    if not (pod.is_rejected or pod.start_error):
        return None
    message = _rejection(pod) if pod.is_rejected else _start_error(pod)
    return message if _is_broken(message, pod) else None


def latest_rejections(pods: Sequence[Pod]) -> list[Pod]:
    """Those since a pod last got past its kubelet, oldest first."""
    accepted = [pod.started for pod in pods if pod.is_placed and pod.started]
    rejected = [p for p in pods if p.is_rejected and not any(t > p.created for t in accepted)]
    return sorted(rejected, key=lambda pod: pod.created)


async def unprepared(pod: Pod, survey: Survey) -> Message | None:
    if pod.start_error and not pod.is_ending:
        return _start_error(pod)
    if not (pod.node and pod.phase == "Pending" and pod.asks_otherwise and not pod.is_ending):
        return None
    events = (event.message for event in await survey.events(pod.uid))
    return next(
        (replace(m, may_hold_output=False) for m in events if m.code == _NOT_PREPARED), None
    )


async def hold(work: Work, survey: Survey) -> None:
    # A pod that a scheduler has refused since has not reached a kubelet.
    if work.gate or any(condition(pod.row, "PodScheduled", "False") for pod in work.pods):
        return
    if rejected := latest_rejections(work.family.pods):
        last, nodes = _rejection(rejected[-1]), sorted({pod.node for pod in rejected})
        lead = (
            f"the kubelet on {listing(nodes, 3)} has rejected {count(len(rejected), 'pod')} of it"
        )
        _state(work, replace(last, since=rejected[0].created), lead, rejected[-1])
        return
    for pod in work.family.pods:
        if message := await unprepared(pod, survey):
            _state(work, message, f"the kubelet on {pod.node} cannot prepare its devices", pod)
            return


def _state(work: Work, message: Message, lead: str, pod: Pod) -> None:
    work.hold(Gate.KUBELET, "")
    words = (
        f"{lead}: {quoted(replace(message, text=message.text.removeprefix('Pod was rejected: ')))}"
    )
    if _is_broken(message, pod):
        step = f"kubectl describe node {pod.node}"
        work.state(
            Reading(PendingClass.PLATFORM, Reason.DEVICE_ERROR, words=words, step=step), message
        )
    else:
        work.state(Reading(PendingClass.SPEC, Reason.DEVICE_ERROR, words=words), message)
