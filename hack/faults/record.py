"""Record the jobs of runs.toml: one log a pod, and a truth row that is known by construction.

Run it on Linux, from an environment with torch (and tqdm and py-spy, for one job each):

    python -m hack.faults.record [NAME ...]
    python -m hack.faults.record --source hack/faults/gpu --truth tests/cases/runs/nccl.jsonl

The second form needs an NVIDIA GPU. A pod is a torchrun process. All traffic stays on 127.0.0.1,
but torch's store has no option for its address and listens on every interface. Read the logs
before committing them: a busy machine can time a job out before its fault.
"""

import argparse
import json
import os
import re
import shlex
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
import time
import tomllib
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from signal import SIGKILL

HERE = Path(__file__).parent
CASES = HERE.parents[1] / "tests" / "cases"
BIN = Path(sys.executable).parent
PODS = ("master-0", "worker-0", "worker-1")
DEADLINE_SECONDS = 120
ENVIRONMENT = {
    "PATH": f"{BIN}:/usr/bin:/bin",
    "LD_LIBRARY_PATH": os.environ.get("LD_LIBRARY_PATH", ""),
    "OMP_NUM_THREADS": "1",
    "GLOO_SOCKET_IFNAME": "lo",
    "NCCL_SOCKET_IFNAME": "lo",
    # With a shared store, a restarted rank reads its peers' addresses from the attempt before.
    "TORCH_DISABLE_SHARE_RDZV_TCP_STORE": "1",
}


def stamp() -> str:
    seconds, nanoseconds = divmod(time.time_ns(), 10**9)
    return f"{datetime.fromtimestamp(seconds, UTC):%Y-%m-%dT%H:%M:%S}.{nanoseconds:09d}Z"


class Pod:
    def __init__(self, command: str, app: Path, environment: dict[str, str]):
        self.lines: list[str] = []
        self.process = subprocess.Popen(
            shlex.split(command),
            cwd=app,
            env=ENVIRONMENT | environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )
        self.reader = threading.Thread(target=self.read, daemon=True)
        self.reader.start()

    def read(self) -> None:
        for line in self.process.stdout:
            self.lines.append(f"{stamp()} {line.decode(errors='replace')}")


def command(run: dict, pod: str, port: int) -> str:
    if pod in run.get("instead", {}):
        return run["instead"][pod]
    node = PODS.index(pod)
    if run.get("c10d"):
        rendezvous = (
            f"--rdzv-backend c10d --rdzv-id job --rdzv-endpoint 127.0.0.1:{port} "
            f"--rdzv-conf is_host={int(node == 0)},join_timeout=25"
        )
    else:
        rendezvous = f"--node-rank {node} --master-addr 127.0.0.1 --master-port {port}"
    tree = f"--log-dir logs/{pod} --redirects 3" if run.get("tree") else ""
    return (
        f"torchrun --nnodes {len(PODS)} --nproc-per-node {run.get('ranks', 1)} "
        f"--local-addr 127.0.0.1 {rendezvous} {tree} {run['command']}"
    )


def write(path: Path, text: str, pod: str, app: Path) -> None:
    """Write text as the pod would have, with no path or name of the recording machine."""
    for real, shown in ((app, "/app"), (sys.prefix, "/opt/venv"), (sys.base_prefix, "/usr/local")):
        text = text.replace(str(real), shown)
    text = re.sub(rf"\b{re.escape(socket.gethostname())}\b", pod, text)
    text = re.sub(r"(?<=host      : )\S+|127\.0\.0\.1(?=_\d+_\d)", pod, text)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def live_ranks(app: Path) -> dict[int, int]:
    """Process id to rank. The working directory guards against an id that was reused."""
    found = {}
    for file in app.glob("rank*.pid"):
        rank, pid = map(int, re.findall(r"\d+", file.name))
        with suppress(OSError):
            if Path(f"/proc/{pid}/cwd").readlink() == app:
                found[pid] = rank
    return found


