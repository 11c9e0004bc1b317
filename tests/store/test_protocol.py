"""The three methods of a Store, on each real server."""

import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from store.servers import Postgres, Redis, free_port

import hashee_codec as hc
from hashee_codec.store import PostgresStore, RedisStore, SQLiteStore

ONE, TWO = b"1" * 13 + b"\x00\xff", b"2" * 13


def test_a_commit_is_made_whole_or_not_at_all(store):
    assert store.get("a") is None
    assert store.commit({"a": b""}, {"a": (ONE, 60), "b": (ONE, 60)})
    for expected in ({"a": b""}, {"a": TWO}, {"a": ONE[:13], "c": TWO}):
        assert not store.commit(expected, {"b": None, "c": (TWO, 60)})
    assert store.scan("a", "z", 9) == [("a", ONE), ("b", ONE)]
    assert store.commit({"a": ONE[:13], "c": b""}, {"b": None, "c": (TWO, 60)})
    assert store.scan("a", "z", 9) == [("a", ONE), ("c", TWO)]
    assert store.commit({}, {"a": None}) and store.get("a") is None


def test_keys_are_text_in_the_order_of_their_bytes(store):
    keys = ["a\t", "a\n", "a b", "a%", "a'; --", "a*", "aB", "a_", "ab", "a{x}", "aé", "a\uffff", "a🚀"]
    assert store.commit({}, {key: (ONE, 60) for key in ["a", "b", *keys]})
    assert [key for key, _ in store.scan("a\t", "b", 99)] == keys
    assert [key for key, _ in store.scan("a\t\x01", "b", 2)] == keys[1:3]


def test_rows_are_deleted_when_their_time_is_up_and_never_sooner(store):
    store.commit({}, {f"gone {number}": (ONE, 0.05) for number in range(450)} | {"kept": (ONE, 60)})
    store.commit({}, {"kept": (TWO, 0.05)})
    time.sleep(1.1)
    for _ in range(3):
        store.commit({}, {"new": (ONE, 60)})
    assert store.scan("a", "z", 999) == [("kept", TWO), ("new", ONE)]


def test_a_wrong_system_clock_deletes_nothing_from_sqlite(tmp_path, monkeypatch):
    with SQLiteStore(tmp_path / "db") as store:
        store.commit({}, {"kept": (ONE, 60)})
    wrong = time.time() + 31 * 86_400
    monkeypatch.setattr(time, "time", lambda: wrong)
    with SQLiteStore(tmp_path / "db") as store:
        store.commit({}, {"other": (ONE, 60)})
        assert store.get("kept") == ONE


def test_names_keep_stores_apart(server, store):
    store.commit({}, {"a": (ONE, 60)})
    with server.opener(name="order") as other:
        assert other.get("a") is None


def test_redis_takes_a_client_and_knows_a_commit_that_is_sent_twice(server):
    if type(server) is not Redis:
        pytest.skip("only Redis takes a client")
    import redis

    with redis.Redis.from_url(server.url) as client, RedisStore(client, name="own") as store:
        assert [store.commit({"a": b""}, {"a": (value, 0.2)}) for value in (ONE, ONE, TWO)] == [
            True,
            True,
            False,
        ]
        time.sleep(0.3)
        assert client.keys("{own}*") == []
    with pytest.raises(hc.ValidationError, match="decode_responses"):
        RedisStore(redis.Redis.from_url(server.url, decode_responses=True))


def test_a_store_that_cannot_be_reached_says_so_without_its_password(server, tmp_path):
    address = f"//user:hunter2@127.0.0.1:{free_port()}/0"
    if type(server) is Redis:
        kind, place, wrong = RedisStore, f"redis:{address}", "hunter2"
    elif type(server) is Postgres:
        kind, place, wrong = PostgresStore, f"postgresql:{address}", "hunter2"
    else:
        kind, place, wrong = SQLiteStore, tmp_path / "no folder" / "db", ":memory:"
    with pytest.raises(hc.StoreError, match="store cannot be used") as down:
        len(hc.Ledger(store=kind(place)))
    assert down.value.code == "store_unavailable" and "hunter2" not in str(down.value)
    for arguments, options in [(wrong, {}), (None, {}), (place, {"name": 'a"b'}), (place, {"timeout": 0})]:
        with pytest.raises(hc.ValidationError) as refused:
            kind(arguments, **options)
        assert "hunter2" not in str(refused.value) and refused.value.__context__ is None


def test_a_file_that_is_no_database_is_left_alone(tmp_path):
    (path := tmp_path / "notes.txt").write_text("my notes\n" * 100)
    with pytest.raises(hc.StoreError, match="not a database"):
        SQLiteStore(path).get("a")
    assert path.read_text() == "my notes\n" * 100


def test_the_drivers_are_needed_only_by_their_stores():
    code = (
        "import sys; sys.modules.update(redis=None, psycopg=None); import hashee_codec.store as store;"
        "store.SQLiteStore('db'); store.RedisStore('redis://127.0.0.1:1')"
    )
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert run.stderr.splitlines()[-1].endswith('install hashee-codec with the "redis" extra')


def test_of_racing_commits_on_one_expectation_exactly_one_is_made(store):
    def attempt(key, number):
        return store.commit({key: b""}, {f"{key} by {number}": (ONE, 60), key: (b"%013d" % number, 60)})

    with ThreadPoolExecutor(6) as pool:
        for key in map(str, range(100, 160)):
            assert sum(pool.map(attempt, [key] * 6, range(6))) == 1
    assert len(store.scan("0", "9", 999)) == 120


def test_postgres_uses_its_indexes_though_the_table_was_small_when_it_planned(server, store):
    if type(server) is not Postgres:
        pytest.skip("only PostgreSQL keeps plans by the size of a table")
    store.commit({}, {"a": (ONE, 60)})
    with store._pool.connection() as db:
        db.execute(f"ANALYZE {store._name}")
    for _ in range(10):
        assert store.commit({"a": store.get("a")[:13]}, {"a": (ONE, 60), "b": None})
        assert store.scan("a", "z", 2) == [("a", ONE)]
    for view in ("pg_stat_xact_user_tables", "pg_stat_user_tables"):
        assert store._read(f"SELECT seq_tup_read FROM {view} WHERE relname = %s", [store._name]) == [(0,)]
