"""What the resources share: camelCase names, Go durations, metadata and conditions."""

import re
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AwareDatetime,
    BaseModel,
    ConfigDict,
    Field,
    GetCoreSchemaHandler,
    GetJsonSchemaHandler,
    PlainSerializer,
    model_validator,
)
from pydantic.alias_generators import to_camel
from pydantic.config import JsonDict
from pydantic_core import CoreSchema, core_schema

from gputriage.model.field_docs import field_docs

GROUP = "gputriage.dev"
VERSION = "v1alpha1"
API_VERSION = f"{GROUP}/{VERSION}"


class Model(BaseModel):
    """A part of a resource. Attribute docstrings become the CRD's field descriptions."""

    model_config = ConfigDict(
        alias_generator=to_camel,
        validate_by_name=True,
        serialize_by_alias=True,
        frozen=True,
        defer_build=True,
    )

    def to_json(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude_none=True)

    @classmethod
    def __get_pydantic_json_schema__(
        cls, source: CoreSchema, handler: GetJsonSchemaHandler, /
    ) -> dict[str, Any]:
        schema = handler(source)
        properties = handler.resolve_ref_schema(schema)["properties"]
        for model in reversed(cls.__mro__):
            for name, text in field_docs(model) if issubclass(model, Model) else ():
                # Some fields are kept out of the schema.
                properties.get(cls.model_fields[name].alias, {})["description"] = text
        return schema


class SpecModel(Model):
    """A part that people write, where an unknown field is a typo."""

    model_config = ConfigDict(extra="forbid")

    @model_validator(mode="before")
    @classmethod
    def _drop_nulls_as_the_api_server_does(cls, data: object) -> object:
        if isinstance(data, dict):
            return {key: value for key, value in data.items() if value is not None}
        return data


def cel(*rules: tuple[str, str]) -> JsonDict:
    """Schema keywords for (rule, message) pairs that the API server enforces."""
    return {"x-kubernetes-validations": [{"rule": r, "message": m} for r, m in rules]}


def format_time(moment: datetime) -> str:
    return moment.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


Timestamp = Annotated[AwareDatetime, PlainSerializer(format_time, when_used="json")]

# Sums of GPU fractions carry float noise, and "16" reads better than "16.0".
Amount = Annotated[
    float, PlainSerializer(lambda n: int(n) if round(n, 3) == int(n) else round(n, 3))
]

ResourceName = Annotated[str, Field(max_length=253, pattern=r"^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$")]

_SECONDS_IN = {"ns": 1e-9, "us": 1e-6, "µs": 1e-6, "ms": 1e-3, "s": 1, "m": 60, "h": 3600}
_DURATION_TERM = re.compile(r"(?<![0-9])([0-9]+(?:\.[0-9]+)?)(ns|us|µs|ms|s|m|h)")
_DURATION_PATTERN = r"^([0-9]+(\.[0-9]+)?(ns|us|µs|ms|s|m|h))+$"
_LONGEST_DURATION = "87600h"
_DURATION_HELP = f"must be a duration such as 90s or 1h30m, up to {_LONGEST_DURATION}"


@lru_cache(maxsize=256)
def _seconds_in(text: str) -> float:
    return sum(float(n) * _SECONDS_IN[unit] for n, unit in _DURATION_TERM.findall(text))


class Duration(str):
    """A duration spelled as in Go. It stays text, so that it prints as it was written."""

    @property
    def seconds(self) -> float:
        return _seconds_in(self)

    @property
    def delta(self) -> timedelta:
        return timedelta(seconds=self.seconds)

    @classmethod
    def parse(cls, text: object) -> Self:
        if (
            not isinstance(text, str)
            or len(text) > 32
            or not re.fullmatch(_DURATION_PATTERN, text)
            or cls(text).seconds > cls(_LONGEST_DURATION).seconds
        ):
            raise ValueError(_DURATION_HELP)
        return cls(text)

    @classmethod
    def __get_pydantic_core_schema__(cls, _: object, __: GetCoreSchemaHandler) -> CoreSchema:
        return core_schema.no_info_plain_validator_function(
            cls.parse, serialization=core_schema.to_string_ser_schema()
        )

    @classmethod
    def __get_pydantic_json_schema__(cls, *_: object) -> JsonDict:
        return {"type": "string", "maxLength": 32, **cls.rules()}

    @staticmethod
    def rules(at_least: str | None = None) -> JsonDict:
        spelled_right = f"self.matches(r'{_DURATION_PATTERN}')"
        rules = [
            (
                f"{spelled_right} && duration(self) <= duration('{_LONGEST_DURATION}')",
                _DURATION_HELP,
            )
        ]
        if at_least:
            long_enough = f"!{spelled_right} || duration(self) >= duration('{at_least}')"
            rules.append((long_enough, f"must be at least {at_least}"))
        return cel(*rules)


class Metadata(Model):
    name: str = Field(min_length=1)
    namespace: str | None = None
    uid: str | None = None
    generation: int | None = None
    labels: dict[str, str] | None = None
    annotations: dict[str, str] | None = None


class Condition(Model):
    type: str
    """What the condition is about."""
    status: Literal["True", "False", "Unknown"]
    """Whether it holds."""
    reason: str
    """A reason code."""
    message: str
    """One sentence for people."""
    observed_generation: int
    """The generation of the spec that this describes."""
    last_transition_time: Timestamp
    """When the status last changed."""


class ResourceStatus(Model):
    observed_generation: int = -1
    """The generation last acted on, or -1 before the operator has seen the resource."""
    conditions: list[Condition] = Field(
        default=[],
        json_schema_extra={"x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["type"]},
    )
    """Ready and the conditions behind it."""

    def condition(self, type_: str) -> Condition | None:
        return next((c for c in self.conditions if c.type == type_), None)
