"""What a namespace may ask of a backend."""

from gputriage.model.backend import DiagnosisBackend
from gputriage.model.findings import UnreadableError
from gputriage.model.grant import EVERY, EVERYTHING, Grant
from gputriage.model.reasons import Reason
from gputriage.questions.base import Need


def grant_for(namespace: str | None, backend: DiagnosisBackend, own_namespace: str | None) -> Grant:
    """With no `own_namespace` there is no operator, and the credentials are the asker's own."""
    if own_namespace in (None, namespace):
        return EVERYTHING
    rules = [r for r in backend.spec.access if namespace in r.namespaces or EVERY in r.namespaces]
    return Grant(
        cluster=any(rule.cluster for rule in rules),
        projects=frozenset(project for rule in rules for project in rule.projects),
        log_projects=frozenset(project for rule in rules if rule.logs for project in rule.projects),
        namespace=namespace,
    )


def require(need: Need, grant: Grant, backend_name: str) -> None:
    if need.cluster:
        allowed, what, field = grant.cluster, "the whole cluster", "cluster: true"
    elif need.project:
        allowed, what, field = grant.sees(need.project), f"the project {need.project}", "projects"
    else:
        allowed, what, field = bool(grant.projects), "any job", "projects"
    if not allowed:
        asker = f"the namespace {grant.namespace}" if grant.namespace else "this asker"
        raise UnreadableError(
            Reason.ACCESS_DENIED,
            f"the backend {backend_name} does not let {asker} see {what}; its administrator can "
            f"grant that with {field} under spec.access",
        )
