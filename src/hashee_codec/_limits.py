"""The two things that every layer lets its caller replace: the limits and the clock."""

from __future__ import annotations

from collections.abc import Callable
from time import time as system_time
from typing import Any, Final

from hashee_codec._errors import invalid

Clock = Callable[[], float]
"""A function that returns Unix seconds, as `time.time` does."""

# The json module, which finds the place of a fault in a text, stops at Python's recursion limit.
_DEEPEST = 800
# Sizes are multiplied by small factors in C, which must not overflow.
_LARGEST = 2**40
# A ULID holds 48 bits of milliseconds.
_LAST_SECOND = 2**48 // 1000


class Limits:
    """Limits(*, max_blocks=16, max_artifact_bytes=65536, max_frame_bytes=204800, max_ui_chars=64, \
    max_updates=100, max_live=100, max_lifetime=2592000, max_responders=1000, max_depth=64, \
    max_json_bytes=67108864)\n--\n
    Every limit that the package enforces. The defaults are the protocol's; instances are immutable.
    """

    max_blocks: Final[int]
    max_artifact_bytes: Final[int]
    max_frame_bytes: Final[int]
    max_ui_chars: Final[int]
    max_updates: Final[int]
    max_live: Final[int]
    max_lifetime: Final[int]
    max_responders: Final[int]
    max_depth: Final[int]
    max_json_bytes: Final[int]

    def __init__(
        self,
        *,
        max_blocks: int = 16,
        max_artifact_bytes: int = 65_536,
        max_frame_bytes: int = 204_800,
        max_ui_chars: int = 64,
        max_updates: int = 100,
        max_live: int = 100,
        max_lifetime: int = 30 * 86_400,
        max_responders: int = 1000,
        max_depth: int = 64,
        max_json_bytes: int = 64 * 1024 * 1024,
    ) -> None:
        if self.max_blocks:
            raise TypeError("Limits are immutable")
        self.max_blocks = _checked("max_blocks", max_blocks, _LARGEST)
        self.max_artifact_bytes = _checked("max_artifact_bytes", max_artifact_bytes, _LARGEST)
        self.max_frame_bytes = _checked("max_frame_bytes", max_frame_bytes, _LARGEST)
        self.max_ui_chars = _checked("max_ui_chars", max_ui_chars, _LARGEST)
        self.max_updates = _checked("max_updates", max_updates, _LARGEST)
        self.max_live = _checked("max_live", max_live, _LARGEST)
        self.max_lifetime = _checked("max_lifetime", max_lifetime, _LARGEST)
        self.max_responders = _checked("max_responders", max_responders, _LARGEST)
        self.max_depth = _checked("max_depth", max_depth, _DEEPEST)
        self.max_json_bytes = _checked("max_json_bytes", max_json_bytes, _LARGEST)

    def _fields(self) -> dict[str, int]:
        return {name: getattr(self, name) for name in vars(Limits) if name.startswith("max_")}

    def __repr__(self) -> str:
        return f"Limits({', '.join([f'{name}={value}' for name, value in self._fields().items()])})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Limits) and self._fields() == other._fields()

    def __hash__(self) -> int:
        return hash(tuple(self._fields().values()))

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle, (self._fields(),)


def _unpickle(fields: dict[str, int]) -> Limits:
    return Limits(**fields)


def _checked(name: str, value: Any, largest: Any) -> Any:
    if type(value) is not int or not 1 <= value <= largest:
        raise invalid("invalid_argument", "", f"{name} must be a whole number from 1 to {largest:,}")
    return value


_DEFAULTS = Limits()


def limits_of(limits: object) -> Limits:
    """What a `limits=` argument stands for."""
    if limits is None:
        return _DEFAULTS
    if not isinstance(limits, Limits):
        raise invalid("invalid_argument", "", "limits must be a hashee_codec.Limits")
    return limits


def clock_of(clock: Any) -> Any:
    """Checks a `clock=` argument. None stands for the system's clock."""
    if clock is not None and not callable(clock):
        raise invalid("invalid_argument", "", "clock must be a function that returns Unix seconds")
    return clock


def read_clock(clock: Any) -> float:
    if clock is None:
        return system_time()
    now = clock()
    if isinstance(now, (int, float)):
        now = float.__float__(now) if isinstance(now, float) else int.__index__(now)  # no subclass's say
        if 0 <= now < _LAST_SECOND:
            return float(now)
    raise invalid("invalid_argument", "", "clock must return Unix seconds")
