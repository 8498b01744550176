"""The answer of `gputriage logs`, and its cleaning of secrets and control characters."""

from gputriage.model.base import Model
from gputriage.model.findings import Finding, Quote
from gputriage.model.job_result import FailureResult, ProgressResult
from gputriage.redaction import clean


class LogsResult(Model):
    failure: FailureResult | None = None
    progress: ProgressResult | None = None
    findings: list[Finding] = []


def cleaned(result: LogsResult) -> LogsResult:
    failure, progress = result.failure, result.progress
    if failure and failure.pod:
        failure = failure.model_copy(update={"pod": clean(failure.pod)})
    if progress:
        texts = {name: clean(value) for name, value in progress if isinstance(value, str)}
        progress = progress.model_copy(update=texts)
    findings = list(map(_cleaned_finding, result.findings))
    return LogsResult(failure=failure, progress=progress, findings=findings)


def _cleaned_finding(finding: Finding) -> Finding:
    evidence = [Quote(source=clean(q.source), text=clean(q.text)) for q in finding.evidence]
    texts = {"subject": clean(finding.subject), "message": clean(finding.message)}
    return finding.model_copy(update={**texts, "evidence": evidence})
