"""Remembers, in bounded space, which of one sender's answers to one card have been accepted."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from typing import Any

from hashee_codec._sealing.header import is_count
from hashee_codec._sealing.stored import State, damaged

_LATEST = 64
_MAX_RANGES = 1024
_ADJACENT = 1000  # microseconds


class Replays:
    """The latest answers are known by their nonce, and older ones by ranges of their sequence numbers.

    A sequence number is a reading of the clock of the device that answered. Ranges, where one high mark
    would be smaller, leave room for a second device whose clock is behind. They only ever grow, so no
    replay gets in.
    """

    def __init__(self) -> None:
        self.latest: dict[str, list[int]] = {}
        """The revision and the sequence number, by nonce."""
        self.dropped: dict[str, list[int]] = {}
        """For each revision, the first and last number of each range, in order."""

    def has_answered(self, revision: int) -> bool:
        if self.dropped and str(revision) in self.dropped:
            return True
        return revision in [place[0] for place in self.latest.values()]

    def may_have_dropped(self, revision: int, sequence: int) -> bool:
        if not self.dropped:
            return False
        edges = self.dropped.get(str(revision), ())
        at = bisect_left(edges, sequence)
        return at < len(edges) and (at % 2 == 1 or edges[at] == sequence)

    def add(self, nonce: str, revision: int, sequence: int) -> None:
        self.latest[nonce] = [revision, sequence]
        if len(self.latest) > _LATEST:
            oldest, least = nonce, sequence + 1
            for each, place in self.latest.items():
                if place[1] < least:
                    oldest, least = each, place[1]
            self._drop(*self.latest.pop(oldest))

    def _drop(self, revision: int, sequence: int) -> None:
        edges = self.dropped.setdefault(str(revision), [])
        at = bisect_right(edges, sequence)
        if at % 2:
            return
        if at and sequence - edges[at - 1] <= _ADJACENT:
            edges[at - 1] = sequence
            return
        edges[at:at] = sequence, sequence
        if sum(map(len, self.dropped.values())) > 2 * _MAX_RANGES:
            crowded = [edges for edges in self.dropped.values() if len(edges) > 2]
            if crowded:
                del min(crowded, key=lambda edges: edges[2])[1:3]  # joins the two oldest ranges

    def dump(self) -> State:
        return {"latest": self.latest, "dropped": self.dropped}

    @staticmethod
    def load(state: Any) -> Replays:
        replays = Replays()
        latest, dropped = (state.get("latest"), state.get("dropped")) if type(state) is dict else (None, None)
        if type(latest) is not dict or type(dropped) is not dict:
            raise damaged("a record of an answer is not valid")
        replays.latest, replays.dropped = latest, dropped
        for place in replays.latest.values():
            if not _are_pairs(place) or len(place) != 2:
                raise damaged("a record of an answer is not valid")
        for edges in replays.dropped.values():
            if not _are_pairs(edges):
                raise damaged("a record of an answer is not valid")
        return replays


def _are_pairs(value: Any) -> bool:
    return type(value) is list and len(value) % 2 == 0 and all(map(is_count, value))
