"""Reads what a scheduler, an admission check or a kubelet said about a waiting workload."""

from gputriage.evidence.messages import Reading
from gputriage.rules.messages.reader import counted_reasons, read_message

__all__ = ["Reading", "counted_reasons", "read_message"]
