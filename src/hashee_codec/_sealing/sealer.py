"""What a Codec needs from a sealer."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, Protocol

from hashee_codec._errors import invalid
from hashee_codec._sealing.header import Header
from hashee_codec._sealing.key import FrameKey

if TYPE_CHECKING:
    from hashee_codec._sealing.identity import PublicIdentity


class Cipher(Protocol):
    """An authenticated cipher with a 12-byte nonce, such as any AEAD class of `cryptography`.

    It must authenticate the nonce and the associated data as well as the data.
    """

    def encrypt(self, nonce: bytes, data: bytes, associated_data: bytes, /) -> bytes:
        """The ciphertext, with its tag."""
        ...

    def decrypt(self, nonce: bytes, data: bytes, associated_data: bytes, /) -> bytes:
        """Raises any exception if the three do not belong together."""
        ...


class Sealer(Protocol):
    """Chooses the key of each frame. The Codec does the rest: header, nonce, base64 and limits.

    Any object with these two methods is a sealer. It may also have `sender_id`, `bind`, `only` and
    `storage_key`, which `BaseSealer` declares.
    """

    def sealing_key(self, conversation_id: str, sender_id: str) -> FrameKey:
        """The key for the next frame."""
        ...

    def opening_key(self, header: Header) -> FrameKey:
        """The key that `header.key_id` names. Raises OpenError("wrong_key", ...) if there is none."""
        ...


# A Protocol has no optional members: were these in Sealer, type checkers would ask every sealer for them.
class BaseSealer(Sealer, ABC):
    """A Sealer with its optional members. Each default does what leaving that member out does.

    Inherit from it to have a type checker check the ones that you override.
    """

    sender_id: str | None = None
    """The one id that this sealer can write as. A Codec with another is refused before `bind` is called."""

    @abstractmethod
    def sealing_key(self, conversation_id: str, sender_id: str) -> FrameKey: ...

    @abstractmethod
    def opening_key(self, header: Header) -> FrameKey: ...

    def bind(self, conversation_id: str) -> str | None:
        """Each new Codec calls this once. It returns the one id that the sealer can write as, or None."""
        return None

    def only(self, device: PublicIdentity) -> Sealer:
        """The sealer for `Codec.seal_push(to=device)`, whose frames no other device needs to read."""
        return self

    def storage_key(self) -> bytes:
        """32 bytes that never change, under which a store encrypts this sender's cards."""
        raise invalid("invalid_argument", "", "this sealer derives no key for the store; pass storage_key")
