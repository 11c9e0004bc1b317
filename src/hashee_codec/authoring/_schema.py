"""The rule table as a JSON Schema."""

from collections.abc import Iterable
from itertools import groupby
from typing import Any, Literal, get_args

from hashee_codec import Limits
from hashee_codec._artifact import rules
from hashee_codec._artifact.shape import Field, Kind, Shape
from hashee_codec._errors import invalid
from hashee_codec._limits import limits_of
from hashee_codec.authoring._dialects import Dialect, Schema, in_dialect

_TYPES = {
    Kind.TEXT: ["string"],
    Kind.NAME: ["string"],
    Kind.URL: ["string"],
    Kind.CHOICE: ["string"],
    Kind.FLAG: ["boolean"],
    Kind.NUMBER: ["number"],
    Kind.TEXT_OR_NUMBER: ["string", "number"],
    Kind.SCALAR: ["string", "number", "boolean"],
    Kind.ANY: [],
    Kind.NUMERAL: ["string", "number"],
    Kind.DATE: ["string"],
    Kind.ARRAY: ["array"],
    Kind.TEXTS: ["array"],
    Kind.LIST: ["array"],
    Kind.OPTIONS: ["array"],
    Kind.ROWS: ["array"],
    Kind.BLOCKS: ["array"],
    Kind.PAYLOAD: ["object"],
}

# Each also takes the empty string, which counts as absent.
_PATTERNS = {
    Kind.NUMERAL: r"^(-?([0-9]+\.?[0-9]*[eE][-+]?[0-9]+|[0-9]*\.?[0-9]+([eE][-+]?[0-9]+)?))?$",
    Kind.DATE: r"^([0-9]{4}-(0[1-9]|1[0-2])-(0[1-9]|[12][0-9]|3[01]))?$",
}

_BODIES = {"blocks": rules.BLOCK_ARTIFACT, "payload": rules.PAYLOAD_ARTIFACT}


def json_schema(
    *,
    dialect: Dialect | None = None,
    only: Literal["blocks", "payload"] | None = None,
    strict: bool = False,
    limits: Limits | None = None,
) -> dict[str, Any]:
    """A JSON Schema (2020-12) of what `validate` takes with the same `strict` and `limits`.

    `only` keeps to one of the two shapes of artifact, which makes the schema about half as long.
    The root is an object with no `anyOf`, `oneOf` or `allOf`, as tool definitions ask.

    With a `dialect`, it is the schema of a tool's arguments in the subset that this provider takes: a
    title, a summary and a block card, or with `only="payload"` a payload card. `send_options` reads them.
    """
    if only not in (None, *_BODIES):
        raise invalid("invalid_argument", "", 'only must be "blocks", "payload" or None')
    if dialect not in (None, *get_args(Dialect)):
        raise invalid("invalid_argument", "", 'dialect must be "openai", "anthropic", "gemini" or None')
    if dialect is not None:
        only, strict = only or "blocks", True
    writer = _Writer(strict, limits_of(limits))
    root = writer.either() if only is None else writer.artifact(only)
    root["description"] += f" At most {writer.limits.max_artifact_bytes:,} bytes as compact JSON."
    if dialect is not None:
        return in_dialect(root, dialect)
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", "title": "Hashee Artifact", **root}


