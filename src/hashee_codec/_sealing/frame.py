"""Puts a frame together, and takes one apart: nonce, cipher, base64 and signature around a header."""

from __future__ import annotations

import os
from typing import Any

import cython
import pybase64
from cryptography.hazmat.primitives.hashes import SHA256, Hash
from cython.cimports.hashee_codec._json import capi

from hashee_codec._errors import JSONSyntaxError, invalid
from hashee_codec._json.buffer import Buffer
from hashee_codec._limits import Limits
from hashee_codec._sealing.header import Header
from hashee_codec._sealing.sealer import FrameKey

if not cython.compiled:
    from hashee_codec._json.buffer import finish, new_buffer, put, put_bytes, put_spaces
    from hashee_codec._json.read import json_text, text_size
    from hashee_codec._json.write import too_large
    from hashee_codec._sealing.header import cannot_open, malformed, write_header
    from hashee_codec._sealing.ids import ULID_RANDOM_BYTES, ulid
    from hashee_codec._sealing.wire import read_header

_urandom = cython.declare(object, os.urandom)
_b64encode = cython.declare(object, pybase64.b64encode)
_b64decode = cython.declare(object, pybase64.b64decode)
_SHA256 = cython.declare(object, SHA256())


class Frame:
    """A sealed message, ready to send."""

    data: bytes
    """One canonical JSON object, fit for a WebSocket text frame or a REST body."""
    preview: str | None
    """The notification text, where the frame holds a whole card. It is not readable in `data`."""
    header: Header

    def __init__(self) -> None:
        raise TypeError("a Frame comes from a Codec or an Outbox")

    @property
    def type(self) -> str:
        return self.header.type

    @property
    def artifact_id(self) -> str:
        return self.header.artifact_id

    @property
    def revision(self) -> int:
        return self.header.revision

    def __repr__(self) -> str:
        return f"<Frame {self.type} {self.artifact_id!r} revision {self.revision}, {len(self.data)} bytes>"


def seal_frame(
    header: Header, key: FrameKey, plaintext: bytes, now: cython.double, limit: cython.Py_ssize_t
) -> Frame:
    """Seals `plaintext` under `header`, which gets the key's fields and, if it has none, an artifact id."""
    if header.artifact_id is None:  # one request to the operating system serves the nonce and the id
        random: bytes = _urandom(12 + ULID_RANDOM_BYTES)
        header.artifact_id = ulid(now, capi.bytes_data(capi.ref(random)) + 12)
        header.nonce = cython.cast(cython.p_const_char, random)[:12]
    else:
        header.nonce = _urandom(12)
    header.key_id, header.epoch, header.signer, header.wraps = key.key_id, key.epoch, key.signer, key.wraps
    ciphertext = key.encrypt(header.nonce, plaintext, write_header(header))
    if type(ciphertext) is not bytes:
        raise invalid("invalid_argument", "", "the sealer's cipher must return bytes")
    # Twelve bytes are a whole number of base64 groups, so the nonce can be encoded on its own.
    encoded: bytes = _b64encode(ciphertext)
    del ciphertext
    data: bytes = _join(header, _b64encode(header.nonce), encoded)
    del encoded
    if key.sign is not None:
        data = _with_signature(header, data, _b64encode(key.sign(_to_sign(data))))
    if len(data) > limit:
        raise too_large("the frame", len(data), limit)
    frame: Frame = Frame.__new__(Frame)
    frame.data = data
    frame.header = header
    return frame


@cython.cfunc
def _join(header: Header, first: bytes, rest: bytes) -> bytes:
    """The frame without its signature. Its payload is `first` and then `rest`."""
    written: bytes = write_header(header)
    out: Buffer = new_buffer(len(written) + len(first) + len(rest) + 23)
    put_bytes(out, written, 0, header.payload_at)
    put(out, b'"encrypted_payload":"')
    put_bytes(out, first, 0, len(first))
    put_bytes(out, rest, 0, len(rest))
    put(out, b'",')
    put_bytes(out, written, header.payload_at, len(written))
    return finish(out)


@cython.cfunc
def _with_signature(header: Header, data: bytes, signature: bytes) -> bytes:
    at: cython.Py_ssize_t = len(data) - (len(header.written) - header.signature_at)
    out: Buffer = new_buffer(len(data) + len(signature) + 15)
    put_bytes(out, data, 0, at)
    put(out, b'"signature":"')
    put_bytes(out, signature, 0, len(signature))
    put(out, b'",')
    put_bytes(out, data, at, len(data))
    return finish(out)


@cython.cfunc
def _to_sign(unsigned: bytes) -> bytes:
    return b"hashee-codec/1 frame " + sha256(unsigned)


def signed_bytes(header: Header) -> bytes:
    """What the signature of a frame that has been read must cover."""
    return _to_sign(_join(header, _b64encode(header.nonce), _b64encode(header.ciphertext)))


def padded(plaintext: bytes) -> bytes:
    """JSON with spaces after it up to a multiple of 256 bytes, so that its length says little."""
    spaces: cython.Py_ssize_t = -len(plaintext) & 255
    out: Buffer = new_buffer(len(plaintext) + spaces)
    put_bytes(out, plaintext, 0, len(plaintext))
    put_spaces(out, spaces)
    return finish(out)


def read_frame(data: Any, limits: Limits) -> Header:
    """The checked header of a frame, holding its nonce and ciphertext."""
    text = _frame_text(data, limits)
    header: Header = read_header(text)
    payload: bytes | None = from_base64(header.encoded)
    if payload is None or len(payload) < 12:
        raise malformed('"encrypted_payload" is not canonical base64 of a nonce and a ciphertext')
    header.encoded = b""
    raw: cython.p_const_char = payload
    header.nonce, header.ciphertext, header.size = raw[:12], raw[12 : len(payload)], text_size(text)
    return header


@cython.cfunc
def _frame_text(data: Any, limits: Limits) -> Any:
    try:
        return json_text(data, "the frame", limits.max_frame_bytes)
    except JSONSyntaxError as error:
        reason = str(error)
    raise malformed(reason)


def decrypt(header: Header, key: FrameKey) -> bytes:
    # A sealer that signs has checked the signature; one that does not must not accept a stray one.
    if (header.signer is None) == (key.signer is None):
        associated: bytes = write_header(header)
        try:
            plaintext = key.decrypt(header.nonce, header.ciphertext, associated)
        except Exception:
            plaintext = None
        if type(plaintext) is bytes:
            return plaintext
    raise cannot_open()


def from_base64(text: Any) -> Any:
    """The bytes of canonical, padded base64, or None."""
    try:
        return (
            _b64decode(text, None, True, canonical=True) if type(text) is str or type(text) is bytes else None
        )
    except ValueError:
        return None


def sha256(data: Any) -> bytes:
    digest = Hash(_SHA256)
    digest.update(data)
    return digest.finalize()
