# cython: annotation_typing=False
"""A sender's cards: hand over each as it should now look, and get the right frame."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from datetime import timedelta
from typing import Any, Literal

import cython

from hashee_codec._errors import LifecycleError, invalid
from hashee_codec._lifecycle.keeper import Content, Keeper
from hashee_codec._lifecycle.life import Life
from hashee_codec._lifecycle.pacing import Pacer
from hashee_codec._lifecycle.sent import Sent
from hashee_codec._sealing.codec import Codec
from hashee_codec._sealing.frame import Frame
from hashee_codec._sealing.message import Message
from hashee_codec._sealing.stored import damaged, member

if not cython.compiled:
    from hashee_codec._artifact.envelope import flag_argument, text_argument
    from hashee_codec._lifecycle.life import (
        EXPIRED,
        LIVE,
        enter,
        judge_beginning,
        judge_response,
        leave,
        live,
        record,
        refusal,
        remaining,
    )
    from hashee_codec._lifecycle.pacing import (
        has_failed,
        new_pacer,
        next_frame,
        next_wait,
        owe,
        send_now,
        send_or_hold,
        settle,
    )
    from hashee_codec._lifecycle.responses import accept, new_responses
    from hashee_codec._lifecycle.sent import (
        expiry_frame,
        frame_again,
        private_copy,
        restore_sent,
        sent_state,
        successor,
        whole_frame,
    )
    from hashee_codec._sealing.codec import expiry_of
    from hashee_codec._sealing.frame import read_frame
    from hashee_codec._sealing.ids import id_argument, is_id

_IDS_REMEMBERED = 1000


class Outbox(Keeper):
    """Sends and updates cards in one conversation, and checks the answers. Threads may share one.

    It uses the Codec's clock and limits. With `compact`, an update is a JSON Patch where that is smaller.
    """

    pacer: Pacer
    used_ids: dict[str, None]
    """The latest ids that the caller chose. Under a reused id, an old card's frames would fit the new one."""

    def __init__(self, codec: Codec, *, compact: bool = False) -> None:
        compact = flag_argument("compact", compact)
        self._start(codec, "outbox", 0)
        self.pacer = new_pacer(self.codec, self.lives, compact)
        self.used_ids = {}

    def send(
        self,
        artifact: Mapping[str, Any],
        *,
        title: str | None = None,
        summary: str | None = None,
        forwardable: bool = False,
        artifact_id: str | None = None,
        ttl: float | timedelta | None = None,
        expires_at: float | None = None,
        responses: Literal["once", "many"] | None = None,
        responders: Collection[str] | None = None,
        conversation_id: str | None = None,
    ) -> Frame:
        """Begins a card. `responses` and `responders` say which answers count.

        The other options are those of `Codec.seal_artifact`.
        """
        codec = self.codec
        codec._same_conversation(conversation_id)
        card: Sent = cython.declare(Sent, Sent.__new__(Sent))
        card.title = text_argument("title", title, codec.limits)
        card.summary = text_argument("summary", summary, codec.limits)
        card.forwardable = flag_argument("forwardable", forwardable)
        card.responses = new_responses(responses, responders)
        card.artifact = private_copy(codec.limits, artifact)
        now = enter(self.lives)
        try:
            end = expiry_of(ttl, expires_at, now, codec.limits)
            card.ttl = max(int(end - now), 1)
            chosen = None if artifact_id is None else id_argument("artifact_id", artifact_id)
            return self._begin(card, chosen, end, None, now)[0]
        finally:
            leave(self.lives)

    def update(
        self, artifact_id: str, new_artifact: Mapping[str, Any], *, final: bool = False
    ) -> Frame | None:
        """The frame that turns the card into `new_artifact`, or None if nothing changed.

        The last update that a card may have needs `final=True`.
        """
        now = enter(self.lives)
        try:
            return send_now(
                self.pacer, self._known(artifact_id), new_artifact, flag_argument("final", final), now
            )
        finally:
            leave(self.lives)

    def stage(
        self, artifact_id: str, new_artifact: Mapping[str, Any], *, interval: float = 0.2
    ) -> Frame | None:
        """As `update`, for rapid changes: a state that comes too soon is held for `flush`, giving None.

        Frames are `interval` seconds apart, and further once half of the card's updates are spent. A
        later state replaces a held one. The last update is kept for `final=True`.
        """
        if type(interval) not in (int, float) or not 0 <= interval < 1e9:
            raise invalid("invalid_argument", "", "interval must be seconds, 0 or more")
        copy = private_copy(self.codec.limits, new_artifact)
        now = enter(self.lives)
        try:
            life = live(self.lives, self.codec.conversation_id, id_argument("artifact_id", artifact_id))
            return send_or_hold(self.pacer, life, copy, interval, now)
        finally:
            leave(self.lives)

    def flush(self, *, final: bool = False) -> Frame | None:
        """One frame whose turn has come, for a held state or a failed delivery; None when there is no more.

        With `final`, nothing waits for its turn, and a held state may take a card's last update.
        """
        now = enter(self.lives)
        try:
            return next_frame(self.pacer, flag_argument("final", final), now)
        finally:
            leave(self.lives)

    def next_flush(self) -> float | None:
        """Seconds until `flush` has a frame, or None if only another call can give it one."""
        now = enter(self.lives)
        try:
            wait: float | None = next_wait(self.pacer, now)
            return wait
        finally:
            leave(self.lives)

    def expire(self, artifact_id: str) -> Frame:
        """Ends a card. After `failed` or `restore`, a second call gives another."""
        now = enter(self.lives)
        try:
            life = self._known(artifact_id)
            if life.state == LIVE:
                return self._end(life, now)
            if life.state != EXPIRED or not life.unsure:
                raise refusal("ended", life.key)
            frame = frame_again(self.codec, life)
            settle(self.pacer, life)
            return frame
        finally:
            leave(self.lives)

    def failed(self, frame: Frame | bytes | str) -> None:
        """Says that a frame was not delivered, or may not have been. The card's next frame is whole."""
        header = (
            cython.cast(Frame, frame).header if type(frame) is Frame else read_frame(frame, self.codec.limits)
        )
        if header is None or (header.conversation_id, header.sender_id) != (
            self.codec.conversation_id,
            self.codec.sender_id,
        ):
            raise invalid("invalid_argument", "", "this frame is not from this Outbox")
        enter(self.lives)
        try:
            life = cython.declare(Life, self.lives.cards.get(header.artifact_id))
            if life is not None:  # else its time has passed, and there is nothing to make good
                owe(self.pacer, life, True)
        finally:
            leave(self.lives)

    def resend(self, artifact_id: str) -> Frame:
        """The whole card as it stands, or its expiry, for a reader who is behind. It spends no update."""
        enter(self.lives)
        try:
            return frame_again(self.codec, self._known(artifact_id))
        finally:
            leave(self.lives)

    def updates_left(self, artifact_id: str) -> int:
        """How many more updates the card may have, the final one included."""
        enter(self.lives)
        try:
            return remaining(self.lives, self._known(artifact_id))
        finally:
            leave(self.lives)

    def rollover(self, artifact_id: str, new_artifact: Mapping[str, Any] | None = None) -> list[Frame]:
        """Goes on in a new card with the same options, showing `new_artifact` or else the newest state.

        Returns the old card's expiry, unless it has ended already, and then the new card.
        """
        given = None if new_artifact is None else private_copy(self.codec.limits, new_artifact)
        now = enter(self.lives)
        try:
            life = self._known(artifact_id)
            card = successor(life, given)
            return self._begin(card, None, int(now) + card.ttl, life if life.state == LIVE else None, now)
        finally:
            leave(self.lives)

    def receive(self, data: bytes | bytearray | memoryview | str) -> Message:
        """Opens a response, and returns it only if it counts as an answer to one of these cards."""
        message = self.codec._open(read_frame(data, self.codec.limits))
        if message.header.type != "artifact_response":
            raise LifecycleError("wrong_type", "an Outbox takes only responses", message.header.artifact_id)
        enter(self.lives)
        try:
            life = judge_response(self.lives, message.header)
            card = cython.declare(Sent, life.content)
            accept(card.responses, card.artifact, card.staged, life.revision, message, self.codec.limits)
            card.awaited = True
            return message
        finally:
            leave(self.lives)

    @staticmethod
    def restore(codec: Codec, state: bytes | str, *, compact: bool = False) -> Outbox:
        """An Outbox with the state that was exported for this conversation and sender.

        Frames sealed before the export may not have been sent, so each card's first update is whole.
        """
        outbox = Outbox(codec, compact=compact)
        used = member(outbox._load(state), "used_ids", list)
        if not all([is_id(name) for name in used]):
            raise damaged("an id in it is not valid")
        outbox.used_ids = dict.fromkeys(used)
        return outbox

    # C methods.

    def _begin(
        self, card: Sent, artifact_id: str | None, expires_at: int, replaced: Life | None, now: float
    ) -> list[Frame]:
        """The expiry of the `replaced` card, if there is one, and then the new card's frame."""
        frame = whole_frame(self.codec, card, card.artifact, artifact_id, 0, expires_at, now)
        key = frame.header.artifact_id
        if key in self.lives.cards or key in self.used_ids:
            raise LifecycleError("id_in_use", "a card with this id has been sent; use a new id", key)
        judge_beginning(self.lives, frame.header, now, replaced is not None)
        frames = [frame] if replaced is None else [self._end(replaced, now), frame]
        life = record(self.lives, None, frame.header, now)
        life.content, card.sent_at = card, now
        settle(self.pacer, life)
        if artifact_id is not None or card.artifact.get("artifact_id") == key:
            self.used_ids[key] = None
            if len(self.used_ids) > _IDS_REMEMBERED:
                del self.used_ids[next(iter(self.used_ids))]
        return frames

    def _end(self, life: Life, now: float) -> Frame:
        frame = expiry_frame(self.codec, life, life.revision + 1)
        record(self.lives, life, frame.header, now)
        settle(self.pacer, life)
        return frame

    def _own_state(self, whole: bool) -> dict[str, Any]:
        return {"used_ids": list(self.used_ids) if whole else []}

    def _more_state(self, life: Life) -> dict[str, Any]:
        state = {} if life.content is None else sent_state(life.content)
        return {**state, "failed": has_failed(self.pacer, life)}

    def _restored_content(self, life: Life, state: dict[str, Any]) -> Content | None:
        if life.owner != self.codec.sender_id or "\t" in life.key or life.revision > 1 << 30:
            raise damaged("it holds a card that this sender did not send")
        card: Sent | None = cython.declare(
            Sent, None if life.state == EXPIRED else restore_sent(self.codec, life, state)
        )
        life.unsure = True
        if member(state, "failed", bool) or (card is not None and card.staged is not None):
            owe(self.pacer, life, state["failed"])
        return card
