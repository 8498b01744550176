"""Says whether a name, in any spelling, is the name of a secret."""

from enum import Enum, auto
from functools import lru_cache

from gputriage import lazy_re


class SecretKind(Enum):
    # Any value, even a word or a number.
    PASSWORD = auto()
    # A token or a key, which is never a small number and seldom a word.
    TOKEN = auto()
    # Only sometimes a secret, such as `key`. The value's shape decides.
    PERHAPS = auto()


# Every name of a secret contains one of these stems. Search for them in lower-case text.
STEM = lazy_re.compile(
    r"pass|pwd?|psw|secret|token|key|cred|auth|sig|cookie|session|bearer|jwt|login|licen[cs]e"
    r"|salt|webhook|密码|密钥|口令|令牌|(?<![a-z])(?:pat|ak|sk|sas|psk|pin)(?![a-z])"
)

_WORD = lazy_re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|密码|密钥|口令|令牌")
_PASSWORD = lazy_re.compile(
    r"(?:pass(?:word|wd|phrase|code)|pswd|pwd|(?:db|require|store|key|ssh)pass|密码|口令)$"
)
_TOKEN = lazy_re.compile(
    r"(?:secret|token|credentials?|creds|authorization|cookies?|jwt|bearer|basicauth|psk|密钥|令牌"
    r"|(?:api|access|secret|priv|private|account|auth|licen[cs]e|client|master|encryption"
    r"|signing|subscription|shared|service|app|admin|storage)key(?:id|base|data)?)$"
)
_PERHAPS = lazy_re.compile(
    r"(?:.*key|keys|secrets|tokens|passwords|auth|authentication|sig|signature|session|sessionid"
    r"|login|licen[cs]e|salt|webhook|pass|cred|pat|ak|sk|sas|pin)"
)
# A last word that makes the name describe a secret and not hold one, as in token_file.
_ABOUT = lazy_re.compile(
    r"file|path|dir|name|names|ref|url|uri|endpoint|type|ids?|uid|len|length|size|count|index|idx"
    r"|hash|digest|sha|fingerprint|stdin|prefix|version|arn|error|exception|class"
)
# Names in which `token` or `key` belongs to a model, a data set or a store, and is no secret.
_OTHER_SENSE = lazy_re.compile(
    r"(?:bos|eos|eod|eot|pad|unk|sep|cls|mask|per|next|first|last|image|video|audio|stop|start|end"
    r"|special|added|unexpected|max|min|num|new|total|placeholder|instance|class)tokens?"
    r"|(?:cache|sort|primary|foreign|partition|object|public|pub|host|idempotency|routing|topology"
    r"|metric|label|text|input|output|missing|unexpected|duplicate|store|rng|prng)keys?"
    r"|pullsecrets?"
)
# An option that takes no value, such as --allow-credentials.
_SWITCH = lazy_re.compile(r"--(?:allow|use|no|enable|disable|add|with|ask)[-_]")
_NO_PASSWORD = lazy_re.compile(
    r"forward|backward|first|second|single|multi|one|two|low|high|by|per"
)


@lru_cache(maxsize=4096)
def secret_kind_of(name: str) -> SecretKind | None:
    words = [word.lower() for word in _WORD.findall(name)]
    if not words or _OTHER_SENSE.fullmatch("".join(words[-2:])):
        return None
    joined, last = "".join(words), words[-1]
    if _PASSWORD.search(joined) or (last in ("pass", "pw") and _is_short_for_password(name, words)):
        return SecretKind.PASSWORD
    if _TOKEN.search(joined) or (is_a_setting(name) and last in ("auth", "pat", "sk")):
        return SecretKind.PERHAPS if _SWITCH.match(name) else SecretKind.TOKEN
    if _ABOUT.fullmatch(last) and not joined.endswith("sessionid"):
        return None
    if any(map(_PASSWORD.search, words)) and name.isupper():
        return SecretKind.TOKEN
    if _PERHAPS.fullmatch(last) or any(
        _PASSWORD.search(word) or _TOKEN.search(word) or word == "key" for word in words
    ):
        return SecretKind.PERHAPS
    return None


def is_a_setting(name: str) -> bool:
    """Whether the name is an environment variable or an option, and not a word or a name in code."""
    return name.isupper() or name.startswith("-")


def _is_short_for_password(name: str, words: list[str]) -> bool:
    if len(words) == 1:
        return name != "PASS"
    return not _NO_PASSWORD.fullmatch(words[-2])
