"""Where one card stands, and what the rules need of the table that holds such records."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any, Protocol, TypeVar, TypeVarTuple

from pybase64 import b64encode_as_string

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

MAX_ENDED = 10_000
"""The ended cards of one sender in one conversation that a Ledger or an Inbox remembers."""


class Record:
    """What the headers tell of one card. It is kept until `expires_at`, when no frame can begin it again."""

    __slots__ = ("expires_at", "key", "owner", "revision", "seen", "state", "updates")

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


R = TypeVar("R", bound=Record)
T = TypeVar("T")
Args = TypeVarTuple("Args")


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


class Table(Protocol[R]):
    """The records of one Outbox, Inbox or Ledger during one call, in memory or in a store.

    It shows no record whose time has passed. Records are edited in place, and memory has no rollback, so
    a step does whatever may fail before its first change.
    """

    now: float

    def get(self, key: str, /) -> R | None: ...

    def add(self, record: R) -> None: ...

    def end(self, record: R, state: str) -> None:
        """Moves a record from LIVE, or from another ended state, to `state`."""

    def remove(self, record: R) -> None:
        """Forgets a live record."""

    def trim(self, scope: str, owner: str) -> None:
        """Forgets the owner's ended records beyond MAX_ENDED, those that expire soonest first."""

    def horizon(self, scope: str, owner: str) -> tuple[int, int]:
        """The latest `expires_at` of a record forgotten for its age, and of one of the owner's trimmed."""

    def has_live(self, scope: str, count: int) -> bool:
        """Whether at least `count` records are live."""

    def live(self, scope: str) -> list[str]:
        """The keys of the live records, oldest first."""

    def records(self, prefix: str) -> list[R]:
        """Every record whose key starts so, with any that a clock set back would show again."""

    def size(self) -> int: ...

    def reindex(self, record: R) -> None:
        """Must follow a change to what `record.places()` gives."""

    def listed(self, index: str, skip: str = "") -> Iterator[str]:
        """The keys in an index, in order, less those sorted by a text that starts with `skip`."""

    def notes(self, prefix: str) -> dict[str, Any]:
        """The JSON values kept beside the records, by name."""

    def note(self, name: str) -> Any: ...

    def set_note(self, name: str, value: Any) -> None:
        """None deletes the note."""

    def paid_until(self, sender_id: str) -> float:
        """When a sender's allowance of frames is full again; 0 if it is full."""

    def pay(self, sender_id: str, until: float) -> None: ...

    def rates(self) -> dict[str, float]:
        """`paid_until` for each sender whose allowance is not full."""

    def forgotten(self) -> State:
        """What an export must say of forgotten records, or a restored table would take their replays."""


class Transactions(Protocol[R]):
    def run(self, step: Callable[[Table[R], *Args], T], *args: *Args) -> T:
        """Calls `step(table, *args)` as one atomic change. Over a store, it may call it again."""
