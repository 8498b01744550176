"""Keeps other tenants' names out of a job's answer."""

import re

from gputriage.model.findings import Finding
from gputriage.model.status import Diagnosis

_PREEMPTOR = re.compile(
    r"((?:preempted|reclaimed|evicted) (?:by|for) )(?:[a-z-]{1,20} ){0,4}?"
    r"""["'<]?(?:[-.\w]{1,253}/[-.\w]{1,253}|(?<=pod )[-.\w]{1,253}|(?<=workload )[-.\w]{1,253})["'>]?""",
    re.IGNORECASE,
)


def without_other_jobs(diagnosis: Diagnosis) -> Diagnosis:
    """A scheduler names the workload that it preempted for, which may be another tenant's."""

    def masked(text: str) -> str:
        return _PREEMPTOR.sub(r"\1another workload", text)

    def masked_finding(finding: Finding) -> Finding:
        quotes = [q.model_copy(update={"text": masked(q.text)}) for q in finding.evidence]
        return finding.model_copy(update={"evidence": quotes, "message": masked(finding.message)})

    findings = [masked_finding(each) for each in diagnosis.findings]
    return diagnosis.model_copy(update={"findings": findings, "summary": masked(diagnosis.summary)})
