"""A card as its sender holds it, and the choice of the frame that brings readers to its next state."""

from __future__ import annotations

from typing import Any

import cython

from hashee_codec._artifact.checker import Checker
from hashee_codec._errors import LifecycleError, invalid
from hashee_codec._lifecycle.keeper import Content
from hashee_codec._lifecycle.life import Life, Lives
from hashee_codec._lifecycle.responses import Responses
from hashee_codec._sealing.codec import Codec
from hashee_codec._sealing.frame import Frame
from hashee_codec._sealing.header import Header

if not cython.compiled:
    from hashee_codec._artifact.change import change_kind, changed, compacted, is_whole, make_change
    from hashee_codec._artifact.check import check_artifact, check_rules, write_artifact
    from hashee_codec._artifact.checker import READING, WRITING, own_id
    from hashee_codec._json.scan import most_bytes
    from hashee_codec._json.tree import clone
    from hashee_codec._json.write import canonical_own
    from hashee_codec._lifecycle.life import EXPIRED, judge, record
    from hashee_codec._lifecycle.responses import supersede


class Sent(Content):
    responses: Responses
    ttl: cython.longlong
    most_bytes: cython.Py_ssize_t
    """An upper bound on the artifact's size, which spares most updates from writing it; 0 if not known."""
    unsure: cython.bint
    """Readers may not hold the current revision, so the next frame must be whole."""
    staged: dict[str, Any] | None
    """The newest state, where it is waiting for its turn."""
    sent_at: cython.double
    interval: cython.double
    awaited: cython.bint
    """Someone has answered since the last frame, and is watching for the next."""


def private_copy(codec: Codec, artifact: Any) -> dict[str, Any]:
    """A checked copy of a caller's artifact."""
    copy: dict[str, Any] = clone(check_artifact(artifact, codec.limits, WRITING).artifact)
    return copy


def whole_frame(
    codec: Codec,
    card: Sent,
    artifact: dict[str, Any],
    artifact_id: Any,
    revision: cython.longlong,
    expires_at: cython.longlong,
    now: cython.double,
) -> Frame:
    """A frame with all there is to know of a card, which even a reader who has seen nothing can take."""
    header: Header = codec._header("artifact_update" if revision else "artifact", artifact_id, revision)
    header.expires_at = expires_at
    checker: Checker = check_rules(artifact, codec.limits, READING)
    return codec._seal_card(header, checker, card.title, card.summary, card.forwardable, now)


def expiry_frame(codec: Codec, life: Life, revision: cython.longlong) -> Frame:
    header: Header = codec._header("artifact_expire", life.key, revision)
    header.expires_at = life.expires_at
    return codec._seal(header, b"{}", 0)


def frame_again(codec: Codec, life: Life) -> Frame:
    """A new frame that says where the card stands. It spends no update."""
    if life.state == EXPIRED:
        return expiry_frame(codec, life, life.revision)
    card: Sent = life.content
    return whole_frame(codec, card, card.artifact, life.key, life.revision, life.expires_at, 0)


def send_update(
    codec: Codec,
    lives: Lives,
    life: Life,
    artifact: Any,
    compact: cython.bint,
    final: cython.bint,
    now: cython.double,
) -> Frame | None:
    """Seals and records the step to `artifact`, or returns None if readers have it already."""
    card: Sent = life.content
    checker: Checker = check_rules(artifact, codec.limits, WRITING)
    change: dict[str, Any] = make_change(card.artifact, checker.artifact)
    frame: Frame | None = None
    if change:
        if life.updates + 1 == codec.limits.max_updates and not final:
            reason = (
                "only the last update is left: pass final=True to end the card with it, or call rollover()"
            )
            raise LifecycleError("last_update", reason, life.key)
        frame = _advance(codec, lives, life, change, most_bytes(checker), compact, now)
    elif card.unsure:
        frame = frame_again(codec, life)
    if frame is not None:
        card.sent_at, card.unsure, card.awaited = now, False, False
    card.staged = None
    return frame


@cython.cfunc
def _advance(
    codec: Codec,
    lives: Lives,
    life: Life,
    change: dict[str, Any],
    most: cython.Py_ssize_t,
    compact: cython.bint,
    now: cython.double,
) -> Frame:
    card: Sent = life.content
    new: dict[str, Any] = changed(card.artifact, change)
    if compact and not card.unsure:
        change = compacted(change, card.artifact, new)
    if card.unsure or is_whole(change):
        frame: Frame = whole_frame(codec, card, new, life.key, life.revision + 1, life.expires_at, 0)
    else:
        kind: str = change_kind(change)
        written: bytes = canonical_own(change[kind])
        if card.most_bytes:  # a card grows by no more than the change that is sent
            most = min(most, card.most_bytes + len(written))
        if most > codec.limits.max_artifact_bytes:
            most = len(write_artifact(check_rules(new, codec.limits, READING)))
        if kind == "patch" and new.get("artifact_id") != card.artifact.get("artifact_id"):
            if own_id(check_rules(new, codec.limits, READING)) not in (None, life.key):
                raise invalid(
                    "id_mismatch", "/artifact_id", "this differs from the id that the card is sent under"
                )
        header: Header = codec._header("artifact_update", life.key, life.revision + 1)
        header.based_on_revision = life.revision
        frame = codec._seal_change(header, kind, written)
    judge(lives, frame.header, now)
    supersede(card.responses, card.artifact, life.revision)
    record(lives, life, frame.header, now)
    card.artifact, card.most_bytes = new, most
    return frame
