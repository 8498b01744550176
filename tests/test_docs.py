import re

import pytest

from gputriage.model.reasons import Reason
from hack.cluster import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def headings(page):
    return re.findall(r"(?m)^#+ (.+)$", page.read_text("utf-8"))


def test_every_reason_code_has_a_runbook():
    runbooks = re.findall(r"(?m)^### (\w+)\n\S", (ROOT / "docs/reasons.md").read_text("utf-8"))
    assert sorted(runbooks) == sorted(Reason)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#\s]*)#?([^)\s]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            slugs = [re.sub(r"[^-\w ]", "", h).lower().replace(" ", "-") for h in headings(target)]
            assert anchor in slugs, f"{path}#{anchor}"


def test_the_code_in_the_architecture_page_comes_from_the_files_that_it_names():
    page = (ROOT / "docs/architecture.md").read_text("utf-8")
    samples = re.findall(r"`(\S+\.py)`:\n\n *```python\n(.*?)```", page, re.DOTALL)
    assert len(samples) == 6
    for name, sample in samples:
        source = (ROOT / "operator/gputriage" / name).read_text("utf-8")
        assert [line for line in sample.splitlines() if line.strip() not in source] == []
