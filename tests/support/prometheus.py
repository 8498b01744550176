"""Opens a backend's Prometheus sources, at the time when a simulated history ends."""

import contextlib
from datetime import UTC, datetime, timedelta

from gputriage.backends.base import Environment
from gputriage.model.backend import BackendSpec
from gputriage.registry import open_backend
from gputriage.transport.client import Limits

# On no round minute, as a real clock is not.
END = datetime(2026, 3, 4, 12, 7, 13, tzinfo=UTC)
HOUR, DAY = 3600, 86_400


def ago(minutes):
    return END - timedelta(minutes=minutes)


def minutes_ago(moment):
    return (END - moment).total_seconds() / 60


@contextlib.asynccontextmanager
async def opened(url, *, secrets=None, clock=lambda: END, call_seconds=10, platform=None, **spec):
    async def read_secret(name):
        return (secrets or {}).get(name)

    limits = Limits(call_seconds=call_seconds, backoff_seconds=0.01)
    prometheus = {"prometheus": {"url": url, **spec}} if url else {}
    backend = open_backend(
        BackendSpec.model_validate((platform or {"kubernetes": {}}) | prometheus),
        Environment(read_secret, 20, limits, clock=clock),
    )
    try:
        yield backend
    finally:
        await backend.close()
