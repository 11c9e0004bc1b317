"""Decides how much of what a clock says is sure enough to delete by."""

from __future__ import annotations

from hashee_codec._lifecycle.rules import CLOCK_SKEW

_DAY = 86_400


def trust(trusted: float, doubted: float, last: float, now: float, elapsed: float = 0) -> tuple[float, float]:
    """The new `trusted` and `doubted`, after the clock has read `last` and then `now`.

    `trusted` is a time that has surely come. A reading far beyond it, and beyond the seconds known to have
    `elapsed`, may be wrong. It is `doubted` (0 for none) until the clock has stayed past it for a day.
    """
    if now - trusted <= elapsed + CLOCK_SKEW:
        return now, 0
    if not doubted or now < doubted:
        return trusted, now
    if now - doubted < _DAY:
        return trusted, doubted
    return (now, 0) if now - last <= CLOCK_SKEW else (doubted, now)
