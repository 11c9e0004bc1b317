# cython: annotation_typing=False
"""What a Codec needs from a sealer, and the one cipher that the built-in sealers share."""

from __future__ import annotations

from typing import Any, Protocol

import cython
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

from hashee_codec._errors import OpenError, invalid
from hashee_codec._sealing.header import Header

if not cython.compiled:
    from hashee_codec._sealing.ids import id_argument

_SHA256 = SHA256()


class Cipher(Protocol):
    """An authenticated cipher with a 12-byte nonce, such as any AEAD class of `cryptography`.

    It must authenticate the nonce and the associated data as well as the data.
    """

    def encrypt(self, nonce: bytes, data: bytes, associated_data: bytes, /) -> bytes: ...

    def decrypt(self, nonce: bytes, data: bytes, associated_data: bytes, /) -> bytes:
        """Raises any exception if the three do not belong together."""


class FrameKey:
    """The cipher for one frame, and the name under which the reader finds it."""

    key_id: str
    encrypt: Any
    decrypt: Any
    # Set by the signed sealers.
    epoch: int | None
    wraps: Any
    signer: str | None
    sign: Any

    def __init__(self, key_id: str, cipher: Cipher) -> None:
        self.key_id = id_argument("key_id", key_id)
        self.encrypt = getattr(cipher, "encrypt", None)
        self.decrypt = getattr(cipher, "decrypt", None)
        if not callable(self.encrypt) or not callable(self.decrypt):
            raise invalid("invalid_argument", "", "cipher must have encrypt and decrypt methods")


class Sealer(Protocol):
    """Chooses the key of each frame. The Codec does the rest: header, nonce, base64 and limits.

    A sealer may also have `bind(conversation_id)`, which each new Codec calls once. It returns the
    one sender id that the sealer can write as, or None.
    """

    def sealing_key(self, conversation_id: str, sender_id: str) -> FrameKey:
        """The key for the next frame."""

    def opening_key(self, header: Header) -> FrameKey:
        """The key that `header.key_id` names. Raises OpenError("wrong_key", ...) if there is none."""


def derive(secret: bytes, conversation_id: str) -> FrameKey:
    """The AES key of one conversation, and a `key_id` that commits to it."""
    material = HKDF(_SHA256, 64, None, b"hashee-codec/1 key " + conversation_id.encode()).derive(secret)
    cipher = AESGCM(material[:32])
    key: FrameKey = cython.declare(FrameKey, FrameKey.__new__(FrameKey))
    key.key_id = material[32:].hex()
    key.encrypt, key.decrypt = cipher.encrypt, cipher.decrypt
    return key


def derive_storage_key(secret: bytes) -> bytes:
    return HKDF(_SHA256, 32, None, b"hashee-codec/1 storage").derive(secret)


def wrong_key(reason: str) -> Any:
    return OpenError("wrong_key", f"this frame is not for this key: {reason}")
