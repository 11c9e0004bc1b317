# cython: annotation_typing=False
"""A reader's cards: it shows only states that their senders had."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import cython

from hashee_codec._errors import LifecycleError
from hashee_codec._json.scan import Scan
from hashee_codec._lifecycle.keeper import Content, Keeper
from hashee_codec._lifecycle.life import Life
from hashee_codec._sealing.codec import Codec
from hashee_codec._sealing.frame import Frame
from hashee_codec._sealing.message import Message

if not cython.compiled:
    from hashee_codec._artifact.change import changed
    from hashee_codec._artifact.check import check_artifact
    from hashee_codec._artifact.checker import READING, own_id
    from hashee_codec._json.tree import clone, same
    from hashee_codec._lifecycle.answers import check_answer, question_of
    from hashee_codec._lifecycle.life import enter, judge, leave, live, record, refusal
    from hashee_codec._sealing.frame import read_frame
    from hashee_codec._sealing.ids import check_own_id, count_argument, id_argument
    from hashee_codec._sealing.message import action_argument
    from hashee_codec._sealing.plaintext import plain_values

_FRAMES_REMEMBERED = 512


class Inbox(Keeper):
    """Follows the cards of one conversation. It uses the Codec's clock and limits. Threads may share one."""

    def __init__(self, codec: Codec) -> None:
        self._start(codec, "inbox", _FRAMES_REMEMBERED)

    def receive(self, data: bytes | bytearray | memoryview | str) -> dict[str, Any] | None:
        """Takes a card, update or expiry. Returns a copy of the card as it now stands, None if expired."""
        message = self.codec._open(read_frame(data, self.codec.limits))
        header = message.header
        if header.type == "artifact_response" or header.type == "push":
            raise LifecycleError(
                "wrong_type", "an Inbox takes cards, updates and expiries", header.artifact_id
            )
        now = enter(self.lives)
        try:
            life = judge(self.lives, header, now)
            if header.type == "artifact_expire":
                record(self.lives, life, header, now)
                return None
            content = self._next(life, message)
            record(self.lives, life, header, now).content = content
        finally:
            leave(self.lives)
        artifact: dict[str, Any] = clone(content.artifact)
        return artifact

    def respond(
        self,
        artifact_id: str,
        ref_action: str,
        values: Mapping[str, Any] | None = None,
        *,
        revision: int | None = None,
    ) -> Frame:
        """Checks an answer against the card as it now stands, and seals it for that revision.

        Pass the `revision` that the person was shown, and the answer is refused if the card has moved on.
        """
        limits = self.codec.limits
        artifact_id = id_argument("artifact_id", artifact_id)
        plain = clone(plain_values(Scan.__new__(Scan), values, limits))
        enter(self.lives)
        try:
            life = live(self.lives, self.codec.conversation_id, artifact_id)
            if revision is not None and count_argument("revision", revision) != life.revision:
                raise refusal("stale_response", artifact_id)
            revision = life.revision
            question = question_of(cython.cast(Content, life.content).artifact)
        finally:
            leave(self.lives)
        check_answer(question, action_argument(ref_action, limits), plain)
        return self.codec.seal_response(
            ref_artifact=artifact_id, revision=revision, ref_action=ref_action, values=plain
        )

    @staticmethod
    def restore(codec: Codec, state: bytes | str) -> Inbox:
        """An Inbox with the state that was exported for this conversation and sender."""
        inbox = Inbox(codec)
        inbox._load(state)
        return inbox

    def _next(self, life: Life | None, message: Message) -> Content:
        """The card after a frame that may follow."""
        header = message.header
        old = cython.declare(Content, None if life is None else life.content)
        content: Content = cython.declare(Content, Content.__new__(Content))
        if header.expires_at is not None:  # the frame holds all there is to know
            if life is not None and life.revision == header.revision:
                held = [old.artifact, old.title, old.summary, old.forwardable]
                if not same(held, [message.artifact, message.title, message.summary, message.forwardable]):
                    raise refusal("conflict", header.artifact_id)
            content.title, content.summary, content.forwardable = (
                message.title,
                message.summary,
                message.forwardable,
            )
        else:
            content.title, content.summary, content.forwardable = old.title, old.summary, old.forwardable
        if header.subtype is not None:
            content.artifact = message.artifact
        else:
            content.artifact = changed(old.artifact, message.change)
            checker = check_artifact(content.artifact, self.codec.limits, READING)
            check_own_id(own_id(checker), header.artifact_id)
        return content
