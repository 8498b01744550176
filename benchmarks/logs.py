"""`gputriage logs`: its speed, how that grows with the input, and its memory.

To time NVIDIA's rule-based restart agent on the same files in the same run:

    pip install --target PEER --no-deps --only-binary :all: --python-version 3.12 \\
        --platform manylinux_2_39_x86_64 nvidia-resiliency-ext==0.7.1
    pip install --target PEER httpx
    RESTART_AGENT=PEER python -m benchmarks logs
"""

import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks.rig import Row
from gputriage.cli.logreport import analyse_files
from gputriage.evidence.jobs import JobPod, PodReport
from gputriage.rules.failure import first_cause

LINES = 100_000
ENDING = """\
[rank3]: Traceback (most recent call last):
[rank3]:   File "/app/pretrain.py", line 88, in <module>
[rank3]:     loss = step(batch)
[rank3]: torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 2.00 GiB.
"""
TIMEOUT = "[rank9]:[E314 10:32:03.2 ProcessGroupNCCL.cpp:616] Watchdog caught collective operation timeout"
# Prints its own peak memory in MiB. getrusage would count its parent's too.
MEASURED = """
import re
from gputriage.cli.logreport import analyse_files
assert analyse_files(["-"]).failure.category == "OutOfMemory"
print(int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]) >> 10)
"""


def training_lines(count: int) -> Iterator[str]:
    """Megatron's steps, with NCCL's chatter and a warning that recovers every 500 lines."""
    noise = random.Random(0)
    for n in range(count):
        if n % 500 == 250:
            yield "WARNING: upload failed: Temporary failure in name resolution, retrying in 2s\n"
        elif n % 5 == 4:
            yield f"node-0:310:402 [{n % 8}] NCCL INFO Channel {n % 32:02}/0 : 0[0] -> 1[1] via P2P/IPC\n"
        else:
            yield (
                f" [2026-03-14 08:{n // 60 % 60:02}:{n % 60:02}] iteration {n:8}/{count:8} |"
                f" elapsed time per iteration (ms): {noise.gauss(1800, 20):.1f} |"
                f" learning rate: 2.4E-04 | lm loss: {2 + 8 / (1 + n / 50) + noise.random() / 50:.6E} |"
                " grad norm: 0.412 | number of nan iterations:   0 |\n"
            )


def best_of(runs: int, work: Callable[[], object]) -> float:
    def once() -> float:
        start = time.process_time()
        work()
        return time.process_time() - start

    return min(once() for _ in range(runs))


def time_log(path: Path, text: str, runs: int = 3) -> float:
    path.write_text(text + ENDING, encoding="utf-8")
    failure = analyse_files([str(path)]).failure
    assert failure is not None
    assert failure.category == "OutOfMemory"
    return best_of(runs, lambda: analyse_files([str(path)]))


def time_peer(folder: str, path: Path) -> float:
    sys.path.append(folder)
    from nvidia_resiliency_ext.attribution.restart_agent.pipeline import RestartAgent

    request = {"log_path": str(path), "schema_version": "restart_agent_request.v1"}
    return best_of(2, lambda: RestartAgent().run(request))


def time_job(pods: int) -> float:
    log = (*training_lines(99), TIMEOUT)
    reports = [PodReport(JobPod(f"worker-{n}", "Failed", n), log) for n in range(pods)]
    return best_of(3, lambda: first_cause("", "", (), reports))


def peak_mebibytes(size: float) -> int:
    block = "".join(training_lines(10_000)).encode()
    command = [sys.executable, "-c", MEASURED]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as child:
        assert child.stdin is not None
        for _ in range(round(size / len(block))):
            child.stdin.write(block)
        return int(child.communicate(ENDING.encode())[0])


def _against_the_peer(path: Path) -> Iterator[Row]:
    logs = {
        "Megatron": "".join(training_lines(LINES)),
        "short": "".join(
            f"step {n} | loss {3 - n / LINES:.3f} | 1.80s/step\n" for n in range(LINES)
        ),
    }
    for name, text in logs.items():
        ours = time_log(path, text, runs=5)
        work = f"A log of {LINES:,} {name} lines, {len(text) / 1e6:.0f} MB"
        if folder := os.environ.get("RESTART_AGENT"):
            ratio = time_peer(folder, path) / ours
            yield Row(
                work, f"{ours:.3f} s, {ratio:.0f}x the restart agent's speed", "10x", ratio >= 10
            )
        else:
            yield Row(work, f"{ours:.3f} s; RESTART_AGENT is not set")


def _growth(path: Path) -> Iterator[Row]:
    shapes: dict[str, Callable[[int], str]] = {
        f"{LINES:,} Megatron lines": lambda n: "".join(training_lines(LINES * n)),
        "one line of 1 MB": lambda n: "error: loss=( " * 71_500 * n + "\n",
        "10,000 lines of errors": lambda n: f"{TIMEOUT}\n" * 10_000 * n,
    }
    for name, shape in shapes.items():
        ratio = (tenfold := time_log(path, shape(10))) / time_log(path, shape(1))
        measured = f"{tenfold:.2f} s, {ratio:.1f}x as long"
        yield Row(f"Ten times {name}", measured, "about 10x", ratio <= 13)


def run() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        yield from _against_the_peer(Path(folder, "worker-0.log"))
        yield from _growth(Path(folder, "worker-0.log"))
    small, large = peak_mebibytes(2e7), peak_mebibytes(1e9)
    measured = f"{large} MiB, and {small} MiB on 20 MB"
    yield Row("Peak memory on a log of 1 GB", measured, "flat", large <= 1.25 * small)
    yield Row("The first cause among 1,024 pods of 100 lines", f"{time_job(1024):.2f} s")
