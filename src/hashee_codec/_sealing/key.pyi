from collections.abc import Callable
from typing import final

from hashee_codec._sealing.header import Header
from hashee_codec._sealing.sealer import Cipher

@final
class FrameKey:
    """The cipher for one frame, and the name under which the reader finds it."""

    @property
    def key_id(self) -> str: ...
    epoch: int | None
    """This, `signer`, `sign` and `wraps` are set by a sealer that signs."""
    signer: str | None
    sign: Callable[[bytes], bytes] | None
    wraps: dict[str, str] | None
    def __init__(self, key_id: str, cipher: Cipher) -> None: ...

@final
class Key:
    """A shared secret of 32 random bytes. Whoever holds it can read, and write in any name.

    `raw` is what `export` gave. One Key may serve many conversations. It has no repr that shows it, and
    cannot be pickled.
    """
    def __init__(self, raw: bytes | bytearray) -> None: ...
    @staticmethod
    def generate() -> Key:
        """A new random key."""
    def export(self) -> bytes:
        """The 32 secret bytes."""
    def storage_key(self) -> bytes:
        """The key under which a store holds this sender's cards."""
    def sealing_key(self, conversation_id: str, sender_id: str) -> FrameKey:
        """The key for the next frame, as a `Sealer` gives it."""
    def opening_key(self, header: Header) -> FrameKey:
        """The key that the header names, as a `Sealer` gives it."""

def derive(secret: bytes, conversation_id: str) -> FrameKey: ...
def derive_storage_key(secret: bytes) -> bytes: ...
