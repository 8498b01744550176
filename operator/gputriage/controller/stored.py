"""Reads objects as the API server stores them, whichever release wrote them."""

import json
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, TypeVar

from pydantic import ValidationError

from gputriage.model.base import Metadata, Model, ResourceStatus
from gputriage.model.cluster_result import PendingSummary, PoolResult, UnhealthyNode
from gputriage.model.findings import Finding, UnreadableError
from gputriage.model.reasons import Reason
from gputriage.model.request import RERUN_ANNOTATION, WATCH_LABEL
from gputriage.model.validation import describe_error
from gputriage.redaction import clean

Status = TypeVar("Status", bound=ResourceStatus)


def stored_metadata(body: Mapping[str, Any]) -> Metadata:
    """Without kubectl's copy of the whole object, which would double our memory."""
    metadata = body["metadata"]
    rerun = (metadata.get("annotations") or {}).get(RERUN_ANNOTATION)
    watch = (metadata.get("labels") or {}).get(WATCH_LABEL)
    return Metadata(
        name=metadata["name"],
        namespace=metadata.get("namespace"),
        uid=metadata["uid"],
        generation=metadata["generation"],
        labels={WATCH_LABEL: watch} if watch else None,
        annotations={RERUN_ANNOTATION: rerun} if rerun else None,
    )


def stored_status(body: Mapping[str, Any], kind: type[Status]) -> Status:
    """A status that this release cannot read counts as none, and is written afresh."""
    try:
        return kind.model_validate(_with_shared_parts(body.get("status") or {}))
    except ValidationError:
        return kind()


def _with_shared_parts(status: dict[str, Any]) -> dict[str, Any]:
    """Requests about one cluster store the same findings. After a restart they share one copy."""
    if not (cluster := status.get("cluster")):
        return status
    shared = {
        "pools": [_one_copy(PoolResult, json.dumps(each)) for each in cluster.get("pools", ())],
        "unhealthyNodes": [
            _one_copy(UnhealthyNode, json.dumps(each)) for each in cluster.get("unhealthyNodes", ())
        ],
        "pending": cluster.get("pending")
        and _one_copy(PendingSummary, json.dumps(cluster["pending"])),
    }
    findings = [_one_copy(Finding, json.dumps(each)) for each in status.get("findings", ())]
    return status | {"cluster": cluster | shared, "findings": findings}


@lru_cache(maxsize=2048)
def _one_copy(model: type[Model], text: str) -> Model:
    return model.model_validate_json(text)


def is_newer(seen: Metadata, known: Metadata) -> bool:
    return seen.uid != known.uid or (seen.generation or 0) > (known.generation or 0)


def invalid_spec(error: ValidationError) -> UnreadableError:
    return UnreadableError(Reason.INVALID_SPEC, clean(describe_error(error)))
