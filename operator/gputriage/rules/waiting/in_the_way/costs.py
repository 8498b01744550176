"""Which workloads are best named as in the way, where several sets would do."""

from collections.abc import Iterable, Sequence, Set
from datetime import datetime, timedelta
from typing import NamedTuple

from gputriage.evidence.holders import Holder

_NEAR_DEADLINE = timedelta(hours=24)


class Cost(NamedTuple):
    """Orders sets of holders. A set with a lower cost is likely to end sooner, or at less loss."""

    # Work that waits ahead in line does not end by itself, so it is named only as a last resort.
    waiting_ahead: float
    # These two count the holders that have no near deadline.
    is_open_ended: bool
    open_ended_gpus: float
    last_deadline: float
    gpus: float
    holders: float
    # The fields above leave out the holders whose end loses nothing.
    expendable_holders: float
    expendable_gpus: float


class Costs:
    def __init__(
        self, holders: Sequence[Holder], now: datetime, expendable: Set[str], ahead: Set[str]
    ) -> None:
        self.holders = {holder.id: holder for holder in holders}
        self._near, self._expendable, self._ahead = now + _NEAR_DEADLINE, expendable, ahead
        self._known: dict[str, Cost] = {}

    def gpus(self, holder_id: str) -> float:
        holder = self.holders[holder_id]
        return (holder.gpus or 0) + holder.reserved_gpus

    def of(self, ids: Iterable[str], places: float = 1) -> Cost:
        """The cost of ending the holders, divided by the `places` for a pod that this would free."""
        every = set(ids)
        expendable, valued = every & self._expendable, every - self._expendable
        ends = {each: self.holders[each].ends_by for each in valued}
        deadlines = {each: time for each, time in ends.items() if time and time < self._near}
        open_ended = valued - deadlines.keys()
        return Cost(
            len(valued & self._ahead) / places,
            bool(open_ended),
            sum(map(self.gpus, open_ended)) / places,
            max((time.timestamp() for time in deadlines.values()), default=0),
            sum(map(self.gpus, valued)) / places,
            len(valued) / places,
            len(expendable) / places,
            sum(map(self.gpus, expendable)) / places,
        )

    def cheapest_first(self, ids: Iterable[str]) -> list[str]:
        return sorted(ids, key=lambda each: (self._of_one(each), each))

    def of_holders(self, holders: Sequence[Holder]) -> Cost:
        if len(holders) == 1:
            return self._of_one(holders[0].id)
        return self.of(each.id for each in holders)

    def _of_one(self, holder_id: str) -> Cost:
        if holder_id not in self._known:
            self._known[holder_id] = self.of([holder_id])
        return self._known[holder_id]
