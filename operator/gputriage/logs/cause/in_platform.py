"""What the platform's own words show: events, statuses and reason codes."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from gputriage import lazy_re
from gputriage.evidence.jobs import JobPod
from gputriage.evidence.messages import Message
from gputriage.logs.cause.candidate import ROLE_ORDER, Candidate
from gputriage.logs.parse.catalogue import (
    CAUSES,
    Code,
    Signature,
    SignatureRole,
    match_platform,
    signatures,
)
from gputriage.logs.parse.lines import is_exception
from gputriage.model.findings import OutputQuote, Quote
from gputriage.rules.messages.names import without_name

_LONGEST = 4000
# The runtime's reasons for a container that ran. With any other, the message is the platform's.
_PLAIN_EXITS = ("Error", "Completed", "OOMKilled")
_STARTED = lazy_re.compile(
    r"(?i)started container|container started|^started$|\b(?:job|pod)\b.{0,80} is running"
)
_PULLED = lazy_re.compile(r"(?i)successfully pulled|already present on machine")
_PLACED = lazy_re.compile(r"(?i)successfully assigned|pulling image")
_NODE_BACK = lazy_re.compile(r"(?i)cancelling deletion of pod|status is now: nodeready")
# A stored format: pods leave the text of `gputriage logs`, of any release, as termination messages.
_OWN_REPORT = lazy_re.compile(
    r"((?:FAILED|UNRESOLVED) +(?P<reason>\w+) \(\w+, (?P<confidence>High|Low) confidence\))"
)
_OWN_EVIDENCE = lazy_re.compile(r"Evidence +log \S{1,253}:((?:.|\n +(?! |log \S+:))+)")


@lru_cache(maxsize=512)
def _signature_in(text: str) -> Signature | None:
    # The pods of one job mostly have the same events.
    return match_platform(" ".join(text.encode(errors="replace").decode().split()))


def in_statement(
    source: str, code: str, text: str = "", *, may_hold_output: bool = True, job_name: str = ""
) -> Candidate | None:
    """The text says more than the code, so it wins unless it explains less."""
    text = text[:_LONGEST]
    parts = (without_name(text, job_name), code[:_LONGEST])
    found = [each for part in parts if part and (each := _signature_in(part))]
    if not found or found[0].role is SignatureRole.NOISE:
        return None
    # A gang's other pods are evicted under the same code, and only their text tells.
    signature = found[0] if found[0].role is SignatureRole.FALLOUT else max(found, key=_precedence)
    if found[-1].decisive and found[-1].category is not signature.category:
        signature = found[-1]
    kind = OutputQuote if text and may_hold_output else Quote
    quote = kind(source=source, text=": ".join(filter(None, (code, text)))[:_LONGEST])
    return Candidate(signature, signature.role, (quote,))


def _precedence(signature: Signature) -> int:
    is_ranked = signature.role not in (SignatureRole.NOISE, SignatureRole.CONTEXT)
    return ROLE_ORDER.index(signature.role) if is_ranked else -1


def in_events(
    events: Sequence[Message], source: str, has_run: bool, job_name: str
) -> Iterator[Candidate]:
    """Leaves out what a pod got over: a slow start, or a node that came back."""
    if all(event.time for event in events):
        events = sorted(events, key=lambda event: event.time.timestamp() if event.time else 0)
    last = {
        pattern: max((i for i, e in enumerate(events) if pattern.search(e.text[:400])), default=-1)
        for pattern in (_STARTED, _PULLED, _PLACED, _NODE_BACK)
    }
    for index, event in enumerate(events):
        candidate = in_statement(
            source, event.code, event.text, may_hold_output=event.may_hold_output, job_name=job_name
        )
        if candidate is None:
            continue
        signature = candidate.signature
        got_past = max(last[_STARTED], last[_PULLED] if "pull" in event.text.lower() else -1)
        if signature.reason in (Code.UNSCHEDULABLE, Code.PLACEMENT_IMPOSSIBLE):
            got_past = max(last.values())
        if signature.reason == Code.NODE_LOST or "marking for deletion" in event.text[:400].lower():
            got_past = max(got_past, last[_NODE_BACK])
        if index < got_past and not candidate.is_hardware_fault:
            continue
        if not (has_run and (signature.blocks_start or "pull" in event.text[:40].lower())):
            yield candidate


def termination_message(pod: JobPod) -> str:
    """The pod's message if its program wrote it, and not the kubelet or the runtime."""
    has_exited = pod.sub_status in _PLAIN_EXITS or (
        not pod.sub_status and pod.exit_code is not None
    )
    return pod.message.strip() if has_exited else ""


def is_program_output(message: str) -> bool:
    """Whether a platform's message has the shape of a log's end, which it then has copied."""
    message = message.strip()
    return message.count("\n") > 1 or is_exception(message[:_LONGEST], ends_traceback=False)


def in_own_report(message: str, source: str) -> Candidate | None:
    """The answer of `gputriage logs`, which a pod can leave as its termination message."""
    report = _OWN_REPORT.search(message[:_LONGEST])
    signature = next((s for s in signatures() if report and s.reason == report["reason"]), None)
    if not (report and signature):
        return None
    role = signature.role
    if role is SignatureRole.CONTEXT:
        role = SignatureRole.CAUSE
    if report["confidence"] == "Low" and not signature.tentative:
        lesser = dict.fromkeys(CAUSES, SignatureRole.CLUE)
        role = SignatureRole.FALLOUT if role is SignatureRole.SUSPECT else lesser.get(role, role)
    evidence = _OWN_EVIDENCE.search(message, report.end(), _LONGEST)
    # A long quote was wrapped.
    text = " ".join((evidence or report)[1].split())
    return Candidate(signature, role, (OutputQuote(source=source, text=text),))
