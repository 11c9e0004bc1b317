"""What the rules need of the table that holds the records, which is in memory or in a store."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any, Protocol, TypeVar, TypeVarTuple

from hashee_codec._lifecycle.record import R
from hashee_codec._sealing.stored import State

MAX_ENDED = 10_000
"""The ended cards of one sender in one conversation that a Ledger or an Inbox remembers."""

T = TypeVar("T")
Args = TypeVarTuple("Args")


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
