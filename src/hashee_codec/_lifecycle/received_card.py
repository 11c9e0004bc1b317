"""A card as a reader holds it, and how a frame moves it on."""

from __future__ import annotations

from typing import Any

from hashee_codec._artifact.card import Checked, check_held
from hashee_codec._artifact.change import changed
from hashee_codec._json.reader import parse_text, same
from hashee_codec._json.writer import canonical
from hashee_codec._lifecycle import rules
from hashee_codec._lifecycle.questions import default_policy
from hashee_codec._lifecycle.record import LIVE, SPENT, CardRecord
from hashee_codec._lifecycle.rules import refusal
from hashee_codec._lifecycle.table import Table
from hashee_codec._limits import Limits
from hashee_codec._sealing.header import check_own_id
from hashee_codec._sealing.message import Message
from hashee_codec._sealing.stored import State

_LIVE_FRAMES = 512
_ENDED_FRAMES = 32
"""How many of a card's frames are remembered."""

_SPENT_CARDS, _SPENT_BYTES = 100, 2_000_000
"""How much is kept of one sender's cards that have had their last update."""


class ReceivedCard(CardRecord):
    """Its content is in one of `card`, `opened` and `packed`."""

    def __init__(self, key: str, owner: str, expires_at: int) -> None:
        CardRecord.__init__(self, key, owner, expires_at)
        self.changed = False
        """More than one state of the card has arrived."""
        self.opened: dict[str, Any] | None = None
        """A card that came whole, and so was checked when its frame was opened."""
        self.packed: bytes | None = None
        """A spent card's content, which as objects could take 28 times the memory."""

    def drop_content(self) -> None:
        CardRecord.drop_content(self)
        self.opened = self.packed = None

    def pack(self) -> None:
        if self.state == SPENT and (self.card is not None or self.opened is not None):
            self.packed = self.canonical_bytes()
            self.card = self.opened = None

    def content(self, limits: Limits) -> Checked | None:
        if self.opened is not None:
            self.card, self.opened = check_held(self.opened, limits), None
        return self.card if self.packed is None else check_held(parse_text(self.packed, "the card"), limits)

    def artifact(self) -> dict[str, Any] | None:
        if self.card is not None:
            return self.card.artifact
        return self.opened if self.packed is None else parse_text(self.packed, "the card")

    def canonical_bytes(self) -> bytes:
        return self.card.data if self.card is not None else self.packed or canonical(self.opened)

    def places(self) -> dict[str, str]:
        return {} if self.packed is None else {f"spent {self.owner}": ""}

    def dump(self) -> State:
        return {**CardRecord.dump(self), "changed": self.changed}


def receive(table: Table[ReceivedCard], message: Message, limits: Limits) -> dict[str, Any] | None:
    """Raises unless the frame may follow. Only then records it, and returns the card, None if expired."""
    header = message.header
    record = rules.judge(table, header.artifact_id, header, limits)
    card = None
    artifact: dict[str, Any] | None = message.artifact
    if record is not None and header.type != "artifact_expire":
        card = _patched(record, message, limits)
    if record is None:
        record = rules.begin(table, ReceivedCard, header.artifact_id, header, limits)
    elif header.revision != record.revision:
        record.changed = True
    if card is not None:
        record.card, record.opened, artifact = card, None, card.artifact
    elif artifact is not None:
        record.card, record.opened = None, artifact
        if header.expires_at is not None:  # the frame holds all there is to know
            record.title, record.summary = message.title, message.summary
            record.forwardable = message.forwardable
    rules.advance(table, record, header, limits)
    if record.state == LIVE:
        rules.remember(record, header, _LIVE_FRAMES)
    else:
        rules.remember(record, header, _ENDED_FRAMES)
        if record.state == SPENT:
            _bound_spent(table, record)
        table.trim("", record.owner)
    return artifact


def answerable(
    table: Table[ReceivedCard], artifact_id: str, revision: int | None
) -> tuple[dict[str, Any], int, str]:
    """The card that an answer is for, with its revision and its hash."""
    record = rules.known_live(table, artifact_id)
    artifact = record.artifact()
    assert artifact is not None
    if revision is None and record.changed and default_policy(artifact) != "many":
        raise refusal("revision_required", artifact_id)
    if revision is not None and revision != record.revision:
        raise refusal("stale_response", artifact_id)
    return artifact, record.revision, record.shown()


def _patched(record: ReceivedCard, message: Message, limits: Limits) -> Checked | None:
    """The card after a change, or None if the frame holds it whole."""
    header = message.header
    if header.subtype is not None and header.revision != record.revision:
        return None
    old = record.artifact()
    if old is None:  # a spent card whose content was dropped, which only a whole frame can bring again
        return None
    if header.subtype is None:
        card = check_held(changed(old, message.change), limits, record.card)
        check_own_id(card.own_id, header.artifact_id)
        return card
    held = [old, record.title, record.summary, record.forwardable]
    if not same(held, [message.artifact, message.title, message.summary, message.forwardable]):
        raise refusal("conflict", header.artifact_id)
    return None


def _bound_spent(table: Table[ReceivedCard], newest: ReceivedCard) -> None:
    newest.pack()
    table.reindex(newest)
    size = 0
    kept = [record for key in table.listed(f"spent {newest.owner}") if (record := table.get(key))]
    for place, record in enumerate(reversed(kept)):
        size += len(record.packed or b"") + len(record.title or "") + len(record.summary or "")
        if place and (place >= _SPENT_CARDS or size > _SPENT_BYTES):
            record.drop_content()
            table.reindex(record)
