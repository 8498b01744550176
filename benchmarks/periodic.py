"""5,000 requests that each run once a minute: a soak, and then a restart."""

import os
import time
from collections.abc import Iterator

from benchmarks.rig import Rig, Row, cpu_seconds, memory_mib, rig
from hack.operator_process import OperatorProcess

_REQUESTS = 5000
_SOAK_MINUTES = int(os.environ.get("SOAK_MINUTES", "10"))


def _runs(operator: OperatorProcess) -> float:
    return operator.series("run_duration_seconds_count")[0][1]


def _soak(bench: Rig, operator: OperatorProcess) -> Iterator[Row]:
    bench.api.many(lambda index: bench.create(f"r-{index}", interval="1m"), _REQUESTS)
    while bench.status_writes() < _REQUESTS:
        time.sleep(2)
    writes = bench.status_writes()
    time.sleep(120)
    early_writes = bench.status_writes() - writes

    started, cpu, sizes, scrapes = time.monotonic(), cpu_seconds(operator), [], []
    for _ in range(_SOAK_MINUTES * 2):
        time.sleep(30)
        before = time.monotonic()
        operator.metrics()
        scrapes.append(time.monotonic() - before)
        sizes.append(memory_mib(operator))
    cores = (cpu_seconds(operator) - cpu) / (time.monotonic() - started)
    peak, half = memory_mib(operator, "VmHWM"), len(sizes) // 2
    growth = max(sizes[half:]) - max(sizes[:half])

    work = "5,000 periodic requests"
    yield Row(f"{work}: peak memory", f"{peak:.0f} MiB", "200 MiB", peak < 200)
    yield Row(f"{work}: CPU", f"{cores:.2f} cores", "0.5", cores < 0.5)
    yield Row(f"{work}: writes between heartbeats", str(early_writes), "0", early_writes == 0)
    yield Row(f"{work}: slowest /metrics", f"{max(scrapes):.2f} s", "0.5 s", max(scrapes) < 0.5)
    soak = f"{work}: growth, second half of {_SOAK_MINUTES} min over first"
    yield Row(soak, f"{growth:+.1f} MiB", "under 2%", growth < 0.02 * peak)


def _restart(operator: OperatorProcess) -> Iterator[Row]:
    runs, started = _runs(operator), time.monotonic()
    time.sleep(20)
    rate = (_runs(operator) - runs) / (time.monotonic() - started) / (_REQUESTS / 60)
    yield Row(
        "After a restart: runs a second, over the steady rate", f"{rate:.2f}x", "1.5x", rate < 1.5
    )
    time.sleep(50)
    peak = memory_mib(operator, "VmHWM")
    yield Row("After a restart: peak memory", f"{peak:.0f} MiB", "200 MiB", peak < 200)


def run() -> Iterator[Row]:
    with rig() as bench:
        with OperatorProcess(bench.cluster.kubeconfig, "default").wait_ready() as operator:
            yield from _soak(bench, operator)
        with OperatorProcess(bench.cluster.kubeconfig, "default").wait_ready() as operator:
            yield from _restart(operator)
