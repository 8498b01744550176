"""Child requests: one-shot requests that each keep the evidence about one subject of an answer."""

import hashlib
from collections.abc import Mapping
from typing import Any

from gputriage.model.base import API_VERSION
from gputriage.model.request import PARENT_LABEL, DiagnosisRequest
from gputriage.model.status import RequestStatus
from gputriage.questions.answerer import Child
from gputriage.registry import results_in


def missing_children(parent: DiagnosisRequest, status: RequestStatus) -> dict[str, dict[str, Any]]:
    """The manifests of the children that the answer needs and does not have yet, by identity."""
    return {
        child.identity: _manifest(parent, child)
        for question, result in results_in(status)
        for child in question.answerer.children(question.target(parent.spec), result)
    }


def with_children(status: RequestStatus, names: Mapping[str, str]) -> RequestStatus:
    updated = {q.key: q.answerer.with_children(result, names) for q, result in results_in(status)}
    return status.model_copy(update=updated)


def _manifest(parent: DiagnosisRequest, child: Child) -> dict[str, Any]:
    """A child lives in its parent's namespace, and so has the same rights.

    Its name is deterministic, so that a retry cannot create it twice.
    """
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
