"""Makes text from a platform or a user safe to store and print."""

import re
from collections.abc import Iterable

MASK = "[redacted]"

# Shorter known secrets would mask ordinary words.
_SHORTEST_KNOWN_SECRET = 6
# Read this far past the cut, so that a secret that straddles it is still recognised.
_LOOKAHEAD = 8192

ESCAPE_SEQUENCE = re.compile(r"\x1b(?:\[[0-?]{0,32}[ -/]{0,4}[@-~]|\][^\x07\x1b]{0,2048}\x07?)")
# Controls, zero-width and direction marks, and lone surrogates, which UTF-8 cannot hold.
_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\u200b-\u200f\u202a-\u202e\u2066-\u2069"
    "\ufeff\ufffe\uffff\ud800-\udfff]"
)

_SECRET_NAME = (
    r"(?:pass(?:word|wd|phrase)|secret|token|credentials?|signature|cookie"
    r"|(?:api|access|secret|private|account|auth|license)[-_]?key(?:[-_]?(?:id|base))?"
    r"|_pwd|_pass|(?-i:(?<=[A-Z]_)KEY))"
)
_VALUE = r"""(?P<secret>"[^"]{1,4096}"|'[^']{1,4096}'|[^\s"',;&]{1,4096})"""
# Settings of language models and Kubernetes that only look like credentials.
_HARMLESS_NAME = re.compile(
    r"(?i)(?:\b|_)(?:bos|eos|pad|unk|sep|cls|mask|per|next|first|last|image|stop|unexpected)"
    r"[-_ ]token$|/token$"
)
_HARMLESS_VALUE = re.compile(r"(?i)[\"']?(?:none|null|true|false|\[redacted\]?|\*+)[\"')\]}]*")

_ASSIGNMENT = re.compile(
    rf"""(?i)(?P<name>{_SECRET_NAME})\\?["']?(?P<sign> {{0,2}}[=:] {{0,2}})\\?{_VALUE}"""
)
_FORMS = [
    re.compile(pattern)
    for pattern in (
        r"(?P<secret>-----BEGIN [A-Z ]{0,24}PRIVATE KEY-----[^-]*(?:-----END [A-Z ]{1,40}-----)?)",
        r"://(?P<secret>[^\s/@:]{0,256}:[^\s/]{1,512}|[^\s/@:]{20,512})@",
        r"""(?i)\bauthorization["']? ?[=:] ?["']?(?:(?:bearer|basic|token|[-\w]*hmac[-\w]*) )?"""
        r"""(?P<secret>(?=[^\s"']{0,64}[\d=._])[^\s"']{8,4096}|[^\s"']{16,4096})""",
        r"(?i)\bbearer (?P<secret>(?=[a-z]{0,64}[-\d._])[-\w.~+/=]{8,4096})",
        r"(?i)[?&](?:sig|key|OSSAccessKeyId|AWSAccessKeyId)=(?P<secret>[^\s&\"']{1,4096})",
        rf"(?i)(?<![-\w])--[-\w]{{0,40}}?(?<!pad.)(?<![be]os.){_SECRET_NAME} (?!-){_VALUE}",
        r"\b(?:wandb login(?: --relogin)?|login [^|;&]{0,80}?-p) (?P<secret>[^\s-]\S{5,255})",
        r"\bcurl [^|;&]{0,200}?(?:-u|--user) (?P<secret>[^\s:]{1,128}:\S{1,256})",
        r"(?<![-\w])(?P<secret>eyJ[-\w]{6,4096}\.[-\w]{6,8192}(?:\.[-\w]*)?"
        r"|(?:AKIA|ASIA)[A-Z0-9]{16}|LTAI[A-Za-z0-9]{12,30}|STS\.[A-Za-z0-9]{16,}"
        r"|CAIS[A-Za-z0-9+/=]{40,}|hf_[A-Za-z0-9]{20,}|gh[pousr]_[A-Za-z0-9]{20,}"
        r"|github_pat_\w{20,}|glpat-[-\w]{16,}|dckr_pat_[-\w]{16,}"
        # With an unbroken run or a capital in it, unlike a job named sk-learn-sweep-number-one.
        r"|(?:sk|nvapi|pypi)-(?=[-\w]{0,200}?(?:[A-Z]|[a-z0-9]{20}))[-\w]{20,}"
        r"|xox[abeprs]-[-\w]{10,}|AIza[-\w]{30,}|ya29\.[-\w]{20,}|wandb_v1_\w{20,})",
        r"hooks\.slack\.com/services/(?P<secret>[\w/]{10,})",
    )
]
_KEY_BODY = re.compile(r"[A-Za-z0-9+/=]{16,}|[A-Za-z0-9+/]+=+$")
# One cheap search spares most lines all of the patterns above.
_MAY_HOLD_SECRET = re.compile(
    r"pass|pwd|secret|token|credential|sig|cookie|key|@|authorization|bearer|login|curl|eyj|akia|asia"
    r"|ltai|sts\.|cais|hf_|gh[pousr]_|_pat_|glpat|sk-|nvapi|pypi-|xox|aiza|ya29|wandb|slack"
)


