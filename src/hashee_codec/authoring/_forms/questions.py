"""One field of a JSON Schema as a question: the blocks that ask it, and what they cannot enforce."""

import math
from collections.abc import Collection, Mapping
from contextlib import suppress
from datetime import date
from typing import Any

from hashee_codec.authoring import _blocks
from hashee_codec.authoring._forms import rules
from hashee_codec.authoring._forms.resolve import LABELS, Unsupported, free_key, identity
from hashee_codec.authoring._types import Block, InputVariant, Option

CONDITIONS = (
    *("not", "if", "dependentRequired", "dependentSchemas", "dependencies", "$dynamicRef"),
    *("minProperties", "maxProperties", "patternProperties", "propertyNames", "prefixItems", "contains"),
)
_LONGEST_LINE = 200


class Question:
    """`schema` is flat, and so are its "items". `names` are those of all the form's fields."""

    def __init__(
        self, name: str, schema: dict[str, Any], required: bool, of_model: bool, names: Collection[str]
    ) -> None:
        self.name, self.schema, self.required = name, schema, required
        types = schema.get("type")
        self.nullable = (types is None or "null" in types) and None in schema.get("enum", [None])
        self.kind = _kind(schema)
        self.rules: list[rules.Rule] = []
        self.choices: list[Any] = []
        self.boxes: dict[str, Any] = {}
        """For an array of choices: the key of each checkbox, and its choice."""
        if self.kind == "number":
            self.rules = rules.number_rules(schema)
        elif self.kind == "text":
            self.rules = rules.text_rules(schema, of_model)
        elif self.kind == "choice":
            self.choices = _choices(schema, of_model)
        elif self.kind == "several":
            for choice in _choices(schema["items"], of_model):
                self.boxes[free_key(f"{name}[{choice}]", names, self.boxes)] = choice
            self.rules = rules.count_rules(schema, len(self.boxes))

    def blocks(self, values: Mapping[str, Any], feedback: str | None) -> list[Block]:
        """The blocks that ask this. They start from `values`, or else from the default."""
        schema, name = self.schema, self.name
        default = schema.get("default")
        start = values.get(name, default)
        title = schema.get("title") or name.replace("_", " ").strip().title() or name
        hints = [schema.get("description", "").rstrip(". "), *(rule.wanted for rule in self.rules)]
        hint = "; ".join(filter(None, hints))
        after = f" — {feedback}" if feedback else ""
        if self.kind == "several":
            return self._checkboxes(title, f"{title} ({hint}){after}" if hint else title + after, values)
        # A blank comes back as null. So where null is refused, a default is filled in and must stay filled.
        filled = default is not None and (self.kind == "choice" or bool(str(default).strip()))
        required = (not self.nullable and (self.required or filled)) or None
        if self.kind == "choice":
            label = f"{title} ({schema['description']})" if schema.get("description") else title
            return [self._choice(label + after, required, start)]
        if self.kind == "number" and isinstance(default, str) and _number(default) is None:
            raise Unsupported("its default is text, which a box for a number cannot hold")
        low, high = rules.bounds(schema) if self.kind == "number" else (None, None)
        block = _blocks.input(
            key=name,
            label=title + after,
            variant=self._variant(),
            required=required,
            value=self._start(start),
            placeholder=hint[:1].upper() + hint[1:] or None,
            min=low,
            max=high,
        )
        return [block]

    def ticked(self, values: Mapping[str, Any]) -> list[Any] | None:
        """The choices whose boxes are ticked in a response's values; None if it has none of the boxes."""
        if all(values.get(key) is None for key in self.boxes):
            return None
        return [choice for key, choice in self.boxes.items() if values.get(key) is True]

    def _variant(self) -> InputVariant:
        if self.kind != "text":
            return "number" if self.kind == "number" else "date"
        long = "format" not in self.schema and self.schema.get("maxLength", 0) > _LONGEST_LINE
        return "textarea" if long or self.schema.get("format") in rules.TEXTAREAS else "text"

    def _start(self, value: Any) -> Any:
        """What an input holds at first, or None if it could not hold `value`."""
        if self.kind == "number":
            number = _number(value)
            return number if number is not None and rules.within_bounds(self.schema, number) else None
        if self.kind == "date" and isinstance(value, str):
            with suppress(ValueError):
                return date.fromisoformat(value)
            return None
        return value if isinstance(value, str) and value else None

    def _choice(self, label: str, required: bool | None, start: Any) -> Block:
        choices = self.choices
        start = start if identity(start) in map(identity, choices) else None
        labels = _labels(self.schema)
        yes_or_no = all(isinstance(choice, bool) for choice in choices)
        # A checkbox cannot tell "no" from "no answer", and a required one must be ticked.
        if yes_or_no and choices == [True] and required:
            return _blocks.checkbox(key=self.name, label=label, required=True, value=start)
        if yes_or_no and len(choices) == 2 and self.schema.get("default") is False and not self.required:
            return _blocks.checkbox(key=self.name, label=label, value=start)
        return _blocks.select(
            key=self.name,
            options=[_option(choice, labels) for choice in choices],
            label=label,
            variant="radio" if yes_or_no else None,
            required=required,
            value=start,
        )

    def _checkboxes(self, title: str, first_title: str, values: Mapping[str, Any]) -> list[Block]:
        """Each box names its field: a heading would cost a block, and would become the card's preview."""
        start = self.ticked(values)
        if start is None:
            start = values.get(self.name, self.schema.get("default"))
        chosen = set(map(identity, start)) if isinstance(start, (list, tuple)) else set()
        labels = _labels(self.schema["items"])
        return [
            _blocks.checkbox(
                key=key,
                label=f"{title if place else first_title}: {_label(choice, labels)}",
                value=identity(choice) in chosen or None,
            )
            for place, (key, choice) in enumerate(self.boxes.items())
        ]


