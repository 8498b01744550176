"""Runs the failure and progress rules over local logs."""

from collections.abc import Iterable, Mapping, Sequence

from gputriage.cli.logfiles import pod_names, read_chunks
from gputriage.cli.logresult import LogsResult, cleaned
from gputriage.model.findings import Finding, OutputQuote
from gputriage.model.job_result import FailureResult, ProgressResult
from gputriage.model.reasons import SEVERITY_OF, Rating
from gputriage.rules.failure import FailureScanner, cause_in_logs
from gputriage.rules.failure.advice import failure_finding
from gputriage.rules.progress import Progress, ProgressScanner


def analyse_files(files: Sequence[str]) -> LogsResult:
    return analyse(dict(zip(pod_names(files), map(read_chunks, files), strict=True)))


def analyse(logs: Mapping[str, Iterable[str]]) -> LogsResult:
    """Each pod's log, in chunks of whole lines."""
    scanners: dict[str, FailureScanner] = {}
    progresses: dict[str, Progress] = {}
    for name, chunks in logs.items():
        failure, progress = FailureScanner(), ProgressScanner()
        for chunk in chunks:
            failure.feed(chunk)
            progress.feed(chunk)
        scanners[name], progresses[name] = failure, progress.result()

    findings, failed = [], None
    if cause := cause_in_logs(scanners):
        pod = cause.pod.name if cause.pod else None
        failed = FailureResult(category=cause.category, confidence=cause.confidence, pod=pod)
        findings.append(failure_finding(cause, f"pod/{pod}" if pod else "job"))
    name, best = max(sorted(progresses.items()), key=lambda entry: _how_telling(entry[1]))
    if severity := SEVERITY_OF.get(best.rating):
        findings.append(
            Finding(
                reason=best.reason,
                severity=severity,
                subject=f"pod/{name}",
                message=best.message,
                evidence=[OutputQuote(source=f"log {name}", text=text) for text in best.quotes],
            )
        )
    return cleaned(LogsResult(failure=failed, progress=best.result, findings=findings))


def _how_telling(progress: Progress) -> tuple[object, ...]:
    """An alarm first, and then the log that reports the most: often only one rank prints a loss."""
    result = progress.result or ProgressResult()
    return (
        progress.rating is Rating.CRITICAL,
        progress.rating is Rating.WARNING,
        result.loss is not None,
        progress.result is not None,
        result.step or 0,
    )
