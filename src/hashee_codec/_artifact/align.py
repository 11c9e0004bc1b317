"""Lines up two arrays, in near-linear time whatever they hold."""

from __future__ import annotations

from bisect import bisect_left
from typing import Any

import cython

if not cython.compiled:
    from hashee_codec._json.tree import same
    from hashee_codec._json.write import canonical_own

# Up to this many items added or removed, the best alignment is found. It costs up to that many passes.
_MAX_EDITS = cython.declare(cython.Py_ssize_t, 64)


def gaps(old: Any, new: Any) -> list[Any]:
    """The stretches that differ, in order, as (start in old, end in old, start in new, end in new)."""
    runs = _fewest_edits(old, new)
    if runs is None:
        runs = _longest_in_order(old, new)
    found = []
    old_at = new_at = 0
    for old_start, new_start, length in [*runs, (len(old), len(new), 0)]:
        if length or (old_start == len(old) and new_start == len(new)):
            if old_start > old_at or new_start > new_at:
                found.append((old_at, old_start, new_at, new_start))
            old_at, new_at = old_start + length, new_start + length
    return found


@cython.cfunc
def _fewest_edits(old: Any, new: Any) -> Any:
    """Runs of equal items as (start in old, start in new, length), by Myers's method, or None."""
    old_count: cython.Py_ssize_t = len(old)
    new_count: cython.Py_ssize_t = len(new)
    edits: cython.Py_ssize_t
    diagonal: cython.Py_ssize_t
    # For each diagonal: how far along `old` the best path gets, its last run, and the path before that.
    furthest: dict[int, Any] = {1: (0, None, None)}
    for edits in range(_MAX_EDITS + 1):
        for diagonal in range(-edits, edits + 1, 2):
            added, removed = furthest.get(diagonal + 1), furthest.get(diagonal - 1)
            by_adding: cython.bint = removed is None or (added is not None and removed[0] < added[0])
            path: Any = added if by_adding else removed
            start: cython.Py_ssize_t = path[0] + (not by_adding)
            at: cython.Py_ssize_t = start
            while at < old_count and at - diagonal < new_count and same(old[at], new[at - diagonal]):
                at += 1
            path = furthest[diagonal] = (at, (start, start - diagonal, at - start), path)
            if at >= old_count and at - diagonal >= new_count:
                runs = []
                while path[1] is not None:
                    runs.append(path[1])
                    path = path[2]
                return runs[::-1]
    return None


@cython.cfunc
def _longest_in_order(old: Any, new: Any) -> list[Any]:
    """Pairs the nth copy of an item in `old` with the nth in `new`, and keeps pairs that do not cross."""
    places: dict[int, list[int]] = {}
    for index in range(len(old) - 1, -1, -1):
        places.setdefault(hash(canonical_own(old[index])), []).append(index)
    ends: list[int] = []
    chains: list[Any] = []
    for index, item in enumerate(new):
        unused = places.get(hash(canonical_own(item)))
        if unused and same(old[unused[-1]], item):
            place = unused.pop()
            length = bisect_left(ends, place)
            ends[length : length + 1] = [place]
            chains[length : length + 1] = [((place, index, 1), chains[length - 1] if length else None)]
    runs = []
    chain = chains[-1] if chains else None
    while chain is not None:
        runs.append(chain[0])
        chain = chain[1]
    return runs[::-1]
