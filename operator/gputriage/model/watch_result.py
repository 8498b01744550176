"""The part of a status that describes a watched set of jobs."""

from enum import StrEnum

from gputriage.model.base import Model, Timestamp
from gputriage.model.reasons import Confidence, FailureCategory, OrNewer, ReasonCode, Verdict


class ProblemKind(StrEnum):
    """Most pressing first."""

    SERVER_DOWN = "ServerDown"
    HUNG = "Hung"
    NEVER_STARTED = "NeverStarted"
    FAILED = "Failed"
    ROLLOUT_STUCK = "RolloutStuck"
    CRASH_LOOPING = "CrashLooping"
    STARTUP_SLOW = "StartupSlow"
    QUEUED_TOO_LONG = "QueuedTooLong"


class Problem(Model):
    id: str
    """The job's id."""
    name: str
    """Its name."""
    project: str | None = None
    """Its project, workspace or namespace."""
    kind: OrNewer[ProblemKind]
    """ServerDown, Hung, NeverStarted, Failed, RolloutStuck, CrashLooping, StartupSlow or QueuedTooLong."""
    verdict: Verdict
    """The job's verdict."""
    reason: ReasonCode
    """The code of its cause."""
    message: str
    """The cause in a sentence."""
    since: Timestamp
    """When the problem began. For a hang, to within hangThreshold of when it was noticed."""
    node: str | None = None
    """The node on which a failure began."""
    category: OrNewer[FailureCategory] | None = None
    """The kind of a failure's first cause."""
    confidence: Confidence | None = None
    """High if that cause was seen."""
    request: str | None = None
    """The child DiagnosisRequest that keeps the evidence."""

    @property
    def key(self) -> tuple[str, str, int]:
        return (self.id, self.kind, int(self.since.timestamp()))


class DeletedFailure(Model):
    id: str
    """The id that the job had."""
    name: str
    """Its name."""
    project: str | None = None
    """Its project, workspace or namespace."""
    reason: ReasonCode
    """The code of its cause."""
    ended: Timestamp
    """When it failed."""
    node: str | None = None
    """The node on which the failure began."""


class HangCoverage(Model):
    eligible: int
    """Running jobs that are old enough to be hung."""
    covered: int
    """How many of them have been checked."""
    oldest_check_seconds: int | None = None
    """How long ago the least recent of those checks was."""
    worst_case_seconds: int
    """How long one round of checks over all of them takes."""


class WatchResult(Model):
    total: int | None = None
    """Jobs that match. The counts are absent while the jobs cannot be listed."""
    queued: int | None = None
    """Not running yet."""
    running: int | None = None
    """Running, hung ones included."""
    down: int | None = None
    """How many of the running are servers that are down. Absent if none."""
    succeeded: int | None = None
    """Finished well."""
    failed: int | None = None
    """Failed."""
    stopped: int | None = None
    """Stopped by someone."""
    dead: int | None = None
    """Unfinished jobs that are hung, never started or scheduler suspects. Waiting jobs are
    classified only while nothing else shows that the batch is alive.
    """
    unchecked: int | None = None
    """Running jobs that are old enough to be hung, and could not be checked. Absent if none."""
    problems: list[Problem] = []
    """The problems that were diagnosed, each with a child request."""
    problem_counts: dict[str, int] = {}
    """The number of problems of each kind. When there are many, this counts more than are listed.
    """
    deleted_failures: list[DeletedFailure] | None = None
    """Jobs that failed and have since been deleted, newest first, from the operator's records.
    They are in no count, and do not affect the verdict.
    """
    hang_check: HangCoverage | None = None
    """How many of the running jobs the rotating check for hangs has covered."""

    @property
    def was_dead(self) -> bool:
        return bool(self.dead) and self.dead == (self.queued or 0) + (self.running or 0)
