"""What a value from a database, a file or a frame becomes in a table's cell."""

import dataclasses
import json
import math
import sys
from collections import deque
from collections.abc import Mapping, Set
from decimal import Decimal
from typing import Any

from hashee_codec import dumps
from hashee_codec._json.convert import exact_number, simplified
from hashee_codec.authoring._types import Cell

_SAFE_INTEGER = 2**53 - 1  # past this, two ids can be one JavaScript number
_GAPS = (("pandas", "NA"), ("pandas", "NaT"), ("numpy.ma", "masked"), ("msgspec", "UNSET"))


class Unshowable(Exception):
    """A value has no useful text. Its argument says why, without quoting the value."""

    code = "unsupported_type"


def cell(value: Any) -> Cell | Decimal:
    """`value` as a JSON scalar. Decimals and long integers are left for `settle`, which sees the column."""
    kind: Any = type(value)
    if value is None or kind is str or kind is int or kind is bool:
        return value  # type: ignore[no-any-return]
    if kind is float:
        return float(value) if math.isfinite(value) else _not_finite(value)
    if kind is Decimal:
        return Decimal(value) if value.is_finite() else None if value.is_nan() else _not_finite(float(value))
    if _is_missing(value):
        return None
    numpy = sys.modules.get("numpy")  # whoever holds one of its values has imported it
    if (simple := simplified(value)) is not NotImplemented:
        # A narrow float comes as a Decimal of its digits, but is no exact number for `settle` to guard.
        return cell(float(simple) if numpy and kind in (numpy.float16, numpy.float32) else simple)
    if isinstance(value, (bytes, bytearray, memoryview)):
        return f"0x{value.hex()}"
    if numpy and kind is numpy.timedelta64 and numpy.isnat(value):
        return None
    if numpy and isinstance(value, numpy.ndarray) and value.ndim == 0:
        return cell(value[()])
    if _members(value) is not None:
        return _nested(value)
    if kind.__str__ is object.__str__ and not isinstance(value, complex):
        raise Unshowable(f"a value of type {kind.__name__} has no text of its own; convert it first")
    return str(value)


def _not_finite(value: float) -> str | None:
    """NaN marks a gap, but an infinity is a result and should be seen."""
    return None if math.isnan(value) else "Infinity" if value > 0 else "-Infinity"


def _is_missing(value: object) -> bool:
    return any(value is getattr(sys.modules.get(module), name, None) for module, name in _GAPS)


def fields_of(value: Any) -> dict[str, Any] | None:
    """The fields of a dataclass, or a pydantic, attrs or msgspec object; None for any other value."""
    if isinstance(value, type):
        return None
    if dataclasses.is_dataclass(value):
        # A field kept out of the repr, as passwords are, stays out of a table.
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value) if field.repr}
    if hasattr(value, "__attrs_attrs__"):
        # A field with a repr of its own may be masked by it, so that text is what is shown.
        shown = [(field, getattr(value, field.name)) for field in value.__attrs_attrs__ if field.repr]
        return {field.name: held if field.repr is True else field.repr(held) for field, held in shown}
    if hasattr(value, "__struct_fields__"):
        return {name: getattr(value, name) for name in value.__struct_fields__}
    if hasattr(value, "model_dump"):
        hidden = {name for name, field in type(value).model_fields.items() if not field.repr}
        fields = value.model_dump(exclude=hidden)
        return fields if isinstance(fields, dict) else {"root": fields}  # as a RootModel may not be
    return None


def _members(value: Any) -> Any:
    """A container as a dict or a list, or None for any other value."""
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, Set):
        return sorted(value, key=str)
    if isinstance(value, (list, tuple, deque)):
        return list(value)
    if getattr(value, "ndim", 0):  # an array's own text leaves out the middle
        return list(value) if hasattr(value, "dtype") else None
    return fields_of(value)


def _nested(value: object) -> str:
    try:  # not `dumps`: this is text to read, which keeps its key order, NaN and long integers
        return json.dumps(value, default=_inner, ensure_ascii=False)
    except (ValueError, TypeError, RecursionError):
        pass
    raise Unshowable("this nested value contains itself, is too deep, or has keys that JSON lacks")


def _inner(value: object) -> object:
    members = _members(value)
    if members is not None:
        return members
    plain = cell(value)
    return as_text(plain) if isinstance(plain, Decimal) else plain


def as_text(value: str | float | Decimal) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, (bool, float)):
        return dumps(value).decode()
    number = Decimal(value)  # str() refuses an int of over 4,300 digits
    return format(number, "f") if abs(number.adjusted()) < 100 else str(number)


def settle(column: list[Any]) -> list[Cell]:
    """A column's numbers as JSON numbers, or all as strings if JavaScript would change any one of them."""
    if all(map(_survives, column)):
        return [_as_number(value) if isinstance(value, Decimal) else value for value in column]
    return [value if value is None or type(value) is bool else as_text(value) for value in column]


def _survives(value: object) -> bool:
    if isinstance(value, Decimal):
        return value.copy_abs() <= _SAFE_INTEGER and exact_number(value) is not None
    return type(value) is not int or abs(value) <= _SAFE_INTEGER


def _as_number(value: Decimal) -> float:
    number = float(value)
    return int(number) if number.is_integer() else number
