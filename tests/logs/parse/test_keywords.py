from concurrent.futures import ThreadPoolExecutor

import pytest

from gputriage.logs.parse import keywords as module
from gputriage.logs.parse.catalogue import SignatureRole, signatures
from gputriage.logs.parse.keywords import Keywords
from gputriage.logs.parse.prefilter import prefilter
from tests.support.cases import ROOT


@pytest.fixture(autouse=True, params=[0, 1 << 30], ids=["hyperscan", "automaton"])
def by_each_search(request, monkeypatch):
    monkeypatch.setattr(module, "_SHORT_BYTES", request.param)


def test_keywords_are_plain_text_in_any_case():
    keywords = Keywords(["root cause (", "a.c", "error\n", "段错误"])
    text = "abc ERROR\nRoot Cause (段错误".encode()
    assert keywords.places(text) == [9, 21, 30]
    assert keywords.places(b"") == []
    assert keywords.occur_in(text)
    assert not keywords.occur_in(b"abc")


def test_the_first_place_lies_within_the_range():
    keywords, text = Keywords(["loss"]), b"loss, Loss, LOSS"
    assert keywords.first_place(text, 0, 16) == 3
    assert keywords.first_place(text, 1, 16) == 9
    assert keywords.first_place(text, 1, 9) is None


def test_threads_can_share_keywords():
    keywords = Keywords(["loss"])
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(keywords.places, [b"loss " * 2000] * 16))
    assert found == [list(range(3, 10_000, 5))] * 16


def test_the_prefilter_finds_the_key_of_every_phrase():
    rows = (each for each in signatures() if each.role is not SignatureRole.NOISE)
    keys = [phrase.key.encode() for each in rows for phrase in each.match]
    assert keys
    assert [key for key in keys if not prefilter().places(key.upper())] == []


def test_both_searches_find_the_same_places_in_real_logs(monkeypatch):
    text = b"".join(
        each.read_bytes() for each in sorted((ROOT / "tests/cases/endings").rglob("*.log"))
    )
    found = prefilter().places(text)
    monkeypatch.setattr(module, "_SHORT_BYTES", 0)
    assert len(found) > 100
    assert prefilter().places(text) == found
