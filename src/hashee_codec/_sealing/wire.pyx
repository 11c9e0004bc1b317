"""Takes a frame apart, reading its fields in the order in which canonical JSON has them.

Nearly every frame arrives canonical, and its header is then its own text less two fields. One that a
relay re-spaced or reordered, or that has escapes, is parsed and written again first.
"""

from cpython.buffer cimport PyBUF_READ
from cpython.memoryview cimport PyMemoryView_FromMemory
from cpython.unicode cimport PyUnicode_DecodeUTF8
from libc.stdint cimport uint32_t
from libc.string cimport memchr, memcmp, memcpy, strlen

from hashee_codec._json.capi cimport Byte, Ref, bytes_data, copy_long, is_text, new_bytes, new_str, str_data
from hashee_codec._json.reader cimport json_text, parse, string_end, utf8_of
from hashee_codec._json.vector cimport copy16, lowest_bit
from hashee_codec._json.writer cimport canonical
from hashee_codec._limits cimport limits_of
from hashee_codec._sealing.frame cimport Frame
from hashee_codec._sealing.header cimport is_id

import pybase64

from hashee_codec._errors import JSONSyntaxError, OpenError, ValidationError, cannot_open, malformed, too_large
from hashee_codec._sealing.header import FORMAT

cdef enum:
    PIECE_BYTES = 32_768  # pybase64 gives up the GIL from 64 KB

cdef struct Cursor:
    const char* at
    const char* end
    const char* fault  # the first field whose value is wrong
    const char* payload
    Py_ssize_t payload_size
    bint rewritten

cdef object b64decode = pybase64.b64decode


def inspect(data, *, limits=None):
    """A frame's clear header. It needs no key, and so nothing in it is authenticated."""
    return read_frame(data, limits_of(limits))


def frame_of(bytes data not None, str preview, Limits limits not None):
    """A Frame again, from its stored bytes."""
    cdef Frame frame = Frame.__new__(Frame)
    frame.header, frame.data, frame.preview = read_frame(data, limits), data, preview
    return frame


cpdef Header read_frame(object data, Limits limits):
    """The checked header of a frame, holding its nonce and ciphertext."""
    cdef Cursor cursor
    cdef Py_ssize_t size
    try:
        text, reason = json_text(data, "the frame", limits.max_frame_bytes), None
    except JSONSyntaxError as error:
        reason = str(error)
    if reason is not None:
        raise malformed(reason)
    utf8_of(text, &size)
    cdef Header header = _split(&cursor, text, False)
    # Only decoding looks at the payload's bytes, and bad JSON comes first among the errors.
    cdef bint decoded = header is not None and _decode_payload(header, cursor.payload, cursor.payload_size)
    if not decoded:
        text = _rewritten(text)
        header = _split(&cursor, text, True)
        decoded = _decode_payload(header, cursor.payload, cursor.payload_size)
    _check_fields(header, cursor.payload != NULL)
    if not decoded:
        raise malformed('"encrypted_payload" is not canonical base64 of a nonce and a ciphertext')
    header.size = size
    if is_text(header.type, "push") and size > MAX_PUSH_BYTES:
        raise too_large("the push", size, MAX_PUSH_BYTES)
    return header


cpdef bytes from_base64(object text):
    """The bytes of canonical, padded base64, or None."""
    try:
        return b64decode(text, None, True, canonical=True) if type(text) in (str, bytes, memoryview) else None
    except ValueError:
        return None


