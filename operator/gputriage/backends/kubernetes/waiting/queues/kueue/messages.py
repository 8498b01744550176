"""What Kueue's conditions on a Workload mean."""

import re

from gputriage import lazy_re
from gputriage.backends.kubernetes.waiting.work import WILL_NOT_HELP
from gputriage.evidence.messages import Message, Reading
from gputriage.model.reasons import PendingClass, Reason
from gputriage.rules.waiting.phrases import quoted

SPEC, CAPACITY, OTHER = PendingClass.SPEC, PendingClass.CAPACITY, PendingClass.UNCLASSIFIED

AWAITS_READY_PODS = "PodsReady condition"
_PASSED_OVER = lazy_re.compile(
    r'[Ff]lavor "?([-.\w]+)"? (?:does|supports|not|information)|taint [^,]* in flavor ([-.\w]+)'
)

# Order matters: Kueue gives a reason for each flavor, and a flavor that is only busy counts most.
_ROWS = (
    (
        r"Admission is gated by|preemption, but it's gated",
        SPEC,
        Reason.WAITING_ON_PURPOSE,
        True,
        "another controller holds back its admission",
    ),
    (
        r"Pending the (?:preemption|migration)|overlapping preemption",
        CAPACITY,
        Reason.POOL_FULL,
        True,
        "Kueue is preempting other work for it",
    ),
    (r"unused quota|no longer fits", SPEC, Reason.OVER_QUOTA, True, "its queue's quota is in use"),
    (
        r"allows to fit only|doesn't allow to fit",
        CAPACITY,
        Reason.FRAGMENTED,
        True,
        "it does not fit within one domain of the topology that it asks for",
    ),
    (
        r"maximum capacity|insufficient quota|borrowing limit",
        SPEC,
        Reason.OVER_QUOTA,
        False,
        "it asks for more than its queue's whole quota",
    ),
    (
        r"unavailable in ClusterQueue",
        SPEC,
        Reason.OVER_QUOTA,
        False,
        "it asks for a resource that its ClusterQueue does not cover",
    ),
    (
        r"(?:Local|Cluster)Queue.{0,260}(?:doesn't exist|missing|not found|inactive|stopped)",
        SPEC,
        Reason.QUEUE_UNAVAILABLE,
        False,
        "its queue is missing or closed",
    ),
    (
        r"ClusterQueue selector",
        SPEC,
        Reason.QUEUE_UNAVAILABLE,
        False,
        "its ClusterQueue's namespaceSelector does not admit its namespace",
    ),
    (r"assign flavors", SPEC, Reason.PLACEMENT_MISMATCH, False, "no flavor of its queue suits it"),
    (
        r"LimitRange|validation",
        SPEC,
        Reason.POLICY_DENIED,
        False,
        "Kueue refuses its resource requests",
    ),
    (
        AWAITS_READY_PODS,
        OTHER,
        Reason.BEHIND_IN_QUEUE,
        True,
        "Kueue admits nothing until an earlier job's pods are ready",
    ),
    (r"", OTHER, Reason.UNRECOGNIZED_MESSAGE, True, "Kueue has not admitted it"),
)


def read_kueue(message: Message, eviction: Message) -> Reading:
    pending_class, reason, passes, lead = next(
        row[1:] for row in _ROWS if re.search(row[0], message.text)
    )
    words = f"{lead}: {quoted(message)}"
    if eviction.text and (reason is Reason.UNRECOGNIZED_MESSAGE or eviction.text == message.text):
        words = "Kueue has not admitted it again since its eviction"
        return Reading(OTHER, Reason.BEHIND_IN_QUEUE, words=words, passes=True)
    step = "" if passes else f"{WILL_NOT_HELP} Change the job, or have the queue changed"
    return Reading(pending_class, reason, words=words, step=step, passes=passes)


def is_final(message: Message) -> bool:
    """Whether Kueue's reason will hold until the job or its queue is changed."""
    return not next(row[3] for row in _ROWS if re.search(row[0], message.text))


def flavors_passed_over(text: str) -> set[str]:
    """The flavors that Kueue says do not suit a Workload, whatever their quota."""
    return {first or second for first, second in _PASSED_OVER.findall(text)}
