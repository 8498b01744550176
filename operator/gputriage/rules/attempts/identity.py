"""Whether two sightings are of one attempt.

An attempt's times shift between readings: its peers die later than its first pod, and its pods are
deleted one by one. So two sightings are compared by how they overlap.
"""

from datetime import datetime, timedelta
from typing import Protocol

# A platform's record of an ending and the pod's own end are this close, grace period included.
SAME_ENDING = timedelta(minutes=3)


class Sighting(Protocol):
    @property
    def started(self) -> datetime | None: ...
    @property
    def ended(self) -> datetime | None: ...
    @property
    def pod(self) -> str | None: ...


def is_same_attempt(one: Sighting, other: Sighting, *, runs_together: bool) -> bool:
    """`runs_together` is false for a sweep or a server, whose pods' runs overlap and end apart."""
    if not runs_together and one.pod and other.pod and one.pod != other.pod:
        return False
    if one.ended is None or other.ended is None:
        return one.ended == other.ended and one.started == other.started
    if one.ended == other.ended:
        return True
    earlier, later = (one, other) if one.ended < other.ended else (other, one)
    earlier_end, later_end = sorted((one.ended, other.ended))
    if later.started:
        return later.started < earlier_end or later.started == earlier.started
    is_another_pod = bool(earlier.pod and later.pod and earlier.pod != later.pod)
    return later_end - earlier_end <= SAME_ENDING and not is_another_pod
