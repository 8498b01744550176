"""Whether a workload is proved never to start as it is written. Every question asks here.

An object that is missing is no proof. A claim, a ConfigMap or a queue may be applied a moment after
the workload, which then starts.
"""

from gputriage import lazy_re
from gputriage.model.reasons import PendingClass, Reason
from gputriage.rules.waiting import inferred, never_fits, reported
from gputriage.rules.waiting.case import Case
from gputriage.rules.waiting.fit import Fit
from gputriage.rules.waiting.obstacles import Obstacle
from gputriage.rules.wording import count

_BEYOND_ITS_LIMITS = (Reason.OVER_QUOTA, Reason.REQUEST_TOO_LARGE, Reason.PLACEMENT_MISMATCH)
# Admission also fails on timeouts, and while a new ResourceQuota is being counted.
_A_POLICYS_REFUSAL = lazy_re.compile(r"forbidden: (?!status unknown)|denied the request|is invalid")


def proof_of_never(case: Case, *, is_a_gang: bool = False) -> Obstacle | None:
    """`is_a_gang` is for a platform that does not show whether the pods must start together."""
    if beyond_a_quota := next((o for o in reported.failed_checks(case) if not o.passes), None):
        return beyond_a_quota
    if case.standing and (block := inferred.permanent_block(case)) and _is_final(block):
        return block
    if not case.may_get_a_node and (no_place := suits_no_node(case, is_a_gang=is_a_gang)):
        return no_place
    is_shown_in_full = case.outlook and Fit.UNKNOWN not in case.fits
    return inferred.component_uninstalled(case) or (
        inferred.no_such_scheduler(case) if is_shown_in_full else None
    )


def _is_final(block: Obstacle) -> bool:
    if block.reason is Reason.POLICY_DENIED:
        return any(_A_POLICYS_REFUSAL.search(quote.text) for quote in block.quotes)
    return block.reason in _BEYOND_ITS_LIMITS


def suits_no_node(case: Case, *, is_a_gang: bool) -> Obstacle | None:
    """Why the present nodes could not take it even if they were empty."""
    index, standing = case.waiting.index, case.standing
    if index is None:
        return None
    if case.outlook:
        return never_fits.why_never(
            case.outlook, index.nodes, standing.placed_pods if standing else 0
        )
    if standing:
        return None
    # The platform shows only the GPUs of its pods and nodes.
    pods = case.workload.pods or ()
    size = max((pod.gpus or 0 for pod in pods), default=0)
    found = [
        _too_large(
            pool, [n.gpus for n in index.free[pool].counted], size, len(pods) if is_a_gang else 1
        )
        for pool in case.waiting.fits
    ]
    return found[0] if found and all(found) else None


def _too_large(pool: str, node_sizes: list[int], size: float, pods: int) -> Obstacle | None:
    # A pool with no GPUs may be scaled to zero, and nothing shows the size of its nodes.
    if not (size and any(node_sizes)):
        return None
    places = sum(int(each / size + 1e-9) for each in node_sizes)
    if places >= pods:
        return None
    facts = f"{count(size, 'GPU')} in one pod; the largest node in {pool} has {max(node_sizes)}"
    if places:
        facts = f"{pods} pods of {count(size, 'GPU')} at once; even when empty, "
        facts += f"the nodes in {pool} hold {places}"
    step = f"{never_fits.WILL_NOT_HELP}Ask for fewer or smaller pods"
    return Obstacle(PendingClass.SPEC, Reason.REQUEST_TOO_LARGE, f"it needs {facts}", step=step)
