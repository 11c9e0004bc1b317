# cython: annotation_typing=False
"""What the Outbox and the Inbox share: one conversation's cards with their content, and their export."""

from __future__ import annotations

from typing import Any

import cython

from hashee_codec._errors import OpenError, ValidationError, invalid
from hashee_codec._lifecycle.card import Card
from hashee_codec._lifecycle.life import Life, Lives
from hashee_codec._sealing.codec import Codec
from hashee_codec._sealing.stored import COUNT, damaged, member, pack, unpack

if not cython.compiled:
    from hashee_codec._artifact.check import check_artifact
    from hashee_codec._artifact.checker import READING, own_id
    from hashee_codec._artifact.preview import PREVIEW_BYTES, preview_of
    from hashee_codec._json.tree import clone
    from hashee_codec._lifecycle.life import EXPIRED, LIVE, enter, known, leave, new_lives
    from hashee_codec._lifecycle.saved import life_state, restore_life
    from hashee_codec._sealing.ids import id_argument

_OPTIONAL_TEXT = (str, type(None))


class Content:
    """A card as it now stands. Nothing in `artifact` is ever edited, so revisions can share parts."""

    artifact: dict[str, Any]
    title: str | None
    summary: str | None
    forwardable: bool


class Keeper:
    codec: Codec
    lives: Lives
    kind: str

    def card(self, artifact_id: str) -> Card:
        """A copy of a card as it now stands."""
        enter(self.lives)
        try:
            life = self._known(artifact_id)
            content = cython.declare(Content, life.content)
            shown: Any = (None, None, None, None, False)
            if content is not None:
                checker = check_artifact(content.artifact, self.codec.limits, READING)
                line = preview_of(checker, content.title, content.summary, PREVIEW_BYTES)
                shown = (clone(content.artifact), content.title, content.summary, line, content.forwardable)
            return Card(life.key, life.owner, life.revision, life.expires_at, life.state != LIVE, *shown)
        finally:
            leave(self.lives)

    def live_ids(self) -> list[str]:
        """The ids of the cards that have not ended, oldest first."""
        enter(self.lives)
        try:
            return [key for key, life in self.lives.cards.items() if cython.cast(Life, life).state == LIVE]
        finally:
            leave(self.lives)

    def export(self, artifact_id: str | None = None) -> bytes:
        """The state of every card, or of one. It holds the cards in plaintext, and no key."""
        enter(self.lives)
        try:
            cards = []
            life = cython.declare(Life)
            for life in self.lives.cards.values() if artifact_id is None else [self._known(artifact_id)]:
                state = {**life_state(life), **self._more_state(life)}
                content = cython.declare(Content, life.content)
                if content is not None:
                    state.update(artifact=content.artifact, title=content.title, summary=content.summary)
                    state["forwardable"] = content.forwardable
                cards.append(state)
            ids = {"conversation_id": self.codec.conversation_id, "sender_id": self.codec.sender_id}
            own = self._own_state(artifact_id is None)
            return pack(self.kind, {**ids, **own, "cards": cards, "horizon": int(self.lives.horizon)})
        finally:
            leave(self.lives)

    # C methods.

    def _start(self, codec: Any, kind: str, window: int) -> int:
        if type(codec) is not Codec or codec.conversation_id is None:
            raise invalid("invalid_argument", "", "codec must be a Codec")
        if self.lives is not None:
            raise invalid("invalid_argument", "", "this object is initialised already")
        self.codec, self.kind = codec, kind
        self.lives = new_lives(self.codec.limits, self.codec.clock, False, window)
        return 0

    def _known(self, artifact_id: object) -> Life:
        return known(self.lives, self.codec.conversation_id, id_argument("artifact_id", artifact_id))

    def _own_state(self, whole: bool) -> dict[str, Any]:
        """What a subclass exports besides its cards."""
        return {}

    def _more_state(self, life: Life) -> dict[str, Any]:
        """What a subclass exports of a card besides its life and its Content."""
        return {}

    def _restored_content(self, life: Life, state: dict[str, Any]) -> Content | None:
        """The subclass's kind of Content with its own part of `state`, or None for an expired card."""
        return None if life.state == EXPIRED else Content.__new__(Content)

    def _load(self, data: Any) -> dict[str, Any]:
        stored = unpack(self.kind, data)
        ids = member(stored, "conversation_id", str), member(stored, "sender_id", _OPTIONAL_TEXT)
        if ids != (self.codec.conversation_id, self.codec.sender_id):
            raise OpenError("foreign_state", "this state belongs to another conversation or another sender")
        self.lives.horizon = member(stored, "horizon", COUNT)
        for state in member(stored, "cards", list):
            life = restore_life(self.lives, state, self.codec.conversation_id)
            content = life.content = self._restored_content(life, state)
            if content is not None:
                content.artifact = stored_artifact(self.codec, life, state, "artifact")
                content.title = member(state, "title", _OPTIONAL_TEXT)
                content.summary = member(state, "summary", _OPTIONAL_TEXT)
                content.forwardable = member(state, "forwardable", bool)
        return stored


def stored_artifact(codec: Codec, life: Life, state: Any, name: str) -> dict[str, Any]:
    artifact: dict[str, Any] = member(state, name, dict)
    try:
        if own_id(check_artifact(artifact, codec.limits, READING)) in (None, life.key):
            return artifact
        reason = "a card in it is stored under another card's id"
    except ValidationError as error:
        reason = f"a card in it is not valid under this Codec's limits: {error}"
    raise damaged(reason)
