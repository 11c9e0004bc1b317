"""The newest state of each of an Agent's cards, and the frames that are due for them. It does no I/O."""

import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import hashee_codec as hc

# The Outbox waits ever longer as a card's updates run out. An Agent can roll over, so it need not.
LONGEST_HOLD = 5


@dataclass(frozen=True, slots=True)
class Event:
    """An answer that counts. `ref_artifact` is the id that the card was first sent under."""

    type: str
    conversation_id: str
    sender_id: str
    ref_artifact: str
    revision: int
    ref_action: str = field(repr=False)
    values: dict[str, Any] = field(repr=False)


@dataclass(eq=False, slots=True)
class Track:
    """One card as its caller knows it, through any number of rollovers."""

    first_id: str
    id: str
    newest: dict[str, Any] = field(repr=False)
    numbered: int = 0
    """The highest `revision` that the caller has given."""


class Cards:
    def __init__(self, outbox: hc.Outbox, limits: hc.Limits, interval: float) -> None:
        self._outbox, self._limits, self._interval = outbox, limits, interval
        self._tracks: dict[str, Track] = {}
        """By first id, and by current id."""
        self._changed: dict[Track, None] = {}
        """The cards whose newest state the Outbox has not seen."""
        self._deadlines: dict[Track, float] = {}
        """The cards whose newest state the Outbox is holding back, and until when it may."""

    def track(self, artifact_id: str) -> Track:
        """Raises unless the card is live."""
        track = self._tracks.get(artifact_id)
        if not self._outbox.updates_left(track.id if track else artifact_id):
            raise hc.LifecycleError("ended", "this card has ended; send a new one", artifact_id)
        if track is None:
            live = set(self._outbox.live_ids())
            self._tracks = {key: known for key, known in self._tracks.items() if known.id in live}
            newest = self._outbox.card(artifact_id).artifact or {}
            track = self._tracks[artifact_id] = Track(artifact_id, artifact_id, newest)
        return track

    def change(self, track: Track, change: Mapping[str, Any], revision: int | None, base: int | None) -> None:
        """Checks a change and makes it the card's newest state."""
        # Coalescing keeps the Outbox's numbers at or below the caller's, so only a late call is refused.
        if (revision is not None and revision <= max(self._revision(track), track.numbered)) or (
            base is not None and base < self._revision(track)
        ):
            raise hc.LifecycleError("stale_revision", "the card has moved past this revision", track.first_id)
        new = hc.apply(track.newest, change, limits=self._limits)
        hc.validate(new, limits=self._limits)  # `apply` reads leniently, and this is about to be written
        if "payload" in new and new.get("artifact_id") not in (None, track.first_id):
            problem = hc.Problem("id_mismatch", "/artifact_id", "this differs from the card's id")
            raise hc.ValidationError([problem])
        track.newest, track.numbered = new, revision or track.numbered
        self._changed[track] = None

    def finish(self, track: Track) -> hc.Frame | None:
        """The frame for the newest state, at once, even if it takes the card's last update."""
        self._changed.pop(track, None)
        self._deadlines.pop(track, None)
        return self._outbox.update(track.id, _as_sent(track), final=True)

    def expire(self, artifact_id: str) -> hc.Frame:
        track = self._tracks.get(artifact_id)
        return self._outbox.expire(track.id if track else artifact_id)

    def due(self, *, hurry: bool) -> list[hc.Frame]:
        """The next frames to send. With `hurry`, no state waits for its turn."""
        while self._changed:
            if frames := self._stage(next(iter(self._changed))):
                return frames
        if frame := self._outbox.flush(final=hurry):
            if track := self._tracks.get(frame.artifact_id):
                self._deadlines.pop(track, None)
            return [frame]
        for track in [track for track, deadline in self._deadlines.items() if deadline <= time.monotonic()]:
            del self._deadlines[track]
            if track.id in self._outbox.live_ids() and (frame := self.finish(track)):
                return [frame]
        return []

    def next_due(self) -> float | None:
        """Seconds until `due` has a frame, or None if only a change can give it one."""
        waits = [deadline - time.monotonic() for deadline in self._deadlines.values()]
        return min([wait for wait in (*waits, self._outbox.next_flush()) if wait is not None], default=None)

    def catch_up(self, artifact_id: str) -> list[hc.Frame]:
        """Shows the Outbox a card's newest state, so that it judges an answer against that."""
        track = self._tracks.get(artifact_id)
        return self._stage(track) if track is not None and track in self._changed else []

    def receive(self, data: str | bytes) -> Event:
        message = self._outbox.receive(data)
        track = self._tracks.get(message.artifact_id)
        return Event(
            message.type,
            message.conversation_id,
            message.sender_id,
            track.first_id if track else message.artifact_id,
            message.revision,
            message.ref_action or "",
            message.values,
        )

    def _revision(self, track: Track) -> int:
        return self._outbox.card(track.id).revision

    def _stage(self, track: Track) -> list[hc.Frame]:
        del self._changed[track]
        deadline = self._deadlines.pop(track, time.monotonic() + max(self._interval, LONGEST_HOLD))
        if track.id not in self._outbox.live_ids():  # it ended while the change waited
            return []
        if self._outbox.updates_left(track.id) > 1:
            if frame := self._outbox.stage(track.id, _as_sent(track), interval=self._interval):
                return [frame]
            self._deadlines[track] = deadline
            return []
        if hc.dumps(_as_sent(track)) == hc.dumps(self._outbox.card(track.id).artifact):
            return []
        frames = self._outbox.rollover(track.id, _as_sent(track))
        if track.id != track.first_id:
            del self._tracks[track.id]
        track.id = frames[-1].artifact_id
        self._tracks[track.id] = track
        return frames


def _as_sent(track: Track) -> dict[str, Any]:
    """The newest state, less an id of its own that a rollover has left behind."""
    if track.id == track.first_id or track.newest.get("artifact_id") != track.first_id:
        return track.newest
    return {name: value for name, value in track.newest.items() if name != "artifact_id"}
