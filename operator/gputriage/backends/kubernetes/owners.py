"""An object that owns pods, as its kind's adapter reads it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import TYPE_CHECKING

from gputriage.backends.kubernetes.pods import Reference
from gputriage.backends.wire import Row
from gputriage.evidence.jobs import JobState

if TYPE_CHECKING:
    from gputriage.backends.kubernetes.kinds.base import Kind


@dataclass(frozen=True, slots=True)
class PodSet:
    count: int
    needs: Mapping[str, float]
    # Empty once its owner has ended.
    template: Row


@dataclass(frozen=True, slots=True)
class Ending:
    phase: str
    state: JobState
    reason: str = ""
    message: str = ""
    time: datetime | None = None


@dataclass(frozen=True, slots=True)
class Owner:
    kind: "Kind"
    uid: str
    namespace: str
    name: str
    created: datetime
    owner: Reference | None = None
    # If not, it is known only from the references to it.
    was_read: bool = True
    labels: Mapping[str, str] = field(default_factory=dict)
    selector: Mapping[str, str] = field(default_factory=dict)
    sets: tuple[PodSet, ...] = ()
    # These are described with the methods of Kind that give them.
    minimum: int | None = 1
    runs_together: bool = False
    ending: Ending | None = None
    is_suspended: bool = False
    is_in_a_queue: bool = False
    is_dispatched: bool = False
    runs_elsewhere: bool = False
    borrows: str = ""
    waiting_since: datetime | None = None
    ends_by: datetime | None = None
    restarts: tuple[int, int | None] = (0, None)
    # Its condition that says why a pod could not be made.
    refusal: Row = field(default_factory=dict)

    @property
    def id(self) -> str:
        return f"{self.namespace}/{self.kind}/{self.name}"
