"""Whose call it is. It travels in a context variable, so no backend has to pass it on."""

import contextlib
from collections.abc import Callable, Iterable, Iterator
from contextvars import ContextVar
from enum import Enum, auto
from typing import NamedTuple


class Urgency(Enum):
    # Feeds the alerts, or holds up everyone.
    FIRST = auto()
    # Someone waits for the answer.
    ASKED = auto()
    BACKGROUND = auto()


class Claim(NamedTuple):
    # The asking namespace. Empty for the operator's own, and on the command line.
    tenant: str
    urgency: Urgency


FOR_EVERYONE = Claim("", Urgency.FIRST)


class Party:
    """All who wait for one piece of work. More can join while it is under way."""

    __slots__ = ("_followers", "claims")

    def __init__(self, claims: Iterable[Claim]) -> None:
        self.claims = list(claims)
        self._followers: list[Callable[[Claim], None]] = []

    def add(self, claim: Claim) -> None:
        if claim not in self.claims:
            self.claims.append(claim)
            for follower in tuple(self._followers):
                follower(claim)

    @contextlib.contextmanager
    def backing(self, follower: Callable[[Claim], None]) -> Iterator[None]:
        """Gives `follower` every claim that the party has, and each that it gains meanwhile."""
        for claim in tuple(self.claims):
            follower(claim)
        self._followers.append(follower)
        try:
            yield
        finally:
            self._followers.remove(follower)


_party: ContextVar[Party | None] = ContextVar("party", default=None)


def current_party() -> Party:
    return _party.get() or Party([Claim("", Urgency.ASKED)])


@contextlib.contextmanager
def on_behalf_of(*claims: Claim) -> Iterator[Party]:
    """Holds within it, and in the tasks that it starts."""
    party = Party(claims)
    token = _party.set(party)
    try:
        yield party
    finally:
        _party.reset(token)
