# cython: annotation_typing=False
"""`dumps` and `loads`.

Modules that hold public calls turn annotation typing off, so that a wrong argument reaches our own
checks and gets a CodecError, not Cython's TypeError.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import cython

from hashee_codec._errors import invalid
from hashee_codec._limits import Limits

if not cython.compiled:
    from hashee_codec._json.read import read
    from hashee_codec._json.write import canonical, trimmed
    from hashee_codec._limits import limits_of


def dumps(
    value: object, *, default: Callable[[Any], object] | None = None, limits: Limits | None = None
) -> bytes:
    """`value` as RFC 8785 canonical JSON: the bytes that JavaScript would produce.

    `default` is called with any value of an unknown type, and returns one that can be written.
    """
    bounds = limits_of(limits)
    if default is not None and not callable(default):
        raise invalid("invalid_argument", "", "default must be a function")
    return trimmed(canonical(value, default, "the JSON", bounds.max_json_bytes, bounds.max_depth))


def loads(data: bytes | bytearray | memoryview | str, *, limits: Limits | None = None) -> Any:
    """Parses JSON text, which as bytes must be UTF-8. Refuses repeated keys and integers that lose digits."""
    bounds = limits_of(limits)
    return read(data, "the JSON", bounds.max_json_bytes, bounds.max_depth)
