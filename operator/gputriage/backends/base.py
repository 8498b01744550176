"""What the engine needs of a platform, and what it gives one."""

import os
from collections import Counter
from collections.abc import Awaitable, Callable, Collection, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Protocol, TypeVar

from gputriage.model.cluster_evidence import ClusterEvidence, Inspection, Message, PendingWorkload
from gputriage.model.findings import Gap, UnreadableError, backend_not_found
from gputriage.model.job_evidence import Job, JobPod, QueueEvidence, SanityPhase, Usage
from gputriage.model.reasons import Reason
from gputriage.transport.client import Limits

T = TypeVar("T")

# A Secret's decoded keys, or None if it does not exist.
ReadSecret = Callable[[str], Awaitable[Mapping[str, str] | None]]


class NotFoundError(UnreadableError):
    """HTTP 404, which some callers expect."""


class PodSource(Protocol):
    """Kubernetes' view of the pods behind another platform's jobs."""

    async def describe_pods(self, namespace: str, names: Collection[str]) -> list[JobPod]: ...

    async def read_pod_log(
        self, namespace: str, pod: JobPod, lines: int, since: datetime | None
    ) -> tuple[str, ...]: ...


async def _no_pod_source(name: str) -> PodSource:
    raise backend_not_found(name)


@dataclass(frozen=True)
class Environment:
    read_secret: ReadSecret
    requests_per_second: float
    limits: Limits = field(default_factory=Limits)
    calls: Counter[str] = field(default_factory=Counter)
    # By the name of a kubernetes backend.
    pod_source: Callable[[str], Awaitable[PodSource]] = field(
        default_factory=lambda: _no_pod_source
    )


class Backend(Protocol):
    """Methods raise UnreadableError when they have nothing to give."""

    @property
    def secrets(self) -> Collection[str]:
        """The credentials in use, so that they can be masked should the platform echo them."""

    async def probe(self) -> str:
        """Log in, and say in a sentence what was reached."""

    async def read_cluster(self) -> ClusterEvidence: ...

    async def inspect(self, workload: PendingWorkload) -> Inspection: ...

    async def read_pins(self, workload: PendingWorkload) -> tuple[str, ...]:
        """The placement constraints in the workload's spec, in words."""

    @property
    def jobs(self) -> "JobSource": ...

    async def close(self) -> None: ...


class JobSource(Protocol):
    """Each method is one or a few calls. The engine decides which are needed."""

    async def get(self, job_id: str) -> Job | None:
        """The job with its pods, or None if it does not exist."""

    async def find(self, name: str, project: str) -> list[Job]:
        """Jobs with exactly this name, perhaps without pods. An empty project is the default."""

    async def list_jobs(self, project: str, finished_after: datetime) -> list[Job]:
        """Every unfinished job, and those that finished after the time, without pods."""

    async def read_queue(self, job: Job) -> QueueEvidence:
        """Never raises: what cannot be read is a gap in it."""

    async def read_events(self, job: Job, pod: JobPod | None, limit: int) -> tuple[Message, ...]:
        """The pod's newest events, or with no pod the job's. Oldest first."""

    async def read_log(
        self, job: Job, pod: JobPod, lines: int, since: datetime | None = None
    ) -> tuple[str, ...]:
        """The last lines of a pod's log, oldest first; with `since`, only those written after."""

    async def read_sanity_check(self, job: Job) -> tuple[SanityPhase, ...]: ...

    async def read_usage(self, job: Job, start: datetime, end: datetime) -> Usage: ...


async def or_gap(read: Awaitable[T], source: str, gaps: list[Gap]) -> T | None:
    """For evidence that an answer can do without."""
    try:
        return await read
    except UnreadableError as error:
        gaps.append(error.as_gap(source))
        return None


async def read_credentials(
    read_secret: ReadSecret,
    secret_name: str,
    variables: Mapping[str, str],
    optional: Collection[str] = (),
) -> dict[str, str]:
    """Each key of `variables`, from the Secret if one is named, else from its variable."""
    if secret_name:
        secret = await read_secret(secret_name)
        if secret is None:
            raise UnreadableError(
                Reason.AUTHENTICATION_FAILED, f"the Secret {secret_name} does not exist"
            )
    else:
        secret = {key: os.environ.get(variable, "") for key, variable in variables.items()}

    # `echo value | base64` leaves a newline, and some editors a byte order mark.
    values = {key: secret.get(key, "").strip("\ufeff \t\r\n") for key in variables}
    if missing := [key for key, value in values.items() if not value and key not in optional]:
        raise UnreadableError(
            Reason.AUTHENTICATION_FAILED,
            f"the Secret {secret_name} has no value for {' and '.join(missing)}"
            if secret_name
            else f"no credentials: set secretName, or {' and '.join(variables[k] for k in missing)}",
        )
    return values
