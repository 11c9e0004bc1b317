"""What a schema asks of a value: the bounds that a block states, and the rules that no block can."""

import math
import re
import sys
from collections.abc import Callable
from fractions import Fraction
from typing import Any, NamedTuple

from hashee_codec.authoring._extra import library
from hashee_codec.authoring._forms.resolve import Unsupported

TEXTAREAS = ("textarea", "multiline")
_FORMATS = {
    "date-time": "a date and time, such as 2030-01-31T09:30:00Z",
    "time": "a time, such as 09:30:00",
    "duration": "a duration, such as PT1H30M",
    "email": "an email address",
    "uri": "a URL",
    "uuid": "a UUID",
}
_PATTERN_SECONDS = 0.25
# Without the "u" flag these stand for plain letters, which their writer never meant.
_LETTERS_WITHOUT_U = re.compile(r"(?<!\\)\\([AZz]|[pPu]\{)")
_A_MILLION_TIMES = re.compile(r"(?<!\\)(?<!\\u)\{[1-9]\d{6,}[,}]")


class UnusablePattern(Unsupported):
    pass


class Rule(NamedTuple):
    """Something asked of an answer that a card has no field for."""

    wanted: str
    holds: Callable[[Any], bool]


def _whole(schema: dict[str, Any]) -> bool:
    types = schema.get("type", ())
    return "integer" in types and "number" not in types


def bounds(schema: dict[str, Any]) -> tuple[float | None, float | None]:
    """An input's `min` and `max`, which include their ends, for the same numbers as the schema's bounds."""
    low = _least(schema.get("minimum"), schema.get("exclusiveMinimum"), _whole(schema))
    mirrored = [None if word not in schema else -schema[word] for word in ("maximum", "exclusiveMaximum")]
    high = _least(mirrored[0], mirrored[1], _whole(schema))
    high = None if high is None else 0 - high
    if low is not None and high is not None and low > high:
        raise Unsupported("no number lies between its bounds")
    return low, high


def within_bounds(schema: dict[str, Any], number: float) -> bool:
    low, high = bounds(schema)
    return (low is None or low <= number) and (high is None or number <= high)


def _least(inclusive: float | None, exclusive: float | None, whole: bool) -> float | None:
    # Bounds such as an int64's cannot be written exactly, so they are drawn in to what can.
    ends: list[float] = []
    if inclusive is not None and abs(inclusive) <= sys.float_info.max:
        ends.append(math.ceil(inclusive) if whole else inclusive)
    if exclusive is not None and abs(exclusive) <= sys.float_info.max:
        ends.append(math.floor(exclusive) + 1 if whole else math.nextafter(exclusive, math.inf))
    least = max(ends, default=None)
    return max(least, -(2**53)) if isinstance(least, int) else least


def number_rules(schema: dict[str, Any]) -> list[Rule]:
    rules = [Rule("a whole number", lambda number: number % 1 == 0)] if _whole(schema) else []
    if (step := schema.get("multipleOf")) is not None:
        if not 0 < step < math.inf:
            raise Unsupported('its "multipleOf" is not above 0')
        # By their digits: as binary fractions, 0.3 is no multiple of 0.1.
        rules.append(
            Rule(f"a multiple of {step}", lambda number: Fraction(str(number)) % Fraction(str(step)) == 0)
        )
    return rules


def text_rules(schema: dict[str, Any], of_model: bool) -> list[Rule]:
    """A model checks its own patterns, which are in its own syntax."""
    rules = []
    if (form := schema.get("format")) not in (None, *TEXTAREAS):
        # JSON Schema leaves formats unchecked; a model checks them itself.
        rules.append(Rule(_FORMATS.get(form, f"in {form} format"), lambda text: True))
    if (least := schema.get("minLength", 0)) > 1:  # an empty answer counts as none
        rules.append(Rule(f"at least {least:,} characters", lambda text: len(text) >= least))
    if (most := schema.get("maxLength")) is not None:
        rules.append(Rule(f"at most {most:,} characters", lambda text: len(text) <= most))
    if (pattern := schema.get("pattern")) is not None:
        rules.append(
            Rule(f"text that matches {pattern}", (lambda text: True) if of_model else _matcher(pattern))
        )
    return rules


def count_rules(schema: dict[str, Any], choices: int) -> list[Rule]:
    least, most = schema.get("minItems", 0), schema.get("maxItems", choices)
    if least > min(most, choices):
        raise Unsupported("it asks for more choices than it allows")
    rules = [Rule(f"at least {least:,} chosen", lambda chosen: len(chosen) >= least)] if least > 0 else []
    if most < choices:
        rules.append(Rule(f"at most {most:,} chosen", lambda chosen: len(chosen) <= most))
    return rules


def _matcher(pattern: str) -> Callable[[str], bool]:
    # Not regress, which cannot give up on a match that takes too much time or memory.
    ecma = library("corvus_regex_ecma262", 'a schema with a "pattern"')
    if _A_MILLION_TIMES.search(pattern):
        raise UnusablePattern('its "pattern" repeats something more often than an answer has room for')
    try:
        # JSON Schema advises the "u" flag, whose grammar lacks such common spellings as \- and [\w-.].
        lax = not ecma.is_valid(pattern, "u") and not _LETTERS_WITHOUT_U.search(pattern)
        compiled = ecma.compile(pattern, "" if lax else "u", timeout=_PATTERN_SECONDS)
    except ValueError:
        raise UnusablePattern('its "pattern" is not in ECMA-262 syntax, or is too large') from None

    def matches(text: str) -> bool:
        try:
            return bool(compiled.test(text))
        except ecma.MatchLimitError:
            return False

    return matches
