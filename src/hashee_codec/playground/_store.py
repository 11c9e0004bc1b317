"""The frames that a relay has admitted, in SQLite. It holds no key and reads only their headers."""

import sqlite3
import time
from hashlib import sha256
from pathlib import Path

import hashee_codec as hc

_BATCH = 100


class Store:
    """A frame's cursor is the microsecond of its arrival, so cursors rise even if the file is lost."""

    _now: int
    """The latest cursor, which is also the Ledger's clock."""

    def __init__(self, database: Path | str, conversation_id: str, rate: float | None) -> None:
        self._conversation_id, self._rate = conversation_id, rate
        self._db = sqlite3.connect(database, isolation_level=None)
        # A commit then survives the process without waiting for the disk, which would stall the event loop.
        self._db.executescript(
            """
            PRAGMA journal_mode = WAL;
            PRAGMA synchronous = NORMAL;
            CREATE TABLE IF NOT EXISTS frames (cursor INTEGER PRIMARY KEY, digest BLOB UNIQUE, frame TEXT);
            """
        )
        self._replay()

    def add(self, frame: str | bytes) -> int:
        """Stores a frame that the Ledger admits, and returns its cursor. A repeat gets the first one's."""
        header = hc.inspect(frame)
        data = hc.dumps(hc.loads(frame))
        digest = sha256(data).digest()
        # The Ledger remembers only a card's latest frames, and a retry can come after many answers.
        for (cursor,) in self._db.execute("SELECT cursor FROM frames WHERE digest = ?", [digest]):
            return int(cursor)
        self._now = max(time.time_ns() // 1000, self._now + 1)
        self._admit(header)
        try:
            self._db.execute("INSERT INTO frames VALUES (?, ?, ?)", [self._now, digest, data.decode()])
        except sqlite3.Error:
            self._replay()  # or the Ledger would call the sender's next attempt a duplicate
            raise
        return self._now

    def after(self, cursor: int) -> list[dict[str, int | str]]:
        rows = self._db.execute(
            "SELECT cursor, frame FROM frames WHERE cursor > ? ORDER BY cursor LIMIT ?", [cursor, _BATCH]
        )
        return [{"cursor": cursor, "frame": frame} for cursor, frame in rows]

    def close(self) -> None:
        self._db.close()

    def _replay(self) -> None:
        """Builds the Ledger by admitting each stored frame again, at the time of its arrival."""
        self._now = 0
        self._ledger = hc.Ledger(clock=self._clock)
        for cursor, frame in self._db.execute("SELECT cursor, frame FROM frames ORDER BY cursor"):
            self._now = cursor
            self._admit(hc.inspect(frame))
        self._ledger = hc.Ledger.restore(self._ledger.export(), rate=self._rate, clock=self._clock)

    def _clock(self) -> float:
        return self._now / 1e6

    def _admit(self, header: hc.Header) -> None:
        # One token serves the agent and every person on the page, so its holder may use any name.
        self._ledger.admit(header, sender_id=header.sender_id, conversation_id=self._conversation_id)
