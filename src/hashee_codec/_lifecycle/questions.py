"""What a card asks, and whether an answer fits that."""

from __future__ import annotations

from collections.abc import Collection
from datetime import date
from typing import Any

from hashee_codec._artifact import rules
from hashee_codec._errors import Problem, Report, ValidationError, pointer
from hashee_codec._json.reader import same

_ASKING = ("input", "select", "checkbox", "action")
_SHOWING = frozenset(rules.BLOCKS).difference(_ASKING)
_UNKNOWN_ACTION = ("unknown_action", "/ref_action", "the card has no action with this key")
_DECISIONS = ("approval", "tool_call")
_ANSWERED_ONCE = frozenset(name for name, shape in rules.PAYLOADS.items() if shape.answered_once)

# The block that a form payload's field stands for. A field of any other type takes any value.
_FIELD_TYPES: dict[str, Any] = {
    **dict.fromkeys(["text", "textarea", "string", "email", "password", "url", "tel"], ("input", "text")),
    **dict.fromkeys(["checkbox", "boolean"], ("checkbox", None)),
    **{name: ("input", name) for name in ("number", "integer", "date")},
}


def question_of(artifact: dict[str, Any]) -> dict[str, Any] | None:
    """What a stored card asks, as a card of only its inputs and actions; None if answers pass unchecked."""
    if "blocks" in artifact:
        blocks = [block for block in artifact["blocks"] if block["tag"] not in _SHOWING and block.get("key")]
        return {**artifact, "blocks": blocks}
    if artifact["subtype"] == "info":
        return {"subtype": "info", "payload": {"actions": artifact["payload"].get("actions") or []}}
    return artifact if artifact["subtype"] == "form" else None


def default_policy(artifact: dict[str, Any]) -> str:
    """Which answers count for this kind of card, unless its sender says otherwise."""
    if "blocks" in artifact:
        return "once"
    if artifact["subtype"] in _DECISIONS:
        return "first"
    return "once" if artifact["subtype"] in _ANSWERED_ONCE else "many"


def _form_blocks(payload: dict[str, Any]) -> list[dict[str, Any]]:
    blocks = []
    for field in payload.get("fields") or ():
        tag, variant = _FIELD_TYPES.get(field.get("type") or "text", ("input", "any"))
        # A card from an earlier release may have no options, or something else under that name.
        if field.get("type") in ("select", "radio") and type(field.get("options")) is list:
            tag = "select"
        blocks.append({**field, "tag": tag, "key": field["id"], "variant": variant})
    return [*blocks, {"tag": "action", "key": "submit"}]


def check_answer(
    card: dict[str, Any] | None,
    ref_action: str,
    values: dict[str, Any],
    actions: Collection[str] | None = None,
) -> None:
    """Takes a card or its question. `actions` narrows those of its blocks, or replaces a payload's."""
    if card is not None and "blocks" in card:
        blocks, offered = card["blocks"], False
    elif card is not None and card["subtype"] == "form":
        blocks, offered = _form_blocks(card["payload"]), actions is not None
    else:
        if actions is None and card is not None and card["subtype"] == "info":
            actions = [action.get("id") for action in card["payload"].get("actions") or ()]
        if actions is not None and ref_action not in actions:
            raise ValidationError([Problem(*_UNKNOWN_ACTION)])
        return
    variants: dict[str, Any] = {}
    inputs: dict[str, Any] = {}
    for block in blocks:
        tag, key = block["tag"], block.get("key")
        if tag in _SHOWING or (not key and "blocks" in card):
            continue
        if tag == "action":
            variants[key] = block.get("variant")
        else:
            inputs[key] = block
    offered = offered or ref_action in variants
    problems = []
    if not offered or (actions is not None and ref_action not in actions):
        problems.append(_UNKNOWN_ACTION)
    # "Cancel" beside "Submit" needs no filled-in form. A card whose only button is "Delete" does.
    backing_out = variants.get(ref_action) in ("secondary", "danger") and "primary" in variants.values()
    for key in values:
        if key not in inputs and len(problems) < 100:
            problems.append(("unknown_key", pointer("/values", key), "the card has no input with this key"))
    for key, block in inputs.items():
        fault = _fault(block, values.get(key), backing_out)
        if fault is not None:
            problems.append((fault[0], pointer("/values", key), fault[1]))
    if problems:
        report = Report()
        for problem in problems:
            report.add(*problem)
        raise report.error()


def _fault(block: dict[str, Any], value: Any, backing_out: bool) -> Any:
    """The code and message for what is wrong with one value, or None."""
    tag = block["tag"]
    required = block.get("required") is True and not backing_out
    if tag not in _ASKING:  # a block of a later version, whose sender will check it
        return None
    if tag == "select":
        for option in block["options"]:
            if value is not None and same(option.get("value") if type(option) is dict else option, value):
                return None
        if value is not None:
            return "unknown_option", "this is not the value of one of the options"
    elif tag == "checkbox":
        if value is not None and type(value) is not bool:
            return "wrong_type", "expected true or false"
        return ("missing_value", "this box must be ticked") if required and not value else None
    elif value is not None:
        variant = block.get("variant") or "text"
        if variant in ("number", "integer"):
            if type(value) is not int and type(value) is not float:
                return "wrong_type", "expected a number, or null for none"
            if variant == "integer" and value % 1:
                return "wrong_type", "expected a whole number, or null for none"
            return _out_of_range(value, _number(block.get("min")), _number(block.get("max")))
        if variant == "date":
            if _date(value) is None:
                return "wrong_type", "expected a date as YYYY-MM-DD, or null for none"
            return _out_of_range(value, _date(block.get("min")), _date(block.get("max")))
        if type(value) is not str:
            return ("wrong_type", "expected a string") if variant in ("text", "textarea") else None
        if value.strip():
            return None
    return ("missing_value", "a value is required") if required else None


def _out_of_range(value: Any, low: Any, high: Any) -> Any:
    if (low is not None and value < low) or (high is not None and value > high):
        return "out_of_range", 'this is outside the input\'s "min" and "max"'
    return None


def _number(bound: Any) -> Any:
    """A bound as a number, even one written as "12"; None, as in a browser, if it is no number."""
    try:
        return float(bound) if type(bound) is str else bound if type(bound) in (int, float) else None
    except ValueError:
        return None


def _date(value: Any) -> Any:
    """`value` if it is a date as YYYY-MM-DD, else None."""
    try:
        return value if type(value) is str and date.fromisoformat(value).isoformat() == value else None
    except ValueError:
        return None
