"""What a Codec needs from a sealer."""

from typing import Protocol

from hashee_codec._sealing.header import Header
from hashee_codec._sealing.key import FrameKey


class Cipher(Protocol):
    """An authenticated cipher with a 12-byte nonce, such as any AEAD class of `cryptography`.

    It must authenticate the nonce and the associated data as well as the data.
    """

    def encrypt(self, nonce: bytes, data: bytes, associated_data: bytes, /) -> bytes: ...

    def decrypt(self, nonce: bytes, data: bytes, associated_data: bytes, /) -> bytes:
        """Raises any exception if the three do not belong together."""


class Sealer(Protocol):
    """Chooses the key of each frame. The Codec does the rest: header, nonce, base64 and limits.

    A sealer may also have `bind(conversation_id)`, which each new Codec calls once. It returns the
    one sender id that the sealer can write as, or None.
    """

    def sealing_key(self, conversation_id: str, sender_id: str) -> FrameKey:
        """The key for the next frame."""

    def opening_key(self, header: Header) -> FrameKey:
        """The key that `header.key_id` names. Raises OpenError("wrong_key", ...) if there is none."""
