"""Lays out the answer of `gputriage logs`."""

from gputriage.cli.logresult import LogsResult
from gputriage.model.job_result import ProgressResult
from gputriage.model.reasons import Verdict
from gputriage.questions.blocks import Block, Headline, section
from gputriage.redaction import clean
from gputriage.rules.wording import count

# Short enough for a whole report to fit a termination message, which holds 4,096 bytes.
_LONGEST_SHOWN_QUOTE = 400


def compose(result: LogsResult, file_count: int) -> list[Block]:
    """Its headline and evidence are a stored format: rules.failure.in_events reads them back."""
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
