# cython: nonecheck=False
"""A frame's clear header: its fields and their canonical bytes."""

from __future__ import annotations

from typing import Any

import cython
from cython.cimports.hashee_codec._json import capi

from hashee_codec._errors import OpenError, invalid
from hashee_codec._json.buffer import Buffer

if not cython.compiled:
    from hashee_codec._json.buffer import finish, new_buffer, put, put_bytes, put_integer, put_raw, put_string
    from hashee_codec._json.write import canonical_own

FORMAT = "hashee-codec/1"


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
    encoded: bytes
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

    def _signed_by(self, sender_id: str) -> None:
        self.sender_id = sender_id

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
    if header.written is not None:  # it was read, or has been written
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
