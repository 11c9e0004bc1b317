# cython: annotation_typing=False
"""A sender's cards: hand over each as it should now look, and get the right frame."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from math import inf
from typing import Any, Literal

import cython

from hashee_codec._errors import LifecycleError, invalid
from hashee_codec._lifecycle.keeper import Content, Keeper
from hashee_codec._lifecycle.life import Life
from hashee_codec._lifecycle.sent import Sent
from hashee_codec._sealing.codec import Codec
from hashee_codec._sealing.frame import Frame
from hashee_codec._sealing.message import Message
from hashee_codec._sealing.stored import COUNT

if not cython.compiled:
    from hashee_codec._artifact.envelope import flag_argument, text_argument
    from hashee_codec._lifecycle.answers import question_of
    from hashee_codec._lifecycle.life import (
        EXPIRED,
        LIVE,
        enter,
        judge,
        judge_response,
        leave,
        live,
        record,
        refusal,
    )
    from hashee_codec._lifecycle.responses import accept, new_responses, responses_state, restore_responses
    from hashee_codec._lifecycle.sent import expiry_frame, frame_again, private_copy, send_update, whole_frame
    from hashee_codec._sealing.codec import expiry_of
    from hashee_codec._sealing.frame import read_frame
    from hashee_codec._sealing.ids import id_argument
    from hashee_codec._sealing.stored import damaged, member


class Outbox(Keeper):
    """Sends and updates cards in one conversation, and checks the answers. Threads may share one.

    It uses the Codec's clock and limits. With `compact`, an update is a JSON Patch where that is smaller.
    """

    compact: bool
    waiting: dict[str, None]
    """The ids of the cards that `flush` owes a frame: for a staged state, or for a failed delivery."""

    def __init__(self, codec: Codec, *, compact: bool = False) -> None:
        self._start(codec, "outbox", 0)
        self.compact = flag_argument("compact", compact)
        self.waiting = {}

    def send(
        self,
        artifact: Mapping[str, Any],
        *,
        title: str | None = None,
        summary: str | None = None,
        forwardable: bool = False,
        artifact_id: str | None = None,
        ttl: float | None = None,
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
        card.artifact = private_copy(codec, artifact)
        now = enter(self.lives)
        try:
            end = expiry_of(ttl, expires_at, now)
            card.ttl = max(int(end - now), 1)
            frame = self._first_frame(
                card, None if artifact_id is None else id_argument("artifact_id", artifact_id), end, now
            )
            self._begin(card, frame, now)
            return frame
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
            return self._update(self._known(artifact_id), new_artifact, flag_argument("final", final), now)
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
        copy = private_copy(self.codec, new_artifact)
        now = enter(self.lives)
        try:
            life = self._live(artifact_id)
            card = cython.declare(Sent, life.content)
            card.interval = interval
            if self._turn(life) <= now and life.updates + 1 < self.codec.limits.max_updates:
                return self._update(life, copy, False, now)
            card.staged = copy
            self.waiting[life.key] = None
            return None
        finally:
            leave(self.lives)

    def flush(self, *, final: bool = False) -> Frame | None:
        """One frame whose turn has come, for a held state or a failed delivery; None when there is no more.

        With `final`, nothing waits for its turn, and a held state may take a card's last update.
        """
        forced = flag_argument("final", final)
        now = enter(self.lives)
        try:
            for life in self._waiting():
                if forced or self._turn(life) <= now:
                    frame = self._send_waiting(life, forced, now)
                    if frame is not None:
                        return frame
            return None
        finally:
            leave(self.lives)

    def next_flush(self) -> float | None:
        """Seconds until `flush` has a frame, or None if only another call can give it one."""
        now = enter(self.lives)
        try:
            turn = min([self._turn(life) for life in self._waiting()], default=inf)
            return None if turn == inf else float(max(turn - now, 0.0))
        finally:
            leave(self.lives)

    def expire(self, artifact_id: str) -> Frame:
        """Ends a card. If that frame has `failed`, this gives another."""
        now = enter(self.lives)
        try:
            life = self._known(artifact_id)
            if life.state == EXPIRED and life.key in self.waiting:
                frame = frame_again(self.codec, life)
            else:
                frame = expiry_frame(self.codec, life, life.revision + 1)
                record(self.lives, judge(self.lives, frame.header, now), frame.header, now)
            self.waiting.pop(life.key, None)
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
                self.waiting[life.key] = None
                if life.content is not None:
                    cython.cast(Sent, life.content).unsure = True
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
            life = self._known(artifact_id)
            return self.codec.limits.max_updates - life.updates if life.state == LIVE else 0
        finally:
            leave(self.lives)

    def rollover(self, artifact_id: str, new_artifact: Mapping[str, Any] | None = None) -> list[Frame]:
        """Goes on in a new card with the same options, showing `new_artifact` or else the newest state.

        Returns the old card's expiry, unless it has ended already, and then the new card.
        """
        card: Sent = cython.declare(Sent, Sent.__new__(Sent))
        given = None if new_artifact is None else private_copy(self.codec, new_artifact)
        now = enter(self.lives)
        try:
            life = self._known(artifact_id)
            old = cython.declare(Sent, life.content)
            if old is None:
                raise refusal("ended", life.key)
            card.artifact = dict(given or old.staged or old.artifact)
            if card.artifact.get("artifact_id") == life.key:
                del card.artifact["artifact_id"]
            card.title, card.summary, card.forwardable, card.ttl = (
                old.title,
                old.summary,
                old.forwardable,
                old.ttl,
            )
            card.responses = new_responses(old.responses.policy, old.responses.responders)
            frames = [self._first_frame(card, None, int(now) + card.ttl, now)]
            if life.state == LIVE:
                frames.insert(0, expiry_frame(self.codec, life, life.revision + 1))
                record(self.lives, life, cython.cast(Frame, frames[0]).header, now)
                self.waiting.pop(life.key, None)
            self._begin(card, frames[-1], now)
            return frames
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
            accept(card.responses, card.artifact, life.revision, message, self.codec.limits.max_responders)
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
        outbox._load(state)
        return outbox

    # C methods.

    def _live(self, artifact_id: object) -> Life:
        return live(self.lives, self.codec.conversation_id, id_argument("artifact_id", artifact_id))

    def _first_frame(self, card: Sent, artifact_id: str | None, expires_at: int, now: float) -> Frame:
        frame = whole_frame(self.codec, card, card.artifact, artifact_id, 0, expires_at, now)
        if frame.header.artifact_id in self.lives.cards:
            raise LifecycleError(
                "id_in_use",
                "a card with this id has been sent; update it, or use a new id",
                frame.artifact_id,
            )
        return frame

    def _begin(self, card: Sent, frame: Frame, now: float) -> int:
        record(self.lives, judge(self.lives, frame.header, now), frame.header, now).content = card
        card.sent_at = now
        return 0

    def _update(self, life: Life, artifact: Any, final: bool, now: float) -> Frame | None:
        # A spent card passes only to have its last frame made good; `judge` refuses any change to it.
        if life.state != LIVE and not (life.content is not None and cython.cast(Sent, life.content).unsure):
            raise refusal("ended", life.key)
        frame = send_update(self.codec, self.lives, life, artifact, self.compact, final, now)
        if self.waiting:
            self.waiting.pop(life.key, None)
        return frame

    def _turn(self, life: Life) -> float:
        """When the card's next paced frame may go."""
        card: Sent | None = cython.declare(Sent, life.content)
        if card is None:
            return 0
        left = self.codec.limits.max_updates - life.updates
        if life.state == LIVE and left <= 1 and not card.unsure:
            return inf
        # The wait grows as updates run out, so that a long job goes on moving rather than stopping early.
        stretch = (
            1.0
            if card.awaited or card.unsure
            else max(0.5 * self.codec.limits.max_updates / max(left, 1), 1.0)
        )
        return card.sent_at + card.interval * stretch * stretch

    def _send_waiting(self, life: Life, final: bool, now: float) -> Frame | None:
        card = cython.declare(Sent, life.content)
        if card is None:
            expiry = frame_again(self.codec, life)
            del self.waiting[life.key]
            return expiry
        staged = card.staged
        if staged is not None and (final or life.updates + 1 < self.codec.limits.max_updates):
            return self._update(life, staged, final, now)
        frame = self._update(life, card.artifact, False, now)
        if staged is not None:  # it goes on waiting for the last update
            card.staged = staged
            self.waiting[life.key] = None
        return frame

    def _waiting(self) -> list[Life]:
        self.waiting = {key: None for key in self.waiting if key in self.lives.cards}
        return [self.lives.cards[key] for key in self.waiting]

    def _more_state(self, life: Life) -> dict[str, Any]:
        state: dict[str, Any] = {"waiting": life.key in self.waiting}
        card = cython.declare(Sent, life.content)
        if card is not None:
            state.update(responses=responses_state(card.responses), ttl=card.ttl, staged=card.staged)
            state.update(sent_at=card.sent_at, interval=card.interval)
        return state

    def _restored_content(self, life: Life, state: dict[str, Any]) -> Content | None:
        if life.owner != self.codec.sender_id or "\t" in life.key or life.revision > 1 << 30:
            raise damaged("it holds a card that this sender did not send")
        if member(state, "waiting", bool):
            self.waiting[life.key] = None
        if life.state == EXPIRED:
            return None
        card: Sent = cython.declare(Sent, Sent.__new__(Sent))
        card.responses = restore_responses(member(state, "responses", dict))
        for run in card.responses.past:
            if run["question"] is not None:
                run["question"] = question_of(self._stored_artifact(run, "question"))
        card.staged = None if state.get("staged") is None else self._stored_artifact(state, "staged")
        card.sent_at, card.interval = (
            member(state, "sent_at", (int, float)),
            member(state, "interval", (int, float)),
        )
        card.ttl, card.unsure = min(member(state, "ttl", COUNT), 1 << 40), True
        return card
