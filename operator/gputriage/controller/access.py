"""What a namespace may ask of a backend."""

from gputriage.model.backend import DiagnosisBackend
from gputriage.model.findings import UnreadableError
from gputriage.model.grant import EVERY, EVERYTHING, Grant
from gputriage.model.reasons import Reason
from gputriage.model.request import DiagnosisRequest


def grant_for(request: DiagnosisRequest, backend: DiagnosisBackend, own_namespace: str) -> Grant:
    namespace = request.metadata.namespace
    if namespace == own_namespace:
        return EVERYTHING
    rules = [r for r in backend.spec.access if namespace in r.namespaces or EVERY in r.namespaces]
    return Grant(
        cluster=any(rule.cluster for rule in rules),
        projects=frozenset(project for rule in rules for project in rule.projects),
        log_projects=frozenset(project for rule in rules if rule.logs for project in rule.projects),
    )


def refusal(request: DiagnosisRequest, grant: Grant) -> UnreadableError | None:
    """Which jobs the asker sees is left to the engine, so that a refusal reveals none of them."""
    if request.spec.is_about_the_cluster:
        allowed, what, field = grant.cluster, "the whole cluster", "cluster: true"
    elif request.spec.watch and (project := request.spec.watch.project):
        # An empty watch would read as HEALTHY.
        allowed, what, field = grant.sees(project), f"the project {project}", "projects"
    else:
        allowed, what, field = bool(grant.projects), "any job", "projects"
    if allowed:
        return None
    return UnreadableError(
        Reason.ACCESS_DENIED,
        f"the backend {request.spec.backend} does not let the namespace "
        f"{request.metadata.namespace} see {what}; its administrator can grant that with {field} "
        "under spec.access",
    )
