"""Decides when a sender's frames go: states that wait for their turn, and deliveries to make good."""

from __future__ import annotations

from math import inf
from typing import Any

import cython

from hashee_codec._lifecycle.life import Life, Lives
from hashee_codec._lifecycle.sent import Sent
from hashee_codec._sealing.codec import Codec
from hashee_codec._sealing.frame import Frame

if not cython.compiled:
    from hashee_codec._lifecycle.life import LIVE, remaining
    from hashee_codec._lifecycle.sent import check_sendable, frame_again, send_update

# Over a card's last updates each wait is a fifth longer than the one before, so that a long job goes on
# moving rather than stopping early. At five frames a second to begin with, 100 updates last two hours.
_SLOWED_UPDATES = 50
_SLOWING = 1.2


class Pacer:
    """Every call is made with the lock of `lives` held."""

    codec: Codec
    lives: Lives
    compact: cython.bint
    waiting: dict[str, bool]
    """The cards that are owed a frame: True for a failed delivery, False for a held state alone."""


def new_pacer(codec: Codec, lives: Lives, compact: cython.bint) -> Pacer:
    pacer: Pacer = Pacer.__new__(Pacer)
    pacer.codec, pacer.lives, pacer.compact, pacer.waiting = codec, lives, compact, {}
    return pacer


def owe(pacer: Pacer, life: Life, failed: cython.bint) -> cython.int:
    if len(pacer.waiting) > len(pacer.lives.cards):  # a sender who never flushes must not pile up ids
        _owed(pacer)
    pacer.waiting[life.key] = failed or has_failed(pacer, life)
    life.unsure |= failed
    return 0


def has_failed(pacer: Pacer, life: Life) -> cython.bint:
    return pacer.waiting.get(life.key) is True


def settle(pacer: Pacer, life: Life) -> cython.int:
    """Notes that readers have been sent all there is of a card."""
    life.unsure = False
    if pacer.waiting:
        pacer.waiting.pop(life.key, None)
    return 0


def send_now(
    pacer: Pacer, life: Life, artifact: object, final: cython.bint, now: cython.double
) -> Frame | None:
    frame: Frame | None = send_update(pacer.codec, pacer.lives, life, artifact, pacer.compact, final, now)
    settle(pacer, life)
    return frame


def send_or_hold(
    pacer: Pacer, life: Life, artifact: dict[str, Any], interval: cython.double, now: cython.double
) -> Frame | None:
    """`artifact` is a private copy, and the card is live."""
    card: Sent = life.content
    frame: Frame | None = None
    if remaining(pacer.lives, life) > 1 and not _wait(pacer, life, interval, now):
        frame = send_now(pacer, life, artifact, False, now)
    else:
        # Refused now, since a state that could never go would fail every later flush.
        check_sendable(pacer.codec, life, artifact, pacer.codec.limits.max_artifact_bytes)
        card.staged = artifact
        owe(pacer, life, False)
    card.interval = interval
    return frame


def next_frame(pacer: Pacer, final: cython.bint, now: cython.double) -> Frame | None:
    life: Life
    for life in _owed(pacer):
        if final or not _owed_wait(pacer, life, now):
            frame: Frame | None = _send_owed(pacer, life, final, now)
            if frame is not None:
                return frame
    return None


def next_wait(pacer: Pacer, now: cython.double) -> Any:
    wait = min([_owed_wait(pacer, life, now) for life in _owed(pacer)], default=inf)
    return None if wait == inf else wait


@cython.cfunc
def _owed(pacer: Pacer) -> list[Life]:
    """The cards that are owed a frame. Those whose time has passed are dropped."""
    pacer.waiting = {key: failed for key, failed in pacer.waiting.items() if key in pacer.lives.cards}
    return [pacer.lives.cards[key] for key in pacer.waiting]


@cython.cfunc
def _owed_wait(pacer: Pacer, life: Life, now: cython.double) -> cython.double:
    card: Sent | None = life.content
    if card is None:
        return 0
    if remaining(pacer.lives, life) <= 1 and not has_failed(pacer, life):
        return inf
    return _wait(pacer, life, card.interval, now)


@cython.cfunc
def _wait(pacer: Pacer, life: Life, interval: cython.double, now: cython.double) -> cython.double:
    """Seconds until the card's next paced frame may go."""
    card: Sent = life.content
    if not card.awaited and not has_failed(pacer, life):
        slowed = min(_SLOWED_UPDATES, pacer.lives.limits.max_updates // 2)
        interval *= _SLOWING ** max(slowed - remaining(pacer.lives, life), 0)
    # A clock that was set back must not hold a state until it has caught up.
    return max(card.sent_at + interval - now, 0) if now > card.sent_at - interval else 0


@cython.cfunc
def _send_owed(pacer: Pacer, life: Life, final: cython.bint, now: cython.double) -> Frame | None:
    card: Sent | None = life.content
    if life.state == LIVE and card is not None and card.staged is not None:
        if final or remaining(pacer.lives, life) > 1:
            return send_now(pacer, life, card.staged, final, now)
    frame: Frame = frame_again(pacer.codec, life)
    settle(pacer, life)
    if card is not None:
        card.sent_at = now
        if card.staged is not None:  # it goes on waiting for the last update
            owe(pacer, life, False)
    return frame
