"""One request, and a thousand at once, against an operator that does nothing.

The API server spends several times as long on a real status as on a bare verdict. So the idle
operator is also run with our status, which compares like with like.
"""

import json
import statistics
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.rig import REQUESTS, Rig, Row, cpu_seconds, rig
from hack.operator_process import OperatorProcess
from hack.processes import Process

_SINGLES, _BURST = 50, 1000
# One burst differs from the next by a tenth.
_ROUNDS = 3


class _Figures(NamedTuple):
    # The median for a request alone, and the whole burst.
    one_seconds: float
    burst_seconds: float
    operator_cpu: float
    api_server_cpu: float
    vendor_calls: float


def _idle_operator(status: dict[str, Any], bench: Rig) -> Process:
    script = Path(__file__).parent / "idle_operator.py"
    command = [sys.executable, "-m", "kopf", "run", "--standalone", "-A", "--quiet", str(script)]
    environment = {"KUBECONFIG": str(bench.cluster.kubeconfig), "STATUS": json.dumps(status)}
    return Process(command, bench.cluster.folder / "idle.log", environment)


def _operator(bench: Rig) -> Process:
    return OperatorProcess(bench.cluster.kubeconfig, "default").wait_ready()


def _measure(start: Callable[[Rig], Process]) -> tuple[_Figures, dict[str, Any]]:
    """Also returns the status that was written."""
    with rig() as bench, start(bench) as operator:
        bench.listen()
        waits = []
        for index in range(_SINGLES + 1):
            started = time.monotonic()
            bench.create(f"single-{index}")
            bench.wait_for_answers(index + 1)
            waits.append(bench.answered[f"single-{index}"] - started)
            time.sleep(0.05)
        time.sleep(6)  # The burst starts with no evidence to share.
        bench.runai.calls.clear()

        def clocks() -> tuple[float, ...]:
            return time.monotonic(), cpu_seconds(operator), cpu_seconds(bench.cluster.api_server)

        before = clocks()
        bench.api.many(lambda index: bench.create(f"burst-{index}"), _BURST)
        bench.wait_for_answers(_SINGLES + 1 + _BURST)
        spent = (end - start for start, end in zip(before, clocks(), strict=True))
        figures = _Figures(statistics.median(waits[1:]), *spent, len(bench.runai.calls))
        return figures, bench.api.call("GET", f"{REQUESTS}/burst-0")["status"]


def _round() -> tuple[_Figures, ...]:
    ours, status = _measure(_operator)
    bare, _ = _measure(partial(_idle_operator, {"verdict": "HEALTHY"}))
    full, _ = _measure(partial(_idle_operator, status))
    return ours, bare, full


def _medians(rounds: tuple[_Figures, ...]) -> _Figures:
    return _Figures(*map(statistics.median, zip(*rounds, strict=True)))


def _against(what: str, ours: _Figures, idle: _Figures) -> Row:
    ratio = ours.burst_seconds / idle.burst_seconds
    measured = (
        f"{ratio:.2f}x ({ours.burst_seconds:.1f} s against {idle.burst_seconds:.1f} s); "
        f"CPU of the operator {ours.operator_cpu:.1f} s against {idle.operator_cpu:.1f} s, "
        f"and of the API server {ours.api_server_cpu:.1f} s against {idle.api_server_cpu:.1f} s"
    )
    return Row(f"1,000 new requests, against Kopf writing {what}", measured, "1.2x", ratio <= 1.2)


def run() -> Iterator[Row]:
    ours, bare, full = map(_medians, zip(*(_round() for _ in range(_ROUNDS)), strict=True))
    yield _against("a bare verdict", ours, bare)
    yield _against("the same status", ours, full)
    calls = ours.vendor_calls
    yield Row("1,000 new requests: vendor calls", f"{calls:.0f}", "150", calls <= 150)
    one, idle_one = ours.one_seconds, bare.one_seconds
    times = f"{one / idle_one:.2f}x ({one * 1000:.0f} ms against {idle_one * 1000:.0f} ms)"
    yield Row("One request, on shared evidence: p50", times, "2x", one <= 2 * idle_one)
