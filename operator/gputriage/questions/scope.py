"""The nodes and pools that a question is about."""

from collections.abc import Iterable

from gputriage.evidence.cluster import Capacity
from gputriage.model.findings import UnreadableError
from gputriage.model.reasons import Reason
from gputriage.rules.waiting.pools import PoolIndex
from gputriage.rules.wording import listing


def require_nodes(capacity: Capacity) -> None:
    if not capacity.nodes:
        message = "the platform lists no nodes; the credentials' scope may be too narrow"
        raise UnreadableError(Reason.NO_NODES_VISIBLE, message)


def require_pools(index: PoolIndex, names: Iterable[str]) -> None:
    """The message names every pool, so it is for askers who see the cluster."""
    if missing := sorted(set(names) - index.pools.keys()):
        known = listing(list(index.pools), 20)
        message = f"no pool is named {listing(missing)}; the pools are {known}"
        raise UnreadableError(Reason.POOL_NOT_FOUND, message)
