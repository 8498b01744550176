"""What goes into a report, and in which order."""

from gputriage.cli.report.blocks import Block, Footnote, Headline, section
from gputriage.cli.report.cluster import cluster_blocks
from gputriage.cli.report.job import closing_blocks, job_blocks
from gputriage.cli.report.watch import watch_blocks
from gputriage.model.base import format_time
from gputriage.model.findings import Finding
from gputriage.model.reasons import Severity
from gputriage.model.request import DiagnosisRequest


def compose(request: DiagnosisRequest) -> list[Block]:
    status, name = request.status, request.metadata.name
    if status.verdict is None:
        why = "It is suspended." if request.spec.suspend else "Is the operator running?"
        return [Headline("NO ANSWER", name, f"This request has no answer yet. {why}")]

    blocks: list[Block] = [
        Headline(status.verdict, f"{name}: {status.reason}", status.summary or "")
    ]
    if status.cluster:
        blocks += cluster_blocks(status, status.cluster)
    if status.job:
        blocks += job_blocks(status, status.job)
    if status.watch:
        blocks += watch_blocks(status, status.watch)
    unread = [f"{g.source}: {g.message}" for g in status.gaps if g.message != status.summary]
    blocks += section("Not read", unread)
    blocks += section("Caution", _cautions(request))
    blocks += section("Next", _next_steps(status.findings))
    if status.job:
        blocks += closing_blocks(status.job)
    if status.as_of:
        caveat = " A bad GPU on a Ready node is not visible." if status.cluster else ""
        blocks.append(Footnote(f"A snapshot as of {format_time(status.as_of)}.{caveat}"))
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
