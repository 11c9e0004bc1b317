"""A store in one SQLite file, for the workers of one machine."""

import os
import sqlite3
import time
from collections.abc import Mapping

from hashee_codec._errors import invalid
from hashee_codec._lifecycle.clock import trust
from hashee_codec._lifecycle.storage import STAMP_BYTES
from hashee_codec.store._base import SWEEP_ROWS, Closing, Pool, name_argument, timeout_argument

_SCHEMA = """
PRAGMA synchronous = FULL;
CREATE TABLE IF NOT EXISTS "{0}" (key TEXT PRIMARY KEY, keep_until REAL NOT NULL, value BLOB NOT NULL);
CREATE INDEX IF NOT EXISTS "{0}_keep_until" ON "{0}" (keep_until);
CREATE TABLE IF NOT EXISTS "{0}_clock" (id INTEGER PRIMARY KEY, trusted REAL, doubted REAL, last REAL);
"""


class SQLiteStore(Closing):
    """Keeps state in the table `name` of the file at `path`, which must be on a local disk.

    A call waits up to `timeout` seconds for another writer.
    """

    def __init__(
        self, path: str | os.PathLike[str], *, name: str = "hashee_codec", timeout: float = 10
    ) -> None:
        if not isinstance(path, (str, os.PathLike)) or os.fspath(path) in ("", ":memory:"):
            raise invalid("invalid_argument", "", "path must name a file; for state in memory, pass no store")
        self._path, self._name, self._timeout = (
            os.path.abspath(path),
            name_argument(name),
            timeout_argument(timeout),
        )
        self._pool = Pool("SQLite", self._connect, sqlite3.Error)

    def get(self, key: str) -> bytes | None:
        with self._pool.connection() as db:
            rows = db.execute(f'SELECT value FROM "{self._name}" WHERE key = ?', [key]).fetchall()
        return bytes(rows[0][0]) if rows else None

    def scan(self, start: str, stop: str, limit: int) -> list[tuple[str, bytes]]:
        query = f'SELECT key, value FROM "{self._name}" WHERE key >= ? AND key < ? ORDER BY key LIMIT ?'
        with self._pool.connection() as db:
            return list(db.execute(query, [start, stop, limit]))

    def commit(self, expected: Mapping[str, bytes], writes: Mapping[str, tuple[bytes, float] | None]) -> bool:
        stamp_of = f'SELECT substr(value, 1, {STAMP_BYTES}) FROM "{self._name}" WHERE key = ?'
        with self._pool.connection() as db:
            db.execute("BEGIN IMMEDIATE")
            for key, stamp in expected.items():
                if db.execute(stamp_of, [key]).fetchall() != ([(stamp,)] if stamp else []):
                    db.execute("ROLLBACK")
                    return False
            now = time.time()
            self._pool.sweep(lambda: self._sweep(db, now))
            db.executemany(
                f'DELETE FROM "{self._name}" WHERE key = ?',
                [[key] for key, write in writes.items() if not write],
            )
            db.executemany(
                f'INSERT INTO "{self._name}" VALUES (?, ?, ?) ON CONFLICT (key) DO UPDATE'
                " SET value = excluded.value, keep_until = max(keep_until, excluded.keep_until)",
                [(key, now + write[1], write[0]) for key, write in writes.items() if write],
            )
            db.execute("COMMIT")
        return True

    def close(self) -> None:
        """Closes the connections. A later call opens another."""
        self._pool.close()

    def _connect(self) -> sqlite3.Connection:
        db = sqlite3.connect(self._path, timeout=self._timeout, isolation_level=None, check_same_thread=False)
        deadline = time.monotonic() + self._timeout
        while True:
            try:
                db.executescript("PRAGMA journal_mode = WAL;" + _SCHEMA.format(self._name))
                return db
            except sqlite3.Error as error:
                # Of two workers that switch a new file to WAL, one is refused without waiting.
                if error.sqlite_errorcode & 255 != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                    db.close()
                    raise
            time.sleep(0.01)

    def _sweep(self, db: sqlite3.Connection, now: float) -> int:
        # This clock is the workers' own, so one wrong reading of it must not delete every card.
        before = db.execute(f'SELECT trusted, doubted, last FROM "{self._name}_clock"').fetchall()
        trusted, doubted, last = before[0] if before else (now, 0, now)
        trusted, doubted = trust(trusted, doubted, last, now)
        db.execute(f'REPLACE INTO "{self._name}_clock" VALUES (1, ?, ?, ?)', [trusted, doubted, now])
        expired = f'SELECT rowid FROM "{self._name}" WHERE keep_until < ? LIMIT {SWEEP_ROWS}'
        return db.execute(f'DELETE FROM "{self._name}" WHERE rowid IN ({expired})', [trusted]).rowcount
