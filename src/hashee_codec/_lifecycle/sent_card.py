"""A card as its sender holds it."""

from __future__ import annotations

from typing import Any

from hashee_codec._artifact.card import Checked, check_new, flag_argument, text_argument
from hashee_codec._errors import CodecError
from hashee_codec._lifecycle.questions import default_policy
from hashee_codec._lifecycle.record import (
    EXPIRED,
    LIVE,
    NUMBER,
    OPTIONAL_TEXT,
    SPENT,
    CardRecord,
    load_record,
)
from hashee_codec._lifecycle.responses import Responses, responses_argument
from hashee_codec._lifecycle.rules import known
from hashee_codec._lifecycle.table import Table
from hashee_codec._limits import Limits
from hashee_codec._sealing.codec import Codec
from hashee_codec._sealing.frame import Frame
from hashee_codec._sealing.header import id_argument
from hashee_codec._sealing.stored import COUNT, ID, State, damaged, member
from hashee_codec._sealing.wire import frame_of

# How a held state or a failed delivery waits, besides by its interval.
PACED = ""
ROLLING = "rolling"
"""It waits a few seconds at most, and the card rolls over rather than take its last update."""
FINAL = "final"
"""It is due at once, and may take the last update."""
STALLED = "stalled"
"""The relay has refused it, so it goes only when asked for."""

_MEMBERS: dict[str, Any] = {
    **dict.fromkeys(["began_at", "revised_at", "sent_at", "interval"], NUMBER),
    **dict.fromkeys(["awaited", "failed", "unsure"], bool),
    **dict.fromkeys(["ttl", "whole_bytes"], COUNT),
    **dict.fromkeys(["successor", "asked"], OPTIONAL_TEXT),
    "first_id": ID,
    "pace": str,
    "due": (*NUMBER, type(None)),
}


class SentCard(CardRecord):
    def __init__(self, key: str, owner: str, expires_at: int) -> None:
        CardRecord.__init__(self, key, owner, expires_at)
        self.responses: Responses
        self.policy = "many"
        """The rule for answers to the current revision."""
        self.ttl = 1
        self.began_at = self.revised_at = self.sent_at = self.interval = 0.0
        self.first_id = key
        self.successor: str | None = None
        self.asked: str | None = None
        """A hash of the first state, by which a rerun of `ask` knows its own card."""
        self.whole_bytes = 0
        """The size of an earlier whole frame, which bounds what the title and the sealer add; or 0."""

        self.staged: Checked | None = None
        """The newest state, where it is waiting for its turn."""
        self.pace = PACED
        self.awaited = False
        """Someone has answered since the last frame, and is watching for the next."""
        self.unsure = False
        """Readers may not hold the current revision, so the next frame must be whole."""
        self.failed = False
        self.due: float | None = None
        """When the held state or the failed delivery may go."""
        self.unsent: Frame | None = None
        """The latest frame, until it is confirmed. A later one is whole, so it can take this one's place."""
        self.carrier = ""
        """Names the Outbox that handed out `unsent`."""

    def drop_content(self) -> None:
        CardRecord.drop_content(self)
        self.staged = None
        if self.state == EXPIRED:  # only the accepted answers are still of use
            self.responses.past, self.responses.hashes, self.responses.senders = [], {}, {}

    def show(self, card: Checked) -> None:
        self.card = card
        if self.responses.decided:  # for the card's life, whatever kind of card it becomes
            self.policy = "first"
        else:
            self.policy = self.responses.policy or default_policy(card.artifact)

    def age(self) -> str:
        return _sortable(self.began_at)

    def places(self) -> dict[str, str]:
        places = {}
        if self.due is not None:
            places["due"] = _sortable(self.due)
        if self.unsent is not None and not self.failed:
            # A rollover's expiry goes before the new card, which may need its place among the live ones.
            places["unsent"] = f"{self.carrier}/{_sortable(self.sent_at)}/{int(self.state == LIVE)}"
        if self.first_id != self.key and self.successor is None:
            places[f"latest {self.first_id}"] = ""
        return places

    def dump(self) -> State:
        state = CardRecord.dump(self) | {name: getattr(self, name) for name in _MEMBERS}
        state["responses"] = self.responses.dump()
        state["staged"] = None if self.staged is None else self.staged.artifact
        frame = self.unsent
        state["unsent"] = frame and {
            "data": frame.data.decode(),
            "preview": frame.preview,
            "by": self.carrier,
        }
        return state


class Draft:
    """A checked card and its options, before it has an end. `artifact_id` is None for a new one."""

    def __init__(
        self,
        card: Checked,
        artifact_id: str | None,
        title: str | None,
        summary: str | None,
        forwardable: bool,
        responses: Responses,
    ) -> None:
        self.card, self.artifact_id, self.responses = card, artifact_id, responses
        self.title, self.summary, self.forwardable = title, summary, forwardable


def draft_of(
    limits: Limits,
    artifact: object,
    title: object = None,
    summary: object = None,
    forwardable: object = False,
    artifact_id: object = None,
    responses: object = None,
    responders: object = None,
    actions: object = None,
) -> Draft:
    key = None if artifact_id is None else id_argument("artifact_id", artifact_id)
    heading, text = text_argument("title", title, limits), text_argument("summary", summary, limits)
    flag = flag_argument("forwardable", forwardable)
    answering = responses_argument(responses, responders, actions, limits)
    return Draft(check_new(artifact, limits), key, heading, text, flag, answering)


def load_sent_card(codec: Codec, state: State) -> SentCard:
    record, limits = load_record(SentCard, state), codec.limits
    if record.owner != codec.sender_id or "\t" in record.key or record.revision > 1 << 30:
        raise damaged("it holds a card that this sender did not send")
    for name, kind in _MEMBERS.items():
        setattr(record, name, member(state, name, kind))
    record.load_content(state, limits)
    responses = member(state, "responses", dict)
    record.responses = Responses.load(responses, lambda question: record.load_card(question, limits))
    if record.card is not None:
        record.show(record.card)
    if state.get("staged") is not None:
        record.staged = record.load_card(member(state, "staged", dict), limits)
    if state.get("unsent") is not None:
        record.unsent, record.carrier = (
            _load_frame(state["unsent"], limits),
            member(state["unsent"], "by", str),
        )
    timing = 0 < record.ttl < 1e12 and 0 <= record.interval < 1e9 and abs(record.sent_at) < 1e12
    if not timing or (record.staged and record.state != LIVE) or (record.state == SPENT and not record.card):
        raise damaged("a card's record is not valid")
    return record


def latest(table: Table[SentCard], artifact_id: str) -> SentCard:
    """The card that goes on from this one after any rollovers. A first id is known for as long as that is."""
    record = table.get(artifact_id)
    if record is None or record.successor is not None:
        for key in table.listed(f"latest {record.first_id if record else artifact_id}"):
            record = table.get(key) or record
        # Another worker may have rolled over since the index was read.
        seen = set()
        while record and record.successor and record.key not in seen:
            seen.add(record.key)
            record = table.get(record.successor) or record
    return record or known(table, artifact_id)


def _load_frame(state: object, limits: Limits) -> Frame:
    data, preview = member(state, "data", str), member(state, "preview", OPTIONAL_TEXT)
    try:
        return frame_of(data.encode(), preview, limits)
    except CodecError as error:
        reason = f"an unsent frame in it is not valid: {error}"
    raise damaged(reason)


def _sortable(moment: float) -> str:
    return f"{moment:020.6f}"
