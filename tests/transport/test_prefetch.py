"""The next page is on its way while the reader works, and is dropped when the reader stops."""

import asyncio
import gc
from contextlib import aclosing

import pytest

from gputriage.transport.prefetch import one_ahead


class Pages:
    """Three pages, of which the second may hang or fail."""

    def __init__(self, second=None):
        self.second, self.asked, self.is_closed = second, [], False

    async def __call__(self):
        try:
            for number in (1, 2, 3):
                self.asked.append(number)
                if number == 2 and self.second:
                    await self.second()
                yield number
        finally:
            self.is_closed = True


async def fail():
    raise OSError


async def test_it_is_exactly_one_page_ahead():
    pages = Pages()
    seen = [(page, pages.asked[-1]) async for page in one_ahead(pages())]
    assert seen == [(1, 2), (2, 3), (3, 3)]


async def test_a_failure_comes_after_the_pages_before_it():
    ahead = one_ahead(Pages(fail)())
    assert await anext(ahead) == 1
    with pytest.raises(OSError):  # noqa: PT011
        await anext(ahead)


@pytest.mark.parametrize("second", [None, fail, asyncio.Future], ids=["came", "failed", "hangs"])
async def test_a_reader_that_stops_leaves_nothing_behind(second, caplog):
    pages, before = Pages(second), asyncio.all_tasks()
    async with aclosing(one_ahead(pages())) as ahead:
        await anext(ahead)
    gc.collect()
    assert (pages.asked, pages.is_closed) == ([1, 2], True)
    assert asyncio.all_tasks() == before
    assert "never retrieved" not in caplog.text


async def test_a_cancelled_reader_cancels_the_fetch():
    pages, before = Pages(asyncio.Future), asyncio.all_tasks()
    ahead = one_ahead(pages())
    await anext(ahead)
    reader = asyncio.ensure_future(anext(ahead))
    await asyncio.sleep(0)
    reader.cancel()
    with pytest.raises(asyncio.CancelledError):
        await reader
    assert pages.is_closed
    assert asyncio.all_tasks() == before
