"""Whether a waiting workload is proved never to start as it is written.

The proofs are those of a dry run's Never, but for objects that are missing. A claim, a ConfigMap or
a queue may be applied a moment after the workload, which then starts.
"""

from gputriage import lazy_re
from gputriage.model.reasons import PendingClass, Reason
from gputriage.rules.waiting import inferred, reported
from gputriage.rules.waiting.case import Case
from gputriage.rules.waiting.fit import Fit
from gputriage.rules.waiting.obstacles import Obstacle

_BEYOND_ITS_LIMITS = (Reason.OVER_QUOTA, Reason.REQUEST_TOO_LARGE, Reason.PLACEMENT_MISMATCH)
# Admission also fails on timeouts, and while a new ResourceQuota is being counted.
_A_POLICYS_REFUSAL = lazy_re.compile(r"forbidden: (?!status unknown)|denied the request|is invalid")


def is_permanent(case: Case) -> bool:
    if any(not each.passes for each in reported.failed_checks(case)):
        return True
    if case.standing and (block := inferred.permanent_block(case)) and _is_final(block):
        return True
    if inferred.component_uninstalled(case):
        return True
    if case.outlook and Fit.UNKNOWN not in case.fits:
        has_no_place = inferred.impossible(case) is not None and not _may_get_a_node(case)
        return has_no_place or inferred.no_such_scheduler(case) is not None
    return _is_larger_than_every_node(case) and not _may_get_a_node(case)


def _is_final(block: Obstacle) -> bool:
    if block.reason is Reason.POLICY_DENIED:
        return any(_A_POLICYS_REFUSAL.search(quote.text) for quote in block.quotes)
    return block.reason in _BEYOND_ITS_LIMITS


def _may_get_a_node(case: Case) -> bool:
    """An autoscaler may add a suitable node, unless it has said that it has none."""
    assert case.waiting.index
    if said := next((each for each in case.statements if each.reading.hypothetical), None):
        return said.reading.pending_class is not PendingClass.SPEC
    return case.waiting.index.capacity.can_grow


def _is_larger_than_every_node(case: Case) -> bool:
    """For a platform that shows only the GPUs of its pods and nodes."""
    index = case.waiting.index
    if index is None or case.standing or not case.waiting.fits:
        return False
    largest_pod = max((pod.gpus or 0 for pod in case.workload.pods or ()), default=0)
    pools = [index.free[name].nodes for name in case.waiting.fits]
    # A pool with no GPUs may be scaled to zero, and nothing shows the size of its nodes.
    return all(0 < max((node.gpus for node in nodes), default=0) < largest_pod for nodes in pools)
