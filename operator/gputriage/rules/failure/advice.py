"""A first cause as a finding, with the advice that it may have."""

import re

from gputriage.model.findings import Finding
from gputriage.model.reasons import FailureCategory, Severity
from gputriage.rules.failure.cause import Cause

_TAKEN_AWAY = re.compile(r"preempt|evict|reclaim", re.IGNORECASE)
_ASK_THE_ADMINISTRATOR = "Refer questions of quota and allocation to the platform administrator"


def failure_finding(cause: Cause, subject: str, platform_reason: str = "") -> Finding:
    """The one place that gives advice on a failure, and so the one that withholds it.

    When the platform takes resources away, nothing that the job's owner changes is the cure.
    """
    was_taken_away = cause.category is FailureCategory.RESOURCE or _TAKEN_AWAY.search(
        f"{cause.reason} {platform_reason}"
    )
    return Finding(
        reason=cause.reason,
        severity=Severity.CRITICAL,
        subject=subject,
        message=cause.message,
        evidence=list(cause.quotes),
        next=_ASK_THE_ADMINISTRATOR if was_taken_away else cause.next,
    )
