"""A frame's clear header: its fields, their canonical bytes, and the checks on one that arrives."""

from __future__ import annotations

from typing import Any

import cython

from hashee_codec._errors import OpenError, invalid
from hashee_codec._json.buffer import Buffer

if not cython.compiled:
    from hashee_codec._json.buffer import finish, new_buffer, put, put_bytes, put_integer, put_string
    from hashee_codec._json.write import canonical_own
    from hashee_codec._sealing.ids import is_count, is_id

FORMAT = "hashee-codec/1"

# Every frame may hold the first set, and each type the fields beside it. Those marked "!" it must hold.
_COMMON = "!format !type !key_id !encrypted_payload epoch signer signature wraps"
_IDS = "!conversation_id !sender_id !artifact_id !revision"
_BY_TYPE = {
    "artifact": f"{_IDS} !subtype !forwardable !expires_at",
    "artifact_update": f"{_IDS} based_on_revision subtype forwardable expires_at",
    "artifact_response": _IDS,
    "artifact_expire": f"{_IDS} expires_at",
    "group_grant": _IDS,
    "push": "",
}


def _fields(kind: str) -> tuple[str, list[str], frozenset[str]]:
    names = f"{_COMMON} {_BY_TYPE[kind]}".split()
    return (
        kind,
        [name[1:] for name in names if name[0] == "!"],
        frozenset([name.lstrip("!") for name in names]),
    )


_FIELDS = cython.declare(dict, {kind: _fields(kind) for kind in _BY_TYPE})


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
    out: Buffer = new_buffer(440)
    named: cython.bint = header.type != "push"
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
        _number(out, b'"revision":', header.revision)
        _text(out, b'"sender_id":', header.sender_id)
    header.signature_at = out.length
    _text(out, b'"signer":', header.signer)
    _text(out, b'"subtype":', header.subtype)
    put(out, b'"type":')
    put_string(out, header.type)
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
    if type(frame) is not dict or type(frame.get("format")) is not str:
        raise malformed('expected an object with a "format"')
    if frame["format"] != "hashee-codec/1":
        raise OpenError(
            "unknown_format", f"this version reads only {FORMAT} frames; a later one may read this"
        )
    kind = frame.get("type")
    if type(kind) is not str or kind not in _FIELDS:
        raise malformed('unknown "type"')
    kind, required, allowed = _FIELDS[kind]
    header: Header = new_header(kind, "", "", "", 0)
    for name in cython.cast(list, required):
        if name not in frame:
            raise malformed(f'"{name}" is missing')
    for name, value in frame.items():
        if name not in cython.cast(frozenset, allowed):
            raise malformed(f"it has a field that does not belong in a frame of type {kind}")
        if not _take(header, name, value):
            raise malformed(f'"{name}" has a value that it cannot have')
    if (header.signer is None) != (header.signature is None):
        raise cannot_open()
    if kind == "artifact" and header.revision:
        raise malformed("a new artifact has revision 0")
    if kind == "artifact_update" and header.expires_at is not None and header.subtype is None:
        raise malformed('only an update with a whole artifact has "expires_at"')
    return header


@cython.cfunc
@cython.exceptval(-1)
def _take(header: Header, name: str, value: Any) -> cython.bint:
    if name == "encrypted_payload":
        if type(value) is str:
            header.encoded = value
        return type(value) is str
    if name == "forwardable":
        header.forwardable = value
        return type(value) is bool
    if name == "wraps":
        header.wraps = value if type(value) is dict else None
        return header.wraps is not None and all([is_id(wrap) for wrap in header.wraps.values()])
    if is_count(value):
        if name == "revision":
            header.revision = value
        elif name == "expires_at":
            header.expires_at = value
        elif name == "based_on_revision":
            header.based_on_revision = value
        elif name == "epoch":
            header.epoch = value
        else:
            return False
    elif not is_id(value):
        return False
    elif name == "artifact_id":
        header.artifact_id = value
    elif name == "conversation_id":
        header.conversation_id = value
    elif name == "sender_id":
        header.sender_id = value
    elif name == "key_id":
        header.key_id = value
    elif name == "subtype":
        header.subtype = value
    elif name == "signer":
        header.signer = value
    elif name == "signature":
        header.signature = value
    else:
        return name == "format" or name == "type"
    return True
