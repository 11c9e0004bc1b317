"""Reduces a JSON Schema's `$ref`, `allOf` and nullable unions to one flat set of keywords."""

from collections.abc import Collection, Mapping
from types import NoneType
from typing import Any
from urllib.parse import unquote

_WORDING = ("title", "description")
_ANNOTATIONS = (*_WORDING, "default", "examples", "$comment", "$defs", "definitions", "$schema", "$id")
_STRICTER = {
    **dict.fromkeys(["minimum", "exclusiveMinimum", "minLength", "minItems"], max),
    **dict.fromkeys(["maximum", "exclusiveMaximum", "maxLength", "maxItems"], min),
}
_MOST_STEPS = 2000

LABELS = "x-hashee-labels"
"""Added to a schema of choices: pairs of a choice and its name. The first pair for a choice counts."""
_ENUM_NAMES = ("enumNames", "x-enumNames", "x-enum-varnames")

_KEYWORD_TYPES: dict[str, type | tuple[type, ...]] = {
    **dict.fromkeys([*_STRICTER, "multipleOf"], (int, float)),
    **dict.fromkeys([*_WORDING, "$ref", "pattern", "format"], str),
    **dict.fromkeys(["allOf", "anyOf", "oneOf", "enum", "required"], (list, tuple)),
    "type": (str, list, tuple),
    "properties": Mapping,
}


class Unsupported(Exception):
    """No form can stand for this part of a schema. The argument says why."""


class Resolver:
    """Flattens one field, or the root. It stops after a fixed number of steps, as `$ref`s can multiply."""

    def __init__(self, root: Mapping[str, Any]) -> None:
        self.root = root
        self.steps = 0

    def flat(self, schema: Any, depth: int = 0) -> dict[str, Any]:
        self.steps += depth > 1  # a long list of choices is no sign of that
        if depth > 32 or self.steps > _MOST_STEPS:
            raise Unsupported("its schema refers to itself, or is too involved")
        if schema is True:
            return {LABELS: []}
        if not isinstance(schema, Mapping):
            raise Unsupported("its schema is not an object")
        flat = _with_numeric_bounds(schema)
        for word, kind in _KEYWORD_TYPES.items():
            if word in flat and (not isinstance(flat[word], kind) or isinstance(flat[word], bool)):
                raise Unsupported(f'its "{word}" is not what JSON Schema 2020-12 allows')
        if "const" in flat:
            flat["enum"] = [flat.pop("const")]
        if isinstance(flat.get("type"), str):
            flat["type"] = [flat["type"]]
        if not all(isinstance(name, str) for name in [*flat.get("type", ()), *flat.get("required", ())]):
            raise Unsupported('its "type" or "required" holds something other than strings')
        if flat.pop("nullable", None) is True and "type" in flat:  # OpenAPI 3.0.3 adds only to "type"
            flat["type"] = [*flat["type"], "null"]
        flat[LABELS] = _named_choices(flat)
        parts = [self.flat(part, depth + 1) for part in flat.pop("allOf", ())]
        if "$ref" in flat:
            target = self.flat(self._target(flat.pop("$ref")), depth + 1)
            # A definition's title names a type, such as "Colour", and not the field that uses it.
            parts.append({word: value for word, value in target.items() if word not in _WORDING})
        for word in ("anyOf", "oneOf"):
            if word in flat:
                parts.append(_union([self.flat(branch, depth + 1) for branch in flat.pop(word)], word))
        for part in parts:
            _merge(flat, part)
        return flat

    def _target(self, reference: str) -> Any:
        if reference != "#" and not reference.startswith("#/"):
            raise Unsupported('its "$ref" is not a pointer into this schema, such as "#/$defs/Name"')
        target: Any = self.root
        for token in unquote(reference).split("/")[1:]:
            token = token.replace("~1", "/").replace("~0", "~")
            try:
                target = target[int(token) if isinstance(target, list) else token]
            except (LookupError, TypeError, ValueError):
                raise Unsupported('its "$ref" leads nowhere') from None
        return target


