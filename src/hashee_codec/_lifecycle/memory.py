"""The table of an Outbox, an Inbox or a Ledger that has no store."""

from __future__ import annotations

import time
from collections import OrderedDict
from collections.abc import Callable, Iterator
from functools import partial
from heapq import heapify, heappop, heappush
from math import inf
from threading import RLock
from typing import Any, Unpack

from hashee_codec._lifecycle.clock import trust
from hashee_codec._lifecycle.record import LIVE, Record
from hashee_codec._lifecycle.rules import refusal
from hashee_codec._lifecycle.table import MAX_ENDED, Args, T, Table
from hashee_codec._limits import Clock, read_clock
from hashee_codec._sealing.forking import guard_across_forks
from hashee_codec._sealing.header import is_count
from hashee_codec._sealing.stored import COUNT, State, damaged, member

_OWNERS_SHARED = 256


class MemoryTable:
    """A `Table`, and its own `Transactions`. A `scoped` one serves many conversations."""

    def __init__(self, clock: Clock | None, *, scoped: bool = False) -> None:
        self._lock = RLock()
        self._lock_in_use: RLock | None = None
        """`_lock` while a step runs. In a forked child that has been given a new lock, no step is running."""
        guard_across_forks(self)
        self.now = 0.0
        self._clock: Clock = time.time if clock is None else partial(read_clock, clock)
        self._records: dict[str, Any] = {}
        self.get = self._records.get
        self._by_expiry: list[Record] = []
        """A heap. It may hold `_removed` records that are no longer in `_records`."""
        self._removed = 0
        self._live_counts: dict[str, int] = {}
        self._live: dict[str, Record] | None = None if scoped else {}
        """A relay rarely lists live cards, and spares each card this entry."""
        self._ended: dict[str, list[Record]] = {}
        """A heap for each scope and owner."""
        self._trimmed: dict[str, int] = {}
        self._owners: dict[str, str] = {}
        """Recent senders' ids, so that an agent in many conversations costs one string."""
        self._indexes: dict[str, dict[str, str]] = {}
        self._places: dict[str, dict[str, str]] = {}
        self._notes: dict[str, Any] = {}
        self._rates: OrderedDict[str, float] = OrderedDict()

        self._lapsed: dict[str, Record] = {}
        """Records whose time has passed by a reading that is in doubt. They return if the clock goes back."""
        self._aged = 0
        self._trusted = self._doubted = 0.0
        self._trusted_at = time.monotonic()
        self._swept_at = self._sweep_at = 0.0
        """A reading outside these calls for a sweep."""

    def run(self, step: Callable[[Table[Any], Unpack[Args]], T], *args: Unpack[Args]) -> T:  # noqa: UP044
        with self._lock:
            if self._lock_in_use is self._lock:
                raise refusal("reentrant_call", None)
            try:
                self._lock_in_use = self._lock
                now = self.now = self._clock()
                if not self._swept_at <= now < self._sweep_at:
                    self._sweep(now)
                return step(self, *args)
            finally:
                self._lock_in_use = None

    def add(self, record: Record) -> None:
        if len(self._owners) >= _OWNERS_SHARED:
            self._owners.clear()
        record.owner = self._owners.setdefault(record.owner, record.owner)
        self._records[record.key] = record
        if self._lapsed:
            self._lapsed.pop(record.key, None)
        heappush(self._by_expiry, record)
        self._sweep_at = min(self._sweep_at, record.expires_at)
        if record.state == LIVE:
            scope = record.scope
            self._live_counts[scope] = self._live_counts.get(scope, 0) + 1
            if self._live is not None:
                self._live[record.key] = record
        else:
            self._list_ended(record)

    def end(self, record: Record, state: str) -> None:
        if record.state == LIVE:
            self._unlist_live(record)
            self._list_ended(record)
        record.end(state)

    def remove(self, record: Record) -> None:
        self._unlist_live(record)
        self._remove(record)

    def trim(self, scope: str, owner: str) -> None:
        ended = self._ended.get(scope + owner)
        while ended and len(ended) > MAX_ENDED:
            record = heappop(ended)
            self._trimmed[scope + owner] = max(self._trimmed.get(scope + owner, 0), record.expires_at)
            self._remove(record)

    def horizon(self, scope: str, owner: str) -> tuple[int, int]:
        return self._aged, self._trimmed.get(scope + owner, 0) if self._trimmed else 0

    def has_live(self, scope: str, count: int) -> bool:
        return self._live_counts.get(scope, 0) >= count

    def live(self, scope: str) -> list[str]:
        if self._live is not None:
            return list(self._live)
        return [
            key for key, record in self._records.items() if record.state == LIVE and key.startswith(scope)
        ]

    def records(self, prefix: str) -> list[Any]:
        return [record for key, record in (self._lapsed | self._records).items() if key.startswith(prefix)]

    def size(self) -> int:
        return len(self._records)

    def reindex(self, record: Record) -> None:
        self._unindex(record.key)
        if places := record.places():
            self._places[record.key] = places
            for name, order in places.items():
                self._indexes.setdefault(name, {})[record.key] = order

    def listed(self, index: str, skip: str = "") -> Iterator[str]:
        orders = self._indexes.get(index)
        if orders is None:
            return iter(())
        keys = [key for key, order in orders.items() if not order.startswith(skip)] if skip else orders
        return iter(sorted(keys, key=orders.__getitem__))

    def notes(self, prefix: str) -> dict[str, Any]:
        return {name: value for name, value in self._notes.items() if name.startswith(prefix)}

    def note(self, name: str) -> Any:
        return self._notes.get(name)

    def set_note(self, name: str, value: Any) -> None:
        if value is None:
            self._notes.pop(name, None)
        else:
            self._notes[name] = value

    def paid_until(self, sender_id: str) -> float:
        return self._rates.get(sender_id, 0)

    def pay(self, sender_id: str, until: float) -> None:
        rates = self._rates
        rates[sender_id] = until
        rates.move_to_end(sender_id)
        oldest, paid = next(iter(rates.items()))
        if paid < self.now:
            del rates[oldest]
            oldest, paid = next(iter(rates.items()))
        if paid < self.now:
            del rates[oldest]
        elif paid > until:  # it must not shelter the others, which it could for long after a wrong reading
            rates.move_to_end(oldest)

    def rates(self) -> dict[str, float]:
        return {sender_id: until for sender_id, until in self._rates.items() if until > self.now}

    def forgotten(self) -> State:
        doubted = self._doubted if self._lapsed else 0
        return {"horizon": self._aged, "trimmed": self._trimmed, "doubted": doubted}

    def load(self, state: State, records: list[Any]) -> None:
        self._trusted = self._aged = member(state, "horizon", COUNT)
        self._trimmed, self._doubted = member(state, "trimmed", dict), member(state, "doubted", (int, float))
        if not all(map(is_count, self._trimmed.values())):
            raise damaged("its record of forgotten cards is not valid")
        for record in records:
            if record.key in self._records:
                raise damaged("it holds a card twice")
            self.add(record)
            self.reindex(record)

    def _sweep(self, now: float) -> None:
        if now < self._swept_at:
            for record in [record for record in self._lapsed.values() if record.expires_at > now]:
                self.add(record)
                self.reindex(record)
        at_stake = bool(self._records or self._lapsed)
        self._lapse(now)
        before, moment = self._trusted, time.monotonic()
        elapsed = moment - self._trusted_at if at_stake else inf
        self._trusted, self._doubted = trust(before, self._doubted, self._swept_at, now, elapsed)
        if self._trusted != before:
            self._trusted_at = moment
            for record in list(self._lapsed.values()):
                if record.expires_at <= self._trusted:
                    self._aged = max(self._aged, self._lapsed.pop(record.key).expires_at)
            self._trimmed = {name: end for name, end in self._trimmed.items() if end > self._aged}
        self._swept_at = now
        self._sweep_at = self._by_expiry[0].expires_at if self._by_expiry else inf
        if self._lapsed:
            self._sweep_at = min(self._sweep_at, now + 60)

    def _lapse(self, now: float) -> None:
        while self._by_expiry and self._by_expiry[0].expires_at <= now:
            record = heappop(self._by_expiry)
            if self._records.get(record.key) is not record:
                self._removed -= 1
                continue
            if record.state == LIVE:
                self._unlist_live(record)
            else:
                name = record.scope + record.owner
                heappop(self._ended[name])  # this record, or another that lapses with it
                if not self._ended[name]:
                    del self._ended[name]
            self._unindex(record.key)
            self._lapsed[record.key] = self._records.pop(record.key)

    def _remove(self, record: Record) -> None:
        del self._records[record.key]
        self._unindex(record.key)
        self._removed += 1
        if self._removed > 16 + len(self._records) // 16:
            self._by_expiry, self._removed = list(self._records.values()), 0
            heapify(self._by_expiry)

    def _list_ended(self, record: Record) -> None:
        heappush(self._ended.setdefault(record.scope + record.owner, []), record)

    def _unlist_live(self, record: Record) -> None:
        scope = record.scope
        if left := self._live_counts.pop(scope) - 1:
            self._live_counts[scope] = left
        if self._live is not None:
            del self._live[record.key]

    def _unindex(self, key: str) -> None:
        for name in self._places.pop(key, ()):
            del self._indexes[name][key]
            if not self._indexes[name]:
                del self._indexes[name]
