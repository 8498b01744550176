"""Reads objects as the API server stores them, whichever release wrote them."""

from collections.abc import Mapping
from typing import Any, TypeVar

from cachetools import LRUCache
from pydantic import ValidationError

from gputriage.model.base import Metadata, Model, ResourceStatus
from gputriage.model.findings import UnreadableError
from gputriage.model.reasons import Reason
from gputriage.model.request import PARENT_LABEL, RERUN_ANNOTATION
from gputriage.model.validation import describe_error
from gputriage.redaction import clean

Status = TypeVar("Status", bound=ResourceStatus)
M = TypeVar("M", bound=Model)

_seen: LRUCache[tuple[type, str], Model] = LRUCache(2048)


def stored_metadata(body: Mapping[str, Any]) -> Metadata:
    """Without kubectl's copy of the whole object, which would double our memory."""
    metadata = body["metadata"]
    rerun = (metadata.get("annotations") or {}).get(RERUN_ANNOTATION)
    parent = (metadata.get("labels") or {}).get(PARENT_LABEL)
    return Metadata(
        name=metadata["name"],
        namespace=metadata.get("namespace"),
        uid=metadata["uid"],
        generation=metadata["generation"],
        labels={PARENT_LABEL: parent} if parent else None,
        annotations={RERUN_ANNOTATION: rerun} if rerun else None,
    )


def stored_status(body: Mapping[str, Any], kind: type[Status]) -> Status:
    """A status that this release cannot read counts as none, and is written afresh."""
    try:
        return _with_shared_parts(kind.model_validate(body.get("status") or {}))
    except ValidationError:
        return kind()


def _with_shared_parts(model: M) -> M:
    """Like requests store like findings, which would otherwise fill the memory after a restart."""
    parts: dict[str, object] = {}
    for name, value in model:
        if isinstance(value, Model):
            parts[name] = _with_shared_parts(value)
        elif value and isinstance(value, list) and isinstance(value[0], Model):
            parts[name] = [
                _seen.setdefault((type(each), each.model_dump_json()), each) for each in value
            ]
    return model.model_copy(update=parts)


def is_newer(seen: Metadata, known: Metadata) -> bool:
    return seen.uid != known.uid or (seen.generation or 0) > (known.generation or 0)


def invalid_spec(error: ValidationError) -> UnreadableError:
    return UnreadableError(Reason.INVALID_SPEC, clean(describe_error(error)))
