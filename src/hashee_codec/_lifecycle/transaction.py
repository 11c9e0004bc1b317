"""One call's view of a store: it reads rows as the rules ask for them, and works out what to write.

The rows, whose names have tabs between their parts:

    card KEY                a record
    index NAME ORDER KEY    [KEY, expires_at], for each index that lists the record
    count NAME              how many records an index lists, at most
    note NAME, rate SENDER  JSON values

Index rows follow from the records, and are written with them. So no call reads other cards to change one.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, Generic

from hashee_codec._json.reader import parse_text
from hashee_codec._json.writer import canonical
from hashee_codec._lifecycle.record import LIVE, R
from hashee_codec._lifecycle.table import MAX_ENDED
from hashee_codec._sealing.stored import State

if TYPE_CHECKING:
    from hashee_codec._lifecycle.storage import StoredTransactions

_LAST = "\U0010ffff" * 2  # above any key that goes on from the same start


class Transaction(Generic[R]):
    """A `Table` that changes the store only in `commit`."""

    def __init__(self, rows: StoredTransactions[R], now: float) -> None:
        self.now, self._rows = now, rows
        self._stamps: dict[str, bytes] = {}
        self._contents: dict[str, bytes] = {}
        """Each row as it was read."""
        self._records: dict[str, R | None] = {}
        self._listed: dict[str, set[str]] = {}
        """Each record's index rows as it was read."""
        self._values: dict[str, Any] = {}
        self._keep_until: dict[str, float] = {}
        """For each of `_values` that is to be written."""

    def commit(self) -> bool:
        writes: dict[str, tuple[bytes, float] | None] = {}
        for key, record in self._records.items():
            content = b"" if record is None else canonical(record.dump())
            if content == self._contents[f"card\t{key}"]:
                continue
            before, after = self._listed[key], set() if record is None else _index_rows(record)
            writes.update(dict.fromkeys([f"card\t{key}", *before - after]))
            if record is not None:
                keep = self._keep(record.expires_at)
                writes[f"card\t{key}"] = content, keep
                writes.update(dict.fromkeys(after - before, (canonical([key, record.expires_at]), keep)))
        for name, until in self._keep_until.items():
            value = self._values[name]
            writes[name] = None if value is None else (canonical(value), self._keep(until))
        return not writes or self._rows.commit(self._stamps, writes)

    def get(self, key: str, /) -> R | None:
        if key not in self._records:
            state = self._read(f"card\t{key}")
            if state is not None and state["expires_at"] <= self.now:
                state, self._contents[f"card\t{key}"] = None, b""  # the store deletes it, by its own clock
            record = self._records[key] = None if state is None else self._rows.load(state)
            self._listed[key] = set() if record is None else _index_rows(record)
        return self._records[key]

    def add(self, record: R) -> None:
        self.get(record.key)
        self._records[record.key] = record
        self._count(record, 1)

    def end(self, record: R, state: str) -> None:
        was_live = record.state == LIVE
        if was_live:
            self._count(record, -1)
        record.end(state)
        if was_live:
            self._count(record, 1)

    def remove(self, record: R) -> None:
        self._count(record, -1)
        self._records[record.key] = None

    def trim(self, scope: str, owner: str) -> None:
        index = f"ended {scope}{owner}"
        if self._reaches(index, MAX_ENDED + 1):
            tally = self._tally(index)
            for key, _ in self._entries(index):
                if tally["count"] <= MAX_ENDED:
                    break
                if (record := self.get(key)) is not None and record.state != LIVE:
                    self.remove(record)
                    tally["trimmed"] = max(tally["trimmed"], record.expires_at)
                    tally["soonest"] = record.expires_at

    def horizon(self, scope: str, owner: str) -> tuple[int, int]:
        return 0, self._tally(f"ended {scope}{owner}")["trimmed"]

    def has_live(self, scope: str, count: int) -> bool:
        return self._reaches(f"live {scope}", count)

    def live(self, scope: str) -> list[str]:
        return list(self.listed(f"live {scope}"))

    def records(self, prefix: str) -> list[R]:
        states = (state for _, state in self._all("card\t", prefix))
        return [self._rows.load(state) for state in states if state["expires_at"] > self.now]

    def size(self) -> int:
        return len(self.records(""))

    def reindex(self, record: R) -> None:
        """`commit` compares each record's places with those it had."""

    def listed(self, index: str, skip: str = "") -> Iterator[str]:
        return (key for key, _ in self._entries(index, skip))

    def notes(self, prefix: str) -> dict[str, Any]:
        return dict(self._all("note\t", prefix))

    def note(self, name: str) -> Any:
        return self._value(f"note\t{name}")

    def set_note(self, name: str, value: Any) -> None:
        self._set(f"note\t{name}", value, self.now + self._rows.note_lifetime)

    def paid_until(self, sender_id: str) -> float:
        return self._value(f"rate\t{sender_id}") or 0

    def pay(self, sender_id: str, until: float) -> None:
        self._set(f"rate\t{sender_id}", until, until)

    def rates(self) -> dict[str, float]:
        return {sender_id: until for sender_id, until in self._all("rate\t") if until > self.now}

    def forgotten(self) -> State:
        trimmed = {name: tally["trimmed"] for name, tally in self._all("count\tended ")}
        return {"horizon": 0, "trimmed": {name: end for name, end in trimmed.items() if end}, "doubted": 0}

    def set_trimmed(self, name: str, end: int) -> None:
        """Takes over one of an export's `trimmed`."""
        tally = self._tally(f"ended {name}")
        tally["trimmed"] = max(tally["trimmed"], end)
        self._set(f"count\tended {name}", tally, end)

    def _keep(self, until: float) -> float:
        return max(until - self.now, 0) + 1

    def _read(self, name: str) -> Any:
        self._stamps[name], content = self._rows.get(name)
        self._contents[name] = content
        return _parsed(content) if content else None

    def _value(self, name: str) -> Any:
        if name not in self._values:
            self._values[name] = self._read(name)
        return self._values[name]

    def _set(self, name: str, value: Any, until: float) -> None:
        self._value(name)
        self._values[name], self._keep_until[name] = value, max(until, self._keep_until.get(name, 0))

    def _scan(self, start: str, stop: str) -> Iterator[tuple[str, bytes]]:
        limit = 2  # most callers want only the first
        while True:
            rows = self._rows.scan(start, stop, limit)
            yield from rows
            if len(rows) < limit:
                return
            start, limit = rows[-1][0] + "\x01", min(limit * 16, 1024)

    def _all(self, head: str, prefix: str = "") -> Iterator[tuple[str, Any]]:
        for name, content in self._scan(head + prefix, head + prefix + _LAST):
            yield name.removeprefix(head), _parsed(content)

    def _entries(self, index: str, skip: str = "") -> Iterator[tuple[str, int]]:
        """The key and the expiry of each record that the index listed before this call."""
        head = f"index\t{index}\t"
        edges = [head, head + skip, head + skip + _LAST, head + _LAST] if skip else [head, head + _LAST]
        for start, stop in zip(edges[::2], edges[1::2], strict=True):
            for _, content in self._scan(start, stop):
                key, expires_at = _parsed(content)
                if expires_at > self.now:
                    yield key, expires_at

    def _tally(self, index: str) -> dict[str, Any]:
        """Its `count` was right at `counted_at`, and stays so until `soonest`, when a record lapses."""
        name = f"count\t{index}"
        if self._value(name) is None:
            self._values[name] = {"count": 0, "counted_at": 0, "soonest": 2**53 - 1, "trimmed": 0}
        tally: dict[str, Any] = self._values[name]
        return tally

    def _count(self, record: R, step: int) -> None:
        index = _counted_in(record)
        tally = self._tally(index)
        if record.expires_at > tally["counted_at"]:
            tally["count"] += step
        tally["soonest"] = min(tally["soonest"], record.expires_at)
        self._set(f"count\t{index}", tally, record.expires_at)

    def _reaches(self, index: str, count: int) -> bool:
        tally = self._tally(index)
        clock_went_back = self.now < tally["counted_at"] - 1
        if clock_went_back or (tally["count"] >= count and tally["soonest"] <= self.now):
            ends = {key: end for key, end in self._entries(index) if key not in self._records}
            for key, record in self._records.items():
                if record is not None and _counted_in(record) == index:
                    ends[key] = record.expires_at
            tally.update(count=len(ends), counted_at=self.now, soonest=min(ends.values(), default=2**53 - 1))
            self._set(f"count\t{index}", tally, max(ends.values(), default=0))
        return bool(tally["count"] >= count)


def _parsed(content: bytes) -> Any:
    return parse_text(content, "the stored state")


def _counted_in(record: R) -> str:
    return f"live {record.scope}" if record.state == LIVE else f"ended {record.scope}{record.owner}"


def _index_rows(record: R) -> set[str]:
    order = record.age() if record.state == LIVE else f"{record.expires_at:016}"
    places = {**record.places(), _counted_in(record): order}
    return {f"index\t{name}\t{order}\t{record.key}" for name, order in places.items()}
