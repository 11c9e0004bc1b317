"""A store in one PostgreSQL table."""

from collections.abc import Mapping
from math import ceil
from typing import Any

from hashee_codec._errors import invalid
from hashee_codec._lifecycle.storage import STAMP_BYTES, StoreError
from hashee_codec.store._base import SWEEP_ROWS, Closing, Pool, driver, name_argument, timeout_argument

_SCHEMA = """
SELECT pg_advisory_xact_lock(hashtextextended('{0}', 0));
CREATE TABLE IF NOT EXISTS "{0}" (
    key text COLLATE "C" PRIMARY KEY, keep_until timestamptz NOT NULL, value bytea NOT NULL
);
CREATE INDEX IF NOT EXISTS "{0}_keep_until" ON "{0}" (keep_until);
"""

# Advisory locks also cover keys that have no row yet. They are taken in order, so there is no deadlock.
_LOCK = """
SELECT pg_advisory_xact_lock(number)
FROM (SELECT hashtextextended(key, 0) AS number FROM unnest(%s::text[]) AS key ORDER BY 1) AS numbers
"""

_WRITE = f"""
WITH verdict AS (
    SELECT NOT EXISTS (
        SELECT FROM unnest(%b::text[], %b::bytea[]) AS expected (key, stamp)
        WHERE stamp <> coalesce(
            (SELECT substring(value FOR {STAMP_BYTES}) FROM "{{0}}" WHERE key = expected.key), ''
        )
    ) AS fits
), deleted AS (
    DELETE FROM "{{0}}" WHERE key = ANY (%b::text[]) AND (SELECT fits FROM verdict)
), written AS (
    INSERT INTO "{{0}}" AS stored
    SELECT key, now() + seconds * interval '1 second', value
    FROM unnest(%b::text[], %b::bytea[], %b::float8[]) AS writes (key, value, seconds)
    WHERE (SELECT fits FROM verdict)
    ON CONFLICT (key) DO UPDATE
    SET value = excluded.value, keep_until = greatest(stored.keep_until, excluded.keep_until)
)
SELECT fits FROM verdict
"""

_SWEEP = f"""
DELETE FROM "{{0}}" WHERE key = ANY (ARRAY(
    SELECT key FROM "{{0}}" WHERE keep_until < now() ORDER BY keep_until
    LIMIT {SWEEP_ROWS} FOR UPDATE SKIP LOCKED
))
"""


class PostgresStore(Closing):
    """Keeps state in the table `name`, which it creates if need be. `conninfo` is a URL or libpq's keywords.

    A call waits up to `timeout` seconds to connect, and as long for each statement.
    """

    def __init__(self, conninfo: str, *, name: str = "hashee_codec", timeout: float = 10) -> None:
        self._psycopg = driver("psycopg", "postgres")
        self._name, self._timeout = name_argument(name), timeout_argument(timeout)
        waits = {"connect_timeout": ceil(timeout), "tcp_user_timeout": ceil(timeout * 1000)}
        waits.update(keepalives_idle=ceil(timeout), keepalives_interval=ceil(timeout))
        try:
            self._options = {**waits, **self._psycopg.conninfo.conninfo_to_dict(conninfo + "")}
        except (self._psycopg.Error, TypeError, ValueError):  # its message may quote the password
            self._options = {}
        if not self._options:
            raise invalid("invalid_argument", "", "conninfo must be a postgresql:// URL or libpq's keywords")
        self._pool = Pool("PostgreSQL", self._connect, self._psycopg.Error)

    def get(self, key: str) -> bytes | None:
        rows = self._read(f'SELECT value FROM "{self._name}" WHERE key = %s', [key])
        return rows[0][0] if rows else None

    def scan(self, start: str, stop: str, limit: int) -> list[tuple[str, bytes]]:
        query = f'SELECT key, value FROM "{self._name}" WHERE key >= %s AND key < %s ORDER BY key LIMIT %s'
        return self._read(query, [start, stop, limit])

    def commit(self, expected: Mapping[str, bytes], writes: Mapping[str, tuple[bytes, float] | None]) -> bool:
        kept = {key: write for key, write in writes.items() if write}
        arguments = [
            list(expected),
            list(expected.values()),
            [key for key in writes if key not in kept],
            list(kept),
        ]
        arguments += [[value for value, _ in kept.values()], [float(seconds) for _, seconds in kept.values()]]
        with self._pool.connection() as db:
            self._pool.sweep(lambda: int(db.execute(_SWEEP.format(self._name)).rowcount))
            with db.pipeline():  # its statements are one transaction, and one round trip
                db.execute(_LOCK, [list(expected)])
                verdict = db.execute(_WRITE.format(self._name), arguments)
            return bool(verdict.fetchone()[0])

    def close(self) -> None:
        """Closes the connections. A later call opens another."""
        self._pool.close()

    def _read(self, query: str, arguments: list[Any]) -> list[Any]:
        may_be_stale = self._pool.has_idle()
        try:
            with self._pool.connection() as db:
                return list(db.execute(query, arguments, binary=True).fetchall())
        except StoreError:
            if not may_be_stale:
                raise
        # Every change starts with a read, so a restart of the server costs the caller no error.
        with self._pool.connection() as db:
            return list(db.execute(query, arguments, binary=True).fetchall())

    def _connect(self) -> Any:
        db = self._psycopg.connect(autocommit=True, **{**self._options, "client_encoding": "UTF8"})
        try:
            # The check of `expected` must see what was committed while it waited for its locks.
            db.execute("SET default_transaction_isolation = 'read committed'")
            # A statement is planned once, perhaps while the table is small, and must never read all of it.
            db.execute("SET plan_cache_mode = force_generic_plan; SET enable_seqscan = off")
            limit = ceil(self._timeout * 1000)
            db.execute(f"SET statement_timeout = {limit}; SET idle_in_transaction_session_timeout = {limit}")
            if db.execute("SELECT to_regclass(%s)", [f'"{self._name}"']).fetchone()[0] is None:
                db.execute(_SCHEMA.format(self._name))
        except BaseException:
            db.close()
            raise
        return db
