# cython: annotation_typing=False
"""A server's check of each frame, with no key."""

from __future__ import annotations

from collections import OrderedDict
from typing import Any

import cython

from hashee_codec._errors import LifecycleError, invalid, over_limit
from hashee_codec._lifecycle.life import Life, Lives
from hashee_codec._limits import Clock, Limits
from hashee_codec._sealing.header import Header
from hashee_codec._sealing.stored import COUNT, ID, damaged, member, pack, unpack

if not cython.compiled:
    from hashee_codec._lifecycle.life import (
        CLOCK_SKEW,
        enter,
        judge,
        judge_response,
        leave,
        new_lives,
        record,
        remember,
    )
    from hashee_codec._lifecycle.saved import artifact_id_of, life_state, restore_life
    from hashee_codec._limits import clock_of, limits_of
    from hashee_codec._sealing.header import header_argument
    from hashee_codec._sealing.ids import id_argument, is_id

_FRAMES_REMEMBERED = 32


class Ledger:
    """Enforces ownership, revisions, expiry and the limits for many conversations. Threads may share one.

    With `rate`, each sender gets that many frames a second, and `burst` of them at once (by default,
    one second's worth).
    """

    lives: Lives
    spacing: float
    slack: float
    paid_until: Any
    """For each recent sender, oldest first: when its allowance will be full again."""

    def __init__(
        self,
        *,
        rate: float | None = None,
        burst: int | None = None,
        clock: Clock | None = None,
        limits: Limits | None = None,
    ) -> None:
        if self.lives is not None:
            raise invalid("invalid_argument", "", "this object is initialised already")
        self.lives = new_lives(limits_of(limits), clock_of(clock), True, _FRAMES_REMEMBERED)
        self.paid_until = OrderedDict()
        if rate is not None and (type(rate) not in (int, float) or not 1e-6 <= rate <= 1e5):
            raise invalid("invalid_argument", "", "rate must be frames a second, from 0.000001 to 100,000")
        if burst is not None and (rate is None or type(burst) is not int or not 1 <= burst <= 1e9):
            raise invalid("invalid_argument", "", "burst goes with rate, and must be a whole number above 0")
        if rate is not None:
            self.spacing = 1.0 / cython.cast(cython.double, rate)
            self.slack = ((burst or max(int(rate), 1)) - 1) * self.spacing

    def admit(self, header: Header, *, sender_id: str, conversation_id: str | None = None) -> None:
        """Records a frame that may be relayed, or raises.

        `sender_id` is whom the server has authenticated, and `conversation_id` where they posted it.
        Whether they belong to that conversation is the server's to check.
        """
        frame = header_argument(header)
        if frame.type == "push":
            raise LifecycleError(
                "wrong_type", "a push notification goes to the push provider, not the conversation"
            )
        if id_argument("sender_id", sender_id) != frame.sender_id:
            raise LifecycleError("wrong_sender", "this frame is in another sender's name", frame.artifact_id)
        if (
            conversation_id is not None
            and id_argument("conversation_id", conversation_id) != frame.conversation_id
        ):
            raise LifecycleError(
                "wrong_conversation", "this frame belongs to another conversation", frame.artifact_id
            )
        lives = self.lives
        if frame.size > lives.limits.max_frame_bytes:
            raise over_limit(
                "too_large", "", "the frame", frame.size, lives.limits.max_frame_bytes, "bytes", "shorten it"
            )
        now = enter(lives)
        try:
            if frame.type == "group_grant":
                self._charge(frame, now)
            elif frame.type == "artifact_response":
                answered = judge_response(lives, frame)
                self._charge(frame, now)
                remember(lives, answered, frame)
            else:
                # Refused, not shortened: a card is remembered until its own header can no longer begin it.
                if (
                    frame.expires_at is not None
                    and frame.expires_at > now + lives.limits.max_lifetime + CLOCK_SKEW
                ):
                    message = f"a card may live {lives.limits.max_lifetime:,} seconds here; shorten its ttl"
                    raise LifecycleError("lifetime_too_long", message, frame.artifact_id)
                life = judge(lives, frame, now)
                self._charge(frame, now)
                record(lives, life, frame, now)
        finally:
            leave(lives)

    def __len__(self) -> int:
        """How many cards are remembered, live or ended."""
        enter(self.lives)
        leave(self.lives)
        return len(self.lives.cards)

    def __bool__(self) -> bool:
        return True

    def export(self, *, conversation_id: str | None = None, artifact_id: str | None = None) -> bytes:
        """The state of every card and of the senders' rates, or only of the cards with the given ids."""
        conversation = None if conversation_id is None else id_argument("conversation_id", conversation_id)
        card = None if artifact_id is None else id_argument("artifact_id", artifact_id)
        now = enter(self.lives)
        try:
            cards = []
            life = cython.declare(Life)
            for life in self.lives.cards.values():
                if conversation in (None, life.conversation.id) and card in (None, artifact_id_of(life)):
                    cards.append({**life_state(life), "conversation_id": life.conversation.id})
            rates = {}
            if conversation is None and card is None:
                rates = {sender_id: until for sender_id, until in self.paid_until.items() if until > now}
            return pack("ledger", {"cards": cards, "rates": rates, "horizon": int(self.lives.horizon)})
        finally:
            leave(self.lives)

    @staticmethod
    def restore(
        state: bytes | str,
        *,
        rate: float | None = None,
        burst: int | None = None,
        clock: Clock | None = None,
        limits: Limits | None = None,
    ) -> Ledger:
        """A Ledger with exported state. The options are not part of the state."""
        stored = unpack("ledger", state)
        ledger = Ledger(rate=rate, burst=burst, clock=clock, limits=limits)
        ledger.lives.horizon = member(stored, "horizon", COUNT)
        for card in member(stored, "cards", list):
            restore_life(ledger.lives, card, member(card, "conversation_id", ID))
        for sender_id, until in member(stored, "rates", dict).items():
            if not is_id(sender_id) or type(until) not in (int, float):
                raise damaged("a sender's rate is not valid")
            ledger.paid_until[sender_id] = until
        return ledger

    def _charge(self, frame: Header, now: float) -> int:
        if not self.spacing:
            return 0
        sender_id, artifact_id = frame.sender_id, frame.artifact_id
        until = cython.declare(cython.double, self.paid_until.get(sender_id, now))
        wait = until - self.slack - now
        if wait > 1e-5:  # Unix seconds in a double are no finer than this
            message = f"too many frames; send this one again in {wait:.3f} s"
            raise LifecycleError("rate_limited", message, artifact_id, wait)
        self.paid_until[sender_id] = max(until, now) + self.spacing
        self.paid_until.move_to_end(sender_id)
        while next(iter(self.paid_until.values())) < now:
            self.paid_until.popitem(last=False)
        return 0
