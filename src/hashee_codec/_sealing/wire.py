# cython: nonecheck=False
"""Reads a frame's fields, in the order in which canonical JSON has them.

Nearly every frame arrives canonical, and its header is then its own text less two fields. One that a
relay re-spaced or reordered, or that has escapes, is parsed and written again first.
"""

from __future__ import annotations

from typing import Any

import cython
from cython.cimports.hashee_codec._json import capi
from cython.cimports.hashee_codec._json.capi import Text
from cython.cimports.libc.string import memchr, memcmp, strlen

from hashee_codec._errors import OpenError, ValidationError
from hashee_codec._json.buffer import Buffer
from hashee_codec._sealing.header import FORMAT, Header

if not cython.compiled:
    from hashee_codec._json.buffer import finish, new_buffer, put_raw
    from hashee_codec._json.read import parse, utf8_of
    from hashee_codec._json.write import canonical_own
    from hashee_codec._sealing.header import cannot_open, malformed, new_header
    from hashee_codec._sealing.ids import is_id

    Cursor = Any
    Cursors = Any


def read_header(text: Any) -> Header:
    """The checked header of a frame, with its payload still in base64."""
    header: Header = _split(text, False)
    # The payload's bytes are unchecked so far, and bad JSON comes before half a signature among the errors.
    if header is None or (header.signer is None) != (header.signature is None):
        header = _split(_rewritten(text), True)
    _check_fields(header)
    return header


@cython.cfunc
def _rewritten(text: Any) -> bytes:
    try:
        frame = parse(text)
        if type(frame) is not dict or type(frame.get("format")) is not str:
            raise malformed('expected an object with a "format"')
        if frame["format"] != FORMAT:
            message = f"this version reads only {FORMAT} frames; a later one may read this"
            raise OpenError("unknown_format", message)
        return canonical_own(frame)
    except ValidationError as error:
        reason = error.problems[0].message
    raise malformed(reason)


@cython.cfunc
def _split(text: Any, rewritten: cython.bint) -> Any:
    """The fields of a canonical frame. For any other text: None, or the error if it has been `rewritten`."""
    size: cython.Py_ssize_t = 0
    start: Text = utf8_of(text, cython.address(size))
    cursor = cython.declare(Cursor)
    cursor.at, cursor.end, cursor.rewritten, cursor.fault = start, start + size, rewritten, cython.NULL
    rest: Cursors = cython.address(cursor)
    header: Header = new_header("", "", "", "", -1)

    whole: cython.bint = _take(rest, b"{")
    header.artifact_id = _id(rest, b'"artifact_id":')
    header.based_on_revision = _count(rest, b'"based_on_revision":')
    header.conversation_id = _id(rest, b'"conversation_id":')
    payload: Text = rest.at
    header.encoded = _payload(rest, b'"encrypted_payload":')
    after_payload: Text = rest.at
    header.epoch = _count(rest, b'"epoch":')
    header.expires_at = _count(rest, b'"expires_at":')
    whole &= _take(rest, b'"format":"hashee-codec/1",')
    header.forwardable = _flag(rest, b'"forwardable":')
    header.key_id = _id(rest, b'"key_id":')
    revision = _count(rest, b'"revision":')
    header.revision = -1 if revision is None else revision
    header.sender_id = _id(rest, b'"sender_id":')
    signature: Text = rest.at
    header.signature = _id(rest, b'"signature":')
    after_signature: Text = rest.at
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
    out: Buffer = new_buffer(size - (after_payload - payload))
    put_raw(out, start, payload - start)
    header.payload_at = out.length
    put_raw(out, after_payload, signature - after_payload)
    put_raw(out, after_signature, rest.end - after_signature)
    header.written = finish(out)
    return header


@cython.cfunc
@cython.exceptval(-1)
def _check_fields(header: Header) -> cython.int:
    """Holds the fields to those of the frame's type."""
    named: cython.int = (
        (header.conversation_id is not None)
        + (header.sender_id is not None)
        + (header.artifact_id is not None)
        + (header.revision >= 0)
    )
    based: cython.bint = header.based_on_revision is not None
    of_card: cython.int = (header.subtype is not None) + (header.forwardable is not None)
    dated: cython.bint = header.expires_at is not None
    right: cython.bint = named == 4 and not (based or of_card or dated)
    rising: cython.bint = False
    if header.type == "artifact":
        right = named == 4 and of_card == 2 and dated and not based
    elif header.type == "artifact_update":
        right, rising = named == 4, True
    elif header.type == "artifact_expire":
        right, rising = named == 4 and not (based or of_card), True
    elif header.type == "push":
        right = not (named or based or of_card or dated)
        header.conversation_id = header.sender_id = header.artifact_id = ""
        header.revision = 0
    if not right or header.key_id is None or header.encoded is None:
        raise malformed(f"its fields are not those of a frame of type {header.type}")
    if (header.signer is None) != (header.signature is None):
        raise cannot_open()
    if rising and header.revision <= (header.based_on_revision or 0):
        raise malformed('"revision" must be above 0 and above "based_on_revision"')
    if header.revision and of_card and not rising:
        raise malformed("a new artifact has revision 0")
    if header.subtype is None and (of_card or dated) and header.type == "artifact_update":
        raise malformed('only an update with a whole artifact has "forwardable" and "expires_at"')
    return 0


