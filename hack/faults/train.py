"""A tiny DDP job on gloo. `--fault NAME:RANK:STEP` calls FAULTS[NAME] on that rank at that step."""

import argparse
import atexit
import logging
import os
import signal
import subprocess
import sys
import threading
import time
from datetime import timedelta
from pathlib import Path

import torch
import torch.distributed as dist
from torch.utils.data import DataLoader, Dataset

STEPS = 12
BATCH = 4
RANK = int(os.environ["RANK"])
log = logging.getLogger("train")


def upload_metrics():
    raise ConnectionResetError(104, "Connection reset by peer")


def report_metrics():
    try:
        upload_metrics()
    except OSError:
        log.exception("metrics upload failed")


def fit_batch():
    for size in (2**48, 2**10):
        try:
            return torch.empty(size)
        except RuntimeError:
            log.exception("out of memory, retrying with a smaller micro-batch")
    return None


def upload_at_exit():
    def flush():
        threading.main_thread().join()
        upload_metrics()

    threading.Thread(target=flush, name="uploader").start()
    atexit.register(Path("cache/run.lock").unlink)


def project():
    return torch.ones(4, 24) @ torch.ones(16, 8)


def read_config():
    # torch's hook writes a traceback in one piece. Python's writes it bit by bit, so two can mix.
    sys.excepthook = sys.__excepthook__
    time.sleep(1 - time.time() % 1)
    return logging.Formatter(style="json")


def decode_image():
    raise OSError("image file is truncated (17 bytes not processed)")


def skip_sample():
    try:
        decode_image()
    except OSError:
        log.warning("skipping a sample", exc_info=True)


def check_labels():
    labels = torch.tensor([0, 1, 7])
    assert labels.max() < 4


def save_on_sigterm():
    def save(*_):
        log.warning("saving a checkpoint before exit")
        torch.save({}, "checkpoints/last.pt")

    signal.signal(signal.SIGTERM, save)


def wait_for_shard():
    while not Path("shard.ready").exists():
        time.sleep(1)


FAULTS = {
    "caught": report_metrics,
    "caught-oom": fit_batch,
    "at-exit": upload_at_exit,
    "reset": upload_metrics,
    "shape": project,
    "shredded": read_config,
    "truncated": decode_image,
    "skip-sample": skip_sample,
    "command": lambda: subprocess.run(["false"], check=True),
    "assert": check_labels,
    "abort": os.abort,
    "exit": lambda: sys.exit(3),
    "kill": lambda: signal.raise_signal(signal.SIGKILL),
    "terminate": lambda: signal.raise_signal(signal.SIGTERM),
    "kill-launcher": lambda: os.kill(os.getppid(), signal.SIGKILL),
    "clean-up": save_on_sigterm,
    "stall": wait_for_shard,
}


def run_hooks(hooks, step):
    for hook in hooks:
        name, rank, at = hook.split(":")
        if rank in (str(RANK), "all") and int(at) == step:
            FAULTS[name]()


class Samples(Dataset):
    def __init__(self, hooks):
        self.hooks = hooks

    def __len__(self):
        return STEPS * BATCH

    def __getitem__(self, index):
        run_hooks(self.hooks, index / BATCH)
        features = torch.randn(16)
        return features, features[:4].argmax()


def train(args):
    model = torch.nn.parallel.DistributedDataParallel(torch.nn.Linear(16, 4))
    optimizer = torch.optim.SGD(model.parameters(), lr=0.2)
    loader = DataLoader(Samples(args.loader_fault), BATCH, num_workers=int(bool(args.loader_fault)))
    if args.steps == "tqdm" and RANK == 0:
        from tqdm import tqdm

        loader = tqdm(loader, desc="Epoch 0")
    # Files, not TORCHELASTIC_RESTART_COUNT, which leaves out restarts that a peer caused.
    restarted = len(list(Path().glob(f"rank{RANK}.*.pid"))) > 1
    for step, (features, labels) in enumerate(loader):
        run_hooks(args.restart_fault if restarted else args.fault, step)
        if args.steps == "before":
            log.info("rank %d starting step %d/%d", RANK, step, STEPS)
        if args.monitored_barrier:
            dist.monitored_barrier(timeout=timedelta(seconds=8))
        loss = torch.nn.functional.cross_entropy(model(features), labels)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        if args.steps == "print" or (args.steps == "print-first" and RANK == 0):
            print(f"step {step}/{STEPS} loss {loss.item():.4f}")
        elif args.steps == "all" or (args.steps == "first" and RANK == 0):
            log.info("step %d/%d loss %.4f", step, STEPS, loss.item())
        time.sleep(0.25)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    for flag in ("--fault", "--loader-fault", "--restart-fault"):
        parser.add_argument(flag, action="append", default=[])
    styles = ["first", "all", "before", "print", "print-first", "tqdm"]
    parser.add_argument("--steps", choices=styles, default="first")
    parser.add_argument("--no-last-words", action="store_true")
    parser.add_argument("--timeout", type=int, default=20)
    parser.add_argument("--monitored-barrier", action="store_true")
    args = parser.parse_args()
    level = logging.WARNING if args.steps == "tqdm" else logging.INFO
    logging.basicConfig(level=level, format="%(asctime)s %(levelname)s %(name)s: %(message)s")
    Path(f"rank{RANK}.{os.getpid()}.pid").touch()
    dist.init_process_group("gloo", timeout=timedelta(seconds=args.timeout))
    log.info("rank %d of %d initialised", RANK, dist.get_world_size())
    train(args)
    dist.barrier()
    if RANK == 0 and not args.no_last_words:
        log.info("training finished")
    dist.destroy_process_group()


if __name__ == "__main__":
    main()
