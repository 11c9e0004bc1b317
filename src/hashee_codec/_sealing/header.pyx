"""A frame's clear header: what its ids and numbers may be, and its canonical bytes."""

cimport cython
from libc.stdint cimport uint64_t

from hashee_codec._json.capi cimport Ref, clear_error, int_value, new_str, str_data, str_length, str_utf8
from hashee_codec._json.output cimport Output, begin, end, finish, put, take
from hashee_codec._json.writer cimport write_any, write_count, write_str

from uuid import UUID

from hashee_codec._errors import invalid

FORMAT = "hashee-codec/1"


@cython.no_gc
@cython.freelist(8)
cdef class Header:
    """Header()\n--\n
What anyone can read of a frame. Nothing in it is authenticated until the frame is opened.
    """

    def __init__(self):
        raise TypeError("a Header comes from hashee_codec.inspect()")

    @property
    def format(self):
        return FORMAT

    def _signed_by(self, sender_id):
        self.sender_id = id_argument("sender_id", sender_id)

    def __reduce__(self):
        named = self.type, self.conversation_id, self.sender_id, self.artifact_id, self.revision
        of_card = self.subtype, self.forwardable, self.expires_at, self.based_on_revision
        return _unpickle, (named, of_card, (self.key_id, self.epoch, self.signer, self.nonce, self.size))

    def __repr__(self):
        return f"<Header {self.type} {self.artifact_id!r} revision {self.revision} from {self.sender_id!r}>"


def _unpickle(named, of_card, sealing):
    cdef Header header = Header.__new__(Header)
    header.type, header.conversation_id, header.sender_id, header.artifact_id, header.revision = named
    header.subtype, header.forwardable, header.expires_at, header.based_on_revision = of_card
    header.key_id, header.epoch, header.signer, header.nonce, header.size = sealing
    return header


cpdef Header new_header(str type, str conversation_id, str sender_id, str artifact_id, long long revision):
    """A header to be sealed. With no `artifact_id`, sealing gives it a new one."""
    cdef Header header = Header.__new__(Header)
    header.type, header.conversation_id, header.sender_id = type, conversation_id, sender_id
    header.artifact_id, header.revision = artifact_id, revision
    return header


cdef int write_header(Header header) except -1:
    """Sets the associated data: every field but the payload and the signature, in canonical order."""
    cdef bint named = len(header.artifact_id) > 0  # a push has no ids in the clear
    cdef Output out
    cdef Byte* at = put(&out, begin(&out, "the header", 1LL << 40, 1), b"{")
    try:
        if named:
            at = _text(&out, at, b'"artifact_id":', header.artifact_id)
            at = _number(&out, at, b'"based_on_revision":', header.based_on_revision)
            at = _text(&out, at, b'"conversation_id":', header.conversation_id)
        header.payload_at = at - out.start
        at = _number(&out, at, b'"epoch":', header.epoch)
        at = _number(&out, at, b'"expires_at":', header.expires_at)
        at = put(&out, at, b'"format":"hashee-codec/1",')
        if header.forwardable is True:
            at = put(&out, at, b'"forwardable":true,')
        elif header.forwardable is False:
            at = put(&out, at, b'"forwardable":false,')
        at = _text(&out, at, b'"key_id":', header.key_id)
        if named:
            at = write_count(&out, put(&out, at, b'"revision":'), header.revision)
            at = _text(&out, _comma(at), b'"sender_id":', header.sender_id)
        header.signature_at = at - out.start
        at = _text(&out, at, b'"signer":', header.signer)
        at = _text(&out, at, b'"subtype":', header.subtype)
        at = _text(&out, at, b'"type":', header.type)
        at = at - 1 if header.wraps is None else write_any(&out, put(&out, at, b'"wraps":'), <Ref>header.wraps)
        header.written = take(&out, finish(&out, put(&out, at, b"}"), 0))
        return 0
    finally:
        end(&out)


cdef inline Byte* _text(Output* out, Byte* at, const char* name, str value) except NULL:
    return at if value is None else _comma(write_str(out, put(out, at, name), <Ref>value))


cdef inline Byte* _number(Output* out, Byte* at, const char* name, object value) except NULL:
    return at if value is None else _comma(write_count(out, put(out, at, name), value))


cdef inline Byte* _comma(Byte* at) noexcept:
    at[0] = c','
    return at + 1


cpdef Header header_argument(object header):
    if type(header) is not Header or (<Header>header).key_id is None:
        raise invalid("invalid_argument", "", "header must come from hashee_codec.inspect()")
    return <Header>header


cpdef bint is_id(object value) noexcept:
    """Whether `value` is an exact str of 1 to 255 bytes with no character below U+0020."""
    cdef Py_ssize_t size, index
    cdef Byte least = 255
    if type(value) is not str or not 0 < str_length(<Ref>value) <= 255:
        return False
    cdef const Byte* text = <const Byte*>str_utf8(<Ref>value, &size)
    if not text:
        clear_error()
        return False
    for index in range(size):
        least = min(least, text[index])
    return size <= 255 and least >= 32


cpdef str id_argument(str name, object value):
    if type(value) is not str:
        if type(value) is UUID:
            value = str(value)
        elif isinstance(value, str):
            value = str.__getitem__(value, slice(256))  # an exact str, and short enough to refuse
    if not is_id(value):
        raise invalid("invalid_argument", "", f"{name} must be a string of 1 to 255 bytes with no control character")
    return <str>value


cpdef check_own_id(object own_id, object artifact_id):
    """Raises if an id stands inside a card and is not the one that the card is sent under."""
    if own_id is not None and own_id != artifact_id:
        raise invalid("id_mismatch", "/artifact_id", "this differs from the id that the card is sent under")


cpdef bint is_count(object value) noexcept:
    """Whether `value` is an exact int that is not negative and that JavaScript holds exactly."""
    cdef int overflow = 0
    return type(value) is int and int_value(<Ref>value, &overflow) >> 53 == 0


cpdef long long count_argument(str name, object value) except -1:
    if not is_count(value):
        raise invalid("invalid_argument", "", f"{name} must be a whole number from 0 to 2**53 - 1")
    return value


cdef str ulid(double now, const Byte* random):
    """A ULID: 48 bits of milliseconds and 10 random bytes, in Crockford's base 32."""
    cdef str text = new_str(26, 127)
    cdef Byte* letters = <Byte*>str_data(<Ref>text)
    _spell_base32(letters, 10, <uint64_t>(now * 1000))
    _spell_base32(letters + 10, 8, _forty_bits(random))
    _spell_base32(letters + 18, 8, _forty_bits(random + 5))
    return text


cdef inline uint64_t _forty_bits(const Byte* data) noexcept:
    cdef uint64_t bits = 0
    cdef int index
    for index in range(5):
        bits = (bits << 8) | data[index]
    return bits


cdef inline void _spell_base32(Byte* letters, int count, uint64_t bits) noexcept:
    cdef const char* digits = b"0123456789ABCDEFGHJKMNPQRSTVWXYZ"
    cdef int index
    for index in range(count):
        letters[count - 1 - index] = digits[(bits >> (5 * index)) & 31]
