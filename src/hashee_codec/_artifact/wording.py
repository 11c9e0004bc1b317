"""Words for each broken rule: what was expected, what kind of thing was found, and how to mend it.

Each function returns a code and a message. A message may name fields and types, never a value.
"""

from collections.abc import Iterable
from typing import Any

from hashee_codec._artifact.rules import BLOCK_SUBTYPES, BLOCKS, PAYLOADS
from hashee_codec._artifact.shape import Field, Kind, Shape
from hashee_codec._errors import LimitError, over_limit

Words = tuple[str, str]

_EXPECTED = {
    Kind.TEXT: "a string",
    Kind.NAME: "a non-empty string",
    Kind.URL: "a string",
    Kind.CHOICE: "a string",
    Kind.FLAG: "true or false",
    Kind.NUMBER: "a number",
    Kind.TEXT_OR_NUMBER: "a string or a number",
    Kind.SCALAR: "a string, a number or a boolean",
    Kind.NUMERAL: "a number",
    Kind.DATE: 'a date as YYYY-MM-DD, such as "2030-12-31"',
    Kind.NO_BOUND: "a string or a number",
    Kind.ARRAY: "an array",
    Kind.TEXTS: "an array of strings",
    Kind.LIST: "an array of objects",
    Kind.OPTIONS: "an array of strings or objects",
    Kind.ROWS: "an array of rows",
    Kind.BLOCKS: "an array of blocks",
    Kind.PAYLOAD: "an object",
}

_FOUND = {
    type(None): "null",
    bool: "a boolean",
    int: "a number",
    float: "a number",
    dict: "an object",
    list: "an array",
    tuple: "an array",
}

# What other card formats and HTML call the same things.
_OTHER_NAMES = {
    "action": "button btn submit actions action.submit",
    "text": "markdown mrkdwn section paragraph header heading title label textblock plain_text",
    "input": "textarea textfield text_input field number date input.text input.number input.date",
    "select": "dropdown radio choice choices static_select input.choiceset",
    "checkbox": "toggle switch boolean checkboxes input.toggle",
    "status": "progress progress_bar spinner",
    "image": "img picture photo",
    "divider": "hr separator line",
    "code": "pre code_block codeblock snippet",
    "table": "grid factset",
    "danger": "destructive negative",
    "primary": "positive",
    "secondary": "default",
    "textarea": "multiline",
}
_MEANT = {other: name for name, others in _OTHER_NAMES.items() for other in others.split()}


def _quoted(names: Iterable[str]) -> str:
    return ", ".join(f'"{name}"' for name in names)


def _suggestion(word: object, choices: Iterable[str]) -> str:
    if not isinstance(word, str) or len(word) > 40:
        return ""
    word, choices = word.lower(), list(choices)
    meant = _MEANT.get(word)
    if meant not in choices:
        from difflib import get_close_matches

        meant = next(iter(get_close_matches(word, choices, n=1, cutoff=0.7)), None)
    return f'did you mean "{meant}"? ' if meant else ""


def wrong_type(expected: str, value: Any) -> Words:
    if value == "" and "non-empty" in expected:
        return "empty", "this string must not be empty"
    if isinstance(value, str) and expected.startswith(("an array", "an object")):
        if value.lstrip()[:1] in ("[", "{"):
            return (
                "wrong_type",
                f"this string holds JSON and should be {expected}; pass the value, not its text",
            )
    found = next((name for kind, name in _FOUND.items() if isinstance(value, kind)), "a string")
    return "wrong_type", f"expected {expected}, found {found}"


def wrong_kind(field: Field, value: Any) -> Words:
    return wrong_type(_EXPECTED[field.kind], value)


def unknown_choice(field: Field, value: Any) -> Words:
    if field.name != "subtype":
        hint = _suggestion(value, field.choices)
        return "unknown_choice", f"unknown {field.name}; {hint}use one of {_quoted(field.choices)}"
    if value in BLOCK_SUBTYPES or value in PAYLOADS:
        hint = f'this one goes with "{"payload" if value in PAYLOADS else "blocks"}"; here, '
    else:
        hint = _suggestion(value, field.choices)
    return "unknown_subtype", f"unknown subtype; {hint}use one of {_quoted(field.choices)}"


