"""Puts off building a field's validator until a value arrives for it."""

from collections.abc import Mapping
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, GetCoreSchemaHandler, GetJsonSchemaHandler
from pydantic.json_schema import JsonSchemaValue
from pydantic_core import CoreSchema, core_schema

M = TypeVar("M", bound=BaseModel)


class _BuiltOnUse:
    def __get_pydantic_core_schema__(
        self, model: type[BaseModel], _: GetCoreSchemaHandler
    ) -> CoreSchema:
        def validate(value: Any) -> BaseModel:
            return value if isinstance(value, model) else model.model_validate(value)

        return core_schema.no_info_plain_validator_function(validate, metadata={"model": model})

    def __get_pydantic_json_schema__(
        self, schema: CoreSchema, handler: GetJsonSchemaHandler
    ) -> JsonSchemaValue:
        model: type[BaseModel] = schema["metadata"]["model"]
        model.model_rebuild()
        # Only a schema inside another gets its model's own hook, which adds the descriptions.
        return handler(core_schema.chain_schema([model.__pydantic_core_schema__]))


def built_on_use(schema: Mapping[str, Any]) -> type[BaseModel] | None:
    """The model that this part of a core schema stands in for, if it does."""
    model: type[BaseModel] | None = schema.get("metadata", {}).get("model")
    return model if schema.get("type") == "function-plain" else None


# A status has a field for each question, and uses one. Building the validators of all of them
# would take a command as long as asking the operator does.
OnUse = Annotated[M, _BuiltOnUse()]
