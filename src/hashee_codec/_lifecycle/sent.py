"""A card as its sender holds it, and the choice of the frame that brings readers to its next state."""

from __future__ import annotations

from typing import Any

import cython

from hashee_codec._artifact.checker import Checker
from hashee_codec._errors import LifecycleError
from hashee_codec._lifecycle.keeper import Content
from hashee_codec._lifecycle.life import Life, Lives
from hashee_codec._lifecycle.responses import Responses
from hashee_codec._limits import Limits
from hashee_codec._sealing.codec import Codec
from hashee_codec._sealing.frame import Frame
from hashee_codec._sealing.header import Header
from hashee_codec._sealing.stored import COUNT, damaged, member

if not cython.compiled:
    from hashee_codec._artifact.change import change_kind, changed, compacted, is_whole, make_change
    from hashee_codec._artifact.check import check_artifact, check_rules, write_artifact
    from hashee_codec._artifact.checker import READING, WRITING
    from hashee_codec._json.scan import most_bytes
    from hashee_codec._json.tree import clone
    from hashee_codec._json.write import canonical_own
    from hashee_codec._lifecycle.answers import question_of
    from hashee_codec._lifecycle.keeper import stored_artifact
    from hashee_codec._lifecycle.life import EXPIRED, LIVE, record, refusal, remaining
    from hashee_codec._lifecycle.responses import new_responses, responses_state, restore_responses, supersede
    from hashee_codec._sealing.ids import check_own_id


class Sent(Content):
    responses: Responses
    ttl: cython.longlong
    most_bytes: cython.Py_ssize_t
    """An upper bound on the artifact's size, which spares most updates from writing it; 0 if not known."""
    whole_bytes: cython.Py_ssize_t
    """The size of an earlier whole frame, which bounds what the title and the sealer add; 0 if not known."""
    staged: dict[str, Any] | None
    """The newest state, where it is waiting for its turn."""
    sent_at: cython.double
    interval: cython.double
    awaited: cython.bint
    """Someone has answered since the last frame, and is watching for the next."""


def private_copy(limits: Limits, artifact: Any) -> dict[str, Any]:
    """A checked copy of a caller's artifact."""
    copy: dict[str, Any] = clone(check_artifact(artifact, limits, WRITING).artifact)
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
    frame: Frame = codec._seal_card(header, checker, card.title, card.summary, card.forwardable, now)
    card.whole_bytes = len(frame.data)
    return frame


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


def check_sendable(codec: Codec, life: Life, artifact: dict[str, Any], most: cython.Py_ssize_t) -> cython.int:
    """Raises unless a checked state of at most `most` bytes could go in a whole frame, as a resend must."""
    card: Sent = life.content
    if "payload" in artifact:
        check_own_id(artifact.get("artifact_id"), life.key)
    # Base64 adds a third. The margin is for a longer preview and header.
    if not card.whole_bytes or card.whole_bytes + most * 4 // 3 + 2048 > codec.limits.max_frame_bytes:
        whole_frame(codec, card, artifact, life.key, life.revision + 1, life.expires_at, 0)
    return 0


def successor(life: Life, artifact: dict[str, Any] | None) -> Sent:
    """A new card with the options of this one, and `artifact` or else its newest state."""
    old: Sent | None = life.content
    if old is None:
        raise refusal("ended", life.key)
    card: Sent = Sent.__new__(Sent)
    card.artifact = dict(artifact or old.staged or old.artifact)
    if card.artifact.get("artifact_id") == life.key:
        del card.artifact["artifact_id"]
    card.title, card.summary, card.forwardable, card.ttl = old.title, old.summary, old.forwardable, old.ttl
    card.responses = new_responses(old.responses.policy, old.responses.responders)
    return card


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
    # A spent card passes only to have its last frame made good.
    if life.state != LIVE and (life.state == EXPIRED or not life.unsure):
        raise refusal("ended", life.key)
    card: Sent = life.content
    checker: Checker = check_rules(artifact, codec.limits, WRITING)
    change: dict[str, Any] = make_change(card.artifact, checker.artifact)
    frame: Frame | None = None
    if change:
        if life.state != LIVE:
            raise refusal("ended", life.key)
        if not final and remaining(lives, life) == 1:
            reason = (
                "only the last update is left: pass final=True to end the card with it, or call rollover()"
            )
            raise LifecycleError("last_update", reason, life.key)
        frame = _advance(codec, lives, life, change, most_bytes(checker), compact, now)
    elif life.unsure:
        frame = frame_again(codec, life)
    if frame is not None:
        card.sent_at, card.awaited = now, False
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
    if compact and not life.unsure:
        change = compacted(change, card.artifact, new)
    if life.unsure or is_whole(change):
        frame: Frame = whole_frame(codec, card, new, life.key, life.revision + 1, life.expires_at, 0)
    else:
        kind: str = change_kind(change)
        written: bytes = canonical_own(change[kind])
        if card.most_bytes:  # a card grows by no more than the change that is sent
            most = min(most, card.most_bytes + len(written))
        if most > codec.limits.max_artifact_bytes:
            most = len(write_artifact(check_rules(new, codec.limits, READING)))
        check_sendable(codec, life, new, most)
        header: Header = codec._header("artifact_update", life.key, life.revision + 1)
        header.based_on_revision = life.revision
        frame = codec._seal_change(header, kind, written)
    supersede(card.responses, card.artifact, life.revision)
    record(lives, life, frame.header, now)
    card.artifact, card.most_bytes = new, most
    return frame


def sent_state(card: Sent) -> dict[str, Any]:
    """What is exported of a card besides its Content."""
    return {
        "responses": responses_state(card.responses),
        "ttl": card.ttl,
        "staged": card.staged,
        "sent_at": card.sent_at,
        "interval": card.interval,
        "awaited": card.awaited,
    }


def restore_sent(codec: Codec, life: Life, state: dict[str, Any]) -> Sent:
    card: Sent = Sent.__new__(Sent)
    card.responses = restore_responses(member(state, "responses", dict))
    for run in card.responses.past:
        if run["question"] is not None:
            run["question"] = question_of(stored_artifact(codec, life, run, "question"))
    card.staged = None if state.get("staged") is None else stored_artifact(codec, life, state, "staged")
    card.ttl, card.awaited = member(state, "ttl", COUNT), member(state, "awaited", bool)
    card.sent_at = member(state, "sent_at", (int, float))
    card.interval = member(state, "interval", (int, float))
    if not 0 < card.ttl < 1e12 or not 0 <= card.interval < 1e9 or (card.staged and life.state != LIVE):
        raise damaged("a card's timing is not valid")
    return card
