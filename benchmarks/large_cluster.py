"""One diagnosis of a large Run:ai cluster, and of one ten times the size."""

import asyncio
import time
from collections.abc import Iterator

from benchmarks.rig import Row
from gputriage.cli.manifests import manifests_of
from gputriage.cli.simulated import runai_backend
from gputriage.engine import Engine
from gputriage.model.request import RequestSpec
from gputriage.simulator.runai import RunaiSimulator, large
from gputriage.simulator.server import in_thread


async def _two_runs(runai: RunaiSimulator) -> list[tuple[int, int, float]]:
    """For each: the stuck pools found, the calls, and the CPU seconds of the engine's thread."""
    manifests, runs = manifests_of({"simulated": runai_backend(runai)}), []
    async with Engine(manifests.read_secret, share_seconds=0) as engine:
        for _ in range(2):
            runai.calls.clear()
            started = time.thread_time()
            diagnosis = await engine.diagnose(manifests.backends["default"], RequestSpec())
            assert diagnosis.cluster, diagnosis.summary
            stuck = sum(pool.verdict == "STUCK" for pool in diagnosis.cluster.pools)
            runs.append((stuck, len(runai.calls), time.thread_time() - started))
    return runs


def _measure(scale: int) -> list[tuple[int, int, float]]:
    scenario = large(nodes=1000 * scale, pools=50 * scale, pending=5000 * scale)
    with in_thread(RunaiSimulator(scenario, latency=0.05)) as runai:
        return asyncio.run(_two_runs(runai))


def run() -> Iterator[Row]:
    (stuck, calls, cpu), (_, later_calls, _) = _measure(1)
    (more_stuck, _, more_cpu), _ = _measure(10)
    work = "1,000 nodes, 50 pools, 5,000 pending"
    yield Row(f"{work}: STUCK pools found", f"{stuck} of 5", "all", stuck == 5)
    yield Row(f"{work}: calls at first", str(calls), "500", calls <= 500)
    yield Row(f"{work}: calls when unchanged", str(later_calls), "100", later_calls <= 100)
    yield Row(f"{work}: CPU", f"{cpu:.2f} s", "1 s", cpu < 1)
    yield Row("Ten times that: STUCK pools found", f"{more_stuck} of 50", "all", more_stuck == 50)
    yield Row("Ten times that: CPU", f"{more_cpu / cpu:.1f}x", "12x", more_cpu <= 12 * cpu)
