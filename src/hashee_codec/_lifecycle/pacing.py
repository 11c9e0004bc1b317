"""Decides when a sender's frames go: states that wait for their turn, and deliveries to make good."""

from __future__ import annotations

from math import inf

from hashee_codec._lifecycle import rules
from hashee_codec._lifecycle.sent_card import FINAL, ROLLING, STALLED, SentCard
from hashee_codec._lifecycle.table import Table
from hashee_codec._limits import Limits

# Over a card's last updates each wait is a fifth longer than the one before, so that a long job goes on
# moving rather than stopping early. At five frames a second to begin with, 100 updates last two hours.
_SLOWED_UPDATES = 50
_SLOWING = 1.2

LONGEST_HOLD = 5.0
"""The seconds to which a wait may be stretched for a card that can roll over."""

_NEVER = 9e12


def schedule(table: Table[SentCard], record: SentCard, limits: Limits) -> None:
    """Must follow any change to what a card is owed."""
    record.due = due(record, limits, table.now)
    table.reindex(record)


def due(record: SentCard, limits: Limits, now: float) -> float | None:
    if not record.failed and record.staged is None:
        return None
    gap = _gap(record, limits)
    return _NEVER if gap == inf else min(record.sent_at, now) + gap


def wait(record: SentCard, limits: Limits, now: float) -> float:
    """Seconds until the frame that a card is owed may go, or infinity if waiting will not bring it."""
    gap = _gap(record, limits)
    return gap if gap == inf else after(record, gap, now)


def after(record: SentCard, gap: float, now: float) -> float:
    """Seconds until `gap` has passed since the card's last frame."""
    # A clock that was set back must not hold a state until it has caught up.
    return max(record.sent_at + gap - now, 0) if now > record.sent_at - gap else 0


def stretched(record: SentCard, interval: float, limits: Limits) -> float:
    if record.awaited or record.failed:
        return interval
    slowed = min(_SLOWED_UPDATES, limits.max_updates // 2)
    return interval * _SLOWING ** max(slowed - rules.updates_left(record, limits), 0)


def _gap(record: SentCard, limits: Limits) -> float:
    if record.pace == STALLED:
        return inf
    if record.card is None or record.pace == FINAL:
        return 0
    gap = stretched(record, record.interval, limits)
    if record.pace == ROLLING:
        return min(gap, max(record.interval, LONGEST_HOLD))
    return gap if record.failed or rules.updates_left(record, limits) > 1 else inf
