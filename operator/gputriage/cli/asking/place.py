"""The cluster, namespace and backend that the command-line flags name."""

import contextlib
from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass, field

from gputriage.cli.given_files import GivenFiles
from gputriage.cli.report.pasting import Flags
from gputriage.questions.words import DEFAULT_BACKEND
from gputriage.transport.kube_client import Kube, connect_with
from gputriage.transport.kube_login import Impersonation, KubeLogin, log_in


@dataclass
class Place:
    kubeconfig: str | None = None
    context: str | None = None
    # The value of -n, or None if it was not given.
    namespace: str | None = None
    backend: str | None = None
    files: GivenFiles = field(default_factory=GivenFiles)
    pool_label: str | None = None
    prometheus: str | None = None
    as_user: str | None = None
    as_groups: Sequence[str] = ()
    as_uid: str | None = None
    _login: KubeLogin | None = field(default=None, init=False)

    @property
    def backend_name(self) -> str:
        return self.backend or DEFAULT_BACKEND

    @property
    def describes_a_backend(self) -> bool:
        """Whether flags override the backend's settings, which only a local answer can honour."""
        overrides = (self.files.backends, self.pool_label, self.prometheus)
        return any(each is not None for each in overrides)

    @property
    def flags(self) -> Flags:
        cluster = [("--kubeconfig", self.kubeconfig), ("--context", self.context)]
        cluster += [("--as", self.as_user), ("--as-uid", self.as_uid)]
        cluster += [("--as-group", each) for each in self.as_groups]
        ours = [("--pool-label", self.pool_label), ("--prometheus", self.prometheus)]
        ours += [("-f", each) for each in self.files.backend_files]
        return Flags(
            tuple(word for flag, value in cluster if value for word in (flag, value)),
            tuple(word for flag, value in ours if value for word in (flag, value)),
        )

    async def log_in(self) -> KubeLogin:
        """Logs in only once, since a credential plugin may prompt."""
        acting_as = Impersonation(self.as_user or "", self.as_uid or "", self.as_groups)
        self._login = self._login or await log_in(self.kubeconfig, self.context, acting_as)
        return self._login

    async def namespace_in_use(self) -> str:
        return self.namespace or (await self.log_in()).namespace

    @contextlib.asynccontextmanager
    async def kube(self, namespace: str | None = None) -> AsyncIterator[Kube]:
        async with connect_with(await self.log_in(), namespace or self.namespace) as kube:
            yield kube
