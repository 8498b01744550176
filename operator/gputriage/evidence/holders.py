"""What runs, and so holds GPUs."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime

from gputriage.evidence.base import Gaps


@dataclass(frozen=True, slots=True)
class Holder:
    # As a job request takes it.
    id: str
    name: str
    project: str
    gpus: float | None
    # What it holds on each node, by resource, named as in that node's `spare`. None if unread.
    nodes: Mapping[str, Mapping[str, float]] | None
    since: datetime | None = None
    # Higher goes first.
    priority: int | None = None
    preemptible: bool | None = None
    # Only from a deadline that the platform enforces.
    ends_by: datetime | None = None
    # The name of the quota that it is charged to.
    quota: str | None = None


@dataclass(frozen=True, slots=True)
class HolderList:
    holders: tuple[Holder, ...]
    gaps: Gaps = ()
