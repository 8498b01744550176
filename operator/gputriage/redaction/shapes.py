"""Judges a value by its shape: words, a path, a placeholder, or something that was generated."""

import re
from itertools import pairwise

from gputriage import lazy_re

_PIECE = lazy_re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[0-9]+")
# Each letter, and the letters that commonly follow it in an English word.
_FOLLOWERS = (
    "a:bcdfgiklmnprstuvwxyz b:abeilorsuy c:acehiklortuy d:adegilorsuy e:abcdefgiklmnopqrstuvwxy "
    "f:aefilortuy g:aeghilmnorsu h:aeiortuy i:abcdefgklmnoprstvxz j:aeou k:aeinsu l:adefilopstuvy "
    "m:abeimopsuy n:acdefgiklnopstuvy o:abcdfgijklmnoprstuvwxy p:aehiloprstuy q:uw "
    "r:abcdefgiklmnoprstuvwy s:acehiklmnopstuwy t:acehiloprstuwy u:abcdefgilmnprstx v:aeio "
    "w:aehinors x:aceipt y:elmnopst z:aeio"
)
_COMMON_PAIRS = frozenset((row[0], each) for row in _FOLLOWERS.split() for each in row[2:])
_VOWEL = lazy_re.compile("[aeiouy]")
_PARTS = lazy_re.compile(r"[A-Za-z0-9]+")
_HEX = lazy_re.compile(r"(?i)(?=[0-9]*[a-f])(?=[a-f]*[0-9])[0-9a-f]{16,}")
UUID = lazy_re.compile(r"(?i)[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
# An amount with its unit, a time or an address.
_FIGURE = lazy_re.compile(r"[-+]?\d[-\d.,:/eTZ+]*(?:[A-Za-z%/]{1,5})?")
_FILE = lazy_re.compile(r"[-\w./@+=]+\.(?:[a-z]{2,5}|safetensors|parquet|p12)(?::\d+)?")
_SEVERAL_VALUES = lazy_re.compile(r" |=[^=]")
_URL = lazy_re.compile(r"[a-z][-+a-z0-9]{0,24}://")
_TERM = lazy_re.compile(
    r"(?i)(?:b?float|u?int|sha|base|ed|oauth|utf|aes|rsa|[ehr]s|x|ipv|sigv)-?\d+"
)
_PLACEHOLDER = lazy_re.compile(
    r"(?i:none|null|nil|true|false|yes|no|on|off|enabled|disabled|unset|undefined|empty|n/a|auto|required|optional"
    r"|redacted|hidden|masked|str|string|bytes|bool|int|x{3,})\.?"
    r"|\[redacted.*|[\W_]*|%\(?\w*\)?s"
    # A variable, a template's field, a tokenizer's special token or an object's repr.
    r"|\$[A-Z_][A-Z_0-9]*|\$[a-z_]+|\$[({].*|\{\{.*|\{[a-z_.]*\}?|\[[A-Z_]+\]?"
    r"|</?[|\uff5c▁\w][-|\uff5c▁A-Za-z_ .']*\d{0,3}\|?(?:>.*| object at .*)?"
)


def word_share(value: str) -> float:
    """The share of the value's letters and digits that lies in pieces that could be words."""
    pieces = _PIECE.findall(value)
    spoken = sum(len(piece) for piece in pieces if _is_a_word(piece))
    return spoken / max(1, sum(map(len, pieces)))


def _is_a_word(piece: str) -> bool:
    if len(piece) < 3 or not _VOWEL.search(piece := piece.lower()):
        return False
    # Words that are run together have an odd pair where they meet.
    return sum(pair not in _COMMON_PAIRS for pair in pairwise(piece)) <= len(piece) // 7


def is_random(value: str) -> bool:
    """Random text switches between capitals, small letters and digits far more often than names do."""
    pieces, parts = _PIECE.findall(value), _PARTS.findall(value)
    if sum(map(value.count, "-_.")) > 1 and not any(map(_is_a_long_jumble, parts)):
        return False  # A name such as Qwen3-235B-A22B-FP8.
    size, changes = sum(map(len, pieces)), len(pieces) - len(parts)
    in_long_words = sum(len(piece) for piece in pieces if len(piece) > 3 and _is_a_word(piece))
    return changes * 6 >= size > 0 and in_long_words * 2 < size and word_share(value) < 0.7


def _is_a_long_jumble(part: str) -> bool:
    return len(part) >= 9 and word_share(part) < 0.7


def is_placeholder(value: str) -> bool:
    return _PLACEHOLDER.fullmatch(value) is not None


def is_figure(value: str) -> bool:
    return _FIGURE.fullmatch(value) is not None and not _HEX.fullmatch(value)


def is_location(value: str) -> bool:
    """A path, a file or a URL. Base64 has slashes too, but no plain words between them."""
    if _URL.match(value) or (_FILE.fullmatch(value) and not is_random(value.rpartition(".")[0])):
        return True
    if "/" not in value or re.search(r"[!#^&*+]", value):
        return False
    parts = _PARTS.findall(value)
    words = [part for part in parts if not part.isupper() and word_share(part) == 1]
    is_rooted = value.startswith(("/", "./", "../", "~/"))
    return (
        len(words) >= (1 if is_rooted else 2)
        or any(len(each) > 6 for each in words)
        or not is_random(value)
    )


def is_generated(value: str) -> bool:
    """Whether the value looks machine-generated, like a token or a UUID."""
    if len(value) < 12 or _SEVERAL_VALUES.search(value) or is_figure(value) or is_location(value):
        return False
    if len(set(value)) < 5:
        return False  # A filler, such as xxxxxxxxxxxx.
    if UUID.fullmatch(value) or is_random(value):
        return True
    return any(
        _HEX.fullmatch(part) or (len(part) >= 12 and (is_random(part) or word_share(part) < 0.3))
        for part in _PARTS.findall(value)
        if not part.isdigit()
    )


def could_be_a_password(value: str) -> bool:
    """True for generated values and for ones like hunter2, but not for words or names like
    gpu-node-7.
    """
    if is_generated(value):
        return True
    if len(value) < 6 or " " in value or is_figure(value) or is_location(value):
        return False
    if _TERM.fullmatch(value) or re.match(r"[A-Za-z_][\w.]*[=(\[]", value):
        return False
    if re.search(r"[!@#$%^&*]", value.rstrip("!")):
        return True
    parts = _PARTS.findall(value)
    if len(parts) == 1 or not value.islower():
        has_a_digit = any(map(str.isdigit, value))
        return (has_a_digit and not (value.isupper() and "_" in value)) or is_random(value)
    return any(len(part) >= 8 and not part.isalpha() for part in parts)
