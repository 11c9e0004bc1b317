# cython: nonecheck=False
"""A frame's clear header: its fields, their canonical bytes, and the checks on one that arrives."""

from __future__ import annotations

from typing import Any

import cython
from cython.cimports.hashee_codec._json import capi
from cython.cimports.hashee_codec._json.capi import Ref
from cython.cimports.libc.string import memset

from hashee_codec._artifact.shape import Words
from hashee_codec._errors import OpenError, invalid
from hashee_codec._json.buffer import Buffer

if not cython.compiled:
    from hashee_codec._artifact.shape import word_index
    from hashee_codec._json.buffer import finish, new_buffer, put, put_bytes, put_integer, put_raw, put_string
    from hashee_codec._json.write import canonical_own
    from hashee_codec._sealing.ids import is_count, is_id

FORMAT = "hashee-codec/1"

_NAMES = """format type encrypted_payload key_id conversation_id sender_id artifact_id revision subtype
    forwardable expires_at based_on_revision epoch signer signature wraps""".split()

# The fields that each type of frame may hold. Those marked "!" it must hold.
_ALWAYS = "!format !type !encrypted_payload !key_id epoch signer signature wraps"
_NAMED = f"{_ALWAYS} !conversation_id !sender_id !artifact_id !revision"
_FIELDS = {
    "artifact": f"{_NAMED} !subtype !forwardable !expires_at",
    "artifact_update": f"{_NAMED} based_on_revision subtype forwardable expires_at",
    "artifact_response": _NAMED,
    "artifact_expire": f"{_NAMED} expires_at",
    "group_grant": _NAMED,
    "push": _ALWAYS,
}


def _masks(*marks: str) -> list[int]:
    """For each type, the bits of the fields that it lists with one of these marks."""
    return [
        sum(
            [
                1 << index
                for index, name in enumerate(_NAMES)
                for mark in marks
                if mark + name in listed.split()
            ]
        )
        for listed in _FIELDS.values()
    ]


_NAME_WORDS = cython.declare(Words, Words(_NAMES))
_TYPES = cython.declare(Words, Words(_FIELDS))
_FORMATS = cython.declare(Words, Words([FORMAT]))
_REQUIRED = cython.declare("unsigned int[6]", _masks("!"))
_ALLOWED = cython.declare("unsigned int[6]", _masks("!", ""))


class Header:
    """What anyone can read of a frame. Nothing in it is authenticated until the frame is opened."""

    type: str
    conversation_id: str
    """This, `sender_id` and `artifact_id` are empty in a push, which keeps them in its ciphertext."""
    sender_id: str
    artifact_id: str
    revision: int
    key_id: str
    subtype: str | None
    """Set when the frame holds a whole artifact."""
    forwardable: bool | None
    expires_at: int | None
    based_on_revision: int | None
    epoch: int | None
    signer: str | None
    """The id of the device that signed the frame."""
    nonce: bytes
    size: int
    """The whole frame's bytes."""

    wraps: Any
    signature: Any
    encoded: str
    ciphertext: bytes
    written: bytes
    """The canonical header, with the places where the payload and the signature go in the frame."""
    payload_at: cython.Py_ssize_t
    signature_at: cython.Py_ssize_t

    def __init__(self) -> None:
        raise TypeError("a Header comes from hashee_codec.inspect()")

    @property
    def format(self) -> str:
        return FORMAT

    def __repr__(self) -> str:
        return f"<Header {self.type} {self.artifact_id!r} revision {self.revision} from {self.sender_id!r}>"


def new_header(
    type: str, conversation_id: str, sender_id: str, artifact_id: Any, revision: cython.longlong
) -> Header:
    """A header to be sealed. With no `artifact_id`, sealing gives it a new one."""
    header: Header = Header.__new__(Header)
    header.type = type
    header.conversation_id = conversation_id
    header.sender_id = sender_id
    header.artifact_id = artifact_id
    header.revision = revision
    return header


def write_header(header: Header) -> bytes:
    """The associated data: every field but the payload and the signature, in canonical order."""
    if header.written is not None:
        return header.written
    out: Buffer = new_buffer(0)
    named: cython.bint = len(header.artifact_id) > 0  # a push has no ids in the clear
    put(out, b"{")
    if named:
        _text(out, b'"artifact_id":', header.artifact_id)
        _number(out, b'"based_on_revision":', header.based_on_revision)
        _text(out, b'"conversation_id":', header.conversation_id)
    header.payload_at = out.length
    _number(out, b'"epoch":', header.epoch)
    _number(out, b'"expires_at":', header.expires_at)
    put(out, b'"format":"hashee-codec/1",')
    if header.forwardable is True:
        put(out, b'"forwardable":true,')
    elif header.forwardable is False:
        put(out, b'"forwardable":false,')
    _text(out, b'"key_id":', header.key_id)
    if named:
        put(out, b'"revision":')
        put_integer(out, header.revision)
        _text(out, b',"sender_id":', header.sender_id)
    header.signature_at = out.length
    _text(out, b'"signer":', header.signer)
    _text(out, b'"subtype":', header.subtype)
    put(out, b'"type":"')
    put_raw(out, capi.str_data(capi.ref(header.type)), len(header.type))
    put(out, b'"')
    if header.wraps is not None:
        wraps: bytes = canonical_own(header.wraps)
        put(out, b',"wraps":')
        put_bytes(out, wraps, 0, len(wraps))
    put(out, b"}")
    header.written = finish(out)
    return header.written


