"""The fields of a schema, a model or a dataclass."""

from collections.abc import Mapping
from typing import Any

from hashee_codec._errors import invalid
from hashee_codec.authoring._forms import models
from hashee_codec.authoring._forms.questions import CONDITIONS, Question
from hashee_codec.authoring._forms.resolve import Resolver, Unsupported


class Fields:
    def __init__(self, schema: Any) -> None:
        self.of_model = models.is_model(schema)
        if self.of_model:
            schema = models.schema_of(schema)
        if not isinstance(schema, Mapping):
            raise invalid("invalid_argument", "", "expected a JSON Schema, a pydantic model or a dataclass")
        self.root = schema
        try:
            flat = Resolver(schema).flat(schema)
            if "object" not in flat.get("type", ["object"]) or "properties" not in flat:
                raise Unsupported('it is not an object with "properties"')
            if word := next((word for word in (*CONDITIONS, "enum") if word in flat), None):
                raise Unsupported(f'a form cannot follow "{word}"')
        except Unsupported as reason:
            raise invalid("unsupported_schema", "", f"no form can stand for this schema: {reason}") from None
        self.required = dict.fromkeys(flat.get("required", ()))
        # A required name with no schema takes anything, and is reported as such.
        self.schemas = {**flat["properties"]}
        self.schemas.update({name: True for name in self.required if name not in self.schemas})

    def question(self, name: str) -> Question:
        if not isinstance(name, str) or not name:
            raise Unsupported("its name is empty, or not a string")
        flat = self._flat(self.schemas[name])
        if "items" in flat:
            flat["items"] = self._flat(flat["items"])
        return Question(name, flat, name in self.required, self.of_model, self.schemas)

    def is_skipped(self, name: str) -> bool:
        return name not in self.required and bool(self._flat(self.schemas[name]).get("readOnly"))

    def _flat(self, schema: Any) -> dict[str, Any]:
        return Resolver(self.root).flat(schema)


def dict_argument(name: str, value: Any) -> dict[str, Any]:
    if not isinstance(value, Mapping):
        raise invalid("invalid_argument", "", f"{name} must be a dict")
    return dict(value)
