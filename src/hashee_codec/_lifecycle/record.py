"""Where one card stands: what its headers tell, and for those who can read it, its content."""

from __future__ import annotations

from typing import Any, TypeVar

from pybase64 import b64encode_as_string

from hashee_codec._artifact.card import Checked, check_held
from hashee_codec._errors import ValidationError
from hashee_codec._limits import Limits
from hashee_codec._sealing.message import shown_hash
from hashee_codec._sealing.stored import COUNT, ID, State, damaged, member
from hashee_codec._sealing.wire import from_base64

LIVE = "live"
SPENT = "spent"
"""It has had its last update, and can still be shown."""
EXPIRED = "expired"
CONTINUED = "continued"
"""Expired by a rollover, so answers that were on their way still count."""

_EXPIRED_UNSEEN = "expired_unseen"
_STATES = {LIVE: LIVE, SPENT: SPENT, EXPIRED: EXPIRED, CONTINUED: CONTINUED, _EXPIRED_UNSEEN: EXPIRED}

OPTIONAL_TEXT = (str, type(None))
NUMBER = (int, float)


class Record:
    """What the headers tell of one card. It is kept until `expires_at`, when no frame can begin it again."""

    def __init__(self, key: str, owner: str, expires_at: int) -> None:
        self.key = key
        """The scope and the card's id. The scope is "" or, in a Ledger, the conversation and a newline."""
        self.owner = owner
        self.expires_at = expires_at
        self.revision = self.updates = 0
        self.state = LIVE
        self.seen = b""
        """The start of the nonce of each of the latest frames."""

    def __lt__(self, other: Record) -> bool:
        return self._ends_before(other)  # in which the compiler knows what `other` is

    def _ends_before(self, other: Record) -> bool:
        return self.expires_at < other.expires_at

    @property
    def scope(self) -> str:
        return self.key[: self.key.rfind("\n") + 1]

    @property
    def artifact_id(self) -> str:
        return self.key.rpartition("\n")[2].partition("\t")[0]

    def end(self, state: str) -> None:
        self.state = state

    def age(self) -> str:
        """A text that sorts older records first, where their age is known."""
        return ""

    def places(self) -> dict[str, str]:
        """The indexes that list this record, each with the text that it is sorted by there."""
        return {}

    def dump(self) -> State:
        state = {
            "artifact_id": self.artifact_id,
            "owner": self.owner,
            "revision": self.revision,
            "updates": self.updates,
            "expires_at": self.expires_at,
            "state": _EXPIRED_UNSEEN if "\t" in self.key else self.state,
            "seen": b64encode_as_string(self.seen),
        }
        if scope := self.scope:
            state["conversation_id"] = scope[:-1]
        return state


class CardRecord(Record):
    """A record with the card's content, which is gone once the card is expired."""

    def __init__(self, key: str, owner: str, expires_at: int) -> None:
        super().__init__(key, owner, expires_at)
        self.card: Checked | None = None
        self.title: str | None = None
        self.summary: str | None = None
        self.forwardable = False
        self._shown, self._shown_revision = "", -1

    def end(self, state: str) -> None:
        self.state = state
        if state != SPENT:
            self.drop_content()

    def drop_content(self) -> None:
        self.card = self.title = self.summary = None
        self.forwardable, self._shown_revision = False, -1

    def content(self, limits: Limits) -> Checked | None:
        return self.card

    def artifact(self) -> dict[str, Any] | None:
        return None if self.card is None else self.card.artifact

    def canonical_bytes(self) -> bytes:
        assert self.card is not None
        return self.card.data

    def shown(self) -> str:
        """The hash of what readers are shown. A revision has one content, so it is hashed once."""
        if self._shown_revision != self.revision:
            data = self.canonical_bytes()
            self._shown = shown_hash(
                self.owner, self.key, self.revision, self.expires_at, self.title, self.summary, data
            )
            self._shown_revision = self.revision
        return self._shown

    def dump(self) -> State:
        texts = {"title": self.title, "summary": self.summary, "forwardable": self.forwardable}
        return {**Record.dump(self), **texts, "artifact": self.artifact()}

    def load_content(self, state: State, limits: Limits) -> None:
        if self.state == LIVE or (self.state == SPENT and state.get("artifact") is not None):
            self.card = self.load_card(member(state, "artifact", dict), limits)
            self.title, self.summary = (member(state, name, OPTIONAL_TEXT) for name in ("title", "summary"))
            self.forwardable = member(state, "forwardable", bool)

    def load_card(self, artifact: dict[str, Any], limits: Limits) -> Checked:
        try:
            card = check_held(artifact, limits)
            if card.own_id is None or card.own_id == self.key:
                return card
            reason = "a card in it is stored under another card's id"
        except ValidationError as error:
            reason = f"a card in it is not valid under this Codec's limits: {error}"
        raise damaged(reason)


R = TypeVar("R", bound=Record)


def unseen_key(key: str, sender_id: str) -> str:
    """An expiry can overtake its card. It is kept by sender, since the card's owner is not yet known."""
    return f"{key}\t{sender_id}"  # no id holds a control character


def load_record(kind: type[R], state: object, scope: str = "") -> R:
    """A record of this kind, with the members that `Record.dump` wrote."""
    name, owner = member(state, "state", str), member(state, "owner", ID)
    key = scope + member(state, "artifact_id", ID)
    seen, updates = from_base64(member(state, "seen", str)), member(state, "updates", COUNT)
    if name not in _STATES or seen is None:
        raise damaged("a card's record is not valid")
    key = unseen_key(key, owner) if name == _EXPIRED_UNSEEN else key
    record = kind(key, owner, member(state, "expires_at", COUNT))
    record.revision, record.updates = member(state, "revision", COUNT), updates
    record.state, record.seen = _STATES[name], seen
    return record
