"""One device's keys: X25519 to receive content keys, and Ed25519 to sign."""

from __future__ import annotations

import os
from typing import Any, NoReturn
from uuid import UUID

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey, X25519PublicKey
from pybase64 import b64encode_as_string

from hashee_codec._errors import invalid
from hashee_codec._json.writer import canonical
from hashee_codec._sealing.frame import sha256
from hashee_codec._sealing.header import id_argument
from hashee_codec._sealing.key import derive_storage_key
from hashee_codec._sealing.stored import ID, State, key_member, member, pack, unpack

_PRIME = 2**255 - 19


def _coordinates(*encodings: str) -> set[int]:
    return {0, 1, _PRIME - 1, *[int.from_bytes(bytes.fromhex(text), "little") for text in encodings]}


# The points of order 1, 2, 4 and 8. `cryptography` loads them all. Under such an X25519 key every shared
# secret is zero, and under such an Ed25519 key anyone can sign.
_SMALL_X25519 = _coordinates(
    "e0eb7a7c3b41b8ae1656e3faf19fc46ada098deb9c32b1fd866205165f49b800",
    "5f9c95bca3508c24b1d0b1559c83ef5b04445cc4581c8e86d8224eddd09f1157",
)
_SMALL_ED25519 = _coordinates(
    "26e8958fc2b227b045c3f489f2ef98f0d5dfac05d3c63339b13802886d53fc05",
    "c7176a703d4dd84fba3c0b760d10670f2a2053fa2c39ccc64ec7fd7792ac037a",
)


class KeyHolder:
    """Keeps secrets out of pickles, and out of the debuggers and error reporters that list attributes."""

    __slots__ = ()

    def __dir__(self) -> list[str]:
        return [name for name in dir(type(self)) if not name.startswith("_")]

    def __getstate__(self) -> NoReturn:
        raise TypeError(f"{type(self).__name__} holds secret keys, and cannot be pickled or copied")


class PublicIdentity:
    """The public half of an Identity: what goes in a roster. One person's devices share an `id`."""

    __slots__ = ("_digest", "_id", "_verifying_key", "_wrapping_key", "_x25519_text")

    def __init__(self, id: str | UUID, x25519: bytes, ed25519: bytes) -> None:
        """Takes two raw public keys of 32 bytes."""
        id = id_argument("id", id)
        u = int.from_bytes(_raw_key("x25519", x25519), "little")
        y = int.from_bytes(_raw_key("ed25519", ed25519), "little") % 2**255  # less the sign bit
        # Unreduced coordinates are second spellings, under which a key could stand in a roster twice.
        if u in _SMALL_X25519 or y in _SMALL_ED25519 or max(u, y) >= _PRIME:
            raise invalid(
                "invalid_key", "", "this public key is of small order or not canonical, and so unsafe"
            )
        self._id, self._x25519_text = id, b64encode_as_string(x25519)
        self._wrapping_key = X25519PublicKey.from_public_bytes(x25519)
        self._verifying_key = Ed25519PublicKey.from_public_bytes(ed25519)
        named = ["hashee-codec/1", "device", id, self._x25519_text, b64encode_as_string(ed25519)]
        self._digest = sha256(canonical(named))

    @property
    def id(self) -> str:
        return self._id

    @property
    def x25519(self) -> bytes:
        return self._wrapping_key.public_bytes_raw()

    @property
    def ed25519(self) -> bytes:
        return self._verifying_key.public_bytes_raw()

    @property
    def device_id(self) -> str:
        """Names this device in frames: the start of its fingerprint."""
        return self._digest[:16].hex()

    @property
    def fingerprint(self) -> str:
        """A hash of the id and both keys, for people to compare over another channel."""
        return readable(self._digest)

    def export(self) -> bytes:
        """The id and the public keys, for the other devices' rosters."""
        return pack("public-identity", public_state(self))

    @staticmethod
    def load(data: bytes | str) -> PublicIdentity:
        """The public identity that `export` gave."""
        return public_from_state(unpack("public-identity", data))

    def __eq__(self, other: object) -> bool:
        return type(other) is PublicIdentity and self._digest == other._digest

    def __hash__(self) -> int:
        return hash(self._digest)

    def __reduce__(self) -> tuple[Any, ...]:
        return PublicIdentity, (self.id, self.x25519, self.ed25519)

    def __repr__(self) -> str:
        return f"<PublicIdentity {self.id!r} {self.device_id}>"


class Identity(KeyHolder):
    """One device's private keys, under its owner's id. No repr shows them, and it cannot be pickled."""

    __slots__ = ("_public", "_signing_key", "_unwrapping_key")

    def __init__(self, id: str | UUID, x25519: bytes, ed25519: bytes) -> None:
        """Takes two raw private keys of 32 bytes. Most callers want `generate` or `load`."""
        unwrapping = X25519PrivateKey.from_private_bytes(_raw_key("x25519", x25519))
        signing = Ed25519PrivateKey.from_private_bytes(_raw_key("ed25519", ed25519))
        self._public = PublicIdentity(
            id, unwrapping.public_key().public_bytes_raw(), signing.public_key().public_bytes_raw()
        )
        self._unwrapping_key, self._signing_key = unwrapping, signing

    @staticmethod
    def generate(id: str | UUID) -> Identity:
        """A new device of the person or agent `id`, with random keys."""
        return Identity(id, os.urandom(32), os.urandom(32))

    @property
    def public(self) -> PublicIdentity:
        return self._public

    @property
    def id(self) -> str:
        return self._public._id

    @property
    def fingerprint(self) -> str:
        return self._public.fingerprint

    def export(self) -> bytes:
        """The private keys, unencrypted."""
        return pack("identity", _state(self.id, *self._raw_keys()))

    @staticmethod
    def load(data: bytes | str) -> Identity:
        """The identity that `export` gave."""
        return Identity(*_arguments(unpack("identity", data)))

    def _raw_keys(self) -> tuple[bytes, bytes]:
        return self._unwrapping_key.private_bytes_raw(), self._signing_key.private_bytes_raw()

    def _storage_key(self) -> bytes:
        return derive_storage_key(b"".join(self._raw_keys()))

    def __repr__(self) -> str:
        return f"<Identity {self.id!r} {self._public.device_id}>"


def _raw_key(name: str, value: object) -> bytes:
    if type(value) is not bytes or len(value) != 32:
        raise invalid("invalid_key", "", f"{name} must be 32 bytes")
    return value


def _state(id: str, x25519: bytes, ed25519: bytes) -> State:
    return {"id": id, "x25519": b64encode_as_string(x25519), "ed25519": b64encode_as_string(ed25519)}


def _arguments(state: object) -> tuple[str, bytes, bytes]:
    return member(state, "id", ID), key_member(state, "x25519"), key_member(state, "ed25519")


def public_state(device: PublicIdentity) -> State:
    return _state(device.id, device.x25519, device.ed25519)


def public_from_state(state: object) -> PublicIdentity:
    return PublicIdentity(*_arguments(state))


def readable(digest: bytes) -> str:
    """A hash in groups of four hex digits."""
    return digest.hex(" ", 2)
