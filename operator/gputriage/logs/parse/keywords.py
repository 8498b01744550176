"""Searches megabytes of text for many keywords at once, whatever their case."""

import re
from collections.abc import Iterable
from contextlib import suppress
from threading import Lock

import hyperscan


class Keywords:
    """A keyword's place is the offset of its last byte."""

    def __init__(self, keywords: Iterable[str]) -> None:
        # They are escaped, because Hyperscan's own mode for plain text fails on some inputs.
        patterns = [re.escape(keyword.encode()) for keyword in keywords]
        self._database = hyperscan.Database()
        self._database.compile(patterns, flags=hyperscan.HS_FLAG_CASELESS)
        # A database has working memory for one search at a time.
        self._lock = Lock()

    def places(self, data: bytes) -> list[int]:
        """In order."""
        return sorted(self._search(data, first_only=False))

    def occur_in(self, data: bytes) -> bool:
        return bool(self._search(data, first_only=True))

    def first_place(self, data: bytes, start: int, end: int) -> int | None:
        found = self._search(memoryview(data)[start:end], first_only=True)
        return start + found[0] if found else None

    def _search(self, data: bytes | memoryview, *, first_only: bool) -> list[int]:
        found: list[int] = []

        def note(_id: int, _start: int, end: int, _flags: int, _context: object) -> bool:
            found.append(end - 1)
            return first_only  # True stops the search.

        with self._lock, suppress(hyperscan.ScanTerminated):
            self._database.scan(data, note)  # type: ignore[type-var]  # It takes any buffer.
        return found