def _kind(schema: dict[str, Any]) -> str:
    for word in CONDITIONS:
        if word in schema:
            raise Unsupported(f'a form cannot follow "{word}"')
    types = set(schema.get("type", ())) - {"null"}
    if "enum" in schema or types == {"boolean"}:
        return "choice"
    if types and types <= {"number", "integer"}:
        return "number"
    if types == {"string"}:
        if schema.get("format") == "password" or schema.get("writeOnly"):
            raise Unsupported("it is a secret, and no input hides what is typed")
        if schema.get("format") == "binary" or "contentEncoding" in schema or "contentMediaType" in schema:
            raise Unsupported("it holds encoded data, which a person cannot type")
        return "date" if schema.get("format") == "date" else "text"
    if types == {"array"}:
        if "enum" in schema.get("items", ()) and _kind(schema["items"]) == "choice":
            return "several"
        raise Unsupported("it is an array of something other than fixed choices")
    if types == {"object"}:
        raise Unsupported("it is an object, and a block gives one value")
    raise Unsupported(
        "it takes values of several types" if len(types) > 1 else "it has no type that a block gives"
    )


def _choices(schema: dict[str, Any], of_model: bool) -> list[Any]:
    """The members of an enum that also meet the keywords beside it."""
    choices = [choice for choice in schema.get("enum", (True, False)) if choice is not None]
    if not all(isinstance(choice, (str, int, float)) for choice in choices):
        raise Unsupported("one of its choices is an array or an object")
    types = schema.get("type", ["string", "boolean", "number"])
    for_text, for_numbers = rules.text_rules(schema, of_model), rules.number_rules(schema)

    def allowed(choice: Any) -> bool:
        if isinstance(choice, bool):
            return "boolean" in types
        if isinstance(choice, str):
            return "string" in types and all(rule.holds(choice) for rule in for_text)
        numeric = ("number" in types or "integer" in types) and rules.within_bounds(schema, choice)
        return numeric and all(rule.holds(choice) for rule in for_numbers)

    choices = [choice for _, choice in dict.fromkeys(map(identity, choices)) if allowed(choice)]
    if not choices:
        raise Unsupported("it leaves nothing to choose")
    return choices


def _labels(schema: dict[str, Any]) -> dict[Any, str]:
    return {identity(choice): label for choice, label in reversed(schema.get(LABELS, ()))}


def _label(choice: Any, labels: dict[Any, str]) -> str:
    return labels.get(identity(choice)) or (
        "Yes" if choice is True else "No" if choice is False else str(choice)
    )


def _option(choice: Any, labels: dict[Any, str]) -> str | Option:
    label = _label(choice, labels)
    return label if label == choice else _blocks.option(value=choice, label=label)


def _number(value: Any) -> float | None:
    if isinstance(value, str):  # a Decimal
        with suppress(ValueError):
            value = float(value)
    return value if type(value) is int or (type(value) is float and math.isfinite(value)) else None
