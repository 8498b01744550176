"""Searches megabytes of text for many keywords at once, whatever their case."""

import re
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from threading import Lock

import hyperscan
from ahocorasick_rs import BytesAhoCorasick, Implementation

# Hyperscan is the quickest to search, but slow to compile. A command that reads the ends of a few
# logs would spend longer on that than on the logs, so the first bytes are searched without it.
_SHORT_BYTES = 1 << 18


class Keywords:
    """A keyword's place is the offset of its last byte."""

    def __init__(self, keywords: Iterable[str]) -> None:
        self._keywords = [keyword.encode().lower() for keyword in dict.fromkeys(keywords)]
        # A database has working memory for one search at a time.
        self._lock = Lock()
        self._bytes_searched = 0

    @cached_property
    def _database(self) -> hyperscan.Database:
        # They are escaped, because Hyperscan's own mode for plain text fails on some inputs.
        database = hyperscan.Database()
        database.compile(list(map(re.escape, self._keywords)), flags=hyperscan.HS_FLAG_CASELESS)
        return database

    @cached_property
    def _automaton(self) -> BytesAhoCorasick:
        return BytesAhoCorasick(self._keywords, implementation=Implementation.NoncontiguousNFA)

    def places(self, data: bytes) -> list[int]:
        """In order."""
        return sorted(set(self._search(data, first_only=False)))

    def occur_in(self, data: bytes) -> bool:
        return bool(self._search(data, first_only=True))

    def first_place(self, data: bytes, start: int, end: int) -> int | None:
        found = self._search(memoryview(data)[start:end], first_only=True)
        return start + found[0] if found else None

    def _search(self, data: bytes | memoryview, *, first_only: bool) -> list[int]:
        self._bytes_searched += len(data)
        if self._bytes_searched < _SHORT_BYTES:
            matches = self._automaton.find_matches_as_indexes(bytes(data).lower(), overlapping=True)
            return sorted(end - 1 for _, _, end in matches)

        found: list[int] = []

        def note(_id: int, _start: int, end: int, _flags: int, _context: object) -> bool:
            found.append(end - 1)
            return first_only  # True stops the search.

        with self._lock, suppress(hyperscan.ScanTerminated):
            self._database.scan(data, note)  # type: ignore[type-var]  # It takes any buffer.
        return found
