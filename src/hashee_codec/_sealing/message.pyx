"""What a frame holds: writing a change or a response, and reading any plaintext back."""

from libc.string cimport memcpy, memset

from hashee_codec._artifact.card cimport Checked, read_envelope, text_argument
from hashee_codec._artifact.change cimport change_kind, check_change
from hashee_codec._json.capi cimport Byte, Ref, bytes_data, is_text, new_bytes
from hashee_codec._json.output cimport Output, begin, end, finish, put, take
from hashee_codec._json.reader cimport check_parsed, clone, parse, private_copy
from hashee_codec._json.writer cimport canonical, write_any, write_count, write_str
from hashee_codec._sealing.frame cimport sha256
from hashee_codec._sealing.header cimport count_argument, id_argument

from hashee_codec._errors import OpenError, ValidationError, invalid
from hashee_codec._sealing.header import FORMAT


cdef class Message:
    """Message()\n--\n
An opened, checked frame. What does not apply to its `type` is None, or False.

    "artifact" has `artifact`, `title`, `summary`, `preview` and `forwardable`. "artifact_update" has
    `change`, and if that is a whole card, the same as "artifact". "artifact_response" has
    `ref_action` and `values`. "push" has `preview`.
    """

    def __init__(self):
        raise TypeError("a Message comes from Codec.open()")

    @property
    def type(self):
        return self.header.type

    @property
    def conversation_id(self):
        return self.header.conversation_id

    @property
    def sender_id(self):
        return self.header.sender_id

    @property
    def artifact_id(self):
        return self.header.artifact_id

    @property
    def ref_artifact(self):
        """`artifact_id`, by the name that updates and responses have for it."""
        return self.header.artifact_id

    @property
    def revision(self):
        return self.header.revision

    @property
    def based_on_revision(self):
        return self.header.based_on_revision

    @property
    def expires_at(self):
        return self.header.expires_at

    @property
    def shown(self):
        """The hash of the card that this frame holds whole, or of the one that this answer is to."""
        if self.artifact is None or self.expires_at is None:
            return self.answered
        about = self.sender_id, self.artifact_id, self.revision, self.expires_at
        return shown_hash(*about, self.title, self.summary, canonical(self.artifact))

    def to_dict(self):
        """A copy of the attributes that apply to this message's type, as plain JSON data."""
        names = "type conversation_id sender_id artifact_id revision based_on_revision expires_at"
        names += " title summary preview artifact change ref_action values shown"
        found = {name: getattr(self, name) for name in names.split()}
        found["forwardable"] = None if self.artifact is None else self.forwardable
        return {name: clone(value) for name, value in found.items() if value is not None}

    def __reduce__(self):
        card = self.artifact, self.title, self.summary, self.forwardable, self.sent_preview, self.change
        return _unpickle, (self.header, card, (self.ref_action, self.values, self.sequence, self.answered))

    def __repr__(self):
        return f"<Message {self.type} {self.artifact_id!r} revision {self.revision} from {self.sender_id!r}>"


def _unpickle(header, card, response):
    cdef Message message = Message.__new__(Message)
    message.header = header
    message.artifact, message.title, message.summary, message.forwardable, message.sent_preview, message.change = card
    message.ref_action, message.values, message.sequence, message.answered = response
    return message


def shown_hash(sender_id, artifact_id, revision, expires_at, title, summary, bytes data not None):
    """Names exactly what a person was shown. `data` is the artifact's canonical bytes."""
    start = canonical([FORMAT, "shown", sender_id, artifact_id, revision, expires_at, title, summary])
    return sha256(b"".join([start[:-1], b",", data, b"]"])).hex()


def plain_values(values, Limits limits not None):
    """A checked copy of a caller's `values=`."""
    plain = private_copy({} if values is None else values, "values", limits.max_frame_bytes, limits.max_depth)
    if type(plain) is not dict:
        raise _not_an_object()
    return plain


cpdef str action_argument(object ref_action, Limits limits):
    cdef str text = text_argument("ref_action", ref_action, limits)
    if not text:
        raise invalid("invalid_argument", "", "ref_action must be a non-empty string")
    return text


cdef str _shown_argument(object shown):
    if shown is not None and (type(shown) is not str or len(shown) != 64 or shown.strip("0123456789abcdef")):
        raise invalid("invalid_argument", "", "shown must be the 64 hex digits of a Message's or a Card's shown")
    return shown


cdef object _not_an_object():
    return invalid("wrong_type", "", "values must be an object")