@cython.cfunc
@cython.inline
@cython.exceptval(-1)
def _text(out: Buffer, name: cython.p_const_char, value: str | None) -> cython.int:
    if value is not None:
        put(out, name)
        put_string(out, value)
        put(out, b",")
    return 0


@cython.cfunc
@cython.inline
@cython.exceptval(-1)
def _number(out: Buffer, name: cython.p_const_char, value: Any) -> cython.int:
    if value is not None:
        put(out, name)
        put_integer(out, value)
        put(out, b",")
    return 0


def header_argument(header: Any) -> Header:
    if type(header) is not Header or header.key_id is None:
        raise invalid("invalid_argument", "", "header must come from hashee_codec.inspect()")
    return header


def cannot_open() -> Any:
    """One error for every failed proof, so that a forger learns nothing from it."""
    return OpenError("cannot_open", "this frame cannot be opened: it is damaged or forged")


def malformed(reason: str) -> Any:
    return OpenError("malformed_frame", f"this is not a well-formed frame: {reason}")


def read_header(frame: Any) -> Header:
    """Checks a parsed frame's fields. The payload is left as text, in `encoded`."""
    found = cython.declare(Ref[17])  # in the order of _NAMES, and last any unknown field
    memset(found, 0, cython.sizeof(found))
    present: cython.uint = 0
    position: cython.Py_ssize_t = 0
    key: Ref = cython.NULL
    item: Ref = cython.NULL
    index: cython.int
    while type(frame) is dict and capi.dict_next(
        capi.ref(frame), cython.address(position), cython.address(key), cython.address(item)
    ):
        index = word_index(_NAME_WORDS, key)
        index = 16 if index < 0 else index
        found[index] = item
        present |= 1 << index
    if not found[0] or not capi.is_str(found[0]):
        raise malformed('expected an object with a "format"')
    if word_index(_FORMATS, found[0]) < 0:
        raise OpenError(
            "unknown_format", f"this version reads only {FORMAT} frames; a later one may read this"
        )
    kind_index: cython.int = word_index(_TYPES, found[1]) if found[1] else -1
    if kind_index < 0:
        raise malformed('unknown "type"')
    kind: str = _TYPES.words[kind_index]
    if present & ~_ALLOWED[kind_index]:
        raise malformed(f"it has a field that does not belong in a frame of type {kind}")
    for index in range(2, 16):
        if not found[index] and (_REQUIRED[kind_index] >> index) & 1:
            raise malformed(f'"{_NAMES[index]}" is missing')
    header: Header = new_header(
        kind, _id(found, 4) or "", _id(found, 5) or "", _id(found, 6) or "", _count(found, 7) or 0
    )
    header.encoded, header.key_id, header.subtype = _exact(found, 2, str), _id(found, 3), _id(found, 8)
    header.forwardable, header.expires_at = _exact(found, 9, bool), _count(found, 10)
    header.based_on_revision, header.epoch = _count(found, 11), _count(found, 12)
    header.signer, header.signature, header.wraps = _id(found, 13), _id(found, 14), _exact(found, 15, dict)
    if header.wraps is not None and not all([is_id(wrap) for wrap in header.wraps.values()]):
        raise _bad_field(15)
    if (header.signer is None) != (header.signature is None):
        raise cannot_open()
    if kind == "artifact":
        if header.revision:
            raise malformed("a new artifact has revision 0")
    elif kind == "artifact_update" or kind == "artifact_expire":
        if header.revision <= (header.based_on_revision or 0):
            raise malformed('"revision" must be above 0 and above "based_on_revision"')
        if kind == "artifact_update" and header.subtype is None and (found[9] or found[10]):
            raise malformed('only an update with a whole artifact has "forwardable" and "expires_at"')
    return header


@cython.cfunc
@cython.inline
def _id(found: cython.pointer[Ref], index: cython.int) -> Any:
    if found[index] and not is_id(cython.cast(object, found[index])):
        raise _bad_field(index)
    return cython.cast(object, found[index]) if found[index] else None


@cython.cfunc
@cython.inline
def _count(found: cython.pointer[Ref], index: cython.int) -> Any:
    if found[index] and not is_count(cython.cast(object, found[index])):
        raise _bad_field(index)
    return cython.cast(object, found[index]) if found[index] else None


@cython.cfunc
@cython.inline
def _exact(found: cython.pointer[Ref], index: cython.int, kind: Any) -> Any:
    if found[index] and type(cython.cast(object, found[index])) is not kind:
        raise _bad_field(index)
    return cython.cast(object, found[index]) if found[index] else None


@cython.cfunc
def _bad_field(index: cython.int) -> Any:
    return malformed(f'"{_NAMES[index]}" has a value that it cannot have')