def dump_stacks(run: dict, app: Path, tree: Path) -> None:
    for pid, rank in live_ranks(app).items():
        dump = subprocess.check_output([BIN / "py-spy", "dump", "--pid", str(pid)], text=True)
        write(
            tree / "dumps" / f"pyspy_rank{rank}.txt", dump, PODS[rank // run.get("ranks", 1)], app
        )


def watch(run: dict, pods: dict[str, Pod], app: Path, tree: Path) -> None:
    """Wait until the job is over, and do the run's `action` `wait` seconds after its `cue`."""
    deadline = time.monotonic() + DEADLINE_SECONDS
    cue = run.get("cue")
    while time.monotonic() < deadline:
        running = [pod for pod in pods.values() if pod.process.poll() is None]
        if not running:
            return
        if len(running) == 1 < len(pods):
            deadline = min(deadline, time.monotonic() + run.get("linger", 10))
        lines = [line for pod in pods.values() for line in pod.lines]
        lines += [file.read_text() for file in app.glob("logs/**/*.log")]
        if cue and any(cue in line for line in lines):
            cue = None
            time.sleep(run.get("wait", 0))
            match run["action"]:
                case "capture":
                    return
                case "dump":
                    dump_stacks(run, app, tree)
                case "cancel":
                    for pod in running:
                        pod.process.terminate()
        time.sleep(0.1)


def record(name: str, run: dict, source: Path, app: Path, out: Path) -> dict:
    tree = out.parent / "run-trees" / name
    shutil.rmtree(tree, ignore_errors=True)
    shutil.copytree(source, app, dirs_exist_ok=True)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    pods = {}
    for pod in PODS:
        pods[pod] = Pod(command(run, pod, port), app, {"NCCL_HOSTID": pod} | run.get("env", {}))
    try:
        watch(run, pods, app, tree)
        exit_codes = {pod: pods[pod].process.poll() for pod in pods}
        for pod in pods:
            pods[pod].reader.join(0.5)
            write(out / name / f"{pod}.log", "".join(pods[pod].lines), pod, app)
        for file in app.glob("logs/**/*.*"):
            path = file.relative_to(app / "logs")
            write(tree / path, file.read_text(), path.parts[0], app)
        captured = {"captured_at": stamp()} if run.get("action") == "capture" else {}
    finally:
        for pod in pods.values():
            pod.process.kill()
            pod.process.wait()
        for pid in live_ranks(app):
            with suppress(ProcessLookupError):
                os.kill(pid, SIGKILL)
    row = {"id": name, "family": None, "fault": None, "failed": run["truth"]["family"] != "healthy"}
    row |= {"root_pod": None, "root_rank": None, "categories": [], "root_tellable": None, "how": ""}
    return row | run["truth"] | {"exit_codes": exit_codes} | captured


def main() -> None:
    parser = argparse.ArgumentParser(description="Record torchrun jobs with injected faults.")
    parser.add_argument("names", nargs="*", help="the runs to record (default: all)")
    parser.add_argument(
        "--source", type=Path, default=HERE, help="holds runs.toml and its programs"
    )
    parser.add_argument("--truth", type=Path, default=CASES / "runs" / "recorded.jsonl")
    args = parser.parse_args()
    runs = tomllib.loads((args.source / "runs.toml").read_text())
    lines = args.truth.read_text().splitlines() if args.truth.exists() else []
    rows = {row["id"]: row for row in map(json.loads, lines)}
    for name in args.names or runs:
        with tempfile.TemporaryDirectory() as app:
            folder = Path(app).resolve()
            rows[name] = record(name, runs[name], args.source, folder, args.truth.parent)
        args.truth.write_text("".join(f"{json.dumps(row)}\n" for row in rows.values()))
        print(name, rows[name]["exit_codes"], flush=True)


if __name__ == "__main__":
    main()