def one_line(text: str) -> str:
    return " ".join(_INVISIBLE.sub("", ESCAPE_SEQUENCE.sub("", text)).split())


def clean(text: str, limit: int = 1024, secrets: Iterable[str] = ()) -> str:
    """One line of at most `limit` characters, with no secrets and no control characters."""
    was_longer = len(text) > limit + _LOOKAHEAD
    # Controls go first: one in the middle of a secret would hide it from the patterns.
    text = one_line(text[: limit + _LOOKAHEAD])
    for secret in secrets:
        if len(secret) >= _SHORTEST_KNOWN_SECRET:
            text = text.replace(secret, MASK)
    text = _redact(text)
    if was_longer or len(text) > limit:
        return text[: limit - 1] + "…"
    return text


def without_secrets(text: str, secrets: Iterable[str] = ()) -> str:
    """Unlike `clean`, it keeps the length and the layout, which the rules read."""
    return "\n".join(lines_without_secrets(text.split("\n"), secrets))


def lines_without_secrets(lines: Iterable[str], secrets: Iterable[str] = ()) -> list[str]:
    """A line with no secret in it stays just as it is. A private key goes from end to end."""
    known = [secret for secret in secrets if len(secret) >= _SHORTEST_KNOWN_SECRET]
    kept, is_in_a_key, before = [], False, ""
    for line in lines:
        plain = one_line(line)
        masked = plain
        for secret in known:
            masked = masked.replace(secret, MASK)
        masked = _redact(masked)
        if is_in_a_key and _KEY_BODY.search(plain):
            masked = _KEY_BODY.sub(MASK, masked)
        elif before.endswith((":", "=")) and _redact(f"{before} {masked}") != f"{before} {masked}":
            # Its name ended the line before.
            masked = MASK
        if "PRIVATE KEY-----" in plain:
            is_in_a_key = plain.rfind("-----BEGIN") > plain.rfind("-----END")
        indent = line[: len(line) - len(line.lstrip(" \t"))]
        kept.append(line if masked == plain else indent + masked)
        before = masked[-64:]
    return kept


def _redact(text: str) -> str:
    if not _MAY_HOLD_SECRET.search(text.lower()):
        return text
    for form in _FORMS:
        text = form.sub(_mask, text)
    return _ASSIGNMENT.sub(_mask_assignment, text)


def _mask(match: re.Match[str]) -> str:
    start, end = match.span("secret")
    return match.string[match.start() : start] + MASK + match.string[end : match.end()]


def _mask_assignment(match: re.Match[str]) -> str:
    before = match.string[max(0, match.start() - 16) : match.end("name")]
    value = match["secret"]
    # "invalid token: expired" is a sentence, where "password: hunter" and "HF_TOKEN: abc" are not.
    is_prose = (
        match["sign"] == ": "
        and re.search(r" (?:token|secret|credentials?|signature)$", before) is not None
        and re.fullmatch(r"[A-Za-z][a-z]{0,11}[.:]?", value) is not None
    )
    if is_prose or _HARMLESS_NAME.search(before) or _HARMLESS_VALUE.fullmatch(value):
        return match[0]
    return _mask(match)
