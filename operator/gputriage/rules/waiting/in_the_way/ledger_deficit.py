"""Whether the quota that some workloads give up would reach one that waits for it.

It may not. A lender gets back only what was borrowed, and those ahead in line are served first.
"""

from collections import defaultdict, deque
from collections.abc import Sequence

from gputriage.evidence.holders import Holder
from gputriage.evidence.ledger import Amounts, Contender, QuotaLedger
from gputriage.rules.waiting.in_the_way.node_layout import Ended
from gputriage.rules.waiting.quota_tree import QuotaTree

# A contender, after its rank by priority and age.
Ranked = tuple[int, Contender]


class LedgerDeficit:
    def __init__(self, ledger: QuotaLedger, holders: Sequence[Holder]) -> None:
        self._ledger, self._tree = ledger, QuotaTree(ledger.allotments)
        self._line = list(enumerate((*ledger.earlier, ledger.own, *ledger.later)))
        items = {item for _, each in self._line for part in each.parts for o in part for item in o}
        self._charges = {
            holder.id: [
                (queue, amounts)
                for queue, amounts in holder.charged.items()
                if queue in self._tree.allotments and not items.isdisjoint(amounts)
            ]
            for holder in holders
        }
        waiting = {each.id for _, each in self._line}
        self.candidates = {key for key, held in self._charges.items() if held or key in waiting}

    def is_covered(self, ended: Ended) -> bool:
        freed = [charge for each in ended for charge in self._charges.get(each, ())]
        lines: dict[str, deque[Ranked]] = defaultdict(deque)
        for rank, contender in self._line:
            if contender.id not in ended:
                lines[contender.queue].append((rank, contender))
        with self._tree.supposing(freed, -1):
            return self._ledger.is_complete and self._is_admitted(lines)

    def _is_admitted(self, lines: dict[str, deque[Ranked]]) -> bool:
        """Admits one contender after another. Work within its own quota goes before a borrower."""
        own = self._ledger.own
        offers = []
        for queue, line in lines.items():
            if (charge := self._next_charge(queue, line)) is not None:
                borrows = any(self._tree.borrows(queue, *each) for each in charge.items())
                offers.append((borrows, line[0][0], queue, charge))
        if not (offers and lines[own.queue]):
            return False
        _, _, queue, charge = min(offers)
        if lines[queue].popleft()[1] is own:
            return True
        with self._tree.supposing([(queue, charge)]):
            return self._is_admitted(lines)

    def _next_charge(self, queue: str, line: deque[Ranked]) -> Amounts | None:
        """What the first in line would be charged, after dropping those that are passed over."""
        while line:
            if (charge := self._tree.first_fit(queue, line[0][1].parts)) is not None:
                return charge
            if self._tree.allotments[queue].is_strict:
                line.clear()
            else:
                line.popleft()
        return None


def waiting_ahead(ledger: QuotaLedger) -> list[Holder]:
    """Those ahead in the workload's own line. They hold nothing, but may be in its way."""
    own = ledger.own
    ahead = {each.id: each for each in ledger.earlier if each.queue == own.queue}
    ahead.pop(own.id, None)
    return [Holder(each.id, each.name, each.project, None, {}) for each in ahead.values()]
