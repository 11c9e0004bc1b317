from typing import Any, TypeVar

from hashee_codec._limits import Limits

_T = TypeVar("_T")

def loads(data: bytes | bytearray | memoryview | str, *, limits: Limits | None = None) -> Any:
    """Parses JSON text, which as bytes must be UTF-8. Refuses repeated keys and integers that lose digits."""

def parse_text(data: object, what: str) -> Any: ...
def same(left: object, right: object) -> bool: ...
def clone(value: _T) -> _T: ...