# Each of the following reads one field and its comma, and gives None if the field is absent or wrong.


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _take(rest: Cursors, literal: cython.p_const_char) -> cython.bint:
    size: cython.Py_ssize_t = strlen(literal)
    if rest.end - rest.at < size or memcmp(rest.at, literal, size) != 0:
        return False
    rest.at += size
    return True


@cython.cfunc
def _wrong(rest: Cursors, name: cython.p_const_char) -> Any:
    if not rest.fault:
        rest.fault = name
    return None


@cython.cfunc
@cython.exceptval(check=False)
def _string(rest: Cursors) -> cython.Py_ssize_t:
    """Passes a string and its comma. Returns the size between its quotes, or -1."""
    if not _take(rest, b'"'):
        return -1
    start: Text = rest.at
    end: Text = cython.cast(Text, memchr(start, 34, rest.end - start))
    if end and memchr(start, 92, end - start):
        if not rest.rewritten:
            return -1
        end = start + capi.string_end(start, 0, rest.end - start)
    if not end or end[1] != 44:
        return -1
    rest.at = end + 2
    size: cython.Py_ssize_t = end - start
    return size


@cython.cfunc
@cython.inline
def _id(rest: Cursors, name: cython.p_const_char) -> Any:
    return _id_value(rest, name) if _take(rest, name) else None


@cython.cfunc
def _id_value(rest: Cursors, name: cython.p_const_char) -> Any:
    quote: cython.p_const_char = cython.cast(cython.p_const_char, rest.at)
    size: cython.Py_ssize_t = _string(rest)
    if size < 0 or size > 2 * 255:
        return _wrong(rest, name)
    if rest.rewritten:
        text = parse(quote[: size + 2])
    else:  # text that is not UTF-8 gets lone surrogates, which no id has
        text = capi.decode_utf8(quote + 1, size, b"surrogateescape")
    return text if is_id(text) else _wrong(rest, name)


@cython.cfunc
def _payload(rest: Cursors, name: cython.p_const_char) -> Any:
    if not _take(rest, name):
        return None
    quote: cython.p_const_char = cython.cast(cython.p_const_char, rest.at)
    size: cython.Py_ssize_t = _string(rest)
    return quote[1 : size + 1] if size >= 0 else _wrong(rest, name)


@cython.cfunc
@cython.inline
def _count(rest: Cursors, name: cython.p_const_char) -> Any:
    if not _take(rest, name):
        return None
    start: Text = rest.at
    number: cython.longlong = 0
    while 48 <= rest.at[0] <= 57 and rest.at - start < 16:  # the text ends in a NUL
        number = 10 * number + (rest.at[0] - 48)
        rest.at += 1
    canonical: cython.bint = rest.at - start == 1 or (rest.at > start and start[0] != 48)
    if canonical and number >> 53 == 0 and _take(rest, b","):
        return number
    return _wrong(rest, name)


@cython.cfunc
def _flag(rest: Cursors, name: cython.p_const_char) -> Any:
    if not _take(rest, name):
        return None
    return False if _take(rest, b"false,") else True if _take(rest, b"true,") else _wrong(rest, name)


@cython.cfunc
def _type(rest: Cursors, name: cython.p_const_char) -> Any:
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


@cython.cfunc
def _wraps(rest: Cursors, name: cython.p_const_char) -> Any:
    if not _take(rest, name) or rest.at == rest.end:
        return None
    written: bytes = cython.cast(cython.p_const_char, rest.at)[: rest.end - rest.at - 1]
    try:
        wraps = parse(written)
    except ValidationError:
        return _wrong(rest, name)
    if type(wraps) is not dict or not all([is_id(wrap) for wrap in wraps.values()]):
        return _wrong(rest, name)
    rest.at = rest.end - 1
    return wraps if canonical_own(wraps) == written else _wrong(rest, name)
