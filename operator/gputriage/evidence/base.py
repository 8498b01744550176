"""What all evidence shares: handles, gaps, and conversion to and from JSON."""

from collections.abc import Awaitable, Callable, Mapping
from functools import cache
from typing import Annotated, Any, TypeVar

from pydantic import AliasChoices, Field, PlainSerializer, TypeAdapter

from gputriage.model.findings import Gap, UnreadableError

T = TypeVar("T")

Handle = Mapping[str, str]
# Saved evidence keeps every field of a gap, including `essential`, which a status leaves out.
Gaps = tuple[Annotated[Gap, PlainSerializer(dict)], ...]


def formerly(name: str, *, now: str) -> Any:
    """Marks a field that files saved by an earlier release hold under another name."""
    return Field(validation_alias=AliasChoices(now, name))


async def or_gap(
    read: Awaitable[T], source: str, gaps: list[Gap], *, essential: bool = True
) -> T | None:
    """Awaits a read. If the read fails, appends a gap to `gaps` and returns None."""
    try:
        return await read
    except UnreadableError as error:
        gaps.append(error.as_gap(source, essential=essential))
        return None


adapter_of: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)


def to_json(evidence: object, kind: Any) -> Any:
    """`kind` is the evidence's type, such as the return annotation of the source method."""
    return adapter_of(kind).dump_python(evidence, mode="json", exclude_defaults=True)


def from_json(stored: Any, kind: Any) -> Any:
    return adapter_of(kind).validate_python(stored)
