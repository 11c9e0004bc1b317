"""A server's check of each frame, with no key."""

from __future__ import annotations

from hashee_codec._errors import LifecycleError, invalid, over_limit
from hashee_codec._lifecycle.memory import MemoryTable
from hashee_codec._lifecycle.record import LIVE, Record, Table, Transactions, load_record, unseen_key
from hashee_codec._lifecycle.rules import (
    CLOCK_SKEW,
    TAG_BYTES,
    advance,
    begin,
    drop_sender,
    judge,
    judge_response,
    refusal,
)
from hashee_codec._lifecycle.storage import Store, StoredTransactions
from hashee_codec._lifecycle.upgrades import ledger_from_1
from hashee_codec._limits import Clock, Limits, clock_of, limits_of
from hashee_codec._sealing.header import Header, header_argument, id_argument, is_id
from hashee_codec._sealing.stored import ID, damaged, member, pack, unpack

_EARLIER_TAGS = 31 * TAG_BYTES  # with the newest, a card's latest 32 frames are remembered


class Ledger:
    """Enforces ownership, revisions, expiry and the limits for many conversations. Threads may share one.

    With `rate`, each sender gets that many frames a second, and `burst` of them at once (by default,
    one second's worth). With `store`, its state is shared with every Ledger on that store.
    """

    def __init__(
        self,
        *,
        rate: float | None = None,
        burst: int | None = None,
        clock: Clock | None = None,
        limits: Limits | None = None,
        store: Store | None = None,
    ) -> None:
        if hasattr(self, "_cards"):
            raise invalid("invalid_argument", "", "this object is initialised already")
        if rate is not None and (type(rate) not in (int, float) or not 1e-6 <= rate <= 1e5):
            raise invalid("invalid_argument", "", "rate must be frames a second, from 0.000001 to 100,000")
        if burst is not None and (rate is None or type(burst) is not int or not 1 <= burst <= 1e9):
            raise invalid("invalid_argument", "", "burst goes with rate, and must be a whole number above 0")
        self._limits, clock = limits_of(limits), clock_of(clock)
        self._spacing = 0 if rate is None else 1 / rate
        self._slack = 0 if rate is None else ((burst or max(int(rate), 1)) - 1) * self._spacing
        self._cards: Transactions[Record] = (
            MemoryTable(clock, scoped=True)
            if store is None
            else StoredTransactions(store, "ledger\t", _load, clock, self._limits)
        )

    def admit(self, header: Header, *, sender_id: str, conversation_id: str | None = None) -> None:
        """Records a frame that may be relayed, or raises.

        `sender_id` is whom the server has authenticated, and `conversation_id` where they posted it.
        Whether they belong to that conversation is the server's to check.
        """
        if header_argument(header).type == "push":
            reason = "a push notification goes to the push provider, not the conversation"
            raise LifecycleError("wrong_type", reason)
        plainly_right = type(sender_id) is str and sender_id == header.sender_id
        if not plainly_right and id_argument("sender_id", sender_id) != header.sender_id:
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
        self._cards.run(self._admit, header)

    def drop_sender(self, sender_id: str, *, conversation_id: str) -> list[str]:
        """Ends a sender's live cards in one conversation, which frees their places. Returns their ids."""
        scope = id_argument("conversation_id", conversation_id) + "\n"
        return self._cards.run(drop_sender, scope, id_argument("sender_id", sender_id))

    def __len__(self) -> int:
        """How many cards and grants are remembered, live or ended."""
        return self._cards.run(lambda table: table.size())

    def __bool__(self) -> bool:
        return True

    def export(self, *, conversation_id: str | None = None, artifact_id: str | None = None) -> bytes:
        """The state of every card and of the senders' rates, or only of the cards with the given ids."""
        scope = "" if conversation_id is None else id_argument("conversation_id", conversation_id) + "\n"
        chosen = None if artifact_id is None else id_argument("artifact_id", artifact_id)

        def step(table: Table[Record]) -> bytes:
            state = table.forgotten()
            state["trimmed"] = {name: end for name, end in state["trimmed"].items() if name.startswith(scope)}
            state["cards"] = [
                each.dump() for each in table.records(scope) if chosen in (None, each.artifact_id)
            ]
            state["rates"] = {} if scope or chosen else table.rates()
            return pack("ledger", state, 2)

        return self._cards.run(step)

    @staticmethod
    def restore(
        state: bytes | str,
        *,
        rate: float | None = None,
        burst: int | None = None,
        clock: Clock | None = None,
        limits: Limits | None = None,
        store: Store | None = None,
    ) -> Ledger:
        """A Ledger with exported state. With `store`, the cards that the store lacks are added to it."""
        stored = unpack("ledger", state, [ledger_from_1])
        ledger = Ledger(rate=rate, burst=burst, clock=clock, limits=limits, store=store)
        table: MemoryTable[Record] = MemoryTable(clock, scoped=True)
        table.load(stored, [_load(card) for card in member(stored, "cards", list)])
        for sender_id, until in member(stored, "rates", dict).items():
            if not is_id(sender_id) or type(until) not in (int, float) or until < 0:
                raise damaged("a sender's rate is not valid")
            table.pay(sender_id, until)
        if isinstance(ledger._cards, StoredTransactions):
            ledger._cards.take_over(table)
        else:
            ledger._cards = table
        return ledger

    def _admit(self, table: Table[Record], header: Header) -> None:
        kind, limits = header.type, self._limits
        if kind == "group_grant":
            return self._admit_grant(table, header)
        if kind == "artifact_response":
            record = judge_response(table, header.conversation_id + "\n", header)
            if self._spacing:
                self._charge(table, header)
            record.seen = header.nonce[:TAG_BYTES] + record.seen[:_EARLIER_TAGS]
            return None
        # Refused, not shortened: a card is remembered until its own header can no longer begin it.
        if (
            header.expires_at is not None
            and header.expires_at > table.now + limits.max_lifetime + CLOCK_SKEW + (kind == "artifact_expire")
        ):
            message = f"a card may live {limits.max_lifetime:,} seconds here; shorten its ttl"
            raise LifecycleError("lifetime_too_long", message, header.artifact_id)
        key = f"{header.conversation_id}\n{header.artifact_id}"
        found = judge(table, key, header, limits)
        if self._spacing:
            self._charge(table, header)
        record = found or begin(table, Record, key, header, limits)
        advance(table, record, header, limits)
        record.seen = header.nonce[:TAG_BYTES] + record.seen[:_EARLIER_TAGS]
        if record.state != LIVE:
            table.trim(record.scope, record.owner)
        return None

    def _admit_grant(self, table: Table[Record], header: Header) -> None:
        """A grant is remembered as an ended card whose id is its nonce."""
        key = f"{header.conversation_id}\n{header.nonce.hex()}"
        if table.get(unseen_key(key, header.sender_id)):
            raise refusal("duplicate", header.artifact_id)
        if self._spacing:
            self._charge(table, header)
        record = begin(table, Record, key, header, self._limits)
        table.trim(record.scope, record.owner)

    def _charge(self, table: Table[Record], header: Header) -> None:
        until, now = table.paid_until(header.sender_id), table.now
        wait = until - self._slack - now
        if wait > self._spacing + CLOCK_SKEW:  # it was paid by a clock that was ahead
            until = now
        elif wait > 1e-5:  # Unix seconds in a double are no finer than this
            message = f"too many frames; send this one again in {wait:.3f} s"
            raise LifecycleError("rate_limited", message, header.artifact_id, wait)
        table.pay(header.sender_id, max(until, now) + self._spacing)


def _load(state: object) -> Record:
    return load_record(Record, state, member(state, "conversation_id", ID) + "\n")
