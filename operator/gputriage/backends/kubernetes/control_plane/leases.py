"""Uses the schedulers' Leases to tell a stopped scheduler from a copy that has stopped.

An API server whose watch cache is stuck still ends each watch on time, so its copies pass for
current. In them, every Lease runs out. A read of one object does not come from that cache.
"""

from collections.abc import Iterable
from datetime import datetime

from gputriage.backends.kubernetes.cache.api import in_namespace
from gputriage.backends.kubernetes.cache.survey import Survey
from gputriage.backends.kubernetes.control_plane.components import (
    LEASES,
    Lease,
    is_a_components_lease,
    lease_in,
)
from gputriage.backends.wire import segment
from gputriage.model.findings import UnreadableError
from gputriage.model.reasons import Reason
from gputriage.rules.waiting.liveness import QUIET
from gputriage.transport.sharing import freshness

# Check only the Leases that expired last. Older ones belong to programs that are gone.
_MOST_CONFIRMED = 3


async def confirm_lapses(leases: Iterable[Lease], survey: Survey) -> None:
    """Raises, and drops the watched copies, if a Lease that looks expired has been renewed."""
    if not freshness().has_used_a_copy:
        return
    lapsed = [(each.ends, each.name) for each in leases if each.ends + QUIET <= survey.now]
    of_components = sorted(each for each in lapsed if is_a_components_lease(each[1]))
    for ends, name in of_components[-_MOST_CONFIRMED:]:
        if (really_ends := await _end_of(name, survey)) and really_ends > ends:
            await survey.store.drop_copies()
            message = f"the API server's watch did not bring the renewal of the Lease {name}"
            raise UnreadableError(Reason.BACKEND_UNREACHABLE, f"{message}, so it may be stale")


async def _end_of(lease: str, survey: Survey) -> datetime | None:
    namespace, _, name = lease.partition("/")
    leases = in_namespace(f"/apis/{LEASES.group}/v1", namespace, LEASES.plural)
    try:
        row = await survey.store.api.read(f"{leases}/{segment(name)}")
    except UnreadableError as error:
        if error.reason is Reason.PERMISSION_DENIED:
            return None
        raise
    kept = lease_in(row) if row else None
    return kept.ends if kept else None
