"""Advice on a failed job, for users who have no login on its nodes."""

from gputriage import lazy_re
from gputriage.evidence.cluster import Managed
from gputriage.model.findings import Finding
from gputriage.model.reasons import FailureCategory

_NEEDS_A_LOGIN = lazy_re.compile(r"kernel log|kubelet|dcgmi|on the node")


def without_a_login(finding: Finding, category: FailureCategory, managed: Managed) -> Finding:
    if category is FailureCategory.HARDWARE:
        return finding.model_copy(update={"next": managed.if_suspect})
    if finding.next and _NEEDS_A_LOGIN.search(finding.next):
        referral = f"For what is on the node, give {managed.support} the job's id."
        own = "Read the full logs." if category is FailureCategory.UNKNOWN else finding.next
        return finding.model_copy(update={"next": f"{own} {referral}"})
    return finding
