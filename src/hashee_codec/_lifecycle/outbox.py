"""A sender's cards: hand over each as it should now look, and get the right frame."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping
from datetime import timedelta
from functools import partial
from typing import Any, Literal
from uuid import UUID

from hashee_codec._artifact.card import check_new, flag_argument
from hashee_codec._errors import invalid
from hashee_codec._json.reader import clone
from hashee_codec._lifecycle import pacing
from hashee_codec._lifecycle.card import Answer
from hashee_codec._lifecycle.mailbox import Mailbox
from hashee_codec._lifecycle.memory import MemoryTable
from hashee_codec._lifecycle.progress import dump_progress, load_progress
from hashee_codec._lifecycle.receiving import accept, answers_to, open_response
from hashee_codec._lifecycle.responses import answer_of
from hashee_codec._lifecycle.rules import known, updates_left
from hashee_codec._lifecycle.sender import Cards, Sender
from hashee_codec._lifecycle.sent_card import SentCard, draft_of, latest, load_sent_card
from hashee_codec._lifecycle.storage import Store, StoredTransactions
from hashee_codec._lifecycle.upgrades import outbox_from_1
from hashee_codec._sealing.codec import Codec
from hashee_codec._sealing.frame import Frame
from hashee_codec._sealing.header import Header, header_argument, id_argument, is_id
from hashee_codec._sealing.message import Message
from hashee_codec._sealing.stored import State, damaged, member, unpack
from hashee_codec._sealing.wire import read_frame


class Outbox(Mailbox[SentCard]):
    """Sends and updates cards in one conversation, and checks the answers. Threads may share one.

    It uses the Codec's clock and limits. With `compact`, an update is a JSON Patch where that is smaller.
    With `store`, its state is shared with every Outbox of this conversation and sender. There it is
    encrypted under `storage_key` (32 random bytes), or by default under a key that the sealer derives.
    """

    _kind = "outbox"

    def __init__(
        self,
        codec: Codec,
        *,
        compact: bool = False,
        store: Store | None = None,
        storage_key: bytes | None = None,
    ) -> None:
        super().__init__(codec)
        self._sender = Sender(codec, flag_argument("compact", compact), store is not None)
        if store is not None:
            prefix = f"outbox\t{codec.conversation_id}\t{codec.sender_id or ''}\t"
            load, secret = partial(load_sent_card, codec), _storage_key(codec, storage_key)
            self._cards = StoredTransactions(store, prefix, load, codec.clock, codec.limits, secret)
        elif storage_key is not None:
            raise invalid("invalid_argument", "", "storage_key goes with store")
        else:
            self._cards = MemoryTable(codec.clock)

    def send(
        self,
        artifact: Mapping[str, Any],
        *,
        title: str | None = None,
        summary: str | None = None,
        forwardable: bool = False,
        artifact_id: str | UUID | None = None,
        ttl: float | timedelta | None = None,
        expires_at: float | None = None,
        responses: Literal["first", "once", "many"] | None = None,
        responders: Collection[str | UUID] | None = None,
        actions: Collection[str] | None = None,
        conversation_id: str | UUID | None = None,
    ) -> Frame:
        """Begins a card. `responses`, `responders` and `actions` say which answers count.

        The other options are those of `Codec.seal_artifact`.
        """
        codec = self._codec
        codec._same_conversation(conversation_id)
        draft = draft_of(
            codec.limits, artifact, title, summary, forwardable, artifact_id, responses, responders, actions
        )
        return self._cards.run(self._sender.send, draft, ttl, expires_at)

    def update(
        self,
        artifact_id: str | UUID,
        new_artifact: Mapping[str, Any] | Callable[[dict[str, Any]], Mapping[str, Any]],
        *,
        final: bool = False,
    ) -> Frame | None:
        """The frame that turns the card into `new_artifact`, or None if nothing changed.

        A function gets a copy of the newest state and returns the next, with no other change in between;
        with a store it may be called again. The last update that a card may have needs `final=True`.
        """
        if final is not False:
            final = flag_argument("final", final)
        step: Callable[..., Frame | None] = self._edit if callable(new_artifact) else self._sender.update
        return self._cards.run(step, id_argument("artifact_id", artifact_id), new_artifact, final)

    def stage(
        self, artifact_id: str | UUID, new_artifact: Mapping[str, Any], *, interval: float = 0.2
    ) -> Frame | None:
        """As `update`, for rapid changes: a state that comes too soon is held for `flush`, giving None.

        Frames are `interval` seconds apart, and further once half of the card's updates are spent. A
        later state replaces a held one. The last update is kept for `final=True`.
        """
        key, interval = id_argument("artifact_id", artifact_id), interval_argument(interval)
        return self._cards.run(self._sender.stage, key, new_artifact, interval)

    def flush(self, *, final: bool = False) -> Frame | None:
        """One frame whose turn has come, or None when there is no more.

        It is for a held state, a failed delivery, or a frame that another Outbox left unconfirmed. With
        `final`, nothing waits for its turn, and a held state may take a card's last update.
        """
        return self._cards.run(self._flush, flag_argument("final", final))

    def next_flush(self) -> float | None:
        """Seconds until `flush` has a frame, or None if only another call can give it one."""
        return self._cards.run(self._sender.next_wait, f"{self._sender.carrier}/")

    def expire(self, artifact_id: str | UUID) -> Frame:
        """Ends a card. While the expiry may not have arrived, a second call gives another."""
        key = id_argument("artifact_id", artifact_id)
        return self._cards.run(lambda table: self._sender.expire(table, known(table, key)))

    def delivered(self, frame: Frame | bytes | str) -> None:
        """Confirms that the relay has a frame. With a store, the card's next update can then be a diff."""
        self._cards.run(self._delivered, self._own_header(frame))

    def failed(self, frame: Frame | bytes | str) -> None:
        """Says that a frame was not delivered, or may not have been. The card's next frame is whole."""
        self._cards.run(self._failed, self._own_header(frame))

    def resend(self, artifact_id: str | UUID) -> Frame:
        """The whole card as it stands, or its expiry, for a reader who is behind. It spends no update."""
        key = id_argument("artifact_id", artifact_id)
        return self._cards.run(lambda table: self._sender.again(known(table, key)))

    def updates_left(self, artifact_id: str | UUID) -> int:
        """How many more updates the card may have, the final one included."""
        key = id_argument("artifact_id", artifact_id)
        return self._cards.run(lambda table: updates_left(known(table, key), self._limits))

    def rollover(self, artifact_id: str | UUID, new_artifact: Mapping[str, Any] | None = None) -> list[Frame]:
        """Goes on in a new card with the same options, showing `new_artifact` or else the newest state.

        Returns the old card's expiry, unless it has ended already, and then the new card.
        """
        key = id_argument("artifact_id", artifact_id)
        card = None if new_artifact is None else check_new(new_artifact, self._limits)
        return self._cards.run(lambda table: self._sender.rollover(table, known(table, key), card))

    def latest_id(self, artifact_id: str | UUID) -> str:
        """The id of the card that goes on from this one after any rollovers."""
        return self._cards.run(latest, id_argument("artifact_id", artifact_id)).key

    def receive(self, data: bytes | bytearray | memoryview | str) -> Message:
        """Opens an answer, and returns it only if it counts on one of these cards."""
        message = open_response(self._codec, data)
        self._cards.run(accept, message, self._limits)
        return message

    def answers(self, artifact_id: str | UUID) -> list[Answer]:
        """The accepted answers of a "first" or "once" card, oldest first. They outlast its expiry."""
        return self._answers(self._cards.run(answers_to, id_argument("artifact_id", artifact_id)))

    @staticmethod
    def restore(
        codec: Codec,
        state: bytes | str,
        *,
        compact: bool = False,
        store: Store | None = None,
        storage_key: bytes | None = None,
    ) -> Outbox:
        """An Outbox with the state that was exported for this conversation and sender.

        Frames sealed before the export may not have been sent, so each card's first update is whole.
        With `store`, the cards that the store lacks are added to it.
        """
        outbox = Outbox(codec, compact=compact, store=store, storage_key=storage_key)
        stored = unpack("outbox", state, [outbox_from_1])
        outbox._check_origin(stored)
        used = member(stored, "used_ids", list)
        if not all(map(is_id, used)):
            raise damaged("an id in it is not valid")
        outbox._sender.used_ids = dict.fromkeys(used)
        table = MemoryTable(codec.clock)
        records = [load_sent_card(codec, card) for card in member(stored, "cards", list)]
        table.load(stored, records)
        table.now = float("inf")  # each card is scheduled from its last frame, without reading the clock
        for record in records:
            pacing.schedule(table, record, codec.limits)
        load_progress(table, stored)
        if isinstance(outbox._cards, StoredTransactions):
            outbox._cards.take_over(table)
        else:
            outbox._cards = table
        return outbox

    def _edit(self, table: Cards, artifact_id: str, edit: Any, final: bool) -> Frame | None:
        record = known(table, artifact_id)
        newest = record.staged or record.card
        if newest is not None and not isinstance(edit, Mapping):
            edit = edit(clone(newest.artifact))
        return self._sender.update(table, artifact_id, edit, final)

    def _flush(self, table: Cards, final: bool) -> Frame | None:
        sender = self._sender
        if record := sender.first_unsent(table, f"{sender.carrier}/"):
            return sender.carry(table, record)
        frames = sender.next_frames(table, final)
        for frame in frames[1:]:  # the second frame of a rollover waits for the next call
            record = known(table, frame.artifact_id)
            record.unsent, record.carrier, record.unsure = frame, "", True
            table.reindex(record)
        return frames[0] if frames else None

    def _delivered(self, table: Cards, header: Header) -> None:
        record = table.get(header.artifact_id)
        if record is not None and self._sender.is_unsent(record, header.nonce):
            self._sender.settle(table, record)

    def _failed(self, table: Cards, header: Header) -> None:
        record = table.get(header.artifact_id)
        if record is not None:  # else its time has passed, and there is nothing to make good
            self._sender.fail(table, record)

    def _answers(self, states: list[State]) -> list[Answer]:
        return [answer_of(state, self._codec.conversation_id) for state in states]

    def _own_header(self, frame: object) -> Header:
        codec = self._codec
        header = header_argument(frame.header if type(frame) is Frame else read_frame(frame, codec.limits))
        if (header.conversation_id, header.sender_id) != (codec.conversation_id, codec.sender_id):
            raise invalid("invalid_argument", "", "this frame is not from this Outbox")
        return header

    def _exported(self, record: SentCard) -> State:
        return {**record.dump(), "unsure": True}  # frames sealed after the export may have reached readers

    def _more_state(self, table: Cards, whole: bool) -> State:
        if not whole:
            return {"used_ids": [], "cursor": None, "unfinished": []}
        return {"used_ids": list(self._sender.used_ids), **dump_progress(table)}


def interval_argument(interval: Any) -> float:
    if type(interval) not in (int, float) or not 0 <= interval < 1e9:
        raise invalid("invalid_argument", "", "interval must be seconds, 0 or more")
    return float(interval)


def _storage_key(codec: Codec, given: object) -> bytes:
    derive = getattr(codec.sealer, "storage_key", None)
    if given is None and derive is None:
        raise invalid("invalid_argument", "", "this sealer derives no key for the store; pass storage_key")
    key = derive() if given is None and derive is not None else given
    if type(key) is not bytes or len(key) != 32:
        raise invalid("invalid_key", "", "storage_key must be 32 random bytes")
    return key
