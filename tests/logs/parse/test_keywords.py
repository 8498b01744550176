from concurrent.futures import ThreadPoolExecutor

from gputriage.logs.parse.catalogue import SignatureRole, signatures
from gputriage.logs.parse.keywords import Keywords
from gputriage.logs.parse.prefilter import prefilter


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
