"""A reader's cards: it shows only states that their senders had."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from hashee_codec._artifact.card import Checked, check_held
from hashee_codec._artifact.change import changed
from hashee_codec._errors import LifecycleError
from hashee_codec._json.reader import clone, parse_text, same
from hashee_codec._lifecycle import rules
from hashee_codec._lifecycle.mailbox import CardRecord, Mailbox
from hashee_codec._lifecycle.memory import MemoryTable
from hashee_codec._lifecycle.questions import check_answer, default_policy, question_of
from hashee_codec._lifecycle.record import LIVE, SPENT, Table, load_record
from hashee_codec._lifecycle.rules import TAG_BYTES, refusal
from hashee_codec._lifecycle.upgrades import inbox_from_1
from hashee_codec._limits import Limits
from hashee_codec._sealing.codec import Codec
from hashee_codec._sealing.frame import Frame
from hashee_codec._sealing.header import check_own_id, count_argument, id_argument
from hashee_codec._sealing.message import Message, action_argument, plain_values
from hashee_codec._sealing.stored import State, member, unpack
from hashee_codec._sealing.wire import read_frame

_LIVE_FRAMES, _ENDED_FRAMES = 512, 32
"""How many of a card's frames are remembered."""

_SPENT_CARDS, _SPENT_BYTES = 100, 2_000_000
"""How much is kept of one sender's cards that have had their last update."""


class ReceivedCard(CardRecord):
    __slots__ = ("changed", "packed")

    def __init__(self, key: str, owner: str, expires_at: int) -> None:
        super().__init__(key, owner, expires_at)
        self.changed = False
        """More than one state of the card has arrived."""
        self.packed: bytes | None = None
        """A spent card's content, which as objects could take 28 times the memory."""

    def drop_content(self) -> None:
        super().drop_content()
        self.packed = None

    def pack(self) -> None:
        if self.state == SPENT and self.card is not None:
            self.packed, self.card = self.card.data, None

    def content(self, limits: Limits) -> Checked | None:
        return self.card if self.packed is None else check_held(parse_text(self.packed, "the card"), limits)

    def places(self) -> dict[str, str]:
        return {} if self.packed is None else {f"spent {self.owner}": ""}

    def dump(self) -> State:
        state = {**super().dump(), "changed": self.changed}
        if self.packed is not None:
            state["artifact"] = parse_text(self.packed, "the card")
        return state


class Inbox(Mailbox[ReceivedCard]):
    """Follows the cards of one conversation. It uses the Codec's clock and limits. Threads may share one."""

    _kind = "inbox"
    _cards: MemoryTable[ReceivedCard]

    def __init__(self, codec: Codec) -> None:
        super().__init__(codec)
        self._cards = MemoryTable(codec.clock)

    def receive(self, data: bytes | bytearray | memoryview | str) -> dict[str, Any] | None:
        """Takes a card, update or expiry. Returns a copy of the card as it now stands, None if expired."""
        message = self._codec._open(read_frame(data, self._codec.limits))
        if message.header.type in ("artifact_response", "push"):
            reason = "an Inbox takes cards, updates and expiries"
            raise LifecycleError("wrong_type", reason, message.header.artifact_id)
        card = self._cards.run(self._receive, message)
        return None if card is None else clone(card.artifact)

    def respond(
        self,
        artifact_id: str,
        ref_action: str,
        values: Mapping[str, Any] | None = None,
        *,
        revision: int | None = None,
    ) -> Frame:
        """Checks an answer against the card as it now stands, and seals it with the hash of that state.

        Pass the `revision` that the person was shown, and the answer is refused if the card has moved on.
        A card that is answered once needs it as soon as it has changed.
        """
        limits, key = self._codec.limits, id_argument("artifact_id", artifact_id)
        plain = plain_values(values, limits)
        seen = None if revision is None else count_argument("revision", revision)
        card, revision, shown = self._cards.run(_answerable, key, seen)
        check_answer(question_of(card.artifact), action_argument(ref_action, limits), plain)
        return self._codec.seal_response(
            ref_artifact=key, revision=revision, ref_action=ref_action, values=plain, shown=shown
        )

    def drop_sender(self, sender_id: str) -> list[str]:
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
        inbox._cards.load(stored, records)
        return inbox

    def _receive(self, table: Table[ReceivedCard], message: Message) -> Checked | None:
        header, limits = message.header, self._codec.limits
        record = rules.judge(table, header.artifact_id, header, limits)
        card = None if header.type == "artifact_expire" else self._next(record, message)
        if record is None:
            record = rules.begin(table, ReceivedCard, header.artifact_id, header, limits)
        elif header.revision != record.revision:
            record.changed = True
        if card is not None:
            record.card = card
            if header.expires_at is not None:  # the frame holds all there is to know
                record.title, record.summary = message.title, message.summary
                record.forwardable = message.forwardable
        rules.advance(table, record, header, limits)
        frames = _LIVE_FRAMES if record.state == LIVE else _ENDED_FRAMES
        record.seen = header.nonce[:TAG_BYTES] + record.seen[: TAG_BYTES * (frames - 1)]
        if record.state != LIVE:
            _bound_ended(table, record)
        return card

    def _next(self, record: ReceivedCard | None, message: Message) -> Checked:
        """The card after a frame that may follow."""
        header, limits = message.header, self._codec.limits
        old = None if record is None else record.content(limits)
        if header.subtype is None and old is not None:
            card = check_held(changed(old.artifact, message.change), limits)
            check_own_id(card.own_id, header.artifact_id)
            return card
        if record is not None and old is not None and record.revision == header.revision:
            held = [old.artifact, record.title, record.summary, record.forwardable]
            if not same(held, [message.artifact, message.title, message.summary, message.forwardable]):
                raise refusal("conflict", header.artifact_id)
        return check_held(message.artifact, limits)


def _answerable(
    table: Table[ReceivedCard], artifact_id: str, revision: int | None
) -> tuple[Checked, int, str]:
    record = rules.known_live(table, artifact_id)
    assert record.card is not None
    if revision is None and record.changed and default_policy(record.card.artifact) != "many":
        raise refusal("revision_required", artifact_id)
    if revision not in (None, record.revision):
        raise refusal("stale_response", artifact_id)
    return record.card, record.revision, record.shown(record.card)


def _bound_ended(table: Table[ReceivedCard], newest: ReceivedCard) -> None:
    if newest.state == SPENT:
        newest.pack()
        table.reindex(newest)
        size = 0
        kept = [record for key in table.listed(f"spent {newest.owner}") if (record := table.get(key))]
        for place, record in enumerate(reversed(kept)):
            size += len(record.packed or b"") + len(record.title or "") + len(record.summary or "")
            if place and (place >= _SPENT_CARDS or size > _SPENT_BYTES):
                record.drop_content()
                table.reindex(record)
    table.trim("", newest.owner)
