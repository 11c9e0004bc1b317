"""What the three stores share: closing, their options, and for the two SQL ones, connections."""

import os
import re
import time
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Any, Self

from hashee_codec._errors import invalid
from hashee_codec._lifecycle.storage import unavailable

SWEEP_ROWS = 200
"""The most expired rows that one call deletes."""


class Closing:
    def close(self) -> None:
        raise NotImplementedError

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class Pool:
    """Connections, each lent to one call at a time. One that has failed is not lent again."""

    def __init__(self, name: str, connect: Callable[[], Any], errors: type[Exception]) -> None:
        self._name, self._connect, self._errors = name, connect, errors
        self._idle: list[Any] = []
        self._sweep_at = 0.0
        _pools.add(weakref.ref(self, _pools.discard))
        weakref.finalize(self, _close_all, self._idle)

    @contextmanager
    def connection(self) -> Iterator[Any]:
        try:
            try:
                connection = self._idle.pop()
            except IndexError:
                connection = self._connect()
            try:
                yield connection
            except BaseException:
                connection.close()  # which undoes an open transaction
                raise
            self._idle.append(connection)
        except self._errors as error:
            self.close()  # after a restart of the server, the others are dead too
            raise unavailable(self._name, error) from None

    def has_idle(self) -> bool:
        return bool(self._idle)

    def sweep(self, delete: Callable[[], int]) -> None:
        """Calls `delete` once a second, or each time while it finds as many expired rows as it may take."""
        if time.monotonic() >= self._sweep_at and delete() < SWEEP_ROWS:
            self._sweep_at = time.monotonic() + 1

    def close(self) -> None:
        _close_all(self._idle)


def _close_all(connections: list[Any]) -> None:
    while True:
        try:
            connection = connections.pop()
        except IndexError:
            return
        connection.close()


_pools: set["weakref.ref[Pool]"] = set()


def _before_fork() -> None:
    """Neither kind of connection may be used, or even closed, on both sides of a fork."""
    for reference in list(_pools):
        if (pool := reference()) is not None:
            pool.close()


def _in_child() -> None:
    for reference in list(_pools):
        if (pool := reference()) is not None:  # another thread may have put one back at the last moment
            _inherited.extend(pool._idle)
            pool._idle.clear()


_inherited: list[Any] = []

if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_before_fork, after_in_child=_in_child)


def name_argument(name: object) -> str:
    if type(name) is not str or not re.fullmatch("[a-z][a-z0-9_]{0,47}", name):
        message = "name must be up to 48 lower-case letters, digits and underscores, and start with a letter"
        raise invalid("invalid_argument", "", message)
    return name


def timeout_argument(timeout: Any) -> float:
    if type(timeout) not in (int, float) or not 0.001 <= timeout <= 86_400:
        raise invalid("invalid_argument", "", "timeout must be seconds, above 0 and up to a day")
    return float(timeout)


def driver(module: str, extra: str) -> Any:
    try:
        return import_module(module)
    except ImportError as error:
        raise ImportError(
            f'this store needs {module}; install hashee-codec with the "{extra}" extra'
        ) from error
