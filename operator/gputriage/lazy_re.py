"""Regular expressions that are compiled on first use.

The package defines hundreds. One command uses few of them, and compiling the rest on import would
take a tenth of its time.
"""

import re
from functools import cached_property
from typing import Any, AnyStr, cast


class LazyPattern:
    def __init__(self, pattern: str | bytes, flags: int) -> None:
        self.pattern, self._flags = pattern, flags

    @cached_property
    def compiled(self) -> re.Pattern[Any]:
        return re.compile(self.pattern, self._flags)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        # Kept on the instance, so that later calls go straight to the compiled pattern.
        found = self.__dict__[name] = getattr(self.compiled, name)
        return found


def compile(pattern: AnyStr, flags: int = 0) -> re.Pattern[AnyStr]:  # noqa: A001  # As in re.
    """Use the result through its own methods, since the functions of `re` do not take it."""
    return cast(re.Pattern[AnyStr], LazyPattern(pattern, flags))
