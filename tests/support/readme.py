"""The commands that the README shows, and what it says they print."""

import re

from hack.cluster import ROOT

README = ROOT / "README.md"
PICTURE = ROOT / "docs/answers.svg"
# A command, and the lines up to the next command or the end of the block.
SHOWN = re.compile(r"^\$ (kubectl triage.*)\n((?:(?!\$ |```).*\n)*)", re.MULTILINE)
_TIMES = re.compile(r"\d{4}-\d\d-\d\d|\d\d:\d\d:\d\d|\b(?:\d+[dhms])+\b")


def shown():
    return dict(SHOWN.findall(README.read_text("utf-8")))


def timeless(output):
    """Times and ages differ from run to run, and move the ends of lines."""
    return " ".join(_TIMES.sub("TIME", output).split())
