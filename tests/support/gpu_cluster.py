"""A Kubernetes API in memory, beside a real Prometheus that holds its GPUs' history."""

import contextlib

from gputriage.model.backend import DiagnosisBackend
from tests.support import cluster


class Bench(cluster.Bench):
    prometheus = None

    @property
    def backend(self):
        backend = super().backend.to_json()
        backend["spec"] |= {"prometheus": {"url": self.prometheus}} if self.prometheus else {}
        return DiagnosisBackend.model_validate(backend)


@contextlib.asynccontextmanager
async def bench(prometheus, *objects):
    async with cluster.bench(*objects) as plain:
        made = Bench(plain.simulator)
        made.prometheus = prometheus
        async with made.engine:
            yield made
