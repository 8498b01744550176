"""Finds every kind of secret in one line."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from urllib.parse import unquote

from gputriage import lazy_re
from gputriage.redaction.assignments import after_names
from gputriage.redaction.commands import on_command_lines
from gputriage.redaction.spans import Span
from gputriage.redaction.tokens import by_prefix, by_randomness
from gputriage.redaction.urls import in_urls

_FINDERS = (after_names, in_urls, on_command_lines, by_prefix, by_randomness)
# Punctuation as a URL, a string literal or HTML spells it.
_ESCAPED = lazy_re.compile(
    r"%(?:25)?(?P<percent>0[9AaDd]|2[0267CcFf]|3[AaDdFf]|40|[57][BbDd])"
    r"|(?P<wide>%[CcDdEe][0-9A-Fa-f](?:%[89ABab][0-9A-Fa-f]){1,2})"
    r"|\\{1,4}(?:(?:u00|x)(?P<code>2[0267]|3[cdeCDE])|[nrt])"
    r"|&(?P<entity>quot|apos|amp|lt|gt|#34|#39|#x27);"
)
_ENTITIES = {"quot": '"', "#34": '"', "amp": "&", "lt": "<", "gt": ">"}


def secret_spans(line: str) -> Iterator[Span]:
    if not _ESCAPED.search(line):
        yield from _found_in(line)
        return
    # Search both the raw and the unescaped line, since an apparent escape may be part of a
    # password.
    unescaped, places = _unescaped(line)
    yield from ((places[start], places[end]) for start, end in _found_in(unescaped))
    for start, end in _found_in(line):
        # A secret begins after an escape, and not in the middle of one.
        yield min(places[bisect_left(places, start)], end), end


def _found_in(line: str) -> Iterator[Span]:
    for find in _FINDERS:
        yield from find(line)


def _unescaped(line: str) -> tuple[str, list[int]]:
    """The unescaped line, and the index in the original line of each of its characters."""
    parts, places, done = [], list[int](), 0
    for escape in _ESCAPED.finditer(line):
        parts += [line[done : escape.start()], _character_of(escape)]
        places += range(done, escape.start() + 1)
        done = escape.end()
    return "".join(parts) + line[done:], [*places, *range(done, len(line) + 1)]


def _character_of(escape: re.Match[str]) -> str:
    if code := escape["percent"] or escape["code"]:
        return chr(int(code, 16))
    if escape["wide"]:
        return unquote(escape["wide"])[0]
    return _ENTITIES.get(escape["entity"], "'") if escape["entity"] else " "
