# cython: annotation_typing=False
"""The Codec: check, write, preview, seal and frame in one call, and the same backwards."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from datetime import timedelta
from typing import TYPE_CHECKING, Any

import cython
from cython.cimports.libc.math import ceil

from hashee_codec._artifact.checker import Checker
from hashee_codec._errors import OpenError, invalid, over_limit
from hashee_codec._limits import Clock, Limits
from hashee_codec._sealing.frame import Frame
from hashee_codec._sealing.header import Header
from hashee_codec._sealing.key import Key
from hashee_codec._sealing.message import Message, shown_argument
from hashee_codec._sealing.sealer import FrameKey, Sealer

if TYPE_CHECKING:
    from hashee_codec._sealing.identity import PublicIdentity

if not cython.compiled:
    from hashee_codec._artifact.check import check_rules, write_artifact
    from hashee_codec._artifact.checker import READING, WRITING, own_id
    from hashee_codec._artifact.envelope import flag_argument, text_argument, write_envelope
    from hashee_codec._artifact.oneline import harmless_line
    from hashee_codec._artifact.preview import PREVIEW_BYTES, preview_of
    from hashee_codec._json.write import canonical_own
    from hashee_codec._limits import clock_of, limits_of, read_clock
    from hashee_codec._sealing.frame import decrypt, padded, read_frame, seal_frame
    from hashee_codec._sealing.header import new_header
    from hashee_codec._sealing.ids import check_own_id, count_argument, id_argument, is_id
    from hashee_codec._sealing.key import named_key
    from hashee_codec._sealing.message import action_argument, read_message
    from hashee_codec._sealing.plaintext import (
        change_plaintext,
        is_whole_artifact,
        write_change,
        write_response,
    )
    from hashee_codec._sealing.sealer import derive

Data = bytes | bytearray | memoryview | str

MAX_PUSH_BYTES = 3000


class Codec:
    """Seals and opens the frames of one conversation. Threads may share one.

    `sender_id` comes from the identity with a signed sealer, and may be left out to open frames only.
    Each `seal_` call also takes `conversation_id`, as the vendor's calls do; it must be this one.
    """

    conversation_id: str
    sender_id: str | None
    limits: Limits
    sealer: Any
    clock: Any
    fixed_key: FrameKey | None
    """A shared Key gives the same answer for every frame, so it is asked once."""
    sequence: int

    def __cinit__(self) -> None:
        self.limits = limits_of(None)  # C code reads these, even in a Codec that __init__ never saw

    def __init__(
        self,
        sealer: Sealer,
        *,
        conversation_id: str,
        sender_id: str | None = None,
        clock: Clock | None = None,
        limits: Limits | None = None,
    ) -> None:
        self.conversation_id = id_argument("conversation_id", conversation_id)
        self.sender_id = None if sender_id is None else id_argument("sender_id", sender_id)
        self.limits = limits_of(limits)
        self.clock = clock_of(clock)
        self.sealer, self.fixed_key = sealer, None
        if type(sealer) is Key:
            self.fixed_key = derive(cython.cast(Key, sealer).secret, self.conversation_id)
        elif isinstance(sealer, type) or not (
            hasattr(sealer, "sealing_key") and hasattr(sealer, "opening_key")
        ):
            raise invalid(
                "invalid_argument", "", "sealer must be a Key, Recipients, a Group or another Sealer"
            )
        elif self.sender_id is not None and getattr(sealer, "sender_id", None) not in (None, self.sender_id):
            raise invalid("invalid_argument", "", "sender_id differs from the id of the sealer's identity")
        elif hasattr(sealer, "bind"):
            own = sealer.bind(self.conversation_id)
            if own is not None and self.sender_id not in (None, own):
                raise invalid(
                    "invalid_argument", "", "sender_id differs from the id of the sealer's identity"
                )
            self.sender_id = self.sender_id if own is None else id_argument("sender_id", own)

    def seal_artifact(
        self,
        artifact: Mapping[str, Any],
        *,
        title: str | None = None,
        summary: str | None = None,
        forwardable: bool = False,
        artifact_id: str | None = None,
        ttl: float | timedelta | None = None,
        expires_at: float | None = None,
        conversation_id: str | None = None,
    ) -> Frame:
        """Seals a new card. It lives `ttl` seconds, or until `expires_at`, or else 30 days at most."""
        self._same_conversation(conversation_id)
        now = read_clock(self.clock)
        header = self._header(
            "artifact", None if artifact_id is None else id_argument("artifact_id", artifact_id), 0
        )
        header.expires_at = expiry_of(ttl, expires_at, now, self.limits)
        title = text_argument("title", title, self.limits)
        summary = text_argument("summary", summary, self.limits)
        checker = check_rules(artifact, self.limits, WRITING)
        return self._seal_card(
            header, checker, title, summary, flag_argument("forwardable", forwardable), now
        )

    def seal_update(
        self,
        *,
        ref_artifact: str,
        revision: int | None = None,
        based_on_revision: int | None = None,
        updates: Mapping[str, Mapping[str, Any]] | None = None,
        artifact: Mapping[str, Any] | None = None,
        patch: Sequence[Mapping[str, Any]] | None = None,
        conversation_id: str | None = None,
    ) -> Frame:
        """Seals a change, given as one of the three members that `diff` returns.

        `revision` is one above `based_on_revision` unless given. A `patch` needs `based_on_revision`.
        """
        self._same_conversation(conversation_id)
        if (updates is not None) + (artifact is not None) + (patch is not None) != 1:
            raise invalid("invalid_argument", "", "pass exactly one of updates, artifact and patch")
        base = -1 if based_on_revision is None else count_argument("based_on_revision", based_on_revision)
        if base < 0 and patch is not None:
            raise invalid("invalid_argument", "", "a patch needs based_on_revision")
        number = count_argument("revision", base + 1 if revision is None and base >= 0 else revision)
        if number <= max(base, 0):
            raise invalid("invalid_argument", "", "revision must be above 0 and above based_on_revision")
        header = self._header("artifact_update", id_argument("ref_artifact", ref_artifact), number)
        header.based_on_revision = based_on_revision

        kind = "updates" if updates is not None else "artifact" if artifact is not None else "patch"
        value: Any = updates if updates is not None else artifact if artifact is not None else patch
        if kind == "artifact" and is_whole_artifact(value):
            return self._seal_card(header, check_rules(value, self.limits, WRITING), None, None, False, 0)
        return self._seal_change(header, kind, write_change(kind, value, self.limits))

    def seal_response(
        self,
        *,
        ref_artifact: str,
        ref_action: str,
        revision: int = 0,
        values: Mapping[str, Any] | None = None,
        shown: str | None = None,
        conversation_id: str | None = None,
    ) -> Frame:
        """Seals a person's answer to the `revision` of a card that they were shown."""
        self._same_conversation(conversation_id)
        header = self._header(
            "artifact_response",
            id_argument("ref_artifact", ref_artifact),
            count_argument("revision", revision),
        )
        action = action_argument(ref_action, self.limits)
        microseconds = cython.cast(cython.longlong, min(read_clock(self.clock) * 1e6, 9e15))
        sequence = self.sequence = max(microseconds, self.sequence + 1)
        plaintext = write_response(action, sequence, shown_argument(shown), values, self.limits)
        return self._seal(header, padded(plaintext), 0)

    def seal_expiry(self, *, ref_artifact: str, revision: int, conversation_id: str | None = None) -> Frame:
        """Seals the end of a card. `revision` is above the card's current one."""
        self._same_conversation(conversation_id)
        if not count_argument("revision", revision):
            raise invalid("invalid_argument", "", "revision must be above 0")
        return self._seal(
            self._header("artifact_expire", id_argument("ref_artifact", ref_artifact), revision), b"{}", 0
        )

    def seal_push(
        self, frame: Frame, *, preview: str | None = None, to: PublicIdentity | None = None
    ) -> bytes:
        """A notification of `frame` under 3 KB, with its preview and ids readable only through `open`.

        `preview` takes the place of the frame's own, which only a whole card has. With `Recipients`,
        `to` names the one device that it is for; other sealers' notifications open on every device.
        """
        if not isinstance(frame, Frame):
            raise invalid("invalid_argument", "", "frame must be a Frame")
        about = cython.cast(Frame, frame).header
        self._same_conversation(about.conversation_id)
        text = (
            cython.cast(Frame, frame).preview
            if preview is None
            else text_argument("preview", preview, self.limits)
        )
        if text is None:
            raise invalid("invalid_argument", "", "this frame has no preview; pass one as preview=")
        header = self._header("push", "", 0)
        content = {
            "artifact_id": about.artifact_id,
            "conversation_id": self.conversation_id,
            "preview": harmless_line(text),
            "revision": about.revision,
            "sender_id": self.sender_id,
        }
        sealer = self.sealer.only(to) if to is not None and hasattr(self.sealer, "only") else self.sealer
        key = self.fixed_key or _frame_key(sealer.sealing_key(self.conversation_id, self.sender_id))
        data = seal_frame(header, key, padded(canonical_own(content)), 0, self.limits.max_frame_bytes).data
        if len(data) > MAX_PUSH_BYTES:
            advice = "seal one for each device with to=" if header.wraps else "use shorter ids"
            raise over_limit("too_large", "", "the notification", len(data), MAX_PUSH_BYTES, "bytes", advice)
        return data

    def open(self, data: Data) -> Message:
        """Authenticates, decrypts and checks a frame or a notification of this conversation."""
        return self._open(read_frame(data, self.limits))

    def __repr__(self) -> str:
        return f"<Codec for {self.conversation_id!r} as {self.sender_id!r}>"

    def _seal_whole(
        self,
        card: Any,
        artifact_id: str | None,
        revision: int,
        expires_at: int,
        title: str | None,
        summary: str | None,
        forwardable: bool,
        now: float,
    ) -> Frame:
        header = self._header("artifact_update" if revision else "artifact", artifact_id, revision)
        header.expires_at = expires_at
        checker = check_rules(card.artifact, self.limits, READING)
        return self._seal_card(header, checker, title, summary, forwardable, now)

    def _seal_step(self, artifact_id: str, revision: int, change: dict[str, Any]) -> Frame:
        header = self._header("artifact_update", artifact_id, revision)
        header.based_on_revision = revision - 1
        return self._seal(header, canonical_own(change), 0)

    def _seal_end(self, artifact_id: str, revision: int, expires_at: int) -> Frame:
        header = self._header("artifact_expire", artifact_id, revision)
        header.expires_at = expires_at
        return self._seal(header, b"{}", 0)

    # The steps below are C methods, shared with the lifecycle classes.

    def _header(self, type: str, artifact_id: str | None, revision: int) -> Header:
        if self.sender_id is None:
            raise invalid("invalid_argument", "", "this Codec has no sender_id, so it can only open frames")
        return new_header(type, self.conversation_id, self.sender_id, artifact_id, revision)

    def _same_conversation(self, conversation_id: object) -> int:
        if (
            conversation_id is not None
            and id_argument("conversation_id", conversation_id) != self.conversation_id
        ):
            raise invalid("wrong_conversation", "", "conversation_id is not this Codec's conversation")
        return 0

    def _seal_card(
        self,
        header: Header,
        checker: Checker,
        title: str | None,
        summary: str | None,
        forwardable: bool,
        now: float,
    ) -> Frame:
        """Seals an artifact that has passed `check_rules`, with no Python code run since."""
        plaintext = write_artifact(checker)
        inner_id = own_id(checker)
        if inner_id is not None:
            if header.artifact_id is not None:
                check_own_id(inner_id, header.artifact_id)
            if not is_id(inner_id):
                raise invalid(
                    "invalid_id", "/artifact_id", "an id has at most 255 bytes, and no control character"
                )
            header.artifact_id = inner_id
        header.subtype = checker.subtype
        if header.expires_at is not None:
            header.forwardable = forwardable
        preview = preview_of(checker, title, summary, PREVIEW_BYTES)
        plaintext = write_envelope(plaintext, title, summary, forwardable, preview, self.limits)
        frame = self._seal(header, plaintext, now)
        frame.preview = preview
        return frame

    def _seal_change(self, header: Header, kind: str, written: bytes) -> Frame:
        return self._seal(header, change_plaintext(kind, written), 0)

    def _seal(self, header: Header, plaintext: bytes, now: float) -> Frame:
        """`now` is needed only where the header has no artifact id yet."""
        key = self.fixed_key
        if key is None:
            key = _frame_key(self.sealer.sealing_key(self.conversation_id, self.sender_id))
        return seal_frame(header, key, plaintext, now, self.limits.max_frame_bytes)

    def _open(self, header: Header) -> Message:
        if header.type == "push":
            header.conversation_id = self.conversation_id
        elif header.conversation_id != self.conversation_id:
            raise OpenError("wrong_conversation", "this frame belongs to another conversation")
        elif header.type == "group_grant":
            raise OpenError("wrong_type", "this frame grants a group's key; pass it to Group.accept")
        if self.fixed_key is not None:
            key = named_key(self.fixed_key, header)
        else:
            key = _frame_key(self.sealer.opening_key(header))
        return read_message(header, decrypt(header, key), self.limits)


def inspect(data: Data, *, limits: Limits | None = None) -> Header:
    """A frame's clear header. It needs no key, and so nothing in it is authenticated."""
    return read_frame(data, limits_of(limits))


@cython.cfunc
def _frame_key(key: Any) -> Any:
    if type(key) is not FrameKey or key.key_id is None:
        raise invalid("invalid_argument", "", "the sealer must return a FrameKey")
    return key


def expiry_of(ttl: Any, expires_at: Any, now: float, limits: Limits) -> Any:
    """When a new card ends, in whole seconds."""
    end = cython.declare(cython.double, now + min(limits.max_lifetime, 30 * 86_400))
    if ttl is not None or expires_at is not None:
        if ttl is not None and expires_at is not None:
            raise invalid("invalid_argument", "", "pass ttl or expires_at, not both")
        given = ttl.total_seconds() if type(ttl) is timedelta else expires_at if ttl is None else ttl
        valid = type(given) in (int, float) and 0 < given < 1e11
        end = (given + (0 if ttl is None else now)) if valid else now
        if end <= now:
            message = "ttl must be seconds above 0 or a timedelta, or expires_at Unix seconds to come"
            raise invalid("invalid_argument", "", message)
    return cython.cast(cython.longlong, ceil(end))
