"""Reads a kubelet's refusal of a pod, and tells whether it proves a fault of the node's devices."""

import re

from gputriage import lazy_re
from gputriage.backends import wire
from gputriage.backends.kubernetes.pods.pod import Pod
from gputriage.evidence.messages import Message

# Only these prove a fault of the node. A tenant can provoke most other refusals.
_BROKEN = lazy_re.compile(
    r"GPU is lost|fallen off|\bnvml\b|NVML_|no healthy devices|unregistered device|unknown device"
    r"|code = (?:Unavailable|DeadlineExceeded)|connection refused|is not registered"
    r"|not found in the list of registered|driver/library version",
    re.IGNORECASE,
)
# A DRA driver may quote a claim's own settings, which the tenant controls.
_OWN_SETTINGS = lazy_re.compile(r"config|parameters|decod|too large", re.IGNORECASE)
# A runtime quotes whatever it has from the pod's spec, so nothing after a quotation mark counts.
_BROKEN_DRIVER = lazy_re.compile(
    r'(?>[^"]*?hook)[^"]*?nvidia-container-cli[.\w]*: (?:initialization|detection) error'
)
NOT_PREPARED, _NOT_STARTED = "FailedPrepareDynamicResources", "StartError"


def rejection_of(pod: Pod) -> Message:
    text, code = (wire.text(pod.row, "status", key) for key in ("message", "reason"))
    time = pod.started or pod.created
    return Message("pod", text, code, time, may_hold_output=False, since=time)


def start_error_of(pod: Pod) -> Message:
    time = pod.unready_since
    return Message("pod", pod.start_error, _NOT_STARTED, time, may_hold_output=False, since=time)


def is_a_device_fault(message: Message, pod: Pod) -> bool:
    if message.code == _NOT_STARTED:
        return _BROKEN_DRIVER.match(message.text) is not None
    text = re.sub(rf"{re.escape(pod.namespace)}/\S+", "_", message.text)
    is_about_a_device = message.code in ("UnexpectedAdmissionError", NOT_PREPARED)
    return is_about_a_device and bool(_BROKEN.search(text)) and not _OWN_SETTINGS.search(text)


def broken_device(pod: Pod) -> Message | None:
    if not (pod.is_rejected or pod.start_error):
        return None
    message = rejection_of(pod) if pod.is_rejected else start_error_of(pod)
    return message if is_a_device_fault(message, pod) else None
