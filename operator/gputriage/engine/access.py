"""What a namespace may ask of a backend."""

from collections.abc import Awaitable, Callable

from gputriage.model.backend import AccessRule, DiagnosisBackend
from gputriage.model.findings import UnreadableError
from gputriage.model.grant import EVERY, EVERYTHING, Grant
from gputriage.model.reasons import Reason
from gputriage.questions.answerer import Need


async def grant_for(
    namespace: str | None,
    backend: DiagnosisBackend,
    own_namespace: str | None,
    project_of: Callable[[str], Awaitable[str | None]],
) -> Grant:
    """With no `own_namespace` there is no operator, and the credentials are the asker's own."""
    if own_namespace in (None, namespace):
        return EVERYTHING
    rules = _rules_for(namespace, backend)
    has_own = any(rule.own_project for rule in rules)
    own = await project_of(namespace) if namespace and has_own else None

    def projects(rule: AccessRule) -> list[str]:
        return [*rule.projects, own] if own and rule.own_project else rule.projects

    return Grant(
        cluster=any(rule.cluster for rule in rules),
        projects=frozenset(each for rule in rules for each in projects(rule)),
        log_projects=frozenset(each for rule in rules if rule.logs for each in projects(rule)),
        namespace=namespace,
    )


def may_see_pools(
    namespace: str | None, backend: DiagnosisBackend, own_namespace: str | None
) -> bool:
    """The same as `grant_for(...).cluster`, but with no call to the platform."""
    rules = _rules_for(namespace, backend)
    return own_namespace in (None, namespace) or any(rule.cluster for rule in rules)


def _rules_for(namespace: str | None, backend: DiagnosisBackend) -> list[AccessRule]:
    return [rule for rule in backend.spec.access if {namespace, EVERY} & set(rule.namespaces)]


def require(need: Need, grant: Grant, backend_name: str) -> None:
    if need.is_met_by_wider_grant(grant):
        return
    if need.cluster:
        allowed, what, field = grant.cluster, "the whole cluster", "cluster: true"
    elif need.project == EVERY:
        allowed, what, field = grant.sees_every_project, "every project", "projects"
    elif need.project:
        allowed, what, field = grant.sees(need.project), f"the project {need.project}", "projects"
    else:
        allowed, what, field = bool(grant.projects), "any job", "projects or ownProject"
    if not allowed:
        asker = f"the namespace {grant.namespace}" if grant.namespace else "this asker"
        raise UnreadableError(
            Reason.ACCESS_DENIED,
            f"the backend {backend_name} does not let {asker} see {what}; its administrator can "
            f"grant that with {field} under spec.access",
        )
