"""The Codec: check, write, preview, seal and frame in one call, and the same backwards."""

cimport cython
from cpython.time cimport time as system_time
from libc.math cimport ceil

from hashee_codec._artifact.card cimport Checked, envelope, flag_argument, new_check, text_argument
from hashee_codec._artifact.check cimport WRITING
from hashee_codec._artifact.oneline cimport harmless_line
from hashee_codec._json.capi cimport is_text
from hashee_codec._json.reader cimport private_copy
from hashee_codec._json.writer cimport canonical
from hashee_codec._limits cimport Limits, clock_of, limits_of, read_clock
from hashee_codec._sealing.frame cimport Frame, decrypt, seal_frame
from hashee_codec._sealing.header cimport Header, check_own_id, count_argument, id_argument, is_id, new_header
from hashee_codec._sealing.key cimport FrameKey, Key, derive, named_key
from hashee_codec._sealing.message cimport action_argument, change_plaintext, padded, read_message, response_plaintext
from hashee_codec._sealing.wire cimport MAX_PUSH_BYTES, read_frame

from datetime import timedelta

from hashee_codec._errors import OpenError, invalid, over_limit


@cython.final
cdef class Codec:
    """Codec(sealer, *, conversation_id, sender_id=None, clock=None, limits=None)\n--\n
Seals and opens the frames of one conversation. Threads may share one.

    `sender_id` comes from the identity with a signed sealer, and may be left out to open frames only.
    Each `seal_` call also takes `conversation_id`, as the vendor's calls do; it must be this one.
    """

    cdef readonly str conversation_id, sender_id
    cdef readonly Limits limits
    cdef readonly object sealer, clock
    cdef FrameKey fixed_key  # a Key gives the same answer for every frame, so it is asked once
    cdef long long sequence

    def __cinit__(self):
        self.limits = limits_of(None)  # C code reads these, even in a Codec that __init__ never saw

    def __init__(self, sealer, *, conversation_id, sender_id=None, clock=None, limits=None):
        conversation_id = id_argument("conversation_id", conversation_id)
        sender_id = None if sender_id is None else id_argument("sender_id", sender_id)
        limits, clock, fixed_key = limits_of(limits), clock_of(clock), None
        if type(sealer) is Key:
            fixed_key = derive((<Key>sealer).secret, conversation_id)
        elif isinstance(sealer, type) or not (hasattr(sealer, "sealing_key") and hasattr(sealer, "opening_key")):
            raise invalid("invalid_argument", "", "sealer must be a Key, Recipients, a Group or another Sealer")
        else:
            sender_id = _agreed_sender(sender_id, getattr(sealer, "sender_id", None))  # before anything is bound
            if hasattr(sealer, "bind"):
                sender_id = _agreed_sender(sender_id, sealer.bind(conversation_id))
        self.conversation_id, self.sender_id, self.limits, self.clock = conversation_id, sender_id, limits, clock
        self.sealer, self.fixed_key = sealer, fixed_key

    def seal_artifact(
        self, artifact, *, title=None, summary=None, forwardable=False, artifact_id=None, ttl=None, expires_at=None,
        conversation_id=None,
    ):
        """Seals a new card. It lives `ttl` seconds, or until `expires_at`, or else 30 days at most."""
        self._same_conversation(conversation_id)
        cdef double now = self._now()
        artifact_id = None if artifact_id is None else id_argument("artifact_id", artifact_id)
        cdef Header header = self._header("artifact", artifact_id, 0)
        header.expires_at = expiry_of(ttl, expires_at, now, self.limits)
        title, summary = text_argument("title", title, self.limits), text_argument("summary", summary, self.limits)
        cdef Checked card = new_check(self.limits, WRITING)
        return self._seal_card(header, card, artifact, title, summary, flag_argument("forwardable", forwardable), now)

    def seal_update(
        self, *, ref_artifact, revision=None, based_on_revision=None, updates=None, artifact=None, patch=None,
        conversation_id=None,
    ):
        """Seals a change, given as one of the three members that `diff` returns.

        `revision` is one above `based_on_revision` unless given. A `patch` needs `based_on_revision`.
        """
        self._same_conversation(conversation_id)
        if (updates is not None) + (artifact is not None) + (patch is not None) != 1:
            raise invalid("invalid_argument", "", "pass exactly one of updates, artifact and patch")
        cdef long long base = -1
        if based_on_revision is not None:
            base = count_argument("based_on_revision", based_on_revision)
        elif patch is not None:
            raise invalid("invalid_argument", "", "a patch needs based_on_revision")
        cdef long long number = count_argument("revision", base + 1 if revision is None and base >= 0 else revision)
        if number <= max(base, 0):
            raise invalid("invalid_argument", "", "revision must be above 0 and above based_on_revision")
        cdef Header header = self._header("artifact_update", id_argument("ref_artifact", ref_artifact), number)
        header.based_on_revision = based_on_revision
        if artifact is None:
            kind, value = ("patch", patch) if updates is None else ("updates", updates)
            return self._seal(header, change_plaintext(kind, value, self.limits), 0)
        if not isinstance(artifact, dict):  # only a dict's keys can be read without running the caller's code
            artifact = private_copy(artifact, "the change", self.limits.max_artifact_bytes, self.limits.max_depth)
        if _has_subtype(artifact):
            return self._seal_card(header, new_check(self.limits, WRITING), artifact, None, None, False, 0)
        return self._seal(header, change_plaintext("artifact", artifact, self.limits), 0)

    def seal_response(self, *, ref_artifact, ref_action, revision=0, values=None, shown=None, conversation_id=None):
        """Seals a person's answer to the `revision` of a card that they were shown.

        `shown` is that of the Message or Card that they saw. With it, the answer counts for no other.
        """
        self._same_conversation(conversation_id)
        cdef Header header = self._header(
            "artifact_response", id_argument("ref_artifact", ref_artifact), count_argument("revision", revision)
        )
        action = action_argument(ref_action, self.limits)
        cdef long long microseconds = <long long>min(self._now() * 1e6, 9e15)
        self.sequence = max(microseconds, self.sequence + 1)
        return self._seal(header, response_plaintext(action, self.sequence, shown, values, self.limits), 0)

    def seal_expiry(self, *, ref_artifact, revision, conversation_id=None):
        """Seals the end of a card. `revision` is above the card's current one."""
        self._same_conversation(conversation_id)
        if not count_argument("revision", revision):
            raise invalid("invalid_argument", "", "revision must be above 0")
        return self._seal_end(id_argument("ref_artifact", ref_artifact), revision, None)

    def seal_push(self, frame, *, preview=None, to=None):
        """A push for `frame`, under 3 KB, with its preview and ids readable only through `open`.

        `preview` takes the place of the frame's own, which only a whole card has. With `Recipients`,
        `to` names the one device that it is for; other sealers' pushes open on every device.
        """
        if not isinstance(frame, Frame):
            raise invalid("invalid_argument", "", "frame must be a Frame")
        self._same_conversation(frame.header.conversation_id)
        text = frame.preview if preview is None else text_argument("preview", preview, self.limits)
        if text is None:
            raise invalid("invalid_argument", "", "this frame has no preview; pass one as preview=")
        cdef Header header = self._header("push", "", 0)
        content = {
            "artifact_id": frame.artifact_id,
            "conversation_id": self.conversation_id,
            "preview": harmless_line(text),
            "revision": frame.revision,
            "sender_id": self.sender_id,
        }
        sealer = self.sealer.only(to) if to is not None and hasattr(self.sealer, "only") else self.sealer
        data = seal_frame(header, self._key(sealer), padded(canonical(content)), 0, self.limits.max_frame_bytes).data
        if len(data) > MAX_PUSH_BYTES:
            advice = "seal one for each device with to=" if header.wraps else "use shorter ids"
            raise over_limit("too_large", "", "the push", len(data), MAX_PUSH_BYTES, "bytes", advice)
        return data

    def open(self, data):
        """Authenticates, decrypts and checks a frame or a push of this conversation."""
        return self._open(read_frame(data, self.limits))

    def __repr__(self):
        return f"<Codec for {self.conversation_id!r} as {self.sender_id!r}>"

    # For the Outbox and the Inbox, which have checked what they pass.

    def _seal_whole(
        self, Checked card not None, str artifact_id, long long revision, expires_at, str title, str summary,
        bint forwardable, double now,
    ):
        cdef Header header = self._header("artifact_update" if revision else "artifact", artifact_id, revision)
        header.expires_at = expires_at
        return self._seal_card(header, card, None, title, summary, forwardable, now)

    def _seal_step(self, str artifact_id, long long revision, change):
        cdef Header header = self._header("artifact_update", artifact_id, revision)
        header.based_on_revision = revision - 1
        return self._seal(header, canonical(change), 0)

    cpdef _seal_end(self, str artifact_id, long long revision, expires_at):
        cdef Header header = self._header("artifact_expire", artifact_id, revision)
        header.expires_at = expires_at
        return self._seal(header, b"{}", 0)

    cpdef _same_conversation(self, conversation_id):
        if conversation_id is not None and id_argument("conversation_id", conversation_id) != self.conversation_id:
            raise invalid("wrong_conversation", "", "conversation_id is not this Codec's conversation")

    cpdef _open(self, Header header):
        cdef FrameKey key = self.fixed_key
        if is_text(header.type, "push"):
            header.conversation_id = self.conversation_id
        elif header.conversation_id != self.conversation_id:
            raise OpenError("wrong_conversation", "this frame belongs to another conversation")
        elif is_text(header.type, "group_grant"):
            raise OpenError("wrong_type", "this frame grants a group's key; pass it to Group.accept")
        key = _frame_key(self.sealer.opening_key(header)) if key is None else named_key(key, header.key_id)
        return read_message(header, decrypt(header, key), self.limits)

    cdef inline double _now(self) except -1:
        return system_time() if self.clock is None else read_clock(self.clock)

    cdef inline Header _header(self, str type, str artifact_id, long long revision):
        if self.sender_id is None:
            raise invalid("invalid_argument", "", "this Codec has no sender_id, so it can only open frames")
        return new_header(type, self.conversation_id, self.sender_id, artifact_id, revision)

    cdef inline Frame _seal_card(
        self, Header header, Checked card, object artifact, str title, str summary, bint forwardable, double now
    ):
        plaintext = envelope(card, artifact, title, summary, forwardable)
        preview = card.line
        if card.own_id is not None:
            if header.artifact_id is not None:
                check_own_id(card.own_id, header.artifact_id)
            if not is_id(card.own_id):
                raise invalid("invalid_id", "/artifact_id", "an id has at most 255 bytes, and no control character")
            header.artifact_id = card.own_id
        header.subtype = card.subtype
        if header.expires_at is not None:
            header.forwardable = forwardable
        cdef Frame frame = self._seal(header, plaintext, now)
        frame.preview = preview
        return frame

    cdef inline Frame _seal(self, Header header, bytes plaintext, double now):
        """`now` is needed only where the header has no artifact id yet."""
        return seal_frame(header, self._key(self.sealer), plaintext, now, self.limits.max_frame_bytes)

    cdef inline FrameKey _key(self, object sealer):
        if self.fixed_key is not None:
            return self.fixed_key
        return _frame_key(sealer.sealing_key(self.conversation_id, self.sender_id))


