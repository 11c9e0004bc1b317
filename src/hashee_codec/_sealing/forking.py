"""Locks that a child process can still take after `fork`."""

from __future__ import annotations

import os
import weakref
from threading import RLock
from time import monotonic
from typing import Protocol

# A call changes state only after its last callback, and then does not block. So a thread that holds its lock
# for longer than this is waiting in a callback, and the state that the child gets is whole.
_PATIENCE = 0.25


class Locked(Protocol):
    _lock: RLock


_owners: set[weakref.ref[Locked]] = set()
_held: list[Locked] = []
_forking = RLock()


def guard_across_forks(owner: Locked) -> None:
    """A fork waits for `owner._lock`. If another thread keeps it, the child gets a new one."""
    _owners.add(weakref.ref(owner, _owners.discard))


def _living() -> list[Locked]:
    return [owner for reference in list(_owners) if (owner := reference()) is not None]


def _before() -> None:
    _forking.acquire()
    deadline = monotonic() + _PATIENCE
    _held.extend(each for each in _living() if each._lock.acquire(timeout=max(deadline - monotonic(), 0)))


def _in_parent() -> None:
    while _held:
        _held.pop()._lock.release()
    _forking.release()


def _in_child() -> None:
    for owner in set(_living()).difference(_held):
        owner._lock = RLock()
    _in_parent()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_before, after_in_parent=_in_parent, after_in_child=_in_child)
