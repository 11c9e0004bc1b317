"""Lines up two arrays, in near-linear time whatever they hold."""

from bisect import bisect_left
from typing import Any

from hashee_codec._json.reader import same
from hashee_codec._json.writer import canonical

# Up to this many items added, removed or changed, the best alignment is found, in twice as many passes.
_MAX_EDITS = 64


def gaps(old: Any, new: Any) -> list[Any]:
    """The stretches that differ, in order, as (start in old, end in old, start in new, end in new)."""
    runs = _fewest_edits(old, new)
    if runs is None:
        runs = _rough_runs(old, new)
    found = []
    old_at = new_at = 0
    for old_start, new_start, length in [*runs, (len(old), len(new), 0)]:
        if length or (old_start == len(old) and new_start == len(new)):
            if old_start > old_at or new_start > new_at:
                found.append((old_at, old_start, new_at, new_start))
            old_at, new_at = old_start + length, new_start + length
    return found


def _fewest_edits(old: Any, new: Any) -> Any:
    """Runs of equal items as (start in old, start in new, length), by Ukkonen's method, or None.

    On a diagonal, the place in `old` less the place in `new` is constant.
    """
    old_count = len(old)
    new_count = len(new)
    goal = old_count - new_count
    # For each diagonal, the path that gets furthest: (where its last run ends and starts in `old`, the
    # diagonal, the path before that). The first entry is a start one step before both arrays.
    width = min(max(old_count, new_count), _MAX_EDITS) + 1
    paths: list[Any] = [None] * (2 * width + 1)
    paths[width] = (-1, -1, 0, None)
    for edits in range(_MAX_EDITS + 1):
        earlier: list[Any] = paths.copy()
        spare = width - 1 - edits
        for diagonal in range(max(-edits, -new_count, goal - spare), min(edits, old_count, goal + spare) + 1):
            best: Any = None
            start = -1
            for step in range(3):  # change an item, remove one, add one; the first wins a tie
                path: Any = earlier[width + diagonal - (step == 1) + (step == 2)]
                if path is not None:
                    at = path[0] + (step != 2)
                    if start < at <= old_count and at - diagonal <= new_count:
                        best, start = path, at
            if best is None:
                continue
            at = start
            while at < old_count and at - diagonal < new_count and same(old[at], new[at - diagonal]):
                at += 1
            path = paths[width + diagonal] = (at, start, diagonal, best)
            if diagonal == goal and at == old_count:
                return _runs_of(path)
    return None


def _runs_of(path: Any) -> list[Any]:
    runs = []
    while path[3] is not None:
        end, start, diagonal, path = path
        runs.append((start, start - diagonal, end - start))
    return runs[::-1]


def _rough_runs(old: Any, new: Any) -> list[Any]:
    """The better of two quick alignments: by content, and by place."""
    shorter = min(len(old), len(new))
    best: list[Any] = _longest_in_order(old, new)
    # Where items repeat, content says little. Most of them then stay in place on each side of one cut.
    old_skip, new_skip = len(old) - shorter, len(new) - shorter
    front = [same(old[index], new[index]) for index in range(shorter)]
    back = [same(old[old_skip + index], new[new_skip + index]) for index in range(shorter)]
    cut = gain = most = 0
    for index in range(shorter):
        gain += front[index] - back[index]
        if gain > most:
            cut, most = index + 1, gain
    if most + sum(back) < len(best):
        return best
    runs = [(index, index, 1) for index in range(cut) if front[index]]
    return runs + [(old_skip + index, new_skip + index, 1) for index in range(cut, shorter) if back[index]]


def _longest_in_order(old: Any, new: Any) -> list[Any]:
    """Pairs the nth copy of an item in `old` with the nth in `new`, and keeps pairs that do not cross."""
    places: dict[int, list[int]] = {}
    for index in range(len(old) - 1, -1, -1):
        places.setdefault(hash(canonical(old[index])), []).append(index)
    ends: list[int] = []
    chains: list[Any] = []
    for index, item in enumerate(new):
        unused = places.get(hash(canonical(item)))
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
