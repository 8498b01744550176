"""A small DDP job over NCCL. One rank meets the fault that the arguments name, at step 30."""

import logging
import os
import signal
import sys
import time
from datetime import timedelta
from pathlib import Path

import torch
import torch.distributed as dist
from torch import nn

FAULT_STEP = 30
GIB = 2**30


def meet(fault: str) -> None:
    match fault:
        case "oom":
            torch.empty(200 * GIB, dtype=torch.uint8, device="cuda")
        case "caught-oom":
            try:
                torch.empty(200 * GIB, dtype=torch.uint8, device="cuda")
            except torch.OutOfMemoryError:
                logging.exception("the activation cache does not fit, so it is turned off")
        case "stall":
            time.sleep(600)
        case "kill":
            os.kill(os.getpid(), signal.SIGKILL)


def main() -> None:
    fault, faulty_rank = sys.argv[1], int(sys.argv[2])
    rank = int(os.environ["RANK"])
    Path(f"rank{rank}-{os.getpid()}.pid").touch()
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(levelname)s %(message)s")
    torch.cuda.set_device(0)
    dist.init_process_group("nccl", timeout=timedelta(seconds=20))
    layers = nn.Sequential(nn.Embedding(1000, 64), nn.Linear(64, 1000)).cuda()
    model = nn.parallel.DistributedDataParallel(layers)
    optimizer = torch.optim.AdamW(model.parameters(), lr=3e-3)
    for step in range(1, 61):
        if (step, rank) == (FAULT_STEP, faulty_rank):
            meet(fault)
        tokens = torch.randint(1000, (256,), device="cuda")
        loss = nn.functional.cross_entropy(model(tokens), tokens)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        if step % 5 == 0:
            logging.info("step %d/60 loss %.4f", step, loss.item())
    dist.destroy_process_group()
    logging.info("training finished")


main()
