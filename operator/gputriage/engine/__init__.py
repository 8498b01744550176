"""Request and backend in, diagnosis out: collect, judge, redact."""

from gputriage.engine.core import Engine

__all__ = ["Engine"]
