"""A released import path."""

from gputriage.evidence.messages import Message

__all__ = ["Message"]
