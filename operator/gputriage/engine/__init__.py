"""Asks any question of any platform: access, connect, share, answer, hold, redact."""

from gputriage.engine.core import Engine, Outcome

__all__ = ["Engine", "Outcome"]
