"""Stores for `Outbox(codec, store=...)` and `Ledger(store=...)`, through which workers share their state.

`RedisStore` needs the `redis` extra and `PostgresStore` the `postgres` extra, once one is made.
"""

from hashee_codec._lifecycle.storage import Store
from hashee_codec.store._postgres import PostgresStore
from hashee_codec.store._redis import RedisStore
from hashee_codec.store._sqlite import SQLiteStore

__all__ = ["PostgresStore", "RedisStore", "SQLiteStore", "Store"]