cdef bint _decode_payload(Header header, const char* text, Py_ssize_t size) except -1:
    cdef Py_ssize_t done = 0, piece, skipped = 12  # the nonce
    cdef bytes raw
    if size < 16 or size % 4:
        return False
    cdef Py_ssize_t left = size // 4 * 3 - 12 - (text[size - 1] == c'=') - (text[size - 2] == c'=')
    if left < 0:
        return False
    header.ciphertext = new_bytes(NULL, left)
    cdef char* at = bytes_data(<Ref>header.ciphertext)
    while done < size:
        piece = min(size - done, PIECE_BYTES)
        raw = from_base64(
            text[:size] if size <= 2048 else PyMemoryView_FromMemory(<char*>text + done, piece, PyBUF_READ)
        )
        done += piece
        if raw is None or len(raw) != (skipped + left if done == size else piece // 4 * 3):
            return False
        if skipped:
            header.nonce = new_bytes(raw, 12)
        at = copy_long(at, <const char*>raw + skipped, len(raw) - skipped)
        left, skipped = left - (len(raw) - skipped), 0
    return True


cdef bytes _rewritten(object text):
    try:
        frame = parse(text)
        if type(frame) is not dict or type(frame.get("format")) is not str:
            raise malformed('expected an object with a "format"')
        if frame["format"] != FORMAT:
            raise OpenError("unknown_format", f"this version reads only {FORMAT} frames; a later one may read this")
        return canonical(frame)
    except ValidationError as error:
        reason = error.problems[0].message
    raise malformed(reason)


cdef Header _split(Cursor* rest, object text, bint rewritten):
    """The fields of a canonical frame. For any other text: None, or the error if it has been `rewritten`."""
    cdef Py_ssize_t size
    cdef const char* start = <const char*>utf8_of(text, &size)
    cdef Header header = Header.__new__(Header)
    rest[0] = Cursor(at=start, end=start + size, fault=NULL, payload=NULL, payload_size=0, rewritten=rewritten)

    cdef bint whole = _take(rest, b"{")
    header.artifact_id = _id(rest, b'"artifact_id":')
    header.based_on_revision = _count(rest, b'"based_on_revision":')
    header.conversation_id = _id(rest, b'"conversation_id":')
    cdef const char* payload = rest.at
    _payload(rest, b'"encrypted_payload":')
    cdef const char* after_payload = rest.at
    header.epoch = _count(rest, b'"epoch":')
    header.expires_at = _count(rest, b'"expires_at":')
    whole &= _take(rest, b'"format":"hashee-codec/1",')
    header.forwardable = _flag(rest, b'"forwardable":')
    header.key_id = _id(rest, b'"key_id":')
    revision = _count(rest, b'"revision":')
    header.revision = -1 if revision is None else revision
    header.sender_id = _id(rest, b'"sender_id":')
    cdef const char* signature = rest.at
    header.signature = _id(rest, b'"signature":')
    cdef const char* after_signature = rest.at
    header.signer = _id(rest, b'"signer":')
    header.subtype = _id(rest, b'"subtype":')
    header.type = _type(rest, b'"type":')
    header.wraps = _wraps(rest, b',"wraps":')
    whole &= _take(rest, b"}")

    if rest.fault or not whole or rest.at != rest.end or header.type is None:
        if not rewritten:
            return None
        if rest.fault:
            raise malformed(f"{rest.fault.decode().strip(',:')} has a value that it cannot have")
        raise malformed('it has no "type", or a field that does not belong in a frame')
    header.payload_at = payload - start
    header.written = new_bytes(NULL, size - (after_payload - payload) - (after_signature - signature))
    cdef char* at = bytes_data(<Ref>header.written)
    memcpy(at, start, header.payload_at)
    memcpy(at + header.payload_at, after_payload, signature - after_payload)
    memcpy(at + header.payload_at + (signature - after_payload), after_signature, rest.end - after_signature)
    return header


cdef int _check_fields(Header header, bint has_payload) except -1:
    """Holds the fields to those of the frame's type."""
    cdef int named = (header.conversation_id is not None) + (header.sender_id is not None)
    named += (header.artifact_id is not None) + (header.revision >= 0)
    cdef int of_card = (header.subtype is not None) + (header.forwardable is not None)
    cdef bint based = header.based_on_revision is not None, dated = header.expires_at is not None
    cdef bint right = named == 4 and not (based or of_card or dated), rising = False
    cdef str kind = header.type
    if is_text(kind, "artifact"):
        right = named == 4 and of_card == 2 and dated and not based
    elif is_text(kind, "artifact_update"):
        right, rising = named == 4, True
    elif is_text(kind, "artifact_expire"):
        right, rising = named == 4 and not (based or of_card), True
    elif is_text(kind, "push"):
        right = not (named or based or of_card or dated)
        header.conversation_id = header.sender_id = header.artifact_id = ""
        header.revision = 0
    if not right or header.key_id is None or not has_payload:
        raise malformed(f"its fields are not those of a frame of type {kind}")
    if (header.signer is None) != (header.signature is None):
        raise cannot_open()
    if rising and header.revision <= <long long>(header.based_on_revision or 0):
        raise malformed('"revision" must be above 0 and above "based_on_revision"')
    if header.revision and of_card and not rising:
        raise malformed("a new card has revision 0")
    if header.subtype is None and (of_card or dated) and is_text(kind, "artifact_update"):
        raise malformed('only an update with a whole card has "forwardable" and "expires_at"')
    return 0


cdef inline bint _take(Cursor* rest, const char* literal) noexcept:
    cdef Py_ssize_t size = strlen(literal)
    if rest.end - rest.at < size or memcmp(rest.at, literal, size) != 0:
        return False
    rest.at += size
    return True


cdef Py_ssize_t _string(Cursor* rest) noexcept:
    """Passes a string and its comma. Returns the size between its quotes, or -1."""
    if not _take(rest, b'"'):
        return -1
    cdef const char* start = rest.at
    cdef Py_ssize_t size = string_end(<const Byte*>start, 0, rest.end - start)
    if rest.end - start < size + 2 or start[size + 1] != c',':
        return -1
    rest.at += size + 2
    return size


# Each of the following reads one field and its comma, and gives None if the field is absent or wrong.


cdef object _wrong(Cursor* rest, const char* name):
    if not rest.fault:
        rest.fault = name
    return None


cdef inline object _id(Cursor* rest, const char* name):
    return (_ascii_id(rest) or _id_value(rest, name)) if _take(rest, name) else None


cdef str _ascii_id(Cursor* rest):
    """The usual id, in which the first character that JSON marks is the closing quote. For any other, None."""
    cdef Byte[16] unused
    cdef const char* start = rest.at + 1
    cdef Py_ssize_t size = 0
    cdef uint32_t marks = 0
    while not marks and size < 240 and rest.end - start > size + 16:
        marks = copy16(unused, <const Byte*>start + size, 1)
        size += lowest_bit(marks | 1 << 16)
    if not marks or not size or rest.at[0] != c'"' or memcmp(start + size, b'",', 2) != 0:
        return None
    rest.at = start + size + 2
    cdef str text = new_str(size, 127)
    memcpy(str_data(<Ref>text), start, size)
    return text


cdef object _id_value(Cursor* rest, const char* name):
    cdef const char* quote = rest.at
    cdef Py_ssize_t size = _string(rest)
    if size < 0 or size > 2 * 255:
        return _wrong(rest, name)
    if rest.rewritten:
        text = parse(quote[: size + 2])
    elif memchr(quote, c'\\', size + 1):
        text = None
    else:  # text that is not UTF-8 gets lone surrogates, which no id has
        text = PyUnicode_DecodeUTF8(quote + 1, size, b"surrogateescape")
    return text if is_id(text) else _wrong(rest, name)


cdef inline object _payload(Cursor* rest, const char* name):
    if not _take(rest, name):
        return None
    rest.payload = rest.at + 1
    rest.payload_size = _string(rest)
    return None if rest.payload_size >= 0 else _wrong(rest, name)


cdef inline object _count(Cursor* rest, const char* name):
    if not _take(rest, name):
        return None
    cdef const char* start = rest.at
    cdef long long number = 0
    while c'0' <= rest.at[0] <= c'9' and rest.at - start < 16:  # the text ends in a NUL
        number = 10 * number + (rest.at[0] - c'0')
        rest.at += 1
    cdef bint shortest = rest.at - start == 1 or (rest.at > start and start[0] != c'0')
    return number if shortest and number >> 53 == 0 and _take(rest, b",") else _wrong(rest, name)


cdef inline object _flag(Cursor* rest, const char* name):
    if not _take(rest, name):
        return None
    return False if _take(rest, b"false,") else True if _take(rest, b"true,") else _wrong(rest, name)


cdef inline object _type(Cursor* rest, const char* name):
    """The type is the last field but for the wraps, so it has no comma of its own."""
    if not _take(rest, name):
        return None
    if _take(rest, b'"artifact"'):
        return "artifact"
    if _take(rest, b'"artifact_update"'):
        return "artifact_update"
    if _take(rest, b'"artifact_response"'):
        return "artifact_response"
    if _take(rest, b'"artifact_expire"'):
        return "artifact_expire"
    if _take(rest, b'"group_grant"'):
        return "group_grant"
    return "push" if _take(rest, b'"push"') else _wrong(rest, name)


cdef inline object _wraps(Cursor* rest, const char* name):
    if not _take(rest, name) or rest.at == rest.end:
        return None
    cdef bytes written = rest.at[: rest.end - rest.at - 1]
    try:
        wraps = parse(written)
    except ValidationError:
        return _wrong(rest, name)
    if type(wraps) is not dict or not all([is_id(wrap) for wrap in wraps.values()]):
        return _wrong(rest, name)
    rest.at = rest.end - 1
    return wraps if canonical(wraps) == written else _wrong(rest, name)
