"""Turns the text of a question's flags into the values of its target's fields."""

import re
from decimal import Decimal
from typing import Annotated, Any, Literal, get_args, get_origin

from pydantic import TypeAdapter, ValidationError
from pydantic.fields import FieldInfo

from gputriage.cli.exits import CommandError
from gputriage.model.base import Duration
from gputriage.model.flags import flag_name
from gputriage.model.validation import describe_error

_LEADING_DAYS = re.compile(r"([0-9]{1,9}(?:\.[0-9]{1,9})?)d(?:([0-9]{1,9}(?:\.[0-9]{1,9})?)h)?")
_DURATION_HELP = "must be a duration such as 90s, 1h30m or 7d, up to 3650d"


def value_type(field: FieldInfo) -> Any:
    """The field's type, without the None of an optional one."""
    parts = get_args(field.annotation)
    if type(None) in parts:
        return next(each for each in parts if each is not type(None))
    return field.annotation


def value_of(name: str, field: FieldInfo, typed: str) -> object:
    kind = value_type(field)
    if kind is Duration:
        return duration_of(flag_name(name), typed)
    if get_origin(kind) is Literal:
        typed = next((each for each in get_args(kind) if each.lower() == typed.lower()), typed)
    with_limits: Any = Annotated[kind, *field.metadata]
    try:
        return TypeAdapter(with_limits).validate_python(typed)
    except ValidationError as error:
        raise CommandError(f"{flag_name(name)} {describe_error(error)}") from None


def duration_of(flag: str, typed: str) -> Duration:
    """The command line also takes days. A resource does not, so they become hours."""
    if days := _LEADING_DAYS.match(typed):
        hours = Decimal(days[1]) * 24 + Decimal(days[2] or 0)
        typed = f"{hours.normalize():f}h{typed[days.end() :]}"
    try:
        return Duration.parse(typed)
    except ValueError:
        raise CommandError(f"{flag} {_DURATION_HELP}") from None
