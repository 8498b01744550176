"""The answer of a dry run."""

from enum import StrEnum

from gputriage.model.base import Amount, Model
from gputriage.model.job_result import Demand, QueueResult, RunningWorkload
from gputriage.model.reasons import OrNewer


class FitOutcome(StrEnum):
    NOW = "Now"
    WAIT = "Wait"
    NEVER = "Never"


class PoolOffer(Model):
    name: str
    """The pool's name."""
    gpus: int
    """Its GPUs."""
    free_gpus: int | None = None
    """The free GPUs on nodes that accept work. Absent if they could not be read."""
    largest_pod: int | None = None
    """The most GPUs that one pod could get now."""
    quota_left: Amount | None = None
    """The GPUs that the project's quota still allows there. Absent if no quota applies."""
    waiting: int | None = None
    """How many workloads wait for the pool, of every project."""
    note: str | None = None
    """What else a pod needs to run there, or what keeps it from running."""


class FitResult(Model):
    project: str | None = None
    """The project that was asked about."""
    workload: str | None = None
    """The manifest's kind and name, or the size that was asked for."""
    demand: Demand | None = None
    """What it asks for, once admission has made its pods."""
    outcome: OrNewer[FitOutcome] | None = None
    """Now, Wait or Never. Absent if no size was asked for."""
    pool: str | None = None
    """The pool in which it would start, or for which it would wait."""
    queue: QueueResult | None = None
    """Its quota checks and, if it would wait, its place in line and what is in its way."""
    preempts: list[RunningWorkload] | None = None
    """The workloads that it would preempt in order to start now."""
    not_checked: list[str] | None = None
    """What could still hold it up, and was not checked."""
    pools: list[PoolOffer] | None = None
    """With no size asked for: what would start now in each pool."""
