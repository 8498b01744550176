"""Runs the engine here, on the user's own credentials."""

from dataclasses import dataclass, replace
from typing import Any

from pydantic import ValidationError

from gputriage.backends.base import Backend, Clock, Environment, utc_now
from gputriage.cli.asking.inquiry import Inquiry
from gputriage.cli.asking.place import Place
from gputriage.cli.exits import CommandError
from gputriage.cli.manifests import Manifests, load_backends
from gputriage.controller.kube import BACKENDS
from gputriage.engine import Engine
from gputriage.engine.core import OpenBackend
from gputriage.model.backend import BackendSpec, DiagnosisBackend
from gputriage.model.reasons import Reason
from gputriage.model.request import ANSWERED_BY_ANNOTATION, DiagnosisRequest
from gputriage.model.validation import describe_error
from gputriage.questions.words import DEFAULT_BACKEND
from gputriage.registry import open_backend, platform_named
from gputriage.transport.kube_login import KubeError

# One question makes few calls, and someone is waiting for it.
_THE_CLUSTER = {"kubernetes": {"poolLabel": "auto"}, "requestsPerSecond": 200}


@dataclass(frozen=True)
class Local:
    place: Place
    manifests: Manifests
    backend: DiagnosisBackend

    @property
    def is_native(self) -> bool:
        return platform_named(self.backend.spec.platform).is_native

    def open(self, spec: BackendSpec, environment: Environment) -> Backend:
        return open_backend(spec, replace(environment, log_in=self.place.log_in))

    def engine(self, clock: Clock = utc_now, opener: OpenBackend | None = None) -> Engine:
        return Engine(
            self.manifests.read_secret,
            find_backend=self.manifests.find_backend,
            clock=clock,
            open_backend=opener or self.open,
        )

    async def usual_project(self) -> str | None:
        return await self.place.namespace_in_use() if self.is_native else self.place.namespace

    async def requests(self, inquiry: Inquiry) -> list[DiagnosisRequest]:
        name, project = self.backend.metadata.name, await self.usual_project()
        if requests := inquiry.requests(name, project, is_native=self.is_native):
            return [each.annotated({ANSWERED_BY_ANNOTATION: "local"}) for each in requests]
        raise CommandError(f"the backend {name} has jobs alone; type job/{inquiry.words.name}")


async def first_found(engine: Engine, requests: list[DiagnosisRequest]) -> DiagnosisRequest:
    answers = []
    for request in requests:
        answers.append(request.model_copy(update={"status": (await engine.ask(request)).status}))
        if answers[-1].status.reason != Reason.JOB_NOT_FOUND:
            return answers[-1]
    return answers[0]


async def local_at(place: Place) -> Local:
    manifests = load_backends(place.files) if place.files else Manifests()
    if place.files:
        backend = _chosen(manifests, place)
    elif place.backend:
        backend = await _stored(place, place.backend)
    else:
        backend = _backend(DEFAULT_BACKEND, _THE_CLUSTER)
    name = backend.metadata.name
    if place.pool_label is not None:
        if backend.spec.kubernetes is None:
            raise CommandError(f"the backend {name} has pools of its own; leave out --pool-label")
        spec = backend.spec.to_json()
        spec["kubernetes"]["poolLabel"] = place.pool_label
        backend = _backend(name, spec)
    if place.prometheus is not None:
        # The credentials and headers of another address are not sent to this one.
        labels = backend.spec.prometheus.match_labels if backend.spec.prometheus else {}
        prometheus = {"url": place.prometheus, "matchLabels": labels}
        backend = _backend(name, backend.spec.to_json() | {"prometheus": prometheus})
    if backend.spec.runai and (logs := backend.spec.runai.logs_backend):
        manifests.backends.setdefault(logs, _backend(logs, _THE_CLUSTER))
    manifests.backends[name] = backend
    return Local(place, manifests, backend)


def _backend(name: str, spec: dict[str, Any]) -> DiagnosisBackend:
    try:
        return DiagnosisBackend.model_validate({"metadata": {"name": name}, "spec": spec})
    except ValidationError as error:
        raise CommandError(f"the backend {name}: {describe_error(error)}") from None


def _chosen(manifests: Manifests, place: Place) -> DiagnosisBackend:
    backends = manifests.backends
    if place.backend_name in backends:
        return backends[place.backend_name]
    if len(backends) == 1 and not place.backend:
        return next(iter(backends.values()))
    raise CommandError(f"give --backend one of those in the files: {', '.join(backends)}")


async def _stored(place: Place, name: str) -> DiagnosisBackend:
    advice = "to ask it with your own credentials, give it with -f"
    try:
        async with place.kube() as kube:
            body = await kube.get(BACKENDS, name)
    except KubeError as error:
        raise CommandError(f"cannot read the backend {name}: {error}; {advice}") from None
    if body is None:
        raise CommandError(f"the cluster has no DiagnosisBackend named {name}; {advice}")
    # Its Secret is the operator's. Without one, the caller's environment is used.
    for part in body["spec"].values():
        if isinstance(part, dict):
            part.pop("secretName", None)
    return _backend(name, body["spec"])
