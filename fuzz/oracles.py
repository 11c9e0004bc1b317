"""What the answers should be, worked out with other libraries and none of the package's code."""

import json
import math
from collections.abc import Mapping
from datetime import date, time
from decimal import Decimal
from enum import Enum
from uuid import UUID

import regex
import rfc8785

import hashee_codec as hc

_NOT_IN_A_PREVIEW = regex.compile(r"[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]|  |^ | $")


class Refused:
    """Stands for the result of a call that raised a CodecError. It is false."""

    def __init__(self, error):
        self.error = error

    def __bool__(self):
        return False


def attempt(call, *arguments, **options):
    """Makes a call out of which only a well-formed CodecError may come."""
    try:
        return call(*arguments, **options)
    except hc.CodecError as error:
        assert type(error.code) is str and str(error).encode()
        assert error.__context__ is None and error.__cause__ is None, "a chained error may hold the input"
        if isinstance(error, hc.ValidationError):
            assert 1 <= len(error.problems) <= 100
        return Refused(error)


def refused(result):
    return type(result) is Refused


def guarded(keeper, call, *arguments, **options):
    """As `attempt`, for a call that must leave `keeper` as it was if it is refused."""
    before = keeper.export()
    result = attempt(call, *arguments, **options)
    assert not refused(result) or keeper.export() == before, "a refused call changed the state"
    return result


def canonical(value, max_depth=64):
    """The bytes that `dumps` should give, or None if it should refuse."""
    try:
        return rfc8785.dumps(_plain(value, max_depth))
    except (ValueError, ArithmeticError):
        return None


def _plain(value, levels):
    if isinstance(value, Enum):
        return _plain(value.value, levels)
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, (str, UUID)):
        return str(value).encode().decode()
    if isinstance(value, (date, time)):
        return value.isoformat()
    if isinstance(value, (int, float, Decimal)):
        number = float(value)
        if not math.isfinite(number) or (not isinstance(value, float) and Decimal(repr(number)) != value):
            raise ValueError
        return number
    if not levels or not isinstance(value, (Mapping, list, tuple)):
        raise ValueError
    if not isinstance(value, Mapping):
        return [_plain(item, levels - 1) for item in value]
    return unique([(_key(key), _plain(item, levels - 1)) for key, item in value.items()])


def _key(key):
    key = key.value if isinstance(key, Enum) else key
    if key is None or isinstance(key, (int, float)):
        return json.dumps(key, allow_nan=False)
    if not isinstance(key, (str, UUID, date, time)):
        raise ValueError
    return _plain(key, 0)


def unique(pairs):
    members = dict(pairs)
    if len(members) != len(pairs):
        raise ValueError
    return members


def check_preview(line, max_bytes=240):
    assert len(line.encode()) <= max_bytes
    assert not _NOT_IN_A_PREVIEW.search(line)
