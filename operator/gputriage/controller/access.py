"""What a namespace may ask of a backend."""

from gputriage.model.backend import DiagnosisBackend
from gputriage.model.findings import UnreadableError
from gputriage.model.reasons import Reason
from gputriage.model.request import DiagnosisRequest


def refusal(
    request: DiagnosisRequest, backend: DiagnosisBackend, own_namespace: str
) -> UnreadableError | None:
    namespace = request.metadata.namespace
    rules = [r for r in backend.spec.access if namespace in r.namespaces or "*" in r.namespaces]
    if namespace == own_namespace or any(rule.cluster for rule in rules):
        return None
    return UnreadableError(
        Reason.ACCESS_DENIED,
        f"the backend {backend.metadata.name} does not let the namespace {namespace} see the "
        "whole cluster; its administrator can grant that with cluster: true under spec.access",
    )
