"""The part of a status that says what happened over some days, and what it cost."""

from enum import StrEnum

from pydantic import Field

from gputriage.model.base import Amount, Model, Timestamp
from gputriage.model.reasons import FailureCategory, OrNewer, ReasonCode, Verdict


class ProjectFate(StrEnum):
    DELETED = "Deleted"
    REPLACED = "Replaced"


class HistoryHours(Model):
    held: Amount
    """The GPU-hours that were kept from others."""
    lost: Amount
    """How many of them were lost. If no checkpoint of a failed job was seen, all count as lost."""
    idle: Amount | None = None
    """How many of them were idle. Absent if utilisation was not read."""


class ProjectLoss(Model):
    reason: ReasonCode
    """The code of what ended the attempts."""
    gpu_hours: Amount
    """The GPU-hours that the project lost to it."""


class ProjectHistory(Model):
    name: str
    """The project, workspace or namespace."""
    fate: OrNewer[ProjectFate] | None = None
    """Deleted, or Replaced if a later project has its name. Absent while the project exists."""
    jobs: int
    """The jobs that ended, and those that are unfinished."""
    failed: int
    """The jobs that failed."""
    interrupted: int
    """The jobs that were preempted, were evicted or lost a node."""
    gpu_hours: HistoryHours
    """The GPU-hours that its jobs held, lost and left idle."""
    lost_to: list[ProjectLoss] = []
    """Its five costliest causes, most GPU-hours first."""


class CauseHistory(Model):
    reason: ReasonCode
    """The code of what ended the attempts."""
    category: OrNewer[FailureCategory]
    """The kind of that cause."""
    title: str
    """The cause in words."""
    jobs: int
    """The jobs that it struck."""
    attempts: int
    """The attempts that it ended."""
    gpu_hours: Amount
    """The GPU-hours lost to it."""


class IncidentHistory(Model):
    subject: str
    """The pool or node, such as pool/a100 or node/gpu-7."""
    verdict: OrNewer[Verdict]
    """STUCK for a pool, and FAILED for a node."""
    reason: ReasonCode
    """A reason code."""
    started: Timestamp
    """When it began."""
    ended: Timestamp | None = None
    """When it ended. Absent while it lasts."""
    waiting: int | None = None
    """The most workloads that waited in the pool at one time."""


class JobHistory(Model):
    id: str
    """The platform's id for the job."""
    name: str
    """Its name."""
    project: str
    """Its project, workspace or namespace."""
    ended: Timestamp | None = None
    """When it ended. Absent if it had not when it was last diagnosed."""
    verdict: OrNewer[Verdict]
    """Its verdict at that time."""
    reason: ReasonCode
    """The code of what ended its costliest attempt."""
    gpu_hours: HistoryHours
    """What it held and lost in its whole life, which may have begun before `from`."""
    next: str | None = None
    """The command that shows its diagnosis."""


class HistoryResult(Model):
    from_: Timestamp = Field(alias="from")
    """The start of the time that the figures cover."""
    to: Timestamp
    """The end of that time."""
    gpu_hours: HistoryHours
    """The sum over all projects, including any that the list leaves out."""
    projects: list[ProjectHistory] = []
    """The projects that ran GPU jobs, most GPU-hours lost first."""
    causes: list[CauseHistory] = []
    """What ended attempts badly, most GPU-hours lost first."""
    incidents: list[IncidentHistory] | None = None
    """The times when a pool was STUCK or a node FAILED. Ongoing ones come first, then the newest.
    Absent if the asker may not see the cluster, or if there are no records.
    """
    jobs: list[JobHistory] = []
    """The jobs that lost the most."""
