"""Reads what a scheduler, an admission check or a kubelet said about a waiting workload."""

from gputriage.rules.messages.reader import Reading, counted_reasons, read_message

__all__ = ["Reading", "counted_reasons", "read_message"]
