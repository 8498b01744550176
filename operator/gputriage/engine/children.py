"""The one-shot requests that an answer calls for, each to keep the evidence about one subject."""

import hashlib
from collections.abc import Mapping
from typing import Any

from gputriage.model.base import API_VERSION
from gputriage.model.request import PARENT_LABEL, DiagnosisRequest
from gputriage.model.status import RequestStatus
from gputriage.questions.base import Child
from gputriage.registry import results_in


def missing_children(parent: DiagnosisRequest, status: RequestStatus) -> dict[str, dict[str, Any]]:
    """Their manifests, by identity."""
    return {
        child.identity: _manifest(parent, child)
        for question, result in results_in(status)
        for child in question.children(question.target(parent.spec), result)
    }


def with_children(status: RequestStatus, names: Mapping[str, str]) -> RequestStatus:
    updated = {q.key: q.with_children(result, names) for q, result in results_in(status)}
    return status.model_copy(update=updated)


def _manifest(parent: DiagnosisRequest, child: Child) -> dict[str, Any]:
    """In its parent's namespace, and so with its rights. The name is the same on every attempt."""
    metadata = parent.metadata
    suffix = hashlib.sha256(f"{metadata.uid}|{child.identity}".encode()).hexdigest()[:10]
    kind = {"apiVersion": API_VERSION, "kind": parent.kind}
    owner = {"name": metadata.name, "uid": metadata.uid, "controller": True}
    return {
        **kind,
        "metadata": {
            "name": f"{metadata.name[:52].rstrip('.-')}-{suffix}",
            "namespace": metadata.namespace,
            "labels": {PARENT_LABEL: metadata.name[:63].rstrip(".-")},
            "ownerReferences": [kind | owner],
        },
        "spec": child.spec.model_copy(update={"backend": parent.spec.backend}).to_json(),
    }