def _with_numeric_bounds(schema: Mapping[str, Any]) -> dict[str, Any]:
    """A copy. In OpenAPI 3.0 and draft 4, an exclusive bound is a flag on the inclusive one."""
    flat = dict(schema)
    for flag, bound in (("exclusiveMinimum", "minimum"), ("exclusiveMaximum", "maximum")):
        if flat.get(flag) is False:
            del flat[flag]
        elif flat.get(flag) is True and bound in flat:
            flat[flag] = flat.pop(bound)
    return flat


def _named_choices(flat: dict[str, Any]) -> list[tuple[Any, str]]:
    names = next((flat.pop(word) for word in _ENUM_NAMES if word in flat), None)
    if names is None or "enum" not in flat:
        return []
    if not isinstance(names, (list, tuple)) or len(names) != len(flat["enum"]):
        raise Unsupported('it does not have one name for each member of its "enum"')
    return [(choice, str(name)) for choice, name in zip(flat["enum"], names, strict=True) if name is not None]


def _merge(flat: dict[str, Any], part: dict[str, Any]) -> None:
    """Makes `flat` ask for all that `part` does, too."""
    for word, value in part.items():
        mine = flat.setdefault(word, value)
        if mine is value or mine == value or word in _ANNOTATIONS:
            continue
        if word in _STRICTER:
            flat[word] = _STRICTER[word](mine, value)
        elif word in ("required", LABELS):
            flat[word] = [*mine, *value]
        elif word == "type":
            flat[word] = [
                kind for kind in dict.fromkeys([*mine, *value]) if _has(mine, kind) and _has(value, kind)
            ]
        elif word == "enum":
            theirs = set(map(identity, value))
            flat[word] = [choice for choice in mine if identity(choice) in theirs]
        elif word == "items":
            flat[word] = {"allOf": [mine, value]}
        elif word == "properties":
            both = {name: {"allOf": [mine[name], value[name]]} for name in mine if name in value}
            flat[word] = {**mine, **value, **both}
        else:
            raise Unsupported(f'it has two different values for "{word}"')


def _has(types: list[str], kind: str) -> bool:
    return kind in types or (kind == "integer" and "number" in types)


def identity(choice: Any) -> tuple[bool, Any]:
    """A key by which scalars are equal as in JSON, where true is not 1."""
    return isinstance(choice, bool), choice if isinstance(choice, (str, int, float, NoneType)) else ...


def free_key(key: str, *taken: Collection[str]) -> str:
    while any(key in keys for keys in taken):
        key += "_"
    return key


def _union(branches: list[dict[str, Any]], keyword: str) -> dict[str, Any]:
    """One schema whose values all fit some branch."""
    others = [branch for branch in branches if branch.get("type") != ["null"]]
    numeric = [branch for branch in others if branch.get("type") in (["number"], ["integer"])]
    for branch in others:
        if len(branch.get("enum", ())) == 1 and "title" in branch:  # it names the choice, not the field
            branch[LABELS] = [(branch["enum"][0], branch.pop("title")), *branch[LABELS]]
    if len(others) == 1:
        union = dict(others[0])
    elif others and all("enum" in branch for branch in others):
        union = {word: [one for branch in others for one in branch[word]] for word in ("enum", LABELS)}
    elif len(others) == 2 and (["number"] in [branch["type"] for branch in numeric]):
        # float | int, or a Decimal, which pydantic takes as a number or as a string.
        union = next(dict(branch) for branch in numeric if branch["type"] == ["number"])
        textual = any(one.get("type") == ["string"] and not {"enum", "format"} & one.keys() for one in others)
        # oneOf refuses what fits both.
        if "enum" in union or (not textual and (len(numeric) == 1 or keyword == "oneOf")):
            raise Unsupported("it takes values of several types")
    else:
        raise Unsupported("it takes values of several types")
    if len(others) < len(branches):
        for word, null in (("type", "null"), ("enum", None)):
            if word in union:
                union[word] = [*union[word], null]
    return union
