"""Reads and writes DiagnosisRecords in the operator's namespace."""

import contextlib
import json
import logging
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import AbstractAsyncContextManager
from datetime import datetime

from pydantic import ValidationError

from gputriage.model.base import GROUP, format_time
from gputriage.model.findings import UnreadableError
from gputriage.model.reasons import Reason
from gputriage.model.record import DiagnosisRecord
from gputriage.model.validation import describe_error
from gputriage.records.layout import EXPIRY_ANNOTATION
from gputriage.transport.kube_client import RECORDS, Kube
from gputriage.transport.kube_login import KubeError

log = logging.getLogger(__name__)

# A record can be a few hundred kilobytes.
_PAGE_SIZE = 25


class RecordConflictError(UnreadableError):
    """Someone else has written or deleted the record since it was read."""


class RecordStore:
    """Every method raises UnreadableError, which says what is missing."""

    def __init__(self, connect: Callable[[], AbstractAsyncContextManager[Kube]]) -> None:
        self._connect = connect

    async def list(self, selector: str) -> AsyncIterator[DiagnosisRecord]:
        async with self._connect() as kube:
            with _explained("list", kube):
                bodies = kube.list(RECORDS, kube.namespace, selector=selector, page_size=_PAGE_SIZE)
                async for body in bodies:
                    if record := _parsed(body):
                        yield record

    async def get(self, name: str) -> DiagnosisRecord | None:
        async with self._connect() as kube:
            with _explained("get", kube):
                body = await kube.get(RECORDS, name, kube.namespace)
        return _parsed(body) if body else None

    async def write(self, record: DiagnosisRecord, replaces: str | None) -> str:
        """Returns the new resourceVersion. `replaces` is the one that was read, or None to create."""
        metadata = record.metadata.model_copy(update={"resource_version": replaces})
        body = record.model_copy(update={"metadata": metadata}).to_json()
        async with self._connect() as kube:
            path = RECORDS.path(kube.namespace, metadata.name if replaces else None)
            with _explained("update" if replaces else "create", kube):
                written = await kube.call("PUT" if replaces else "POST", path, body)
        return str(json.loads(written)["metadata"]["resourceVersion"])

    async def delete_expired(self, now: datetime) -> None:
        """Of every backend, including those that have been deleted."""
        async with self._connect() as kube:
            with _explained("delete", kube):
                listed = kube.list(RECORDS, kube.namespace, metadata_only=True)
                for metadata in [each["metadata"] async for each in listed]:
                    expires = (metadata.get("annotations") or {}).get(EXPIRY_ANNOTATION)
                    if expires and expires <= format_time(now):
                        await kube.delete(RECORDS, metadata)


def _parsed(body: object) -> DiagnosisRecord | None:
    try:
        return DiagnosisRecord.model_validate(body)
    except ValidationError as error:
        log.warning("a DiagnosisRecord is left out: %s", describe_error(error))
        return None


@contextlib.contextmanager
def _explained(verb: str, kube: Kube) -> Iterator[None]:
    resource = f"{RECORDS.plural}.{GROUP}"
    try:
        yield
    except KubeError as error:
        if error.status == 409 or (error.status == 404 and verb == "update"):
            raise RecordConflictError(Reason.EVIDENCE_MISSING, str(error)) from None
        if error.status == 404:
            message = f"the CRD {resource} is not installed; run kubectl apply -f crds/"
            raise UnreadableError(Reason.EVIDENCE_MISSING, message) from None
        if error.status == 403:
            message = f"the right to {verb} {resource} in {kube.namespace} is missing"
            raise UnreadableError(Reason.PERMISSION_DENIED, message) from None
        raise UnreadableError(Reason.BACKEND_UNREACHABLE, str(error)) from None
