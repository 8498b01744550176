"""A released import path."""

from gputriage.evidence.jobs import JobPod, PodReport

__all__ = ["JobPod", "PodReport"]
