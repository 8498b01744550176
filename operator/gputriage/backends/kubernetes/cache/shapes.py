"""Shapes: typed structs that name the only fields of an object that are decoded."""

from functools import cache
from typing import Annotated, TypeVar

import msgspec
from msgspec import inspect

from gputriage.backends import wire


class Shape(msgspec.Struct, frozen=True, gc=False, rename="camel", omit_defaults=True):
    """Give every field a default, since any of them may be absent."""


S = TypeVar("S", bound=Shape)
# The numbers that `wire.integer` accepts.
Count = Annotated[int, msgspec.Meta(ge=0, lt=10**15)]

_type_of = cache(inspect.type_info)


def shaped(row: object, shape: type[S]) -> S:
    """As lenient as `wire`: a field that is null or of another type counts as absent."""
    try:
        return msgspec.convert(row, shape)
    except msgspec.ValidationError:
        return msgspec.convert(_fitting(row, _type_of(shape)) or {}, shape)


def _fitting(value: object, wanted: inspect.Type) -> object:
    """The value without the parts that are not of their type, or None if it is not itself."""
    match wanted, value:
        case inspect.StructType(fields=fields), dict(given):
            types = {field.encode_name: field.type for field in fields}
            return _present({key: _fitting(given.get(key), each) for key, each in types.items()})
        case inspect.DictType(value_type=each), dict(given):
            return _present({key: _fitting(item, each) for key, item in given.items()})
        case inspect.VarTupleType(item_type=each), list(items):
            return [found for item in items if (found := _fitting(item, each)) is not None]
        case inspect.UnionType(types=choices), _:
            fits = (_fitting(value, each) for each in choices)
            return next((found for found in fits if found is not None), None)
        case inspect.StrType(), str() | int():
            return wire.text(value)
        case inspect.IntType(ge=least), _:
            return wire.signed(value) if least is None else wire.integer(value)
        case (inspect.BoolType(), bool()) | (inspect.AnyType(), _):
            return value
    return None


def _present(fields: dict[str, object]) -> dict[str, object]:
    return {key: value for key, value in fields.items() if value is not None}
