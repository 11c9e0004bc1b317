"""What the Outbox and the Inbox share: one conversation's cards with their content, and their export."""

from __future__ import annotations

from typing import Generic, TypeVar
from uuid import UUID

from hashee_codec._errors import OpenError, invalid
from hashee_codec._json.reader import clone
from hashee_codec._lifecycle.card import Card
from hashee_codec._lifecycle.record import LIVE, OPTIONAL_TEXT, CardRecord
from hashee_codec._lifecycle.rules import known
from hashee_codec._lifecycle.table import Table, Transactions
from hashee_codec._sealing.codec import Codec
from hashee_codec._sealing.header import id_argument
from hashee_codec._sealing.stored import State, member, pack

C = TypeVar("C", bound=CardRecord)


class Mailbox(Generic[C]):
    _kind = ""
    _cards: Transactions[C]

    def __init__(self, codec: Codec) -> None:
        if type(codec) is not Codec or codec.conversation_id is None:
            raise invalid("invalid_argument", "", "codec must be a Codec")
        if hasattr(self, "_cards"):
            raise invalid("invalid_argument", "", "this object is initialised already")
        self._codec, self._limits = codec, codec.limits

    @property
    def codec(self) -> Codec:
        return self._codec

    def card(self, artifact_id: str | UUID) -> Card:
        """A copy of a card as it now stands."""
        return self._cards.run(self._card, id_argument("artifact_id", artifact_id))

    def live_ids(self) -> list[str]:
        """The ids of the cards that have not ended, oldest first."""
        return self._cards.run(lambda table: table.live(""))

    def export(self, artifact_id: str | UUID | None = None) -> bytes:
        """The state of every card, or of one. It holds the cards in plaintext, and no key."""
        chosen = None if artifact_id is None else id_argument("artifact_id", artifact_id)
        return self._cards.run(self._export, chosen)

    def _card(self, table: Table[C], artifact_id: str) -> Card:
        record = known(table, artifact_id)
        place = record.key, record.owner, record.revision, record.expires_at, record.state != LIVE
        card, title, summary = record.content(self._limits), record.title, record.summary
        if card is None:
            return Card(*place, None, None, None, None, False)
        preview = card.preview(title, summary)
        return Card(*place, clone(card.artifact), title, summary, preview, record.forwardable, record.shown())

    def _export(self, table: Table[C], artifact_id: str | None) -> bytes:
        records = table.records("") if artifact_id is None else [known(table, artifact_id)]
        state = {
            "conversation_id": self._codec.conversation_id,
            "sender_id": self._codec.sender_id,
            "cards": [self._exported(record) for record in records],
            **table.forgotten(),
            **self._more_state(table, artifact_id is None),
        }
        return pack(self._kind, state, 2)

    def _exported(self, record: C) -> State:
        return record.dump()

    def _more_state(self, table: Table[C], whole: bool) -> State:
        return {}

    def _check_origin(self, state: State) -> None:
        ids = member(state, "conversation_id", str), member(state, "sender_id", OPTIONAL_TEXT)
        if ids != (self._codec.conversation_id, self._codec.sender_id):
            raise OpenError("foreign_state", "this state belongs to another conversation or another sender")
