# cython: annotation_typing=False
"""The sealer for two parties who share a secret."""

from __future__ import annotations

import os

import cython

from hashee_codec._errors import invalid
from hashee_codec._sealing.header import Header
from hashee_codec._sealing.sealer import FrameKey, derive_storage_key

if not cython.compiled:
    from hashee_codec._sealing.header import header_argument
    from hashee_codec._sealing.ids import id_argument
    from hashee_codec._sealing.sealer import derive, wrong_key


class Key:
    """A shared secret of 32 random bytes. Whoever holds it can read, and write in any name.

    One Key may serve many conversations. It has no repr that shows it, and cannot be pickled.
    """

    secret: bytes

    def __init__(self, raw: bytes | bytearray) -> None:
        """Takes the bytes that `export` gave."""
        if type(raw) not in (bytes, bytearray) or len(raw) != 32:
            raise invalid("invalid_key", "", "a key is exactly 32 bytes; make one with Key.generate()")
        self.secret = bytes(raw)

    @staticmethod
    def generate() -> Key:
        return Key(os.urandom(32))

    def export(self) -> bytes:
        return self.secret

    def sealing_key(self, conversation_id: str, sender_id: str) -> FrameKey:
        return derive(self.secret, id_argument("conversation_id", conversation_id))

    def opening_key(self, header: Header) -> FrameKey:
        return named_key(derive(self.secret, header_argument(header).conversation_id), header)

    def storage_key(self) -> bytes:
        return derive_storage_key(self.secret)

    def __repr__(self) -> str:
        return "<Key>"


def named_key(key: FrameKey, header: Header) -> FrameKey:
    """`key`, if it is the one that the frame names."""
    if key.key_id != header.key_id:
        raise wrong_key("it was sealed with another")
    return key
