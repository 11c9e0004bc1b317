"""Real Redis and PostgreSQL servers on loopback, in folders of their own, for the tests and the benchmark."""

import glob
import os
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import pytest

import hashee_codec as hc
from hashee_codec.store import PostgresStore, RedisStore, SQLiteStore

KINDS = ["sqlite", "redis", "postgres"]


class SQLite:
    def __init__(self, folder):
        self.opener = partial(SQLiteStore, folder / "state.db")
        """Makes a store, here or in another process."""

    def start(self):
        pass

    stop = start


class Server:
    process, user = None, None

    def start(self):
        self.process = subprocess.Popen(
            self.command,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            user=self.user,
            cwd=self.folder,
        )
        deadline = time.monotonic() + 120
        with self.opener() as store:
            while True:
                try:
                    return store.get("ready")
                except hc.StoreError:
                    if self.process.poll() is not None or time.monotonic() > deadline:
                        raise
                    time.sleep(0.05)

    def stop(self):
        """As a crash would, with no time to save anything."""
        if self.process is not None:
            self.process.send_signal(self.crash)
            self.process.wait(60)


class Redis(Server):
    crash = 9

    def __init__(self, folder):
        program, port = shutil.which("redis-server"), free_port()
        require(program, "redis-server", "redis")
        self.folder, self.url = folder, f"redis://127.0.0.1:{port}"
        self.command = [program, "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
        self.command += ["--appendonly", "yes", "--appendfsync", "always"]
        self.opener = partial(RedisStore, self.url)


class Postgres(Server):
    crash = 3  # SIGQUIT ends its child processes too

    def __init__(self, folder):
        initdb = shutil.which("initdb") or max(glob.glob("/usr/lib/postgresql/*/bin/initdb"), default=None)
        require(initdb, "PostgreSQL", "psycopg")
        if os.geteuid() == 0:  # it refuses to run as root
            self.user = "nobody"
            shutil.chown(folder, self.user)
        port, self.folder = free_port(), folder
        create = [initdb, "-D", "data", "-U", "test", "-A", "trust", "-E", "UTF8", "--locale=C", "--no-sync"]
        subprocess.run(create, check=True, capture_output=True, user=self.user, cwd=folder)
        self.command = [
            Path(initdb).with_name("postgres"),
            "-D",
            "data",
            "-h",
            "127.0.0.1",
            "-p",
            str(port),
            "-k",
            "",
        ]
        self.url = f"postgresql://test@127.0.0.1:{port}/postgres"
        self.opener = partial(PostgresStore, self.url)


def require(program, name, module):
    try:
        __import__(module)
    except ImportError:
        program, name = None, module
    if program is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def running(kind):
    with tempfile.TemporaryDirectory(prefix="hashee-codec-") as folder:
        server = {"sqlite": SQLite, "redis": Redis, "postgres": Postgres}[kind](Path(folder))
        try:
            server.start()
            yield server
        finally:
            server.stop()
