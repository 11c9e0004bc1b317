"""A reader's cards: it shows only states that their senders had."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any
from uuid import UUID

from hashee_codec._errors import LifecycleError
from hashee_codec._json.reader import clone
from hashee_codec._lifecycle import rules
from hashee_codec._lifecycle.mailbox import Mailbox
from hashee_codec._lifecycle.memory import MemoryTable
from hashee_codec._lifecycle.questions import check_answer
from hashee_codec._lifecycle.received_card import ReceivedCard, answerable, receive
from hashee_codec._lifecycle.record import load_record
from hashee_codec._lifecycle.upgrades import inbox_from_1
from hashee_codec._sealing.codec import Codec
from hashee_codec._sealing.frame import Frame
from hashee_codec._sealing.header import count_argument, id_argument
from hashee_codec._sealing.message import action_argument, plain_values
from hashee_codec._sealing.stored import member, unpack
from hashee_codec._sealing.wire import read_frame


class Inbox(Mailbox[ReceivedCard]):
    """Follows the cards of one conversation. It uses the Codec's clock and limits. Threads may share one."""

    _kind = "inbox"

    def __init__(self, codec: Codec) -> None:
        super().__init__(codec)
        self._cards = MemoryTable(codec.clock)

    def receive(self, data: bytes | bytearray | memoryview | str) -> dict[str, Any] | None:
        """Takes a card, update or expiry. Returns a copy of the card as it now stands, None if expired."""
        message = self._codec._open(read_frame(data, self._limits))
        if message.header.type in ("artifact_response", "push"):
            reason = "an Inbox takes cards, updates and expiries"
            raise LifecycleError("wrong_type", reason, message.header.artifact_id)
        return clone(self._cards.run(receive, message, self._limits))

    def respond(
        self,
        artifact_id: str | UUID,
        ref_action: str,
        values: Mapping[str, Any] | None = None,
        *,
        revision: int | None = None,
    ) -> Frame:
        """Checks an answer against the card as it now stands, and seals it with the hash of that state.

        Pass the `revision` that the person was shown, and the answer is refused if the card has moved on.
        A card that is answered once needs it as soon as it has changed.
        """
        limits, key = self._limits, id_argument("artifact_id", artifact_id)
        plain = plain_values(values, limits)
        seen = None if revision is None else count_argument("revision", revision)
        artifact, revision, shown = self._cards.run(answerable, key, seen)
        check_answer(artifact, action_argument(ref_action, limits), plain)
        return self._codec.seal_response(
            ref_artifact=key, revision=revision, ref_action=ref_action, values=plain, shown=shown
        )

    def drop_sender(self, sender_id: str | UUID) -> list[str]:
        """Ends a sender's live cards here, which frees their places. Returns their ids."""
        return self._cards.run(rules.drop_sender, "", id_argument("sender_id", sender_id))

    @staticmethod
    def restore(codec: Codec, state: bytes | str) -> Inbox:
        """An Inbox with the state that was exported for this conversation and sender."""
        inbox, stored, records = Inbox(codec), unpack("inbox", state, [inbox_from_1]), []
        inbox._check_origin(stored)
        for card in member(stored, "cards", list):
            records.append(record := load_record(ReceivedCard, card))
            record.changed = member(card, "changed", bool)
            record.load_content(card, codec.limits)
            record.pack()
        inbox._cards = table = MemoryTable(codec.clock)
        table.load(stored, records)
        return inbox