cdef FrameKey _frame_key(object key):
    if type(key) is not FrameKey or key.key_id is None:
        raise invalid("invalid_argument", "", "the sealer must return a FrameKey")
    return <FrameKey>key


cdef str _agreed_sender(str given, object own):
    if own is not None and given not in (None, own):
        raise invalid("invalid_argument", "", "sender_id differs from the id of the sealer's identity")
    return given if own is None else id_argument("sender_id", own)


cdef bint _has_subtype(object artifact) except -1:
    if isinstance(artifact, dict):
        for name in dict.keys(artifact):
            if isinstance(name, str) and str.__eq__(name, "subtype"):
                return True
    return False


cpdef object expiry_of(object ttl, object expires_at, double now, Limits limits):
    """When a new card ends, in whole seconds."""
    cdef double end = now + min(limits.max_lifetime, 30 * 86_400)
    if ttl is not None or expires_at is not None:
        if ttl is not None and expires_at is not None:
            raise invalid("invalid_argument", "", "pass ttl or expires_at, not both")
        given = ttl.total_seconds() if type(ttl) is timedelta else expires_at if ttl is None else ttl
        valid = type(given) in (int, float) and 0 < given < 1e11
        end = given + (0 if ttl is None else now) if valid else now
        if end <= now:
            message = "ttl must be seconds above 0 or a timedelta, or expires_at Unix seconds to come"
            raise invalid("invalid_argument", "", message)
    return <long long>ceil(end)
