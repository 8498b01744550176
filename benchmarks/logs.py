"""`gputriage logs`: its speed, how that grows with the input, and its memory.

Each measurement runs in a child of its own, which `logs_child.py` caps in time and memory.
Logs are written line by line to one file, and the largest are piped and never stored.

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
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from datetime import UTC, datetime
from itertools import repeat
from pathlib import Path

from benchmarks.rig import Row
from hack.cluster import ROOT

LINES = 100_000
ENDING = """\
[rank3]: Traceback (most recent call last):
[rank3]:   File "/app/pretrain.py", line 88, in <module>
[rank3]:     loss = step(batch)
[rank3]: torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 2.00 GiB.
"""
TIMEOUT = "[rank9]:[E314 10:32:03.2 ProcessGroupNCCL.cpp:616] Watchdog caught collective operation timeout"
WATCHDOG = (
    "[rank{rank}]:[E314 10:32:03.{n:09} ProcessGroupNCCL.cpp:616] [Rank {rank}] Watchdog caught collective "
    "operation timeout: WorkNCCL(SeqNum=8812, OpType=ALLREDUCE, NumelIn=512) ran for 6{n:05} milliseconds\n"
)
PEER_SPEEDUP = 60
FLOOD_SECONDS = 1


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


def newest_first(size: float) -> Iterator[bytes]:
    lines = list(training_lines(10_000))[::-1]
    blocks = round(size / len("".join(lines)))
    for block in range(blocks + 1):
        stamp = f"{datetime.fromtimestamp(2e9 - block, UTC):%FT%T}"
        own = lines if block else ENDING.splitlines(keepends=True)[::-1]
        yield "".join(
            f'{stamp}.{len(own) - n:06}Z {{pod="w-0"}} {line}' for n, line in enumerate(own)
        ).encode()


def oldest_first(size: float) -> Iterator[bytes]:
    block = "".join(training_lines(10_000)).encode()
    yield from repeat(block, round(size / len(block)))
    yield ENDING.encode()


def measure(what: str, *arguments: object, stdin: Iterable[bytes] = ()) -> float:
    """Runs one function of `logs_child.py`. Raises if the child fails or reaches a cap."""
    command = [sys.executable, "-m", "benchmarks.logs_child", what, *map(str, arguments)]
    with subprocess.Popen(
        command, cwd=ROOT, stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as child:
        assert child.stdin is not None
        with suppress(BrokenPipeError):
            child.stdin.writelines(stdin)
        output, _ = child.communicate()
    if child.returncode:
        raise subprocess.CalledProcessError(child.returncode, command)
    return float(output.splitlines()[-1])


def time_log(path: Path, lines: Iterable[str]) -> float:
    with path.open("w", encoding="utf-8") as file:
        file.writelines(lines)
        file.write(ENDING)
    return measure("crash_seconds", path)


def _against_the_peer(path: Path) -> Iterator[Row]:
    logs = {
        "Megatron": training_lines(LINES),
        "short": (f"step {n} | loss {3 - n / LINES:.3f} | 1.80s/step\n" for n in range(LINES)),
    }
    for name, lines in logs.items():
        # A shared machine's speed drifts over seconds, so our runs span about one of the peer's.
        ours = min(time_log(path, lines), measure("crash_seconds", path, 40))
        work = f"A log of {LINES:,} {name} lines, {path.stat().st_size / 1e6:.0f} MB"
        if folder := os.environ.get("RESTART_AGENT"):
            ratio = measure("peer_seconds", Path(folder).resolve(), path) / ours
            measured = f"{ours:.3f} s, {ratio:.0f}x the restart agent's speed"
            yield Row(work, measured, f"{PEER_SPEEDUP}x", ratio >= PEER_SPEEDUP)
        else:
            yield Row(work, f"{ours:.3f} s; RESTART_AGENT is not set")


def _floods(path: Path) -> Iterator[Row]:
    floods = {
        "timeouts of 64 ranks": (WATCHDOG.format(rank=n % 64, n=n) for n in range(LINES)),
        "the same traceback": repeat(ENDING.replace("<module>", "fit"), LINES // 4),
    }
    for name, lines in floods.items():
        seconds = time_log(path, lines)
        work = f"{LINES:,} lines of {name}"
        yield Row(work, f"{seconds:.2f} s", f"{FLOOD_SECONDS} s", seconds <= FLOOD_SECONDS)


def _growth(path: Path) -> Iterator[Row]:
    shapes: dict[str, Callable[[int], Iterable[str]]] = {
        f"{LINES:,} Megatron lines": lambda n: training_lines(LINES * n),
        "one line of 1 MB": lambda n: [*repeat("error: loss=( " * 71_500, n), "\n"],
        "10,000 lines of errors": lambda n: repeat(f"{TIMEOUT}\n", 10_000 * n),
    }
    for name, shape in shapes.items():
        tenfold = time_log(path, shape(10))
        ratio = tenfold / time_log(path, shape(1))
        measured = f"{tenfold:.2f} s, {ratio:.1f}x as long"
        yield Row(f"Ten times {name}", measured, "about 10x", ratio <= 13)


def _many_ranks(folder: Path) -> Iterator[Row]:
    """Rank 700 crashes, or falls silent, and all the others time out."""
    steps = "".join(training_lines(99))
    for rank in range(1024):
        (folder / f"worker-{rank}.log").write_text(steps + WATCHDOG.format(rank=rank, n=0))
    culprit = folder / "worker-700.log"
    culprit.write_text(steps + ENDING.replace("rank3", "rank700"))
    cause = measure("crash_seconds", folder)
    yield Row("The first cause among 1,024 ranks", f"{cause:.2f} s")
    culprit.write_text(steps)
    suspects = measure("hang_seconds", folder, 700)
    measured = f"{suspects:.2f} s, {suspects / cause:.1f}x the time of a first cause"
    yield Row("The suspects among 1,024 ranks", measured, "2x", suspects < 2 * cause)


def _memory() -> Iterator[Row]:
    for name, order in (("oldest first", oldest_first), ("newest first", newest_first)):
        small, large = (measure("peak_mebibytes", stdin=order(size)) for size in (2e7, 1e9))
        measured = f"{large:.0f} MiB, and {small:.0f} MiB on 20 MB"
        yield Row(f"Peak memory on 1 GB, {name}", measured, "flat", large <= 1.25 * small)


def run() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        for part in (_against_the_peer, _floods, _growth):
            yield from part(Path(folder, "worker-0.log"))
        yield from _many_ranks(Path(folder))
    yield from _memory()
