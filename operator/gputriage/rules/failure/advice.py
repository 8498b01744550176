"""A first cause as a finding, with the advice that it may have."""

import re

from gputriage.model.findings import Finding
from gputriage.model.reasons import FailureCategory, Severity
from gputriage.rules.failure.catalogue import Code
from gputriage.rules.failure.cause import Cause

_TAKEN_AWAY = re.compile(r"preempt|evict|reclaim", re.IGNORECASE)
_ASK_THE_ADMINISTRATOR = "Refer questions of quota and allocation to the platform administrator"
_NODE_WENT_DOWN = re.compile(r"unreachable|not.?ready", re.IGNORECASE)
_REPORT_THE_NODE = "Tell the platform administrator that its node went down"


def failure_finding(cause: Cause, subject: str, platform_reason: str = "") -> Finding:
    """The one place that gives advice on a failure, and so the one that withholds it.

    When the platform takes resources away, nothing that the job's owner changes is the cure.
    """
    was_taken_away = cause.category is FailureCategory.RESOURCE or _TAKEN_AWAY.search(
        f"{cause.reason} {platform_reason}"
    )
    lost_its_node = cause.reason == Code.EVICTED and any(
        _NODE_WENT_DOWN.search(quote.text) for quote in cause.quotes
    )
    referral = _REPORT_THE_NODE if lost_its_node else _ASK_THE_ADMINISTRATOR
    return Finding(
        reason=cause.reason,
        severity=Severity.CRITICAL,
        subject=subject,
        message=cause.message,
        evidence=list(cause.quotes),
        next=referral if was_taken_away else cause.next,
    )
