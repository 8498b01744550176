"""Fetches the next page of a list while the reader works on this one."""

import asyncio
import contextlib
from collections.abc import AsyncGenerator
from typing import TypeVar

T = TypeVar("T")


async def one_ahead(pages: AsyncGenerator[T, None]) -> AsyncGenerator[T, None]:
    """Yields the same pages. Close it when you stop early, to cancel the fetch that is under way."""

    async def fetch() -> T | None:
        return await anext(pages, None)

    async with contextlib.aclosing(pages):
        coming = asyncio.create_task(fetch())
        try:
            while (page := await coming) is not None:
                coming = asyncio.create_task(fetch())
                # One turn of the loop sends the request on the connection that has just come free.
                await asyncio.sleep(0)
                yield page
        finally:
            coming.cancel()
            # Nobody wants that page any more, so its failure is nobody's error.
            await asyncio.gather(coming, return_exceptions=True)
