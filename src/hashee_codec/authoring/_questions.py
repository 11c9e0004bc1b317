"""One field of a JSON Schema as a question: the block that asks it, and what that block cannot enforce."""

import math
import sys
from collections.abc import Callable
from contextlib import suppress
from datetime import date
from fractions import Fraction
from typing import Any, NamedTuple

from hashee_codec.authoring import _blocks
from hashee_codec.authoring._resolve import LABELS, Unsupported, identity
from hashee_codec.authoring._types import Block, InputVariant, Option

CONDITIONS = (
    *("not", "if", "dependentRequired", "dependentSchemas", "dependencies", "$dynamicRef"),
    *("minProperties", "maxProperties", "patternProperties", "propertyNames"),
)
_FORMATS = {
    "date-time": "a date and time, such as 2030-01-31T09:30:00Z",
    "time": "a time, such as 09:30:00",
    "duration": "a duration, such as PT1H30M",
    "email": "an email address",
    "uri": "a URL",
    "uuid": "a UUID",
}
_TEXTAREAS = ("textarea", "multiline")
_LONGEST_LINE = 200
_PATTERN_SECONDS = 1


class Rule(NamedTuple):
    """Something asked of an answer that a card has no field for."""

    wanted: str
    holds: Callable[[Any], bool]


class Question:
    def __init__(self, name: str, schema: dict[str, Any], required: bool) -> None:
        self.name, self.schema, self.required = name, schema, required
        for word in CONDITIONS:
            if word in schema:
                raise Unsupported(f'a form cannot follow "{word}"')
        types = schema.get("type")
        self.nullable = (types is None or "null" in types) and None in schema.get("enum", [None])
        self.kind = _kind(schema)
        self.rules = _number_rules(schema) if self.kind == "number" else []
        if self.kind == "text":
            self.rules = _text_rules(schema)
        self.choices = _choices(schema) if self.kind == "choice" else []

    def block(self, values: Any) -> Block:
        """The block that asks this. It starts from `values`, or else from the default."""
        schema, name = self.schema, self.name
        default = schema.get("default")
        start = values.get(name, default)
        label = schema.get("title") or name.replace("_", " ").strip().title() or name
        # A blank comes back as null. So where null is refused, a default is filled in and must stay filled.
        filled = default is not None and (self.kind == "choice" or bool(str(default).strip()))
        required = (not self.nullable and (self.required or filled)) or None
        if self.kind == "choice":
            label = f"{label} ({schema['description']})" if schema.get("description") else label
            return self._choice(label, required, start)
        hints = [schema.get("description", "").rstrip(". "), *(rule.wanted for rule in self.rules)]
        placeholder = "; ".join(filter(None, hints))
        low, high = _bounds(schema) if self.kind == "number" else (None, None)
        return _blocks.input(
            key=name,
            label=label,
            variant=self._variant(),
            required=required,
            value=_start(self.kind, start),
            placeholder=placeholder[:1].upper() + placeholder[1:] or None,
            min=low,
            max=high,
        )

    def _variant(self) -> InputVariant:
        if self.kind != "text":
            return "number" if self.kind == "number" else "date"
        long = "format" not in self.schema and self.schema.get("maxLength", 0) > _LONGEST_LINE
        return "textarea" if long or self.schema.get("format") in _TEXTAREAS else "text"

    def _choice(self, label: str, required: bool | None, start: Any) -> Block:
        choices = self.choices
        start = start if identity(start) in map(identity, choices) else None
        yes_or_no = all(isinstance(choice, bool) for choice in choices)
        # A checkbox cannot tell "no" from "no answer", and a required one must be ticked.
        if yes_or_no and choices == [True] and required:
            return _blocks.checkbox(key=self.name, label=label, required=True, value=start)
        if yes_or_no and len(choices) == 2 and self.schema.get("default") is False and not self.required:
            return _blocks.checkbox(key=self.name, label=label, value=start)
        labels = {identity(choice): title for choice, title in self.schema.get(LABELS, ())}
        return _blocks.select(
            key=self.name,
            options=[_option(choice, labels.get(identity(choice))) for choice in choices],
            label=label,
            variant="radio" if yes_or_no else None,
            required=required,
            value=start,
        )


def _kind(schema: dict[str, Any]) -> str:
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
    if types in ({"array"}, {"object"}):
        raise Unsupported(f"it is an {types.pop()}, and a block gives one value")
    raise Unsupported(
        "it takes values of several types" if len(types) > 1 else "it has no type that a block gives"
    )


def _choices(schema: dict[str, Any]) -> list[Any]:
    choices = [choice for choice in schema.get("enum", (True, False)) if choice is not None]
    if not all(isinstance(choice, (str, int, float)) for choice in choices):
        raise Unsupported("one of its choices is an array or an object")
    choices = [choice for _, choice in dict.fromkeys(map(identity, choices)) if _allowed(schema, choice)]
    if not choices:
        raise Unsupported("it leaves nothing to choose")
    return choices


