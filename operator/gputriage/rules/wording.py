"""Small helpers for the sentences in findings."""

from collections.abc import Sequence


def count(amount: float, noun: str) -> str:
    return f"{round(amount, 3):.10g} {noun}{'' if amount == 1 else 's'}"


def agree(amount: float, singular: str, plural: str) -> str:
    return singular if amount == 1 else plural


def listing(items: Sequence[str], at_most: int = 5) -> str:
    more = f" and {len(items) - at_most} more" if len(items) > at_most else ""
    return ", ".join(items[:at_most]) + more
