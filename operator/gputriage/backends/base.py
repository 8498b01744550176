"""What the engine needs of a platform, and what it gives one."""

import os
from collections import Counter
from collections.abc import Awaitable, Callable, Collection, Mapping
from dataclasses import dataclass, field
from typing import Protocol, TypeVar

from gputriage.model.cluster_evidence import ClusterEvidence, Inspection, PendingWorkload
from gputriage.model.findings import Gap, UnreadableError
from gputriage.model.reasons import Reason
from gputriage.transport.client import Limits

T = TypeVar("T")

# A Secret's decoded keys, or None if it does not exist.
ReadSecret = Callable[[str], Awaitable[Mapping[str, str] | None]]


@dataclass(frozen=True)
class Environment:
    read_secret: ReadSecret
    requests_per_second: float
    limits: Limits = field(default_factory=Limits)
    calls: Counter[str] = field(default_factory=Counter)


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

    async def close(self) -> None: ...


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
