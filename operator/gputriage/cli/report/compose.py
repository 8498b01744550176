"""What goes into a report, and in which order."""

from gputriage.model.base import format_time
from gputriage.model.findings import Finding
from gputriage.model.reasons import Severity
from gputriage.model.request import DiagnosisRequest
from gputriage.questions.blocks import Block, Footnote, Headline, Report, section
from gputriage.registry import results_in


def compose(request: DiagnosisRequest) -> list[Block]:
    status, name = request.status, request.metadata.name
    if status.verdict is None:
        why = "It is suspended." if request.spec.suspend else "Is the operator running?"
        return [Headline("NO ANSWER", name, f"This request has no answer yet. {why}")]

    blocks: list[Block] = [
        Headline(status.verdict, f"{name}: {status.reason}", status.summary or "")
    ]
    own = next(
        (question.report(status, result) for question, result in results_in(status)), Report([])
    )
    blocks += own.body
    unread = [f"{g.source}: {g.message}" for g in status.gaps if g.message != status.summary]
    blocks += section("Not read", unread)
    blocks += section("Caution", _cautions(request))
    blocks += section("Next", _next_steps(status.findings))
    blocks += own.closing
    if status.as_of:
        blocks.append(
            Footnote(f"A snapshot as of {format_time(status.as_of)}. {own.caveat}".strip())
        )
    return blocks


def _next_steps(findings: list[Finding]) -> list[str]:
    """Only those of the worst severity: they are what to do first."""
    for severity in (Severity.CRITICAL, Severity.WARNING):
        if steps := [f.next for f in findings if f.next and f.severity is severity]:
            return list(dict.fromkeys(steps))[:3]
    return []


def _cautions(request: DiagnosisRequest) -> list[str]:
    status, cautions = request.status, []
    if status.observed_generation < (request.metadata.generation or 0):
        cautions.append("the spec has changed since this answer")
    if request.spec.suspend:
        cautions.append("the request is suspended, so this answer is not renewed")
    if status.failing_since and status.has_answer:
        cautions.append(f"reads have been failing since {format_time(status.failing_since)}")
    return cautions
