"""Finds the first cause of a failed job among its pods' logs, events and exit codes."""

from gputriage.rules.failure.analysis import cause_in_logs, first_cause, is_decisive
from gputriage.rules.failure.catalogue import Role, Signature, signatures
from gputriage.rules.failure.cause import Cause
from gputriage.rules.failure.scanner import FailureScanner

__all__ = [
    "Cause",
    "FailureScanner",
    "Role",
    "Signature",
    "cause_in_logs",
    "first_cause",
    "is_decisive",
    "signatures",
]
