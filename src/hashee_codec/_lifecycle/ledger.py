"""A relay's check of each frame, with no key."""

from __future__ import annotations

from uuid import UUID

from hashee_codec._errors import invalid
from hashee_codec._lifecycle.admission import Admission
from hashee_codec._lifecycle.memory import MemoryTable
from hashee_codec._lifecycle.record import Record, load_record
from hashee_codec._lifecycle.rules import drop_sender
from hashee_codec._lifecycle.storage import Store, StoredTransactions
from hashee_codec._lifecycle.table import Table, Transactions
from hashee_codec._lifecycle.upgrades import ledger_from_1
from hashee_codec._limits import Clock, Limits, clock_of, limits_of
from hashee_codec._sealing.header import Header, id_argument, is_id
from hashee_codec._sealing.stored import ID, damaged, member, pack, unpack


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
        limits, clock = limits_of(limits), clock_of(clock)
        admission = Admission(rate, burst, limits)
        self._check_claims, self._admit = admission.check_claims, admission.admit
        self._cards: Transactions[Record] = (
            MemoryTable(clock, scoped=True)
            if store is None
            else StoredTransactions(store, "ledger\t", _load, clock, limits)
        )

    def admit(
        self, header: Header, *, sender_id: str | UUID, conversation_id: str | UUID | None = None
    ) -> None:
        """Records a frame that may be relayed, or raises.

        `sender_id` is whom the relay has authenticated, and `conversation_id` where they posted it.
        Whether they belong to that conversation is the relay's to check.
        """
        self._check_claims(header, sender_id, conversation_id)
        self._cards.run(self._admit, header)

    def drop_sender(self, sender_id: str | UUID, *, conversation_id: str | UUID) -> list[str]:
        """Ends a sender's live cards in one conversation, which frees their places. Returns their ids."""
        scope = id_argument("conversation_id", conversation_id) + "\n"
        return self._cards.run(drop_sender, scope, id_argument("sender_id", sender_id))

    def __len__(self) -> int:
        """How many cards and grants are remembered, live or ended."""
        return self._cards.run(lambda table: table.size())

    def __bool__(self) -> bool:
        return True

    def export(
        self, *, conversation_id: str | UUID | None = None, artifact_id: str | UUID | None = None
    ) -> bytes:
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
        table = MemoryTable(clock, scoped=True)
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


def _load(state: object) -> Record:
    return load_record(Record, state, member(state, "conversation_id", ID) + "\n")
