"""The backends, requests and Secrets in the files given with `-f`."""

import base64
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from pydantic import ValidationError

from gputriage.cli.documents import read_documents
from gputriage.cli.exits import CommandError
from gputriage.model.backend import DiagnosisBackend
from gputriage.model.base import API_VERSION, GROUP, Metadata, Model
from gputriage.model.findings import backend_not_found
from gputriage.model.request import RERUN_ANNOTATION, DiagnosisRequest
from gputriage.model.validation import describe_error

M = TypeVar("M", bound=Model)

_SUFFIXES = (".yaml", ".yml", ".json")
_TOP_LEVEL_FIELDS = {"apiVersion", "kind", "metadata", "spec", "status"}


class _Secret(Model):
    metadata: Metadata
    data: dict[str, str] | None = None
    string_data: dict[str, str] | None = None


@dataclass
class Manifests:
    backends: dict[str, DiagnosisBackend] = field(default_factory=dict)
    requests: list[DiagnosisRequest] = field(default_factory=list)
    secrets: dict[str, dict[str, str]] = field(default_factory=dict)

    async def read_secret(self, name: str) -> Mapping[str, str] | None:
        return self.secrets.get(name)

    async def find_backend(self, name: str) -> DiagnosisBackend:
        if name not in self.backends:
            raise backend_not_found(name)
        return self.backends[name]


def load_manifests(names: Sequence[str]) -> Manifests:
    files = [file for name in names for file in _expand(name)]
    manifests = manifests_of({file: read_documents(file) for file in files})
    if not manifests.requests:
        raise CommandError(f"{', '.join(names)}: holds no DiagnosisRequest; add one")
    return manifests


def read_files(name: str) -> dict[str, list[Any]]:
    """The documents of a file, or of each file in a folder."""
    return {file: read_documents(file) for file in _expand(name)}


def backends_in(files: Mapping[str, Iterable[Any]]) -> Manifests:
    """Loads the backends and Secrets. Requests in the files are validated, but not run."""
    manifests = Manifests()
    for file, documents in files.items():
        for number, document in enumerate(documents, start=1):
            _add(manifests, document, file, number)
    return manifests


def manifests_of(files: Mapping[str, Iterable[Any]]) -> Manifests:
    manifests = Manifests()
    origins: list[str] = []
    for file, documents in files.items():
        for number, document in enumerate(documents, start=1):
            origin = _add(manifests, document, file, number)
            origins += [origin] * (len(manifests.requests) - len(origins))
    for origin, request in zip(origins, manifests.requests, strict=True):
        if request.spec.backend not in manifests.backends:
            raise CommandError(
                f"{origin}: spec.backend: no DiagnosisBackend named {request.spec.backend} is in "
                "the files; add it with another -f"
            )
    return manifests


def _expand(name: str) -> list[str]:
    if name == "-" or not Path(name).is_dir():
        return [name]
    files = (file for file in Path(name).iterdir() if not file.name.startswith("."))
    return sorted(str(file) for file in files if file.suffix.lower() in _SUFFIXES)


def _add(manifests: Manifests, document: Any, file: str, number: int) -> str:
    """Adds one object, and returns its file, kind and name for use in error messages."""
    if not isinstance(document, dict) or not isinstance(document.get("kind"), str):
        raise CommandError(f"{file}: object {number}: kind: is required; add it")
    kind, metadata = document["kind"], document.get("metadata")
    metadata = metadata if isinstance(metadata, dict) else {}
    name = metadata.get("name") or metadata.get("generateName")
    origin = f"{file}: {kind} {name or number}"
    kept = {"namespace": metadata.get("namespace"), "name": name}
    annotations = metadata.get("annotations")
    if isinstance(annotations, dict) and RERUN_ANNOTATION in annotations:
        kept["annotations"] = {RERUN_ANNOTATION: str(annotations[RERUN_ANNOTATION])}
    # A stored status is not an input, and other annotations may hold a copy of a Secret.
    body = {**document, "metadata": {k: v for k, v in kept.items() if v is not None}, "status": {}}

    if kind == "DiagnosisRequest":
        manifests.requests.append(_resource(DiagnosisRequest, body, origin))
    elif kind == "DiagnosisBackend":
        backend = _resource(DiagnosisBackend, body, origin)
        manifests.backends[backend.metadata.name] = backend
    elif kind == "Secret":
        secret = _validated(_Secret, body, origin)
        manifests.secrets[secret.metadata.name] = _decoded(secret, origin)
    elif str(document.get("apiVersion", GROUP)).startswith(GROUP) or _is_misspelt(kind):
        raise CommandError(f"{origin}: kind: must be DiagnosisRequest, DiagnosisBackend or Secret")
    return origin


def _is_misspelt(kind: str) -> bool:
    """One of our kinds but for case, width or punctuation. Objects of other kinds are passed over."""
    return _letters(kind) in ("diagnosisrequest", "diagnosisbackend", "secret")


def is_of_kind(document: Any, kind: str) -> bool:
    """A misspelt kind counts, so that loading it gives the error that says so."""
    return isinstance(document, dict) and _letters(str(document.get("kind"))) == kind.lower()


def _letters(kind: str) -> str:
    letters = "".join(filter(str.isalpha, unicodedata.normalize("NFKC", kind)))
    return letters.lower().removesuffix("s")


def _resource(model: type[M], body: dict[str, Any], origin: str) -> M:
    if body.get("apiVersion", API_VERSION) != API_VERSION:
        raise CommandError(f"{origin}: apiVersion: must be {API_VERSION}")
    if stray := sorted(map(str, body.keys() - _TOP_LEVEL_FIELDS)):
        raise CommandError(f"{origin}: {stray[0]}: unknown field; should it be under spec?")
    return _validated(
        model, {key: value for key, value in body.items() if value is not None}, origin
    )


def _validated(model: type[M], body: dict[str, Any], origin: str) -> M:
    try:
        return model.model_validate(body, by_name=False, by_alias=True)
    except ValidationError as error:
        raise CommandError(f"{origin}: {describe_error(error, model)}") from None


def _decoded(secret: _Secret, origin: str) -> dict[str, str]:
    values = {}
    for key, encoded in (secret.data or {}).items():
        try:
            values[key] = base64.b64decode("".join(encoded.split()), validate=True).decode()
        except ValueError:
            raise CommandError(
                f"{origin}: data.{key}: is not base64 text; encode it, or use stringData"
            ) from None
    return values | (secret.string_data or {})
