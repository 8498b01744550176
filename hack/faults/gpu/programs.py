"""GPU programs that run without a launcher. The argument names the function to run."""

import logging
import subprocess
import sys
import traceback

GIB = 2**30


def fine_tune(batch: int, vocabulary: int, **options) -> None:
    import torch
    from transformers import GPT2Config, GPT2LMHeadModel, Trainer, TrainingArguments

    model = GPT2LMHeadModel(GPT2Config(vocab_size=50_257, n_layer=2, n_embd=64, n_head=2))
    rows = torch.randint(vocabulary, (2048, 1024))
    arguments = TrainingArguments(
        "out", per_device_train_batch_size=batch, max_steps=12, logging_steps=2, **options
    )
    data = [{"input_ids": row, "labels": row} for row in rows]
    Trainer(model, arguments, train_dataset=data).train()


def trainer_oom() -> None:
    fine_tune(batch=1024, vocabulary=50_257)


def trainer_finds_batch() -> None:
    import transformers

    transformers.logging.set_verbosity_debug()
    fine_tune(batch=256, vocabulary=50_257, auto_find_batch_size=True)


def trainer_bad_token() -> None:
    fine_tune(batch=1, vocabulary=50_300)


def lightning(scratch_gib_a_sample: float, tune: bool) -> None:
    import lightning.pytorch as pl
    import torch
    from lightning.pytorch.tuner import Tuner

    class Model(pl.LightningModule):
        def __init__(self):
            super().__init__()
            self.layer, self.batch_size = torch.nn.Linear(8, 1), 2

        def training_step(self, batch, index):
            size = len(batch) * scratch_gib_a_sample * (1 if tune else index)
            torch.empty(int(size * GIB), dtype=torch.uint8, device="cuda")
            return self.layer(batch).square().mean()

        def train_dataloader(self):
            return torch.utils.data.DataLoader(torch.randn(512, 8), batch_size=self.batch_size)

        def configure_optimizers(self):
            return torch.optim.SGD(self.parameters(), 0.01)

    model, trainer = Model(), pl.Trainer(max_epochs=2, accelerator="gpu")
    if tune:
        Tuner(trainer).scale_batch_size(model)
    trainer.fit(model)


def lightning_finds_batch() -> None:
    lightning(4, tune=True)


def lightning_oom() -> None:
    lightning(2, tune=False)


def jax_solve(sizes: list[int], catch: bool) -> None:
    import jax.numpy as jnp

    for size in sizes:
        try:
            total = float(jnp.ones((size, size)).cumsum(0).sum())
        except Exception:
            if not catch:
                raise
            traceback.print_exc()
            print(f"grid {size} is too large, trying the next")
        else:
            print(f"grid {size}: energy {total:.3e}")


def jax_oom() -> None:
    jax_solve([1000, 2000, 200_000], catch=False)


def jax_shrinks() -> None:
    jax_solve([200_000, 2000, 1000], catch=True)


def cupy_oom() -> None:
    import cupy

    tiles = []
    for tile in range(20):
        tiles.append(cupy.empty(9 * GIB, dtype="uint8"))
        print(f"tile {tile} is on the device")


def triton_too_large() -> None:
    import torch
    import triton
    import triton.language as tl

    globals()["tl"] = tl  # Triton looks a kernel's names up among the globals.

    @triton.jit
    def square(source, target, size: tl.constexpr):
        cells = tl.arange(0, 64)[:, None] * size + tl.arange(0, size)[None, :]
        left, right = tl.load(source + cells), tl.load(source + cells + 64)
        tl.store(target + tl.arange(0, 64), tl.sum(tl.dot(left, tl.trans(right)), 0))

    matrix = torch.ones(128, 1024, device="cuda", dtype=torch.float16)
    square[(1,)](matrix, matrix.float(), 1024)


def spawned_rank(rank: int) -> None:
    import torch
    import torch.distributed as dist

    dist.init_process_group("nccl", "file:///tmp/spawn-store", rank=rank, world_size=2)
    dist.all_reduce(torch.ones(1, device="cuda:0"))


def spawn_shares_a_gpu() -> None:
    import torch.multiprocessing

    torch.multiprocessing.spawn(spawned_rank, nprocs=2)


def embed(shards: int) -> None:
    import torch

    for shard in range(shards):
        norm = torch.randn(4096, 4096, device="cuda").norm().item()
        print(f"shard {shard}: wrote 4096 vectors, norm {norm:.2f}", flush=True)


def probe_crashes() -> None:
    """A child process tries the largest cache, and its crash only picks the smaller one."""
    probe = "import torch; torch.empty(200 * 2**30, dtype=torch.uint8, device='cuda')"
    is_large = subprocess.run([sys.executable, "-c", probe], check=False).returncode == 0
    print(f"cache: {'200' if is_large else '20'} GiB", flush=True)
    embed(40)


def skips_long_inputs() -> None:
    import torch

    logging.basicConfig(level=logging.INFO)
    for number, length in enumerate([512, 2048, 300_000, 1024, 400_000]):
        try:
            scores = torch.empty(length, length, device="cuda")
        except torch.OutOfMemoryError:
            logging.exception("document %d is skipped", number)
        else:
            logging.info("document %d: %d scores", number, scores.numel())
    logging.info("wrote results.jsonl")


def sweep_point() -> None:
    import torch

    width = int(sys.argv[2])
    print(f"width {width} on {torch.cuda.get_device_name()}", flush=True)
    weights = torch.randn(width, width, device="cuda")
    for tolerance in range(1, 9):
        print(f"tolerance 1e-{tolerance}: residual {weights.std().item() / tolerance:.5f}")


if __name__ == "__main__":
    globals()[sys.argv[1]]()
