"""The type of the evidence that each source gives, for saving it and reading it back."""

from collections.abc import Mapping
from functools import cache
from inspect import iscoroutinefunction
from typing import Any, get_args, get_type_hints

from gputriage.evidence import engines, gpu_use, holders, proposals, records, trails
from gputriage.evidence.sources import Sources

# The protocols name these types without importing them, since most answers need none of them.
_NAMED = {
    name: value
    for module in (engines, gpu_use, holders, proposals, records, trails)
    for name, value in vars(module).items()
    if isinstance(value, type)
}


@cache
def evidence_types() -> Mapping[str, Mapping[str, Any]]:
    """By source, and then by method: the type of what it returns."""
    return {
        source: {
            name: get_type_hints(method, localns=_NAMED)["return"]
            for name, method in vars(get_args(optional)[0]).items()
            if iscoroutinefunction(method)
        }
        for source, optional in get_type_hints(Sources).items()
        if source != "hints"
    }


def evidence_type(method: str) -> Any:
    """None for a method that no source has. No two sources share a method's name."""
    return next((each[method] for each in evidence_types().values() if method in each), None)
