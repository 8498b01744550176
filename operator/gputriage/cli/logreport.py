"""Runs the failure and progress rules over local logs, and lays out their answer."""

from collections.abc import Sequence

from gputriage.cli.logfiles import pod_names, read_chunks
from gputriage.model.base import Model
from gputriage.model.findings import Finding, OutputQuote, Quote
from gputriage.model.job_result import FailureResult, ProgressResult
from gputriage.model.reasons import SEVERITY_OF, Rating, Verdict
from gputriage.questions.blocks import Block, Headline, section
from gputriage.redaction import clean
from gputriage.rules.failure import FailureScanner, cause_in_logs
from gputriage.rules.failure.advice import failure_finding
from gputriage.rules.progress import Progress, ProgressScanner
from gputriage.rules.wording import count

# Short enough for a whole report to fit a termination message, which holds 4,096 bytes.
_LONGEST_SHOWN_QUOTE = 400


class LogsResult(Model):
    failure: FailureResult | None = None
    progress: ProgressResult | None = None
    findings: list[Finding] = []


def analyse_files(files: Sequence[str]) -> LogsResult:
    scanners: dict[str, FailureScanner] = {}
    progresses: dict[str, Progress] = {}
    for name, file in zip(pod_names(files), files, strict=True):
        failure, progress = FailureScanner(), ProgressScanner()
        for chunk in read_chunks(file):
            failure.feed(chunk)
            progress.feed(chunk)
        scanners[name], progresses[name] = failure, progress.result()

    findings, failed = [], None
    if cause := cause_in_logs(scanners):
        pod = clean(cause.pod.name) if cause.pod else None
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
    return LogsResult(
        failure=failed,
        progress=_cleaned_progress(best.result),
        findings=list(map(_cleaned, findings)),
    )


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


def _cleaned(finding: Finding) -> Finding:
    evidence = [Quote(source=clean(q.source), text=clean(q.text)) for q in finding.evidence]
    texts = {"subject": clean(finding.subject), "message": clean(finding.message)}
    return finding.model_copy(update={**texts, "evidence": evidence})


def _cleaned_progress(progress: ProgressResult | None) -> ProgressResult | None:
    if progress is None:
        return None
    return progress.model_copy(update={k: clean(v) for k, v in progress if isinstance(v, str)})


def compose(result: LogsResult, file_count: int) -> list[Block]:
    first = result.findings[0] if result.findings else None
    if result.failure and first:
        title = (
            f"{first.reason} ({result.failure.category}, {result.failure.confidence} confidence)"
        )
        headline = Headline(Verdict.FAILED, title, first.message)
    elif first:
        headline = Headline(Verdict.DEGRADED, first.reason, first.message)
    else:
        # Not HEALTHY: a process that is killed leaves no word of it in its log.
        summary = "No error was found. A kill or an eviction shows in the pod's status instead."
        headline = Headline("NO FAILURE", f"in {count(file_count, 'log')}", summary)
    quotes = [f"{q.source}: {q.text}" for f in result.findings for q in f.evidence]
    return [
        headline,
        *section("Evidence", [clean(quote, _LONGEST_SHOWN_QUOTE) for quote in quotes], at_most=5),
        *section("Progress", _progress_lines(result.progress)),
        *section("Also", [finding.message for finding in result.findings[1:]]),
        *section("Next", [finding.next for finding in result.findings if finding.next]),
    ]


def _progress_lines(progress: ProgressResult | None) -> list[str]:
    if progress is None:
        return []
    figures = (
        ("step {}", progress.step),
        ("epoch {}", progress.epoch),
        ("loss {}", progress.loss),
        ("{:.3g} s a step", progress.step_time),
        ("MFU {}", progress.mfu),
        ("learning rate {}", progress.learning_rate),
    )
    line = ", ".join(form.format(value) for form, value in figures if value is not None)
    return [line] if line else []
