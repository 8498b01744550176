"""A bench's sources, to read them with no question in between."""

import contextlib

from gputriage import registry
from gputriage.backends.base import Environment


@contextlib.asynccontextmanager
async def sources_of(bench, **environment):
    async def read_secret(_name):
        return bench.secret

    backend = registry.open_backend(
        bench.backend.spec, Environment(read_secret, 10_000, **environment)
    )
    try:
        yield backend.sources
    finally:
        await backend.close()
