"""Finds the stages, and runs a page on one. `test_pages.py` says how to write them."""

import contextlib
import difflib
import importlib
import tempfile
from pathlib import Path

from hack.cluster import ROOT
from tests.manual import pages

STAGES = {
    path.stem: importlib.import_module(f"tests.manual.stages.{path.stem}")
    for path in sorted((ROOT / "tests/manual/stages").glob("*.py"))
}


@contextlib.contextmanager
def terminal_on(name):
    with (
        tempfile.TemporaryDirectory(prefix="gputriage-") as folder,
        STAGES[name].stage(Path(folder)) as terminal,
    ):
        yield terminal


def current_text(page, terminal):
    """The page as it should be, after its commands have run in order."""
    outputs = [
        pages.refreshed(each.output, terminal.type(each.command), terminal.varying)
        for each in pages.examples(pages.read(page))
    ]
    return pages.with_outputs(pages.read(page), outputs)


def differences(page, terminal):
    """A diff for each command that does not print what the page shows."""
    found = []
    for each in pages.examples(pages.read(page)):
        printed = terminal.type(each.command)
        if not pages.agrees(each.output, printed, terminal.varying):
            lines = (each.output.splitlines(), printed.splitlines())
            diff = difflib.unified_diff(*lines, page, f"$ {each.command}", lineterm="")
            found.append("\n".join(diff))
    return found
