"""How long to wait before trying again."""

import random

LONGEST_SECONDS = 300.0


def backoff(failures: int, at_most: float = LONGEST_SECONDS) -> float:
    return min(at_most, 2.0 ** min(failures, 20)) * random.uniform(0.8, 1)
