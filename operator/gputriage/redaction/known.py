"""Masks known values: a backend's credentials, and the secrets in a job's own spec."""

import json
import re
from collections.abc import Iterable
from urllib.parse import quote

from gputriage import lazy_re
from gputriage.redaction import shapes
from gputriage.redaction.assignments import is_a_secret_setting
from gputriage.redaction.finding import secret_spans
from gputriage.redaction.spans import MASK

# Shorter secrets would mask ordinary words and figures.
_SHORTEST = 6
# From this length on, a secret is masked even inside a longer word.
_UNMISTAKABLE = 12
_LONGEST_READ = 65_536
_MOST_SECRETS = 256
_TOKEN = lazy_re.compile(r"[-\w+/]{16,256}={0,2}")
_NAME_OF_AN_ID = lazy_re.compile(
    r"(?i)(?<![a-z])(?:u?u?ids?|sha\d*|md5|hash|digest|checksum|commit|revision|rev|ref|version|tag"
    r"|name|job|run|pod|node|host|hostname|devices|image|model|bucket|dir|path)(?![a-z])"
)


def secrets_in(variables: Iterable[tuple[str, str]], commands: Iterable[str]) -> tuple[str, ...]:
    """The secrets in a job's environment and commands, in each way that it may print them."""
    found, texts = list[str](), list(commands)
    for name, value in variables:
        texts.append(value)
        if is_a_secret_setting(name, value.strip()) or _is_an_unexplained_token(name, value):
            # A key or a document of several lines is printed line by line.
            lines = [line.strip() for line in value.strip().splitlines()]
            found += [line for line in lines if len(lines) == 1 or shapes.is_generated(line[:256])]
    for text in texts:
        for line in text[:_LONGEST_READ].replace("\\\n", " ").splitlines():
            for start, end in secret_spans(line):
                # Of a URL's user and password, either may be printed alone.
                user, _, password = (secret := line[start:end]).partition(":")
                found += [secret, password, user if shapes.is_generated(user[:256]) else ""]
    secrets = [each for each in dict.fromkeys(found) if len(each) >= _SHORTEST][:_MOST_SECRETS]
    return tuple(dict.fromkeys(form for secret in secrets for form in _spellings(secret)))


def _is_an_unexplained_token(name: str, value: str) -> bool:
    """In a spec, even hexadecimal is taken for a secret unless its name says what else it is."""
    if not _TOKEN.fullmatch(value) or _NAME_OF_AN_ID.search(name):
        return False
    is_like_a_pod_name = value == value.lower() and ("-" in value or len(value) < 24)
    return not is_like_a_pod_name and shapes.is_generated(value)


def _spellings(secret: str) -> tuple[str, ...]:
    return secret, quote(secret, safe="", errors="replace"), json.dumps(secret)[1:-1]


def without_known(text: str, secrets: Iterable[str]) -> str:
    present = [secret for secret in secrets if len(secret) >= _SHORTEST and secret in text]
    # The longest goes first, since one secret may hold another.
    for secret in sorted(present, key=len, reverse=True):
        if len(secret) >= _UNMISTAKABLE or not (secret.isalpha() or secret.isdigit()):
            text = text.replace(secret, MASK)
        else:
            text = re.sub(rf"(?<![^\W_])(?<!\d\.){re.escape(secret)}(?![^\W_])", MASK, text)
    return text
