"""One measurement of the `logs` benchmark, in a process that is capped in time and memory.

The arguments are the name of a function here and its own arguments. It prints the result.
"""

import re
import resource
import signal
import sys
import time
from collections.abc import Callable
from pathlib import Path

from gputriage.logs.analyse import analyse_files

MOST_SECONDS = 300
MOST_BYTES = 2 * 2**30


def _best_of(runs: int, work: Callable[[], object]) -> float:
    def once() -> float:
        start = time.process_time()
        work()
        return time.process_time() - start

    return min(once() for _ in range(runs))


def _find_the_crash(path: str) -> None:
    failure = analyse_files([path]).failure
    assert failure is not None
    assert failure.category == "OutOfMemory"


def crash_seconds(path: str, runs: str = "4") -> float:
    return _best_of(int(runs), lambda: _find_the_crash(path))


def hang_seconds(folder: str, silent_rank: str) -> float:
    def find_the_suspect() -> None:
        failure = analyse_files([folder]).failure
        assert failure is not None
        assert failure.rank == int(silent_rank)

    return _best_of(4, find_the_suspect)


def peer_seconds(installed_in: str, path: str) -> float:
    sys.path.append(installed_in)
    from nvidia_resiliency_ext.attribution.restart_agent.pipeline import RestartAgent

    request = {"log_path": path, "schema_version": "restart_agent_request.v1"}
    return _best_of(2, lambda: RestartAgent().run(request))


def peak_mebibytes() -> float:
    _find_the_crash("-")
    # getrusage would count the parent's peak too.
    status = Path("/proc/self/status").read_text()
    return int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) / 1024


if __name__ == "__main__":
    resource.setrlimit(resource.RLIMIT_AS, (MOST_BYTES, MOST_BYTES))
    signal.alarm(MOST_SECONDS)
    name, *arguments = sys.argv[1:]
    print(globals()[name](*arguments))
