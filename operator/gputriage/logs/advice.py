"""A first cause as a finding, with the advice that it may have."""

import re

from gputriage import lazy_re
from gputriage.evidence.jobs import JobPod
from gputriage.logs.cause.wording import Cause
from gputriage.logs.parse.catalogue import Code
from gputriage.logs.streams import Setting
from gputriage.model.findings import Finding
from gputriage.model.reasons import FailureCategory, Severity

_TAKEN_AWAY = lazy_re.compile(r"preempt|evict|reclaim", re.IGNORECASE)
ASK_THE_ADMINISTRATOR = "Refer questions of quota and allocation to the platform administrator"
_NODE_WENT_DOWN = lazy_re.compile(r"unreachable|not.?ready", re.IGNORECASE)
_REPORT_THE_NODE = "Tell the platform administrator that its node went down"
_FRAME = lazy_re.compile(r'File "([^"]{1,1000})", line (\d{1,9})(?:, in (\S{1,200}))?')
_EXCEPTION = lazy_re.compile(r"\b[A-Z]\w{1,40}(?:Error|Iteration)\b")
# What to look at in the user's own frame, for exceptions that no signature knows.
_WHAT_TO_CHECK = {
    "KeyError": "compare the key with those that the record or mapping has",
    "IndexError": "compare the index with the length of the data",
    "AttributeError": "check the object's type, and the version of the package that defines it",
    "TypeError": "compare the call with the function's signature in the installed version",
    "AssertionError": "print the values that the assertion compares",
    "StopIteration": "compare the steps asked for with the batches that the data has",
    "ZeroDivisionError": "look for an empty batch or dataset",
    "NameError": "look for a missing import or a misspelt name",
    "UnboundLocalError": "look for a branch that never sets the variable",
    "NotImplementedError": "find the option or input that takes this path",
}
# The launcher is a Python process too, and its stack does no harm.
_DUMP = "sh -c 'for p in $(pgrep -f \"[p]ython\"); do py-spy dump --native --pid $p; done'"


def failure_finding(
    cause: Cause,
    subject: str,
    platform_reason: str = "",
    setting: Setting = Setting.KUBERNETES,
    may_quote: bool = False,
) -> Finding:
    """The advice that follows from a cause alone.

    When the platform takes resources away, no change to the program is the cure.
    Only with `may_quote` does the advice hold text from a log.
    """
    was_taken_away = cause.category is FailureCategory.RESOURCE or _TAKEN_AWAY.search(
        f"{cause.reason} {platform_reason}"
    )
    lost_its_node = cause.reason == Code.EVICTED and any(
        _NODE_WENT_DOWN.search(quote.text) for quote in cause.quotes
    )
    referral = _REPORT_THE_NODE if lost_its_node else ASK_THE_ADMINISTRATOR
    return Finding(
        reason=cause.reason,
        severity=Severity.CRITICAL,
        subject=subject,
        message=cause.message,
        evidence=list(cause.quotes),
        next=referral if was_taken_away else _advice(cause, setting, may_quote),
    )


def stacks_step(pod: JobPod | None, setting: Setting = Setting.KUBERNETES) -> str:
    """How to see where the ranks of a pod stand while they hang."""
    if pod and pod.exec_command:
        return f"{pod.exec_command} {_DUMP}"
    where = {
        Setting.KUBERNETES: f"In pod {pod.name}" if pod else "In each pod",
        Setting.SLURM: "After srun --overlap --jobid JOB -w NODE --pty bash",
        Setting.TERMINAL: "On the node of that rank" if pod else "On each node",
    }
    return f"{where[setting]}, run: {_DUMP}"


def _advice(cause: Cause, setting: Setting, may_quote: bool) -> str | None:
    if cause.hang and cause.reason in (Code.PEER_STALLED, Code.COLLECTIVE_TIMEOUT):
        if cause.pod:
            step = stacks_step(JobPod(cause.pod.name), setting)
            look = "Check what that rank does after its last log line"
            return f"{look}. If it hangs again: {step[0].lower()}{step[1:]}"
        return (
            "Run again with TORCH_NCCL_TRACE_BUFFER_SIZE=2000, TORCH_NCCL_DUMP_ON_TIMEOUT=1 and "
            "NCCL_DEBUG=INFO, and give every rank's dump and log to gputriage logs."
        )
    frame = _FRAME.match(cause.frame)
    place = "the quoted frame" if frame else "the last frame of the traceback"
    if frame and may_quote:
        place = f"{frame[1]} line {frame[2]}" + (f", in {frame[3]}" if frame[3] else "")
    if cause.reason != Code.UNCAUGHT_EXCEPTION:
        is_useful = frame and may_quote and cause.category is FailureCategory.RUNTIME
        return f"{cause.next} Your code was at {place}." if is_useful else cause.next
    raised = _EXCEPTION.search(cause.quotes[0].text) if cause.quotes else None
    check = _WHAT_TO_CHECK.get(
        raised[0] if raised else "", "see which input or setting leads there"
    )
    own = ", the last in your own code" if frame and not may_quote else ""
    return f"At {place}{own}, {check}."
