"""Folders of logs and no cluster. Most are real runs from tests/cases, with an injected fault."""

import contextlib
import re
import shutil

from hack.cluster import ROOT
from tests.manual.terminal import Terminal

PAGES = ("docs/logs.md", "docs/hangs.md", "docs/progress.md")

_CASES = ROOT / "tests/cases"
_FOLDERS = {
    "logs": "runs/nccl-oom",
    "hung": "runs/nccl-timeout",
    "stalled": "run-trees/hang-log-dir",
}
_TIME_LIMIT = (
    "slurmstepd: error: *** JOB 4102 ON gpu-07 CANCELLED AT 2026-03-04T08:00:12 "
    "DUE TO TIME LIMIT ***\n"
)


def _training(last):
    steps = range(10, last + 1, 10)
    return "".join(f"step {step}/5000 loss {2 + 50 / (step + 20):.3f}\n" for step in steps)


@contextlib.contextmanager
def stage(folder):
    for name, case in _FOLDERS.items():
        shutil.copytree(_CASES / case, folder / name)
    slurm = folder / "slurm"
    slurm.mkdir()
    shutil.copy(_CASES / "trainers/h01-single/slurm-4101.out", slurm)
    (slurm / "slurm-4102.out").write_text(_training(1590) + _TIME_LIMIT)
    # This run was recorded with the timestamps of kubectl, which Slurm does not add.
    crashed = (_CASES / "trainers/t03/worker-0.log").read_text("utf-8")
    (slurm / "slurm-4103.out").write_text(re.sub(r"(?m)^\S+Z ", "", crashed), "utf-8")
    diverged = "".join(f"step {step}/5000 loss nan\n" for step in range(1210, 1250, 10))
    (folder / "train.log").write_text(_training(1200) + diverged)
    yield Terminal(folder)