def unknown_tag(value: Any) -> Words:
    return "unknown_tag", f"unknown tag; {_suggestion(value, BLOCKS)}use one of {_quoted(BLOCKS)}"


def out_of_range(field: Field) -> Words:
    bounds = f"{field.low} or more" if field.high is None else f"from {field.low} to {field.high}"
    return "out_of_range", f"expected a number {bounds}"


def bad_url(field: Field) -> Words:
    starts = dict.fromkeys(start.rstrip(";,") for start in field.starts)
    return "bad_url", f"expected a URL that starts with one of {_quoted(starts)}"


def missing(field: Field, shape: Shape) -> Words:
    if field.name == "tag":
        return "missing_field", f'a block needs "tag"; use one of {_quoted(BLOCKS)}'
    expected = f"one of {_quoted(field.choices)}" if field.choices else _EXPECTED[field.kind]
    return "missing_field", f'this {shape.name} needs "{field.name}": {expected}'


def missing_one_of(shape: Shape) -> Words:
    return "missing_field", f'this {shape.name} needs "{shape.one_of[0]}" or "{shape.one_of[1]}"'


def misspelled(field: Field) -> Words:
    return "misspelled_field", f'unknown field; did you mean "{field.name}"?'


def unknown_field(shape: Shape, key: str) -> Words:
    names = [field.name for field in shape.fields]
    return (
        "unknown_field",
        f"unknown field; {_suggestion(key, names)}this {shape.name} takes {_quoted(names)}",
    )


def repeated(field: Field, first_path: str) -> Words:
    return "duplicate_key", f"the same {field.name} as {first_path}; give each its own"


def no_body(keys: list[str]) -> Words:
    if "blocks" in keys:
        return "ambiguous_shape", 'a card has "blocks" or "payload", not both'
    if "artifact" in keys:
        return "missing_field", 'these look like send options; pass the value of "artifact" alone'
    hints = (_suggestion(key, ("blocks", "payload")) for key in keys[:20])
    return "missing_field", f'{next(filter(None, hints), "")}a card needs "blocks" or "payload"'


def too_many_blocks(found: int, limit: int) -> LimitError:
    advice = "merge some, or send several cards"
    return over_limit("too_many_blocks", "", "the card", found, limit, "blocks", advice)


def too_long(found: int, limit: int) -> LimitError:
    return over_limit("too_long", "", "this string", found, limit, "characters", "shorten it")


def unreadable(field: Field) -> Words:
    """For a value or a bound that the input would ignore."""
    if field.kind == Kind.DATE:
        return "bad_date", f"expected {_EXPECTED[Kind.DATE]}, with no time of day"
    if field.kind == Kind.NUMERAL:
        return "wrong_type", "expected a number, such as 12.5, with no unit and no separator of thousands"
    return (
        "bad_bound",
        f'a text input has no "{field.name}"; make it a "number" or a "date", or remove this and'
        ' state the length in "label"',
    )


def crossed_bounds(field: Field) -> Words:
    return "bad_bound", f'"{field.name}" is above "{field.at_most}", so no answer could count; swap them'


def nothing_to_choose() -> Words:
    return "empty", "there is nothing to choose from; give at least one option"


def not_an_option() -> Words:
    return (
        "unknown_option",
        'this is not the value of any of the "options"; use one of those, or null for none',
    )


def no_action() -> Words:
    return "missing_action", 'the inputs cannot be submitted; add a block with "tag": "action"'


def row_length(columns: int, cells: int) -> Words:
    return (
        "row_length",
        f"this row has {cells} cells and the table has {columns} columns; use null for a blank",
    )


def unknown_column() -> Words:
    return "unknown_column", 'this key is not among the table\'s "columns"; add it there or remove it here'
