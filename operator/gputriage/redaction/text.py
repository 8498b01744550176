"""Cleans one line for display, or masks the lines of a log and keeps their layout."""

from collections.abc import Iterable

from gputriage import lazy_re
from gputriage.redaction.finding import secret_spans
from gputriage.redaction.known import without_known
from gputriage.redaction.shapes import is_generated
from gputriage.redaction.spans import Span, masked

# Read this far past the cut, so that a secret that straddles it is still recognised.
_LOOKAHEAD = 8192

ESCAPE_SEQUENCE = lazy_re.compile(
    r"\x1b(?:\[[0-?]{0,32}[ -/]{0,4}[@-~]|\][^\x07\x1b]{0,2048}\x07?|[()][0B])"
)
# Controls, zero-width and direction marks, and lone surrogates, which UTF-8 cannot hold.
_INVISIBLE = lazy_re.compile(
    "[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\u200b-\u200f\u202a-\u202e\u2066-\u2069"
    "\ufeff\ufffe\uffff\ud800-\udfff]"
)
# What a runtime or a launcher puts before each line: a time, a rank or a process.
_PREFIX = lazy_re.compile(
    r"(?:(?:\d{4}-\d\d-\d\d[T ][\d:.,]{8,18}(?:Z|[-+][\d:]{4,5})?|\[[a-z]{0,12}\d{1,6}\]:"
    r"|\([^()]{0,80}pid=[^()]{1,64}\)|\d{1,5}:(?= ))(?: |$)?){0,4}"
)
# A line that can be the value for a name on the line before.
_CONTINUES = lazy_re.compile(r"""(?:- )?\S+(?: \\)?$|b?["']|<?(?i:value)\b|(?i:password|login) """)
_WORD = lazy_re.compile(r"[-\w+/]{12,}")
_CARRIED = 200
_KEY_BODY = lazy_re.compile(r"[A-Za-z0-9+/=]{16,}|(?<![A-Za-z0-9+/])[A-Za-z0-9+/]++=+$")


def one_line(text: str) -> str:
    return " ".join(_INVISIBLE.sub("", ESCAPE_SEQUENCE.sub("", text)).split())


def clean(text: str, limit: int = 1024, secrets: Iterable[str] = ()) -> str:
    """One line of at most `limit` characters, with no secrets and no control characters."""
    was_longer = len(text) > limit + _LOOKAHEAD
    # Controls go first: one in the middle of a secret would hide it from the patterns.
    text = without_known(one_line(text[: limit + _LOOKAHEAD]), secrets)
    text = masked(text, secret_spans(text))
    if was_longer or len(text) > limit:
        return text[: limit - 1] + "…"
    return text


def without_secrets(text: str, secrets: Iterable[str] = ()) -> str:
    """Masks secrets but, unlike `clean`, does not cut or join lines, since the rules read them."""
    return "\n".join(lines_without_secrets(text.split("\n"), secrets))


def lines_without_secrets(lines: Iterable[str], secrets: Iterable[str] = ()) -> list[str]:
    """Lines with no secret are returned unchanged. A private key is masked on all of its lines."""
    known = tuple(secrets)
    kept, is_in_a_key, before = [], False, ""
    for line in lines:
        plain = one_line(line)
        text = without_known(plain, known)
        start = prefix.end() if (prefix := _PREFIX.match(text)) else 0
        body, spans = text[start:], list(secret_spans(text))
        if is_in_a_key:
            spans += [found.span() for found in _KEY_BODY.finditer(text, start)]
        if before.endswith("\\") or (before and _may_continue(body)):
            before = before.removesuffix("\\").rstrip() + " "
            spans += _continued(before, body, start)
        else:
            before = ""
        before = (before + body)[-_CARRIED:]
        if "PRIVATE KEY" in plain and "-----" in plain:
            is_in_a_key = plain.rfind("-----BEGIN") > plain.rfind("-----END")
        text = masked(text, spans)
        indent = line[: len(line) - len(line.lstrip(" \t"))]
        kept.append(line if text == plain else indent + text)
    return kept


def _may_continue(body: str) -> bool:
    first_word = _WORD.search(body[:_CARRIED].partition(" ")[0])
    return bool(_CONTINUES.match(body) or (first_word and is_generated(first_word[0])))


def _continued(before: str, body: str, start: int) -> list[Span]:
    """Finds secrets in `body` whose names are in `before`, the text of the preceding lines.

    `body` begins at index `start` of its line, and the spans are indexes into that line.
    """
    shift = start - len(before)
    found = secret_spans(before + body)
    return [(first + shift, last + shift) for first, last in found if first >= len(before)]
