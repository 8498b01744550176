"""A refusal that the API server or a controller would give."""

from gputriage.model.reasons import Reason


class RefusalError(Exception):
    def __init__(self, reason: Reason, words: str, step: str) -> None:
        """`words` is the cause as a clause, and `step` the one thing to change."""
        super().__init__(words)
        self.reason, self.words, self.step = reason, words, step
