"""Makes a source only when it is first read, so that an answer imports only what it needs."""

from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar, cast

T = TypeVar("T")


class _Deferred:
    def __init__(self, make: Callable[[], object]) -> None:
        self._make = cache(make)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(self._make(), name)


def on_first_use(make: Callable[[], T]) -> T:
    return cast(T, _Deferred(make))
