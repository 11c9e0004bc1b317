"""What a store must do, and the one loop that makes each call an atomic change in it."""

from __future__ import annotations

import os
import random
import time
import zlib
from collections.abc import Callable, Mapping
from threading import local
from typing import Any, Generic, Protocol

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

from hashee_codec._errors import CodecError, OpenError, invalid
from hashee_codec._lifecycle.record import R
from hashee_codec._lifecycle.rules import refusal
from hashee_codec._lifecycle.table import Args, T, Table
from hashee_codec._lifecycle.transaction import Transaction
from hashee_codec._limits import Clock, Limits, read_clock

_VERSION = b"\x01"
STAMP_BYTES = 13
"""A value starts with the version of its format and a random nonce, which tell one write from another."""

_PATIENCE = 10


class StoreError(CodecError):
    """The store cannot be used just now. The call was carried out whole or not at all; try it again."""


def unavailable(name: str, error: Exception) -> StoreError:
    return StoreError("store_unavailable", f"the {name} store cannot be used: {error}")


class Store(Protocol):
    """An ordered map from text to bytes, shared by threads and processes.

    Each method raises `StoreError` if it cannot reach the data. Keys are ordered by their UTF-8 bytes.
    """

    def get(self, key: str) -> bytes | None: ...

    def scan(self, start: str, stop: str, limit: int) -> list[tuple[str, bytes]]:
        """The first `limit` keys with `start <= key < stop`, in order, with their values."""

    def commit(self, expected: Mapping[str, bytes], writes: Mapping[str, tuple[bytes, float] | None]) -> bool:
        """Makes all the writes at once, or makes none and returns False if a key is not as expected.

        `expected` gives the first 13 bytes of each key's value, or b"" if it must have none. A write is a
        value and the seconds to keep it, or None to delete. It never shortens the time that a key is kept.
        """


class StoredTransactions(Generic[R]):
    """Runs steps over the part of a store whose keys start with `prefix`. With `secret`, it encrypts."""

    def __init__(
        self,
        store: Store,
        prefix: str,
        load: Callable[[Any], R],
        clock: Clock | None,
        limits: Limits,
        secret: bytes | None = None,
    ) -> None:
        if isinstance(store, type) or not all(hasattr(store, name) for name in ("get", "scan", "commit")):
            raise invalid(
                "invalid_argument", "", "store must be one from hashee_codec.store, or another Store"
            )
        self._load, self.note_lifetime = load, limits.max_lifetime
        self._store, self._prefix, self._clock, self._thread = store, prefix, clock, local()
        self._cipher = None
        if secret is not None:
            info = b"hashee-codec/1 store " + prefix.encode()
            self._cipher = AESGCM(HKDF(SHA256(), 32, None, info).derive(secret))

    def run(self, step: Callable[[Table[R], *Args], T], *args: *Args) -> T:
        if getattr(self._thread, "busy", False):
            raise refusal("reentrant_call", None)
        deadline, pause = time.monotonic() + _PATIENCE, 0.0005
        try:
            self._thread.busy = True
            while time.monotonic() < deadline:
                table = Transaction(self, read_clock(self._clock))
                result = step(table, *args)
                if table.commit():
                    return result
                time.sleep(random.SystemRandom().uniform(0, pause))  # forked workers must not keep in step
                pause = min(pause * 2, 0.01)
        finally:
            self._thread.busy = False
        raise StoreError("store_busy", f"other workers changed this state first for {_PATIENCE} s; try again")

    def take_over(self, source: Table[R]) -> None:
        """Adds the records and notes that the store lacks, each in a change of its own."""

        def add_record(table: Table[R], record: R) -> None:
            if table.get(record.key) is None and record.expires_at > table.now:
                table.add(record)

        def has_all(table: Table[R], records: list[R]) -> bool:
            found = [table.get(record.key) is not None for record in records if record.expires_at > table.now]
            return bool(found) and all(found)

        def add_note(table: Table[R], name: str, value: Any) -> None:
            if table.note(name) is None:
                table.set_note(name, value)

        for name, end in source.forgotten()["trimmed"].items():
            self.run(Transaction.set_trimmed, name, end)  # type: ignore[arg-type]
        records, notes = source.records(""), source.notes("")
        # The notes go first, and only once: one that is gone from the store since then has been dealt with.
        if notes and not self.run(has_all, records):
            for name, value in notes.items():
                self.run(add_note, name, value)
        for record in records:
            self.run(add_record, record)

    def get(self, name: str) -> tuple[bytes, bytes]:
        """A row's stamp and content, both empty if there is no such row."""
        key = self._prefix + name
        value = self._store.get(key)
        return (b"", b"") if value is None else (value[:STAMP_BYTES], self._open(key, value))

    def scan(self, start: str, stop: str, limit: int) -> list[tuple[str, bytes]]:
        rows = self._store.scan(self._prefix + start, self._prefix + stop, limit)
        return [(key[len(self._prefix) :], self._open(key, value)) for key, value in rows]

    def commit(self, stamps: dict[str, bytes], writes: dict[str, tuple[bytes, float] | None]) -> bool:
        prefix = self._prefix
        sealed = {
            prefix + name: None if write is None else (self._seal(prefix + name, write[0]), write[1])
            for name, write in writes.items()
        }
        return self._store.commit({prefix + name: stamp for name, stamp in stamps.items()}, sealed)

    def load(self, state: Any) -> R:
        try:
            return self._load(state)
        except OpenError as error:  # callers must not take it for a fault of the frame in hand
            raise StoreError("damaged_state", str(error)) from None

    def _seal(self, key: str, content: bytes) -> bytes:
        nonce = os.urandom(STAMP_BYTES - 1)
        if self._cipher is None:
            return _VERSION + nonce + _checksum(key, content) + content
        return _VERSION + nonce + self._cipher.encrypt(nonce, content, _VERSION + key.encode())

    def _open(self, key: str, value: bytes) -> bytes:
        nonce, body = value[1:STAMP_BYTES], value[STAMP_BYTES:]
        if value[:1] != _VERSION:
            raise StoreError("unknown_format", "the store holds state that a later version wrote")
        if self._cipher is None:
            if body[:4] != _checksum(key, body[4:]):
                raise StoreError("damaged_state", "a row in the store is damaged")
            return body[4:]
        try:
            return self._cipher.decrypt(nonce, body, _VERSION + key.encode())
        except (InvalidTag, ValueError):
            message = (
                "the stored state of this conversation and sender is damaged, or was written under another"
                " key; workers that have different keys or identities need the same storage_key"
            )
            raise StoreError("wrong_storage_key", message) from None


def _checksum(key: str, content: bytes) -> bytes:
    return zlib.crc32(content, zlib.crc32(key.encode())).to_bytes(4)