cdef bytes change_plaintext(str kind, object value, Limits limits):
    """Checks and writes a caller's `updates`, `patch` or payload."""
    # No change but a patch can be larger than the card that it gives. A patch wraps values two deeper.
    cdef bint patch = is_text(kind, "patch")
    cdef Py_ssize_t limit = limits.max_frame_bytes if patch else limits.max_artifact_bytes
    cdef Output out
    cdef Byte* at = begin(&out, "the change", limit, limits.max_depth + 2 * patch)
    try:
        at = put(&out, write_str(&out, put(&out, at, b"{"), <Ref>kind), b":")
        at = finish(&out, write_any(&out, at, <Ref>value), len(kind) + 4)
        plaintext = take(&out, put(&out, at, b"}"))
        # A change's form shows in its top levels, so cells that were converted cost no parse.
        value = value if out.converted > 2 else parse(plaintext)[kind]
        if is_text(kind, "artifact") and type(value) is dict and "subtype" in <dict>value:
            raise invalid("invalid_change", "/subtype", "this key must be a string")
        check_change(kind, value, "")
        return plaintext
    finally:
        end(&out)


cdef bytes response_plaintext(str ref_action, long long sequence, object shown, object values, Limits limits):
    cdef Py_ssize_t start
    cdef Output out
    shown = _shown_argument(shown)
    cdef Byte* at = begin(&out, "values", limits.max_frame_bytes, limits.max_depth)
    try:
        at = write_str(&out, put(&out, at, b'{"ref_action":'), <Ref>ref_action)
        at = write_count(&out, put(&out, at, b',"sequence":'), sequence)
        if shown is not None:
            at = write_str(&out, put(&out, at, b',"shown":'), <Ref>shown)
        at = put(&out, at, b',"values":')
        start = at - out.start
        at = finish(&out, put(&out, at, b"{}") if values is None else write_any(&out, at, <Ref>values), start)
        if out.start[start] != c'{':
            raise _not_an_object()
        return padded(take(&out, put(&out, at, b"}")))
    finally:
        end(&out)


cdef bytes padded(bytes plaintext):
    """JSON with spaces after it up to a multiple of 256 bytes, so that its length says little."""
    cdef Py_ssize_t size = len(plaintext), spaces = -size & 255
    cdef bytes longer = new_bytes(NULL, size + spaces)
    memcpy(bytes_data(<Ref>longer), <const char*>plaintext, size)
    memset(bytes_data(<Ref>longer) + size, c' ', spaces)
    return longer


cdef Message read_message(Header header, bytes plaintext, Limits limits):
    cdef Message message = Message.__new__(Message)
    message.header = header
    try:
        if header.subtype is not None:
            _read_card(message, header, plaintext, limits)
        else:
            _read_other(message, header, plaintext, limits)
        return message
    except ValidationError as error:
        reason = str(error)
    raise OpenError("invalid_content", f"this frame is authentic, but what it holds is not valid: {reason}")


cdef int _read_card(Message message, Header header, bytes plaintext, Limits limits) except -1:
    cdef Checked card = read_envelope(message, parse(plaintext), plaintext, limits)
    if header.subtype != card.subtype:
        raise _disagrees("subtype")
    if (header.forwardable is True) != message.forwardable:
        raise _disagrees("forwardable")
    if card.own_id is not None and card.own_id != header.artifact_id:
        raise _disagrees("artifact_id")
    if header.revision:
        message.change = {"artifact": message.artifact}
    return 0


cdef int _read_other(Message message, Header header, bytes plaintext, Limits limits) except -1:
    cdef bint update = is_text(header.type, "artifact_update")
    parsed = parse(plaintext)
    check_parsed(parsed, plaintext, limits.max_depth + (3 if update else 1), -1)
    if type(parsed) is not dict:
        raise invalid("wrong_type", "", "expected an object")
    cdef dict content = <dict>parsed
    if update:
        kind = change_kind(content)
        check_change(kind, content[kind], "/" + kind)
        if is_text(kind, "artifact") and "subtype" in content[kind]:
            raise _disagrees("subtype")
        if is_text(kind, "patch") and header.based_on_revision is None:
            raise _disagrees("based_on_revision")
        message.change = content
    elif header.type == "artifact_response":
        message.ref_action = action_argument(content.get("ref_action"), limits)
        message.sequence = count_argument("sequence", content.get("sequence"))
        message.answered = _shown_argument(content.get("shown"))
        message.values = content.get("values")
        if type(message.values) is not dict:
            raise invalid("wrong_type", "/values", "expected an object")
    elif header.type == "push":
        sender_id = id_argument("sender_id", content.get("sender_id"))
        if header.signer is not None and header.sender_id != sender_id:  # the signer's, put there by the sealer
            raise _disagrees("sender_id")
        if header.conversation_id != content.get("conversation_id"):
            raise _disagrees("conversation_id")
        header.sender_id = sender_id
        header.artifact_id = id_argument("artifact_id", content.get("artifact_id"))
        header.revision = count_argument("revision", content.get("revision"))
        message.sent_preview = text_argument("preview", content.get("preview"), limits) or ""
    return 0


cdef object _disagrees(str name):
    return invalid("header_mismatch", "", f'the header\'s "{name}" disagrees with it')
