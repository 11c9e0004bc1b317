"""The JSON Schema in the subsets that model providers take, and a model's arguments as send options.

Every subset wants closed objects and no conditions. So a dialect has one closed object for each kind of
card, and carries an object of free form as JSON text.
"""

from collections.abc import Mapping
from typing import Any, Literal, TypeAlias

from hashee_codec import Limits, ValidationError, dumps, loads, validate
from hashee_codec._artifact import rules
from hashee_codec._artifact.shape import Kind, Shape
from hashee_codec._errors import Report, invalid, pointer
from hashee_codec.authoring._types import SendOptions

Dialect: TypeAlias = Literal["openai", "anthropic", "gemini"]
Schema: TypeAlias = dict[str, Any]

_BESIDE = {
    "title": "The card's heading.",
    "summary": "One line for the notification, which may show on a lock screen.",
}
_BOUNDS = {
    "minimum": "At least {}.",
    "maximum": "At most {}.",
    "minItems": "At least {} item.",
    "maxItems": "At most {} items.",
    "maxLength": "At most {} characters.",
}
# The bounds that a provider takes as keywords. Any other is said in the description.
_TAKEN = {
    "openai": ("minimum", "maximum", "minItems", "maxItems"),
    "anthropic": ("minItems",),
    "gemini": tuple(_BOUNDS),
}


def in_dialect(schema: Schema, dialect: Dialect) -> Schema:
    """The arguments of a tool that sends a card. `schema` is the strict schema of one shape of artifact."""
    fields = schema["properties"]
    if "blocks" in fields:
        artifact = schema
        for block in fields["blocks"]["items"]["anyOf"]:
            if "key" not in block["required"]:  # Anthropic allows few optional fields, and these do least
                del block["properties"]["key"]
    else:
        artifact = {"description": schema["description"], "anyOf": _payload_cards(schema)}
    beside = {name: {"description": doc, "type": "string"} for name, doc in _BESIDE.items()}
    root = {
        "type": "object",
        "properties": {**beside, "artifact": artifact},
        "required": ["title", "artifact"],
    }
    return _converted(root, dialect)


def _payload_cards(schema: Schema) -> list[Schema]:
    cases = schema["dependentSchemas"]["payload"]["allOf"]
    payloads = {case["if"]["properties"]["subtype"]["const"]: case["then"]["properties"] for case in cases}
    cards = []
    for subtype, shape in rules.PAYLOADS.items():
        if _is_open(shape):
            named = [f'"{field.name}": {field.doc}' for field in shape.fields]
            for word, case in shape.cases.items():
                more = [field for field in case.fields if field not in shape.fields]
                named += [f'{word} needs "{field.name}": {field.doc}' for field in more if field.required]
            payload = {
                "description": " ".join([shape.doc, "An object, as JSON text.", *named]),
                "type": "string",
            }
        else:
            payload = payloads[subtype]["payload"]
        fields = {"subtype": {"type": "string", "enum": [subtype]}, "payload": payload}
        cards.append({"type": "object", "properties": fields, "required": list(fields)})
    return cards


def _is_open(shape: Shape) -> bool:
    """Whether the content of this payload lies in fields that the rules do not name."""
    return not shape.fields or shape.name == "app"


def _converted(schema: Schema, dialect: Dialect, nullable: bool = False) -> Schema:
    notes = [schema["description"]] if "description" in schema else []
    branches = [_branch(one, dialect, notes) for one in _alternatives(schema)]
    if nullable:
        branches.append({"type": "null"})
    described = {"description": " ".join(notes)} if notes else {}
    if len(branches) == 1:
        return {**described, **branches[0]}
    if dialect == "gemini":  # takes nothing beside anyOf
        return {"anyOf": [{**described, **branches[0]}, *branches[1:]]}
    return {**described, "anyOf": branches}


def _alternatives(schema: Schema) -> list[Schema]:
    """Schemas of one type each, without null, and without rows keyed by their columns."""
    if "type" in schema:
        types = [schema["type"]] if isinstance(schema["type"], str) else schema["type"]
        return [{**schema, "type": kind} for kind in types if kind != "null"]
    if "anyOf" in schema:
        return [
            {**one, "own": True} for one in schema["anyOf"] if one["type"] != "object" or "properties" in one
        ]
    return [{"type": "string", "any": True}]


