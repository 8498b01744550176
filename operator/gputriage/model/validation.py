"""A validation error in one line: the field, and the fix. It never quotes a value."""

import difflib
from typing import get_args

from pydantic import BaseModel, ValidationError


def describe_error(error: ValidationError, model: type[BaseModel] | None = None) -> str:
    # A misspelt field also shows up as a missing one, and the misspelling is the thing to fix.
    first = min(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
    location = [part for part in first["loc"] if "constrained-" not in str(part)]
    field = "".join(f"[{p}]" if isinstance(p, int) else f".{p}" for p in location).lstrip(".")
    match first["type"]:
        case "extra_forbidden":
            fix = "unknown field" + _suggestion(model, location)
        case "missing":
            fix = "is required; add it"
        case "model_type" | "dict_type":
            fix = "must be a mapping of fields"
        case "string_type":
            fix = "must be a string; put it in quotes"
        case _:
            fix = first["msg"].removeprefix("Value error, ").replace("Input should", "must")
    return f"{field}: {fix}" if field else fix


def _suggestion(model: type[BaseModel] | None, location: list[int | str]) -> str:
    for part in location[:-1]:
        if model and isinstance(part, str):
            field = next((f for f in model.model_fields.values() if f.alias == part), None)
            model = _model_within(field.annotation) if field else None
    if model is None:
        return ""
    known = [field.alias or name for name, field in model.model_fields.items()]
    if close := difflib.get_close_matches(str(location[-1]), known, n=1):
        return f"; did you mean {close[0]}?"
    return f"; the fields here are {', '.join(known)}"


def _model_within(annotation: object) -> type[BaseModel] | None:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return annotation
    return next(filter(None, map(_model_within, get_args(annotation))), None)
