"""What the types that JSON lacks become: big integers, Decimals, Enums, times, UUIDs, NumPy scalars."""

from __future__ import annotations

import sys
from datetime import date, datetime, time, timezone
from enum import Enum
from typing import Any
from uuid import UUID

import cython
import orjson
from cython.cimports.cpython import datetime as dt
from cython.cimports.hashee_codec._json import capi
from cython.cimports.hashee_codec._json.capi import Text
from cython.cimports.libc.math import NAN, isfinite

# decimal, zoneinfo and NumPy are not imported here: whoever holds one of their values has done that.
_MODULES = cython.declare(dict, sys.modules)
_dumps = cython.declare(object, orjson.dumps)
_UUID = cython.declare(object, UUID)
_DATETIME = cython.declare(object, datetime)


def plain_integer(value: Any) -> Any:
    """An exact int beyond 2**53 as a plain number, or None if JavaScript would print another value back."""
    if value.bit_length() > 1024 or abs(value) > sys.float_info.max:
        return None
    from decimal import Decimal

    number: Any = float(value)
    if int(Decimal(repr(number))) != value:
        return None
    return value if -9223372036854775808 <= value <= 18446744073709551615 else number  # orjson's range


def plain_decimal(value: Any) -> Any:
    """An exact Decimal as a float, or None if JavaScript would print another value back."""
    if value.__sizeof__() > 4096:  # thousands of digits: not worth spelling out to find that they are lost
        return None
    text: str = str(value)
    letters: Text = capi.str_data(capi.ref(text))
    number: cython.double = _short_decimal(letters) if len(text) <= 15 else NAN
    if isfinite(number):
        return number
    number = float(text) if not value.is_nan() else NAN
    if not isfinite(number):
        return None if value.is_finite() else number
    return number if type(value)(repr(number)) == value else None


@cython.cfunc
@cython.exceptval(check=False)
def _short_decimal(letters: Text) -> cython.double:
    """Up to 15 digits and a point as a double, or NaN for any other text.

    Both sides of the division are exact, so it rounds as parsing would. A double prints back any 15 digits.
    """
    digits: cython.double = 0
    scale: cython.double = 0
    at: Text = letters + (letters[0] == 45)
    while 48 <= at[0] <= 57 or at[0] == 46:
        if at[0] == 46:
            scale = 1
        else:
            digits, scale = digits * 10 + (at[0] - 48), scale * 10
        at += 1
    return NAN if at[0] else (-digits if letters[0] == 45 else digits) / max(scale, 1)


def quick_text(value: Any) -> Any:
    """A UUID or a zoned datetime of the standard classes as text, or None. orjson is quicker at these."""
    if type(value) is _UUID:
        number = getattr(value, "int", None)
        if type(number) is not int or number < 0 or number.bit_length() > 128:
            return None
    elif type(value) is _DATETIME and _is_standard_zone(type(value.tzinfo)):
        offset = value.tzinfo.utcoffset(value)
        if dt.timedelta_seconds(offset) % 60 or dt.timedelta_microseconds(offset):  # orjson would round it
            return None
    else:
        return None
    written: bytes = _dumps(value)
    return capi.decode_utf8(cython.cast(cython.p_const_char, written) + 1, len(written) - 2, cython.NULL)


@cython.cfunc
@cython.exceptval(-1)
def _is_standard_zone(kind: Any) -> cython.bint:
    return kind is timezone or kind is getattr(_MODULES.get("zoneinfo"), "ZoneInfo", None)


def simplified(value: Any) -> Any:
    """One step from `value` towards a plain one, or NotImplemented. This may run the caller's code."""
    if isinstance(value, Enum):
        return value.value
    if isinstance(value, str):
        return str.__str__(value)
    if isinstance(value, int):
        return int.__index__(value)
    if isinstance(value, float):
        return capi.float_value(capi.ref(value))
    if isinstance(value, (date, time)):
        # pandas.NaT is a datetime that differs from itself and spells itself "NaT".
        return value.isoformat() if value == value else float("nan")
    if isinstance(value, UUID):
        return str(value)
    decimal = _MODULES.get("decimal")
    if decimal is not None and isinstance(value, decimal.Decimal):
        return decimal.Decimal(value)
    numpy = _MODULES.get("numpy")
    if numpy is not None and isinstance(value, numpy.generic):
        return _from_numpy(numpy, value)
    return NotImplemented


@cython.cfunc
def _from_numpy(numpy: Any, value: Any) -> Any:
    kind = value.dtype.kind
    if kind in ("b", "i", "u"):
        return value.item()
    if kind == "f":
        from decimal import Decimal

        # The digits that NumPy shows: float32(0.1) is 0.1, not 0.10000000149011612.
        return Decimal(numpy.format_float_scientific(value, unique=True))
    if kind == "M":
        return float("nan") if numpy.isnat(value) else numpy.datetime_as_string(value)
    return NotImplemented


def key_text(key: Any) -> Any:
    """A key of an exact built-in type as `json.dumps` spells it, or None."""
    if key is None:
        return "null"
    if key is True or key is False:
        return "true" if key else "false"
    if type(key) is int:
        return str(key) if key.bit_length() <= 2048 else None
    if type(key) is float and isfinite(key):
        return repr(key)
    return None


def type_name(value: object) -> str:
    """The name of a value's class, read so that no metaclass runs."""
    return ascii(str.__str__(type.__dict__["__name__"].__get__(type(value)))[:60])[1:-1]
