"""What the types that JSON lacks become, and the words for values that have no JSON form.

All of a caller's code runs here: `default`, a subclass's methods, an Enum's `value`, a tzinfo.
"""

import sys
from collections.abc import Callable, Mapping
from datetime import date, time
from enum import Enum
from itertools import islice
from math import isfinite, nan
from typing import Any
from uuid import UUID

Words = tuple[str, str]
Faults = list[tuple[str | None, str, str]]
"""Each has the key below the value where it lies, or None, then a code and a message."""

# decimal and NumPy are not imported here: whoever holds one of their values has done that.
_MODULES = sys.modules
_MAX_STEPS = 32
_SCALARS = (str, int, float, date, Enum)  # quicker to rule out than it is to ask Mapping
_SAME_KEYS = "two keys of this object are the same once written as text"
_LOSES_DIGITS = "JavaScript would read this number as another; send it as a string, or round it"


def plain(value: Any, default: Callable[[Any], object] | None, room: int, faults: Faults) -> Any:
    """`value` as an exact JSON type, with str keys; or None and a fault. What it holds stays as it is.

    No more of a container is read than shows that it is over `room` bytes.
    """
    for _ in range(_MAX_STEPS):
        kind = type(value)
        if kind is str or kind is float or kind is list or kind is tuple or kind is bool or value is None:
            return value
        if kind is int or kind is getattr(_MODULES.get("decimal"), "Decimal", None):
            number = exact_number(value)
            if number is None:
                faults.append((None, "inexact_number", _LOSES_DIGITS))
            return number
        try:
            if issubclass(kind, dict) or (not issubclass(kind, _SCALARS) and issubclass(kind, Mapping)):
                return _object(list(islice(value.items(), room // 5 + 1)), faults)
            if issubclass(kind, (list, tuple)):
                return list(islice(value, room // 2 + 1))
        except Exception as error:  # its text may quote the value, so only its class is passed on
            faults.append((None, "unsupported_type", f"reading this {_name(value)} raised {_name(error)}"))
            return None
        value = _step(value, default, faults)
    faults.append((None, "unsupported_type", "converting this value never gives a JSON type"))
    return None


def _step(value: Any, default: Callable[[Any], object] | None, faults: Faults) -> Any:
    try:
        result = simplified(value)
        if result is NotImplemented and default is not None:
            result = default(value)
        if result is not NotImplemented:
            return result
        advice = "use a string, number, boolean, null, array or object"
    except Exception as error:
        advice = f"converting it raised {_name(error)}"
    faults.append((None, "unsupported_type", f"a value of type {_name(value)} has no JSON form; {advice}"))
    return None


def _object(pairs: list[Any], faults: Faults) -> dict[str, Any]:
    members: dict[str, Any] = {}
    for key, item in pairs:
        name = key if type(key) is str else _key(key, faults)
        if name in members:
            faults.append((name, "duplicate_key", _SAME_KEYS))
        if name is not None:
            members[name] = item
    return members


def _key(key: Any, faults: Faults) -> str | None:
    """A key as `json.dumps` spells it. One that fails is reported at its object."""
    known = len(faults)
    for _ in range(_MAX_STEPS):
        kind = type(key)
        if kind is str:
            return str(key)
        if key is None or kind is bool:
            return "null" if key is None else "true" if key else "false"
        if (kind is int and key.bit_length() <= 2048) or (kind is float and isfinite(key)):
            return repr(key)
        if kind is int or kind is float or issubclass(kind, (Mapping, list, tuple)):
            break
        key = _step(key, None, faults)
        if len(faults) > known:
            return None
    faults.append((None, "unsupported_type", "a key of this object has no JSON form; use a string"))
    return None


def exact_number(value: Any) -> Any:
    """An exact int or Decimal as an int or a float; None if JavaScript would print another back."""
    if type(value) is int and -(2**53) <= value <= 2**53:
        return value
    if value.__sizeof__() > 4096:  # thousands of digits: not worth spelling out to find that they are lost
        return None
    from decimal import Decimal

    exact = Decimal(value)
    if not exact.is_finite():
        return nan
    number = float(exact)
    return number if Decimal(repr(number)) == exact else None


def simplified(value: Any) -> Any:
    """One step from a scalar towards a JSON type, or NotImplemented."""
    if isinstance(value, Enum):
        return value.value
    if isinstance(value, str):
        return str.__str__(value)
    if isinstance(value, int):
        return int.__index__(value)
    if isinstance(value, float):
        return float.__float__(value)
    if isinstance(value, (date, time)):
        # pandas.NaT is a datetime that differs from itself and spells itself "NaT".
        return value.isoformat() if value == value else nan
    if isinstance(value, UUID):
        return str(value)
    decimal = _MODULES.get("decimal")
    if decimal is not None and isinstance(value, decimal.Decimal):
        return decimal.Decimal(value)
    numpy = _MODULES.get("numpy")
    if numpy is not None and isinstance(value, numpy.generic):
        return _from_numpy(numpy, value)
    return NotImplemented


def _from_numpy(numpy: Any, value: Any) -> Any:
    kind = value.dtype.kind
    if kind in ("b", "i", "u"):
        return value.item()
    if kind == "f":
        from decimal import Decimal

        # The digits that NumPy shows: float32(0.1) is 0.1, not 0.10000000149011612.
        return Decimal(numpy.format_float_scientific(value, unique=True))
    if kind == "M":
        return nan if numpy.isnat(value) else numpy.datetime_as_string(value)
    return NotImplemented


def _name(value: object) -> str:
    """The name of a value's class, read so that no metaclass runs."""
    return ascii(str.__str__(type.__dict__["__name__"].__get__(type(value)))[:60])[1:-1]


def not_finite() -> Words:
    return "not_finite", "JSON has no NaN or infinity; send null or a string"


def lone_surrogate() -> Words:
    return (
        "lone_surrogate",
        "text holds a lone surrogate, such as half an emoji; cut text between whole characters",
    )


def cycle() -> Words:
    return "cycle", "this value contains itself; JSON cannot hold a cycle"


def endless_callbacks() -> Words:
    return "too_deep", "callbacks that call the codec again are nested too deeply"


def nested_cell(is_object: bool) -> Words:
    found = "an object" if is_object else "an array"
    return "wrong_type", f"expected a string, a number, a boolean or null, found {found}"
