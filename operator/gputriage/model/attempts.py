"""The part of an answer that lists a job's attempts."""

from enum import StrEnum

from gputriage.model.base import Amount, Model, Timestamp
from gputriage.model.reasons import Confidence, FailureCategory, OrNewer, ReasonCode


class Ending(StrEnum):
    RUNNING = "Running"
    SUCCEEDED = "Succeeded"
    FAILED = "Failed"
    # Killed because a probe failed.
    KILLED = "Killed"
    PREEMPTED = "Preempted"
    EVICTED = "Evicted"
    NODE_LOST = "NodeLost"
    STOPPED = "Stopped"
    UNKNOWN = "Unknown"


INTERRUPTIONS = (Ending.PREEMPTED, Ending.EVICTED, Ending.NODE_LOST)


class Preemptor(Model):
    id: str | None = None
    """The workload's id. The id, name and project are absent if the asker may not see that project.
    """
    name: str | None = None
    """Its name."""
    project: str | None = None
    """Its project, workspace or namespace."""


class AttemptResult(Model):
    number: int
    """Which attempt it is, from 1."""
    started: Timestamp | None = None
    """When it began."""
    ended: Timestamp | None = None
    """When it ended."""
    nodes: list[str] | None = None
    """The nodes that it ran on."""
    gpus: Amount | None = None
    """The GPUs that it held."""
    ending: OrNewer[Ending]
    """Running, Succeeded, Failed, Killed (by a probe), Preempted, Evicted, NodeLost, Stopped or
    Unknown."""
    reason: ReasonCode | None = None
    """The code of what ended it."""
    category: OrNewer[FailureCategory] | None = None
    """The kind of that cause."""
    confidence: Confidence | None = None
    """High if that cause was seen, Low otherwise."""
    message: str | None = None
    """What ended it, in words."""
    pod: str | None = None
    """The pod that ended first."""
    by: Preemptor | None = None
    """The workload that preempted it."""
    first_step: int | None = None
    """The first training step that it printed."""
    last_step: int | None = None
    """The last training step that it printed."""
    last_step_at: Timestamp | None = None
    """When it printed that step."""
    step_time: Amount | None = None
    """Its time per step, in seconds."""
    resumed_from: int | None = None
    """The step that it started after, which is 0 for a fresh start."""
    last_checkpoint: int | None = None
    """The step of the last checkpoint that it saved."""
    lost_steps: int | None = None
    """How many of its steps were not kept."""
    lost_gpu_hours: Amount | None = None
    """The GPU-hours of the lost steps, plus those from the attempt's last step to its end."""
