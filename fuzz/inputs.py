"""An input is JSON text, so a finding can be read. `{"$name": ...}` stands for a value that JSON lacks."""

import json
from collections import OrderedDict
from collections.abc import Mapping
from datetime import UTC, date, datetime, time, timedelta, timezone
from decimal import Decimal
from enum import Enum
from types import MappingProxyType
from uuid import UUID

_MOST_EXPANDED = 100_000


class Text(str):
    pass


class Whole(int):
    pass


class Real(float):
    pass


class Items(list):
    pass


class Colour(Enum):
    RED = "text"
    GREEN = 5.0


_SUBCLASSES = {str: Text, int: Whole, float: Real, list: Items, dict: OrderedDict}
_ZONES = (None, UTC, timezone(timedelta(hours=5, minutes=30)))


def subclassed(value):
    return _SUBCLASSES[type(value)](value) if type(value) in _SUBCLASSES else value


def _nested(value, levels):
    for level in range(levels % 300):
        value = [value] if level % 3 else {"n": value}
    return value


def _repeated(value, times):
    if not isinstance(value, (str, list)) or len(repr(value)) * times > _MOST_EXPANDED:
        raise ValueError
    return value * times


TAGS = {
    "$tuple": tuple,
    "$subclass": subclassed,
    "$pairs": dict,
    "$mapping": lambda members: MappingProxyType(dict(members)),
    "$decimal": Decimal,
    "$date": date.fromordinal,
    "$time": lambda seconds: time(seconds // 3600, seconds // 60 % 60, seconds % 60),
    "$datetime": lambda pair: (datetime.min + timedelta(seconds=pair[0])).replace(tzinfo=_ZONES[pair[1]]),
    "$uuid": lambda number: UUID(int=int(number)),
    "$enum": lambda index: list(Colour)[index],
    "$object": lambda _: object(),
    "$nest": lambda pair: _nested(*pair),
    "$repeat": lambda pair: _repeated(*pair),
}


def _expanded(members):
    if len(members) == 1:
        ((tag, argument),) = members.items()
        if tag in TAGS:
            try:
                return TAGS[tag](argument)
            except (ValueError, TypeError, LookupError, ArithmeticError):
                pass
    return members


def document(data, *, tags=True):
    """The object that `data` spells, or None. NaN, lone surrogates and long integers are let through."""
    try:
        found = json.loads(data.decode(), object_hook=_expanded if tags else None)
    except (ValueError, RecursionError):
        return None
    return found if type(found) is dict and _depth(found) < 310 else None


def _depth(value):
    depth, level = 0, [value]
    while level:
        depth += 1
        parts = [part.values() if isinstance(part, Mapping) else part for part in level]
        level = [item for part in parts for item in part if isinstance(item, (Mapping, list, tuple))]
    return depth


def spelled(value):
    return json.dumps(value, separators=(",", ":")).encode()


def listed(value):
    """A member that should be a short list, whatever a mutation made of it."""
    return value[:12] if type(value) is list else []
