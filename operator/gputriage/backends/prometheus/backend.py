"""Joins Prometheus to any platform."""

import asyncio
from collections.abc import Collection
from dataclasses import replace
from typing import Any

from gputriage.backends.base import Backend, Environment
from gputriage.backends.prometheus.api import PrometheusApi
from gputriage.backends.prometheus.patience import attempt, within
from gputriage.backends.prometheus.promql import Series
from gputriage.backends.prometheus.signs import PrometheusSigns
from gputriage.backends.prometheus.use import PrometheusUse
from gputriage.backends.prometheus.utilization import PrometheusUtilization
from gputriage.model.backend import PrometheusSpec
from gputriage.model.findings import UnreadableError

_HOW = "set prometheus.url on the backend, or add --prometheus URL"
_NO_SIGNS = f"Xids and other GPU faults come from dcgm-exporter or AMD's exporter; {_HOW}"
_NO_USE = f"GPU utilisation comes from dcgm-exporter or AMD's exporter; {_HOW}"
# In calls to the platform, of 10 seconds each: how long a read and a probe wait.
_READ_CALLS, _PROBE_CALLS = 1.5, 0.5


class WithoutPrometheus:
    """The platform alone, which says how to add what it lacks."""

    def __init__(self, platform: Backend, *, is_native: bool) -> None:
        self._platform = platform
        lacking = ("gpu_use", "node_utilization", "utilization") if is_native else ()
        hints = {"gpu_signs": _NO_SIGNS} | dict.fromkeys(lacking, _NO_USE)
        self.sources = replace(platform.sources, hints={**hints, **platform.sources.hints})

    @property
    def secrets(self) -> Collection[str]:
        return self._platform.secrets

    async def probe(self) -> str:
        return await self._platform.probe()

    async def close(self) -> None:
        await self._platform.close()


class WithPrometheus:
    def __init__(
        self, platform: Backend, spec: PrometheusSpec, environment: Environment, *, is_native: bool
    ) -> None:
        self._platform, self._api = platform, PrometheusApi(spec, environment)
        call_seconds = environment.limits.call_seconds
        self._probe_seconds = _PROBE_CALLS * call_seconds
        parts = (
            self._api,
            Series(spec.match_labels),
            environment.clock,
            _READ_CALLS * call_seconds,
        )
        self._signs = PrometheusSigns(*parts)
        added: dict[str, Any] = {"gpu_signs": self._signs}
        # The series name pods, and only there is a project a namespace.
        if is_native:
            utilization = PrometheusUtilization(*parts)
            added |= dict.fromkeys(("node_utilization", "utilization"), utilization)
            added["gpu_use"] = PrometheusUse(*parts)
        self.sources = replace(platform.sources, **added)

    @property
    def secrets(self) -> Collection[str]:
        return (*self._platform.secrets, *self._api.secrets)

    async def probe(self) -> str:
        """Only the platform can fail it."""
        reached, nodes = await asyncio.gather(
            self._platform.probe(), attempt(within(self._probe_seconds, self._signs.read_nodes()))
        )
        if isinstance(nodes, UnreadableError):
            return f"{reached}; {nodes.message}"
        return f"{reached}; Prometheus has GPU series of {len(nodes)} of its nodes"

    async def close(self) -> None:
        await self._signs.close()
        await self._api.close()
        await self._platform.close()