def _allowed(schema: dict[str, Any], choice: Any) -> bool:
    """Whether a member of an enum also meets the keywords beside it."""
    types = schema.get("type", ["string", "boolean", "number"])
    if isinstance(choice, bool):
        return "boolean" in types
    if isinstance(choice, str):
        return "string" in types and all(rule.holds(choice) for rule in _text_rules(schema))
    low, high = _bounds(schema)
    return (
        ("number" in types or "integer" in types)
        and (low is None or low <= choice)
        and (high is None or choice <= high)
        and all(rule.holds(choice) for rule in _number_rules(schema))
    )


def _option(choice: Any, label: str | None) -> str | Option:
    if isinstance(choice, str):
        return choice if label is None else _blocks.option(value=choice, label=label)
    return _blocks.option(
        value=choice, label=label or ("Yes" if choice is True else "No" if choice is False else str(choice))
    )


def _start(kind: str, value: Any) -> Any:
    """What an input holds at first, or None if it could not hold `value`."""
    if kind == "number" and isinstance(value, str):  # a Decimal
        with suppress(ValueError):
            value = float(value)
    if kind == "number":
        return value if type(value) is int or (type(value) is float and math.isfinite(value)) else None
    if kind == "date" and isinstance(value, str):
        with suppress(ValueError):
            return date.fromisoformat(value)
        return None
    return value if isinstance(value, str) and value else None


def _whole(schema: dict[str, Any]) -> bool:
    types = schema.get("type", ())
    return "integer" in types and "number" not in types


def _bounds(schema: dict[str, Any]) -> tuple[float | None, float | None]:
    """An input's `min` and `max`, which include their ends, for the same numbers as the schema's bounds."""
    low = _least(schema.get("minimum"), schema.get("exclusiveMinimum"), _whole(schema))
    mirrored = [None if word not in schema else -schema[word] for word in ("maximum", "exclusiveMaximum")]
    high = _least(mirrored[0], mirrored[1], _whole(schema))
    high = None if high is None else 0 - high
    if low is not None and high is not None and low > high:
        raise Unsupported("no number lies between its bounds")
    return low, high


def _least(inclusive: float | None, exclusive: float | None, whole: bool) -> float | None:
    # Bounds such as an int64's cannot be written exactly, so they are drawn in to what can.
    ends: list[float] = []
    if inclusive is not None and abs(inclusive) <= sys.float_info.max:
        ends.append(math.ceil(inclusive) if whole else inclusive)
    if exclusive is not None and abs(exclusive) <= sys.float_info.max:
        ends.append(math.floor(exclusive) + 1 if whole else math.nextafter(exclusive, math.inf))
    least = max(ends, default=None)
    return max(least, -(2**53)) if isinstance(least, int) else least


def _number_rules(schema: dict[str, Any]) -> list[Rule]:
    rules = [Rule("a whole number", lambda number: number % 1 == 0)] if _whole(schema) else []
    if (step := schema.get("multipleOf")) is not None:
        if not 0 < step < math.inf:
            raise Unsupported('its "multipleOf" is not above 0')
        # By their digits: as binary fractions, 0.3 is no multiple of 0.1.
        rules.append(
            Rule(f"a multiple of {step}", lambda number: Fraction(str(number)) % Fraction(str(step)) == 0)
        )
    return rules


def _text_rules(schema: dict[str, Any]) -> list[Rule]:
    rules = []
    if (form := schema.get("format")) not in (None, *_TEXTAREAS):
        # JSON Schema leaves formats unchecked; a model checks them itself.
        rules.append(Rule(_FORMATS.get(form, f"in {form} format"), lambda text: True))
    if (least := schema.get("minLength", 0)) > 1:  # an empty answer counts as none
        rules.append(Rule(f"at least {least:,} characters", lambda text: len(text) >= least))
    if (most := schema.get("maxLength")) is not None:
        rules.append(Rule(f"at most {most:,} characters", lambda text: len(text) <= most))
    if "pattern" in schema:
        rules.append(Rule(f"text that matches {schema['pattern']}", _matcher(schema["pattern"])))
    return rules


def _matcher(pattern: str) -> Callable[[str], bool]:
    import regex  # unlike `re`, it knows \p{…} and can give up on text made to be slow

    try:
        compiled = regex.compile(pattern)
    except regex.error:
        raise Unsupported('its "pattern" is not a regular expression') from None

    def matches(text: str) -> bool:
        with suppress(TimeoutError):
            return compiled.search(text, timeout=_PATTERN_SECONDS) is not None
        return False

    return matches
