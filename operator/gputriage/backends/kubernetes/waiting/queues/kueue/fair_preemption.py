"""Whom Kueue preempts under fair sharing: work of the branch that borrows most for its weight."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Mapping, Sequence
from enum import Enum, auto

from gputriage.backends.kubernetes.waiting.queues.kueue.victims import AdmittedWorkload, Preemption

# Whether it borrows with a weight of zero, which outranks any other share, and then the share.
Share = tuple[bool, float]
ByQueue = dict[str, deque[AdmittedWorkload]]


class FairStrategy(Enum):
    # The preemptor's share must end up no higher than what the victim's is without the victim.
    FINAL_SHARE = auto()
    # It must end up below what the victim's is now.
    INITIAL_SHARE = auto()


# Every valid `preemptionStrategies`, with the default first.
STRATEGY_LISTS = (
    (FairStrategy.FINAL_SHARE, FairStrategy.INITIAL_SHARE),
    (FairStrategy.FINAL_SHARE,),
    (FairStrategy.INITIAL_SHARE,),
)


class FairPreemption:
    def __init__(self, attempt: Preemption, weights: Mapping[str, float]) -> None:
        self._attempt, self._tree, self._weights = attempt, attempt.tree, weights
        self._own_path = attempt.tree.path(attempt.queue)
        self._victims: list[AdmittedWorkload] = []

    def victims(self, strategies: Sequence[FairStrategy]) -> list[AdmittedWorkload]:
        """Empty if no victims would make room."""
        attempt = self._attempt
        candidates = [
            each
            for each in attempt.candidates
            if each.queue == attempt.queue or attempt.is_borrowing(each.queue)
        ]
        # Shares are compared as they would be with the new Workload admitted.
        with self._tree.supposing([(attempt.queue, attempt.charge)]):
            spared = self._first_round(candidates, strategies[0])
            if len(strategies) > 1:
                self._second_round(spared)
            has_room = self._has_room()
        for each in self._victims:
            self._tree.charge(each.queue, each.charge)
        return attempt.fewest(self._victims, may_borrow=True) if has_room else []

    def _first_round(
        self, candidates: Iterable[AdmittedWorkload], strategy: FairStrategy
    ) -> list[AdmittedWorkload]:
        """Returns the candidates that the strategy spared."""
        waiting, spared = _by_queue(candidates), []
        is_reclaiming = not self._attempt.is_borrowing(self._attempt.queue)
        while not self._has_room() and (queue := self._next_queue(self._own_path[-1], waiting)):
            while waiting[queue]:
                each = waiting[queue].popleft()
                if is_reclaiming or queue == self._attempt.queue or self._is_fair(each, strategy):
                    self._take(each)
                    break
                spared.append(each)
        return spared

    def _second_round(self, candidates: Iterable[AdmittedWorkload]) -> None:
        """Takes at most one more victim from each queue."""
        waiting = _by_queue(candidates)
        while not self._has_room() and (queue := self._next_queue(self._own_path[-1], waiting)):
            first = waiting.pop(queue)[0]
            if self._is_fair(first, FairStrategy.INITIAL_SHARE):
                self._take(first)

    def _take(self, victim: AdmittedWorkload) -> None:
        self._tree.charge(victim.queue, victim.charge, -1)
        self._victims.append(victim)

    def _has_room(self) -> bool:
        with self._tree.supposing([(self._attempt.queue, self._attempt.charge)], -1):
            return self._attempt.fits(may_borrow=True)

    def _is_fair(self, candidate: AdmittedWorkload, strategy: FairStrategy) -> bool:
        """Compares the two branches just below the lowest cohort that holds both queues."""
        path = self._tree.path(candidate.queue)
        theirs = [name for name in path if name not in self._own_path][-1]
        ours = self._share([name for name in self._own_path if name not in path][-1])
        if strategy is FairStrategy.INITIAL_SHARE:
            return ours < self._share(theirs)
        with self._attempt.without([candidate]):
            return ours <= self._share(theirs)

    def _next_queue(self, name: str, waiting: ByQueue) -> str | None:
        """The queue with candidates that is reached by following the highest share downwards."""
        if name not in self._tree.members:
            return name if waiting.get(name) else None
        found = []
        for member in self._tree.members[name]:
            is_eligible = member in self._own_path or self._borrowed(member)
            if is_eligible and (queue := self._next_queue(member, waiting)):
                found.append((member, queue))
        found.sort(key=lambda each: waiting[each[1]][0].order)
        # Of equal shares, a cohort's goes first, and then that of the preferred candidate.
        best = max(found, key=lambda each: (self._share(each[0]), each[0] != each[1]), default=None)
        return best[1] if best else None

    def _borrowed(self, name: str) -> Counter[str]:
        """By resource, over all flavors."""
        borrowed: Counter[str] = Counter()
        for item in self._tree.items(name):
            if self._tree.borrows(name, item):
                excess = self._tree.used(name, item) - self._tree.quota(name, item)
                borrowed.update({item.partition("/")[2]: excess})
        return borrowed

    def _share(self, name: str) -> Share:
        """The largest part that it borrows of any resource that its cohort can lend."""
        lendable: Counter[str] = Counter()
        for item in self._tree.items(self._own_path[-1]):
            lendable.update(
                {item.partition("/")[2]: self._tree.most(self._tree.parent(name), item)}
            )
        parts = (n / lendable[r] for r, n in self._borrowed(name).items() if lendable[r])
        part, weight = max(parts, default=0), self._weights.get(name, 1)
        return (False, round(part / weight, 12)) if weight else (part > 0, part)


def _by_queue(candidates: Iterable[AdmittedWorkload]) -> ByQueue:
    found: ByQueue = defaultdict(deque)
    for each in candidates:
        found[each.queue].append(each)
    return found
