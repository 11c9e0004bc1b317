"""Models and dataclasses, through pydantic: their schemas, and instances from answers."""

import dataclasses
import traceback
from collections.abc import Iterator
from typing import Any, NamedTuple

from hashee_codec._errors import invalid
from hashee_codec.authoring._extra import library


class Fault(NamedTuple):
    """Something that a model refuses."""

    name: str | None
    """The field, or None for the answer as a whole."""
    kind: str
    """pydantic's code."""
    message: str
    """For the person who answered. It may quote the answer."""
    is_literal: bool
    """The message stands as it is in a validator's source, so it cannot quote the answer."""


def is_model(value: object) -> bool:
    return hasattr(value, "model_json_schema") or (
        isinstance(value, type) and dataclasses.is_dataclass(value)
    )


def schema_of(model: Any) -> Any:
    pydantic = library("pydantic", "a form from a dataclass")
    from pydantic.json_schema import GenerateJsonSchema

    class Generator(GenerateJsonSchema):
        def enum_schema(self, schema: Any) -> dict[str, Any]:
            """A number says nothing to a person, but its member's name does."""
            found = super().enum_schema(schema)
            if not any(isinstance(member.value, str) for member in schema["members"]):
                found["enumNames"] = [member.name for member in schema["members"]]
            return found

        def handle_invalid_for_json_schema(self, schema: Any, error_info: str) -> dict[str, Any]:
            return {}  # so that the field is named among those to exclude

        def emit_warning(self, kind: Any, detail: str) -> None:
            """It warns of a default that JSON cannot hold, which the model fills in for itself."""

        def dataclass_args_schema(self, schema: Any) -> dict[str, Any]:
            asked = schema | {"fields": [field for field in schema["fields"] if field.get("init", True)]}
            return super().dataclass_args_schema(asked)

    try:
        if hasattr(model, "model_json_schema"):
            return model.model_json_schema(schema_generator=Generator)
        return pydantic.TypeAdapter(model).json_schema(schema_generator=Generator)
    except (pydantic.PydanticUserError, NameError) as error:
        reason = str(error).splitlines()[0].partition(". ")[0]
        raise invalid("unsupported_schema", "", f"pydantic cannot read this class: {reason}") from None


def instance_of(model: Any, data: bytes) -> tuple[Any, list[Fault]]:
    """`data` is JSON, which is how a strict model takes dates and enums."""
    import pydantic

    try:
        if hasattr(model, "model_validate_json"):
            return model.model_validate_json(data), []
        return pydantic.TypeAdapter(model).validate_json(data), []
    except pydantic.ValidationError as error:
        return None, list(_faults(error))


def _faults(error: Any) -> Iterator[Fault]:
    for fault in error.errors():
        name = str(fault["loc"][0]) if fault["loc"] else None
        raised = fault.get("ctx", {}).get("error")
        if isinstance(raised, Exception) and (message := str(raised)):  # by a validator
            codes = [frame.f_code for frame, _ in traceback.walk_tb(raised.__traceback__)]
            yield Fault(name, fault["type"], message, any(message in code.co_consts for code in codes))
        else:
            yield Fault(name, fault["type"], fault["msg"], False)
