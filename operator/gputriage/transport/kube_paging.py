"""Follows the `continue` tokens of a Kubernetes list."""

from collections.abc import AsyncGenerator, Awaitable, Callable, Mapping
from typing import Any

Page = dict[str, Any]


async def pages(
    fetch: Callable[[Mapping[str, str]], Awaitable[Page]], page_size: int
) -> AsyncGenerator[Page, None]:
    """`fetch` is given the query parameters that select a page."""
    paging = {"limit": str(page_size)}
    while True:
        page = await fetch(paging)
        yield page
        metadata = page.get("metadata")
        token = metadata.get("continue") if isinstance(metadata, dict) else None
        if not token or not isinstance(token, str):
            return
        paging = {**paging, "continue": token}
