"""The responses that have arrived and are not yet judged, and the Agent's place in the stream."""

from collections import deque
from typing import NamedTuple

MAX_FRAMES = 1000
MAX_BYTES = 16 << 20


class Entry(NamedTuple):
    artifact_id: str
    data: str | bytes
    cursor: int | None
    before: int | None
    """The cursor from which the stream would give this entry again."""


class Backlog:
    """What does not fit is skipped and read from the relay again once there is room, if it has a cursor."""

    def __init__(self) -> None:
        self.unsorted: deque[Entry] = deque()
        self.in_turn: deque[Entry] = deque()
        """Those that are for the handlers. An entry stays in its queue until it has been judged."""
        self.latest: int | None = None
        self.skipped_from: int | None = None
        self._bytes = 0

    def has_room(self, *, awaited: bool) -> bool:
        """A response that a call awaits has room of its own, and need not keep its place in the order."""
        room = 2 if awaited else 1
        fits = len(self.unsorted) + len(self.in_turn) < room * MAX_FRAMES and self._bytes < room * MAX_BYTES
        return fits and (awaited or self.skipped_from is None)

    def take_excess(self) -> Entry | None:
        """Removes the oldest entry for the handlers, if there are too many and it cannot be read again."""
        full = len(self.in_turn) > MAX_FRAMES or self._bytes > MAX_BYTES
        if full and self.in_turn and self.in_turn[0].cursor is None:
            return self.remove_first(self.in_turn)
        return None

    def add(self, artifact_id: str, data: str | bytes, cursor: int | None) -> None:
        self.unsorted.append(Entry(artifact_id, data, cursor, self.latest))
        self._bytes += len(data)

    def skip(self) -> None:
        if self.skipped_from is None:
            self.skipped_from = self.latest or 0

    def remove_first(self, queue: deque[Entry]) -> Entry:
        entry = queue.popleft()
        self._bytes -= len(entry.data)
        return entry

    def judged_up_to(self) -> int | None:
        """The highest cursor with no unjudged response at or before it."""
        marks = [queue[0].before for queue in (self.in_turn, self.unsorted) if queue]
        marks += [self.latest] if self.skipped_from is None else [self.skipped_from]
        return min(mark or 0 for mark in marks) or None

    def rewind(self) -> None:
        self.latest, self.skipped_from = self.skipped_from, None