class _Writer:
    """Writes each shape in place. None is used twice, and not every reader of tools follows `$ref`."""

    def __init__(self, strict: bool, limits: Limits) -> None:
        self.strict = strict
        self.limits = limits

    def artifact(self, body: str) -> Schema:
        schema = self.shape(_BODIES[body], self.strict)
        subtypes = rules.BLOCK_SUBTYPES if body == "blocks" else rules.PAYLOADS
        meanings = " ".join(f"{name}: {shape.doc}" for name, shape in subtypes.items())
        schema["properties"]["subtype"]["description"] = meanings
        if not self.strict:
            schema["propertyNames"] = {"not": {"enum": [other for other in _BODIES if other != body]}}
        if body == "payload":
            cases = [
                {
                    "if": {"properties": {"subtype": {"const": name}}},
                    "then": {"properties": {"payload": self.shape(shape, False)}},
                }
                for name, shape in subtypes.items()
                if shape.fields
            ]
            schema["dependentSchemas"] = {"payload": {"allOf": cases}}
        return schema

    def either(self) -> Schema:
        """Both shapes: every field stands at the root, and what depends on the shape in a branch."""
        branches = {body: self.artifact(body) for body in _BODIES}
        subtypes = list(dict.fromkeys([*rules.BLOCK_SUBTYPES, *rules.PAYLOADS]))
        fields: Schema = {"subtype": {"description": "What the card is for.", "type": "string"}}
        fields["subtype"]["enum"] = subtypes
        for body, branch in branches.items():
            for name, rule in branch["properties"].items():
                if name == "subtype":
                    continue
                if name == body or self.strict:
                    fields[name], branch["properties"][name] = rule, {}
                else:  # the other shape does not know this field, and so takes any value for it
                    fields[name] = {"description": rule.pop("description")}
                if name != body:
                    fields[name]["description"] += f' Goes with "{body}".'
        return {
            "description": 'An interactive card. Give "a2h" and "blocks", or else "payload".',
            "type": "object",
            "properties": fields,
            "required": ["subtype"],
            "if": {"required": ["blocks"]},
            "then": branches["blocks"],
            "else": branches["payload"],
        }

    def shape(self, shape: Shape, closed: bool) -> Schema:
        schema: Schema = {
            "description": shape.doc,
            "type": "object",
            "properties": {field.name: self.field(field, closed) for field in shape.fields},
        }
        if required := [field.name for field in shape.fields if field.required]:
            schema["required"] = required
        if shape.one_of:
            schema["anyOf"] = [
                {"required": [name], "properties": {name: {"not": {"type": "null"}}}} for name in shape.one_of
            ]
        if closed:
            schema["additionalProperties"] = False
        if shape.cases:
            schema["allOf"] = self.cases(shape, closed)
        return schema

    def cases(self, shape: Shape, closed: bool) -> list[Schema]:
        """The rules that depend on one field's value. Values with the same rules share a condition."""
        alike: dict[tuple[Field, ...], list[str | None]] = {}
        for word, case in shape.cases.items():
            alike.setdefault(tuple(field for field in case.fields if field not in shape.fields), []).append(
                word
            )
        conditions = []
        for fields, words in alike.items():
            when: Schema = {"properties": {shape.switch: {"enum": words}}}
            if None not in words:
                when["required"] = [shape.switch]
            then: Schema = {"properties": {field.name: self.field(field, closed) for field in fields}}
            if required := [field.name for field in fields if field.required]:
                then["required"] = required
            conditions.append({"if": when, "then": then})
        return conditions

    def block(self, shape: Shape) -> Schema:
        schema = self.shape(shape, self.strict)
        schema["properties"]["tag"] = {"type": "string", "enum": [shape.name]}
        del schema["properties"]["key"]["description"]  # said once, for the array
        return schema

    def field(self, field: Field, closed: bool) -> Schema:
        if field.kind == Kind.NO_BOUND:
            return {"enum": ["", None]}
        schema: Schema = {"description": f"{field.doc} Unique." if field.unique else field.doc}
        if types := _TYPES[field.kind]:
            types = [*types] if field.required else [*types, "null"]
            schema["type"] = types[0] if len(types) == 1 else types
        if field.choices:
            schema["enum"] = [*field.choices] if field.required else [*field.choices, None]
        if field.low is not None:
            schema["minimum"] = field.low
        if field.high is not None:
            schema["maximum"] = field.high
        if field.limit is not None:
            schema["maxItems" if "array" in types else "maxLength"] = getattr(self.limits, field.limit)
        if field.filled:
            schema["minItems"] = 1
        if field.kind in _PATTERNS:
            schema["pattern"] = _PATTERNS[field.kind]
        elif field.kind == Kind.NAME:
            schema["minLength"] = 1
        elif field.kind == Kind.URL:
            schema["pattern"] = rf"^{_in_any_case(field.starts)}[\s\S]"
        elif field.kind == Kind.BLOCKS:
            schema["description"] += ' A "key" names its block in updates and answers; no two share one.'
            if self.strict:
                asking = [tag for tag, block in rules.BLOCKS.items() if block.asks]
                schema["description"] += " Inputs need an action."
                schema |= {"if": _has_block(asking), "then": _has_block(["action"])}
        if "array" in types and field.kind != Kind.ARRAY:
            schema["items"] = self.item(field, closed)
        return schema

    def item(self, field: Field, closed: bool) -> Schema:
        if field.kind == Kind.BLOCKS:
            return {"anyOf": [self.block(shape) for shape in rules.BLOCKS.values()]}
        if field.kind == Kind.ROWS:
            return {"anyOf": [{"type": "array", "items": _cell()}, _keyed_row()]}
        if field.of is None:
            return {"type": "string"}
        item = self.shape(field.of, closed)
        return {"anyOf": [{"type": "string"}, item]} if field.kind == Kind.OPTIONS else item


def _has_block(tags: list[str]) -> Schema:
    return {"contains": {"properties": {"tag": {"enum": tags}}}}


def _cell() -> Schema:
    return {"type": [*_TYPES[Kind.SCALAR], "null"]}


def _keyed_row() -> Schema:
    return {"type": "object", "additionalProperties": _cell()}


def _in_any_case(words: Iterable[str]) -> str:
    """A pattern for any of `words`, none of which begins another. A schema's patterns have no flags."""
    branches = []
    for char, alike in groupby(sorted(words), key=lambda word: word[:1]):
        rest = _in_any_case(word[1:] for word in alike) if char else ""
        branches.append((f"[{char}{char.upper()}]" if char.isalpha() else char) + rest)
    return branches[0] if len(branches) == 1 else f"({'|'.join(branches)})"