def _branch(schema: Schema, dialect: Dialect, notes: list[str]) -> Schema:
    branch = {"type": schema["type"]}
    if "own" in schema and "description" in schema:
        branch["description"] = schema["description"]
    if "any" in schema:
        notes.append("Any value, as JSON text.")
    if "enum" in schema:
        branch["enum"] = [word for word in schema["enum"] if word is not None]
    for word, note in _BOUNDS.items():
        if word in schema and word in _TAKEN[dialect]:
            branch[word] = schema[word]
        elif word in schema:
            notes.append(note.format(schema[word]))
    if "items" in schema:
        takes_null = "null" in schema["items"].get("type", ())  # a blank cell
        branch["items"] = _converted(schema["items"], dialect, takes_null and dialect != "gemini")
    if "properties" in schema:
        branch |= _members(schema, dialect)
    return branch


def _members(schema: Schema, dialect: Dialect) -> Schema:
    fields, required = schema["properties"], schema.get("required", [])
    for case in schema.get("allOf", ()):  # a field that only some cases have is optional in all
        more = case["then"]["properties"]
        fields = fields | {name: more[name] for name in more if name not in fields and "type" in more[name]}
    if dialect == "anthropic":
        # A request may have 24 optional fields in all. A flag or a variant can always be given.
        required = [*required, *(name for name in fields if _has_few_values(fields[name]))]
    properties = {
        name: _converted(field, dialect, nullable=dialect == "openai" and name not in required)
        for name, field in fields.items()
    }
    listed = [name for name in fields if name in required or dialect == "openai"]
    closing = {"propertyOrdering": list(fields)} if dialect == "gemini" else {"additionalProperties": False}
    return {"properties": properties, "required": listed, **closing}


def _has_few_values(field: Schema) -> bool:
    return "enum" in field or field.get("type") == ["boolean", "null"]


def send_options(arguments: Mapping[str, Any] | str | bytes, *, limits: Limits | None = None) -> SendOptions:
    """The keywords for `Outbox.send`, from the arguments of a tool whose schema is in any dialect.

    `arguments` may be JSON text, as OpenAI gives it. The card is checked with `strict=True`, and the
    paths of its problems point into `arguments`, so that the error can go back to the model.
    """
    options = loads(arguments if isinstance(arguments, (str, bytes)) else dumps(arguments), limits=limits)
    if not isinstance(options, dict) or "artifact" not in options:
        raise invalid("missing_field", "", 'expected an object with "title" and "artifact"')
    report = Report()
    for name, value in options.items():
        if name in _BESIDE and not isinstance(value, str | None):
            report.add("wrong_type", f"/{name}", "expected a string")
        elif name not in (*_BESIDE, "artifact"):  # a model has no say in ids, lifetimes or forwarding
            report.add("unknown_field", pointer("", name), 'expected only "title", "summary" and "artifact"')
    artifact = _without_nulls(options["artifact"])
    try:
        if isinstance(artifact, dict):
            _unpack_payload(artifact, limits)
            if "artifact_id" in artifact:
                report.add("unknown_field", "/artifact/artifact_id", "leave this out; a new id is made")
        validate(artifact, strict=True, limits=limits)
    except ValidationError as error:
        error._move_below("/artifact")
        if not report.problems:
            raise
        for problem in error.problems:
            report.add(*problem)
    if report.problems:
        raise report.error()
    return {"artifact": artifact, "title": options.get("title"), "summary": options.get("summary")}


def _without_nulls(value: Any) -> Any:
    """OpenAI's dialect makes a model write every absent field as null. Rows and free content keep theirs."""
    if isinstance(value, list):
        return list(map(_without_nulls, value))
    if not isinstance(value, dict):
        return value
    free = {"rows", "arguments"}
    if any(value.get("subtype") == name for name, shape in rules.PAYLOADS.items() if _is_open(shape)):
        free.add("payload")
    return {
        name: held if name in free else _without_nulls(held)
        for name, held in value.items()
        if held is not None
    }


def _unpack_payload(artifact: dict[str, Any], limits: Limits | None) -> None:
    subtype, payload = artifact.get("subtype"), artifact.get("payload")
    if not isinstance(subtype, str) or subtype not in rules.PAYLOADS:
        return
    if isinstance(payload, str):
        artifact["payload"] = _parsed(payload, "/payload", limits)
    elif isinstance(payload, dict):
        for field in rules.PAYLOADS[subtype].fields:
            if field.kind == Kind.ANY and isinstance(payload.get(field.name), str):
                payload[field.name] = _parsed(payload[field.name], f"/payload/{field.name}", limits)


def _parsed(text: str, path: str, limits: Limits | None) -> Any:
    try:
        return loads(text, limits=limits)
    except ValidationError as error:
        error._move_below(path)
        raise
