"""The commands that the manual's pages show, and the comparison of their output with a real run."""

import difflib
import re
import textwrap
from dataclasses import dataclass

from hack.cluster import ROOT

# Generated pages are in docs/reference/, and show no commands.
PAGES = ["README.md", *sorted(f"docs/{each.name}" for each in (ROOT / "docs").glob("*.md"))]
OMITTED = "..."

_BLOCK = re.compile(r"^( *)```(\w*)\n(.*?)^\1```$", re.MULTILINE | re.DOTALL)
# A command with its continuation lines, and then everything up to the next command.
_EXAMPLE = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)

_DATE = r"(?:\d{4}-\d\d-\d\d|\b\d\d-\d\d(?= \d\d:)|\b\d\d? (?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)\b)"
_CLOCK = r"\d\d:\d\d(?::\d\d(?:\.\d+)?)?Z?"
# Whether a time comes with its date depends on whether midnight has just passed.
_TIME = rf"(?:{_DATE}[T ])?{_CLOCK}(?: UTC)?(?: on {_DATE})?|{_DATE}"
_AGE = r"\b(?:\d+[dhms])+\b"
_PORT = r"(?<=127\.0\.0\.1:)\d+"
_UID = r"\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b"
# The alphabet of Kubernetes' generateName, and a hash.
_GENERATED_NAME = r"(?<=\w-)(?:[bcdfghjklmnpqrstvwxz24-9]{5}|[0-9a-f]{10})\b"
_VARYING = (_UID, _PORT, _TIME, _AGE, _GENERATED_NAME)


@dataclass(frozen=True)
class Example:
    command: str
    output: str


def read(page):
    return (ROOT / page).read_text("utf-8")


def blocks(text, language):
    return [textwrap.dedent(body) for _, tag, body in _BLOCK.findall(text) if tag == language]


def prose(text):
    return _BLOCK.sub("", text)


def examples(text):
    found = []
    for block in blocks(text, "console"):
        assert block.startswith("$ "), f"A console block must start with a command:\n{block}"
        found += [Example(*each) for each in _EXAMPLE.findall(block)]
    return found


def with_outputs(text, outputs):
    """The page, with one of `outputs` under each of its commands in turn."""
    remaining = iter(outputs)

    def rewritten(block):
        indent, language, body = block.groups()
        if language != "console":
            return block[0]
        body = _EXAMPLE.sub(lambda old: f"$ {old[1]}\n{next(remaining)}", textwrap.dedent(body))
        return textwrap.indent(f"```console\n{body}```", indent)

    return _BLOCK.sub(rewritten, text)


def _steady(output, varying):
    """Line ends are dropped too, because a longer age moves the place where a line wraps."""
    return re.sub("|".join((*varying, *_VARYING)), "*", " ".join(output.split()))


def agrees(shown, printed, varying=()):
    """`varying` has more patterns of text that differs between runs."""
    parts = re.split(rf"(?m)^ *{re.escape(OMITTED)}$", shown)
    pattern = ".*".join(re.escape(_steady(each, varying)) for each in parts)
    return re.fullmatch(pattern, _steady(printed, varying)) is not None


def refreshed(shown, printed, varying=()):
    """What the page should show now. It leaves out the same parts as before."""
    if agrees(shown, printed, varying):
        return shown
    old, new = shown.splitlines(), [line.rstrip() for line in printed.rstrip().splitlines()]
    steady = ([_steady(line, varying) for line in lines] for lines in (old, new))
    kept = []
    for _, start, end, new_start, new_end in difflib.SequenceMatcher(None, *steady).get_opcodes():
        before, now = old[start:end], new[new_start:new_end]
        gaps = [index for index, line in enumerate(before) if line.strip() == OMITTED]
        if gaps:
            head, rest = now[: gaps[0]], now[gaps[0] :]
            tail_length = len(before) - gaps[-1] - 1
            now = [*head, before[gaps[0]], *(rest[-tail_length:] if tail_length else ())]
        kept += now
    return "".join(f"{line}\n" for line in kept)
