from collections.abc import Callable
from typing import Any

from _typeshed import SupportsWrite

from hashee_codec._limits import Limits

vectors: str

def dumps(
    value: object, *, default: Callable[[Any], object] | None = None, limits: Limits | None = None
) -> bytes:
    """`value` as RFC 8785 canonical JSON: the bytes that JavaScript would produce.

    `default` is called with any value of an unknown type, and returns one that can be written.
    """

def dump(
    value: object,
    file: SupportsWrite[bytes],
    *,
    default: Callable[[Any], object] | None = None,
    limits: Limits | None = None,
) -> None:
    """Writes what `dumps` returns to a binary file. Nothing is written if the value is refused."""

def canonical(value: object) -> bytes: ...
