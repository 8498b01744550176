"""The engine that the operator and the command line both run."""

import asyncio
import logging
import traceback
from collections import Counter, defaultdict
from collections.abc import Awaitable, Callable, Collection, Mapping
from typing import Self

from gputriage.backends.base import Environment, PodSource, ReadSecret
from gputriage.backends.kubernetes.backend import KubernetesBackend
from gputriage.engine.connection import LONGEST_READ_SECONDS, Connection
from gputriage.engine.finish import finish
from gputriage.model.backend import DiagnosisBackend
from gputriage.model.findings import UnreadableError
from gputriage.model.grant import EVERYTHING, Grant
from gputriage.model.reasons import Reason
from gputriage.model.request import RequestSpec
from gputriage.model.status import Diagnosis
from gputriage.model.watch_result import WatchResult
from gputriage.redaction import clean
from gputriage.transport.client import Limits
from gputriage.transport.sharing import SHARE_SECONDS, Shared

log = logging.getLogger(__name__)

# Short enough that a rotated Secret is used at once, long enough to spare the API server.
_SECRET_SHARE_SECONDS = 1.0


class Engine:
    def __init__(
        self,
        read_secret: ReadSecret,
        limits: Limits | None = None,
        share_seconds: float = SHARE_SECONDS,
    ) -> None:
        self._read_secret_now = read_secret
        self._limits = limits or Limits()
        self._share_seconds = share_seconds
        self._secrets: Shared[Mapping[str, str] | None] = Shared(
            min(share_seconds, _SECRET_SHARE_SECONDS)
        )
        self._connections: dict[str, Connection] = {}
        self._retiring: dict[asyncio.Task[None], Connection] = {}
        # Looks a backend up by name, for logsBackend.
        self.find_backend: Callable[[str], Awaitable[DiagnosisBackend]] | None = None
        # Calls made, by backend and outcome.
        self.calls: dict[str, Counter[str]] = defaultdict(Counter)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        connections = [*self._connections.values(), *self._retiring.values()]
        for task in self._retiring:
            task.cancel()
        await asyncio.gather(*(c.close() for c in connections), self._secrets.close())

    async def diagnose(
        self,
        backend: DiagnosisBackend,
        spec: RequestSpec,
        grant: Grant = EVERYTHING,
        not_before: float = 0,
        earlier: WatchResult | None = None,
    ) -> Diagnosis:
        """Never raises: what goes wrong is an UNKNOWN verdict.

        With `not_before`, no evidence read before that monotonic time is used. A watch
        needs its `earlier` result, to take up each problem only once.
        """
        try:
            connection = self._connect(backend)
            if spec.job:
                return await connection.diagnose_job(spec.job, grant, not_before)
            if spec.watch:
                return await connection.diagnose_watch(
                    spec, grant, earlier or WatchResult(), not_before
                )
            return await connection.diagnose_cluster(spec.target, grant, not_before)
        except Exception as error:
            secrets = self._secrets_of(backend)
            return finish(Diagnosis.unknown(_named(error, secrets)), secrets)

    async def probe(self, backend: DiagnosisBackend) -> tuple[Reason, str]:
        """Whether the platform answers to the backend's credentials, and a sentence about it."""
        try:
            reason, message = Reason.CONNECTED, await self._connect(backend).probe()
        except Exception as error:
            named = _named(error, self._secrets_of(backend))
            reason, message = named.reason, named.message
        return reason, clean(message, secrets=self._secrets_of(backend))

    def forget(self, backend_name: str) -> None:
        self.calls.pop(backend_name, None)
        self._retire(backend_name)

    def _connect(self, backend: DiagnosisBackend) -> Connection:
        name, spec = backend.metadata.name, backend.spec
        known = self._connections.get(name)
        if known is None or (known.spec is not spec and known.spec != spec):
            self._retire(name)
            environment = Environment(
                self._read_secret,
                spec.requests_per_second,
                self._limits,
                self.calls[name],
                self._pod_source,
            )
            self._connections[name] = Connection(spec, environment, self._share_seconds)
        return self._connections[name]

    async def _pod_source(self, name: str) -> PodSource:
        found = await self.find_backend(name) if self.find_backend else None
        backend = self._connect(found).backend if found and found.spec.kubernetes else None
        if not isinstance(backend, KubernetesBackend):
            message = f"logsBackend must name a kubernetes backend, and {name} is not one"
            raise UnreadableError(Reason.INVALID_SPEC, message)
        return backend.jobs

    def _retire(self, name: str) -> None:
        async def close_once_idle(connection: Connection) -> None:
            await asyncio.sleep(2 * LONGEST_READ_SECONDS)
            await connection.close()

        if connection := self._connections.pop(name, None):
            task = asyncio.create_task(close_once_idle(connection))
            self._retiring[task] = connection
            task.add_done_callback(self._retiring.pop)

    async def _read_secret(self, name: str) -> Mapping[str, str] | None:
        async def read() -> Mapping[str, str] | None:
            return await self._read_secret_now(name)

        return await self._secrets.get(name, read)

    def _secrets_of(self, backend: DiagnosisBackend) -> Collection[str]:
        connection = self._connections.get(backend.metadata.name)
        return connection.backend.secrets if connection else ()


def _named(error: Exception, secrets: Collection[str]) -> UnreadableError:
    if isinstance(error, UnreadableError):
        return error
    trace = "".join(traceback.format_exception(error, limit=-8))
    log.error("a diagnosis crashed: %s", clean(trace, 4000, secrets))
    return UnreadableError(
        Reason.INTERNAL_ERROR,
        f"gputriage failed with {type(error).__name__}; its log has the trace",
    )
