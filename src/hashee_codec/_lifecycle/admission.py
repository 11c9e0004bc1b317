"""Decides whether a Ledger lets a frame through, and records it."""

from __future__ import annotations

from hashee_codec._errors import LifecycleError, invalid, over_limit
from hashee_codec._lifecycle import rules
from hashee_codec._lifecycle.record import LIVE, Record, unseen_key
from hashee_codec._lifecycle.rules import CLOCK_SKEW, refusal
from hashee_codec._lifecycle.table import Table
from hashee_codec._limits import Limits
from hashee_codec._sealing.header import Header, header_argument, id_argument

_FRAMES_REMEMBERED = 32


class Admission:
    """The steps of one Ledger."""

    def __init__(self, rate: float | None, burst: int | None, limits: Limits) -> None:
        if rate is not None and (type(rate) not in (int, float) or not 1e-6 <= rate <= 1e5):
            raise invalid("invalid_argument", "", "rate must be frames a second, from 0.000001 to 100,000")
        if burst is not None and (rate is None or type(burst) is not int or not 1 <= burst <= 1e9):
            raise invalid("invalid_argument", "", "burst goes with rate, and must be a whole number above 0")
        self._limits = limits
        self._spacing = 0 if rate is None else 1 / rate
        self._slack = 0 if rate is None else ((burst or max(int(rate), 1)) - 1) * self._spacing

    def check_claims(self, given: object, sender_id: object, conversation_id: object) -> None:
        """Raises for what needs no state: the frame's type and size, and whose and where it says it is."""
        header = header_argument(given)
        if header.type == "push":
            reason = "a push notification goes to the push provider, not the conversation"
            raise LifecycleError("wrong_type", reason)
        if id_argument("sender_id", sender_id) != header.sender_id:
            raise LifecycleError("wrong_sender", "this frame is in another sender's name", header.artifact_id)
        if (
            conversation_id is not None
            and id_argument("conversation_id", conversation_id) != header.conversation_id
        ):
            reason = "this frame belongs to another conversation"
            raise LifecycleError("wrong_conversation", reason, header.artifact_id)
        if header.size > self._limits.max_frame_bytes:
            limit = self._limits.max_frame_bytes
            raise over_limit("too_large", "", "the frame", header.size, limit, "bytes", "shorten it")

    def admit(self, table: Table[Record], header: Header) -> None:
        if header.type == "group_grant":
            self._admit_grant(table, header)
        elif header.type == "artifact_response":
            record = rules.judge_response(table, header.conversation_id + "\n", header)
            self._charge(table, header)
            rules.remember(record, header, _FRAMES_REMEMBERED)
        else:
            self._admit_card(table, header)

    def _admit_card(self, table: Table[Record], header: Header) -> None:
        limits = self._limits
        if header.expires_at is not None:
            # Refused, not shortened: a card is remembered until its own header can no longer begin it.
            expires_at, latest = header.expires_at, table.now + CLOCK_SKEW
            ending = header.type == "artifact_expire"
            if expires_at > latest + limits.max_lifetime + ending:
                message = f"a card may live {limits.max_lifetime:,} seconds here; shorten its ttl"
                raise LifecycleError("lifetime_too_long", message, header.artifact_id)
        key = f"{header.conversation_id}\n{header.artifact_id}"
        record = rules.judge(table, key, header, limits)
        self._charge(table, header)
        if record is None:
            record = rules.begin(table, Record, key, header, limits)
        rules.advance(table, record, header, limits)
        rules.remember(record, header, _FRAMES_REMEMBERED)
        if record.state != LIVE:
            table.trim(record.scope, record.owner)

    def _admit_grant(self, table: Table[Record], header: Header) -> None:
        """A grant is remembered as an ended card whose id is its nonce."""
        key = f"{header.conversation_id}\n{header.nonce.hex()}"
        if table.get(unseen_key(key, header.sender_id)):
            raise refusal("duplicate", header.artifact_id)
        self._charge(table, header)
        record = rules.begin(table, Record, key, header, self._limits)
        table.trim(record.scope, record.owner)

    def _charge(self, table: Table[Record], header: Header) -> None:
        if not self._spacing:
            return
        until, now = table.paid_until(header.sender_id), table.now
        wait = until - self._slack - now
        if wait > self._spacing + CLOCK_SKEW:  # it was paid by a clock that was ahead
            until = now
        elif wait > 1e-5:  # Unix seconds in a double are no finer than this
            message = f"too many frames; send this one again in {wait:.3f} s"
            raise LifecycleError("rate_limited", message, header.artifact_id, wait)
        table.pay(header.sender_id, max(until, now) + self._spacing)
