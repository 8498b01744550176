"""The arithmetic of queues that lend each other quota, in groups that may be nested.

A member keeps the part of its quota that is above its lending limit, and puts the rest into its
group. It uses what it keeps first, and only the remainder counts against the group.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from gputriage.evidence.ledger import Allotment, Amounts, Options

# Quotas are stated in thousandths at the finest, so a smaller difference is a float's error.
TOLERANCE = 1e-6


class QuotaTree:
    """The allotments must hold every parent that they name, and no circle."""

    def __init__(self, allotments: Iterable[Allotment]) -> None:
        self.allotments = {each.name: each for each in allotments}
        self.members: dict[str, list[str]] = defaultdict(list)
        self._quota: dict[str, Counter[str]] = {name: Counter() for name in self.allotments}
        self._used: dict[str, Counter[str]] = {name: Counter() for name in self.allotments}
        for name in sorted(self.allotments, key=lambda name: -len(self.path(name))):
            self._quota[name].update(self.allotments[name].nominal)
            if parent := self.parent(name):
                self.members[parent].append(name)
                lent = {i: self.quota(name, i) - self._kept(name, i) for i in self._quota[name]}
                self._quota[parent].update(lent)
        for each in self.allotments.values():
            self.charge(each.name, each.used)

    def parent(self, name: str) -> str:
        return self.allotments[name].parent

    def path(self, name: str) -> list[str]:
        """The member and the groups above it, ending with the root."""
        names = [name]
        while parent := self.parent(names[-1]):
            names.append(parent)
        return names

    def items(self, name: str) -> list[str]:
        return list(self._quota[name])

    def quota(self, name: str, item: str) -> float:
        """Its nominal quota, with all that its members lend."""
        return self._quota[name][item]

    def used(self, name: str, item: str) -> float:
        return self._used[name][item]

    def borrows(self, name: str, item: str, more: float = 0) -> bool:
        return self.used(name, item) + more > self.quota(name, item) + TOLERANCE

    def _kept(self, name: str, item: str) -> float:
        lending_limit = self.allotments[name].lending_limit.get(item, math.inf)
        return max(0, self.quota(name, item) - lending_limit)

    def kept_unused(self, name: str, item: str) -> float:
        return max(0, self._kept(name, item) - self.used(name, item))

    def _ceiling(self, name: str, item: str) -> float:
        return self.quota(name, item) + self.allotments[name].borrowing_limit.get(item, math.inf)

    def available(self, name: str, item: str) -> float:
        """How much more it could use now. Negative if quota was taken away while in use."""
        used = self.used(name, item)
        if not (parent := self.parent(name)):
            return self.quota(name, item) - used
        reachable = self.kept_unused(name, item) + self.available(parent, item)
        return min(reachable, self._ceiling(name, item) - used)

    def most(self, name: str, item: str) -> float:
        """How much it could use if nothing else ran."""
        if not (parent := self.parent(name)):
            return self.quota(name, item)
        return min(self._kept(name, item) + self.most(parent, item), self._ceiling(name, item))

    def fits(self, name: str, amounts: Amounts) -> bool:
        return all(n <= self.available(name, item) + TOLERANCE for item, n in amounts.items())

    def could_fit(self, name: str, amounts: Amounts) -> bool:
        return all(n <= self.most(name, item) + TOLERANCE for item, n in amounts.items())

    def charge(self, name: str, amounts: Amounts, sign: int = 1) -> None:
        """Adds to a queue's usage, or takes from it if `sign` is -1."""
        for item, amount in amounts.items():
            change = sign * amount
            for each in self.path(name):
                before, kept = self.used(each, item), self._kept(each, item)
                self._used[each].update({item: change})
                change = max(0, before + change - kept) - max(0, before - kept)

    @contextmanager
    def supposing(self, charges: Sequence[tuple[str, Amounts]], sign: int = 1) -> Iterator[None]:
        """Makes these charges, each to a queue, for the length of a `with` block."""
        for name, amounts in charges:
            self.charge(name, amounts, sign)
        try:
            yield
        finally:
            for name, amounts in charges:
                self.charge(name, amounts, -sign)

    def first_fit(self, name: str, parts: Iterable[Options]) -> Amounts | None:
        """The total charge if each part takes its first option that fits, or None if one cannot."""
        total: Amounts = {}
        for options in parts:
            sums = (added(total, option) for option in options)
            if (found := next((each for each in sums if self.fits(name, each)), None)) is None:
                return None
            total = found
        return total


def added(*amounts: Amounts) -> dict[str, float]:
    total: dict[str, float] = {}
    for each in amounts:
        for item, amount in each.items():
            total[item] = total.get(item, 0) + amount
    return total
