"""What one line of a log says about training."""

from dataclasses import dataclass
from enum import Enum, auto


class Layout(Enum):
    METRICS = auto()
    BAR = auto()
    """A tqdm bar whose label or loss shows that it is training."""
    UNNAMED_BAR = auto()
    """HF Trainer's bars for training and evaluation look the same."""
    KERAS = auto()
    MEGATRON = auto()
    EPOCH = auto()
    """A heading, such as Epoch 3/10."""
    OVERFLOW = auto()
    """A loss scaler skipped a step."""
    PLAN = auto()
    """A line before training that says how many steps there will be."""
    RESUME = auto()
    SUMMARY = auto()
    """HF Trainer's figures for a whole run, which follow its training bar."""


_BARS = (Layout.BAR, Layout.UNNAMED_BAR)


@dataclass(slots=True)
class Readout:
    """Numbers kept as strings are reported as they were printed."""

    layout: Layout
    line: str
    step: int | None = None
    total: int | None = None
    is_global: bool = False
    """The line says that its step counts from the start of the run."""
    epoch: str | None = None
    epochs: int | None = None
    epochs_is_the_last: bool = False
    """`epochs` is the last epoch's number, and not their count, even where they count from 0."""
    loss: str | None = None
    loss_name: str = ""
    noisy: bool = False
    """The loss is of a kind that need not fall: a policy's, an adversary's or an auxiliary one."""
    learning_rate: str | None = None
    mfu: str | None = None
    grad_norm: float | None = None
    loss_scale: float | None = None
    skipped: int = 0
    skipped_so_far: float | None = None
    nan_iterations: int = 0
    batch_size: float | None = None
    seconds: float | None = None
    """Seconds a step, as printed. On a bar it is smoothed."""
    throughput: float | None = None
    """Tokens or samples a second."""
    clock: float | None = None
    """Seconds since any fixed moment."""
    seconds_left: float | None = None
    """The trainer's own estimate for the whole run."""
    follows_restart: bool = False

    @property
    def has_whole_epoch(self) -> bool:
        """HF Trainer's epoch is a fraction, and its steps never count within it."""
        return bool(self.epoch and self.epoch.isdecimal()) and not self.is_from_hf_trainer

    @property
    def is_from_hf_trainer(self) -> bool:
        return "{'loss'" in self.line

    @property
    def is_bar(self) -> bool:
        return self.layout in _BARS
