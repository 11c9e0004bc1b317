# cython: annotation_typing=False
"""One device's keys: X25519 to receive content keys, and Ed25519 to sign."""

from __future__ import annotations

import os
from typing import Any

import cython
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey, X25519PublicKey
from pybase64 import b64encode_as_string

from hashee_codec._errors import invalid
from hashee_codec._sealing.stored import ID

if not cython.compiled:
    from hashee_codec._json.write import canonical_own
    from hashee_codec._sealing.frame import sha256
    from hashee_codec._sealing.ids import id_argument
    from hashee_codec._sealing.stored import key_member, member, pack, unpack

_PRIME = int("7fffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffed", 16)


def _coordinates(*encodings: str) -> frozenset[int]:
    return frozenset(
        [0, 1, _PRIME - 1, *[int.from_bytes(bytes.fromhex(text), "little") for text in encodings]]
    )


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


class PublicIdentity:
    """The public half of an Identity: what goes in a roster. One person's devices share an `id`."""

    id: str
    x25519: bytes
    ed25519: bytes
    device_id: str
    """Names this device in frames: the start of its fingerprint."""
    digest: bytes
    x25519_text: str
    wrapping_key: Any
    verifying_key: Any

    def __init__(self, id: str, x25519: bytes, ed25519: bytes) -> None:
        """Takes two raw public keys of 32 bytes."""
        self.id = id_argument("id", id)
        self.x25519, self.ed25519 = _raw_key("x25519", x25519), _raw_key("ed25519", ed25519)
        u = int.from_bytes(self.x25519, "little")
        y = int.from_bytes(self.ed25519[:31] + bytes([self.ed25519[31] & 127]), "little")  # less the sign bit
        # Unreduced coordinates are second spellings, under which a key could stand in a roster twice.
        if u in _SMALL_X25519 or y in _SMALL_ED25519 or max(u, y) >= _PRIME:
            raise invalid(
                "invalid_key", "", "this public key is of small order or not canonical, and so unsafe"
            )
        self.wrapping_key = X25519PublicKey.from_public_bytes(self.x25519)
        self.verifying_key = Ed25519PublicKey.from_public_bytes(self.ed25519)
        self.x25519_text = b64encode_as_string(self.x25519)
        named = ["hashee-codec/1", "device", self.id, self.x25519_text, b64encode_as_string(self.ed25519)]
        self.digest = sha256(canonical_own(named))
        self.device_id = self.digest[:16].hex()

    @property
    def fingerprint(self) -> str:
        """A hash of the id and both keys, for people to compare over another channel."""
        return readable(self.digest)

    def export(self) -> bytes:
        return pack("public-identity", public_state(self))

    @staticmethod
    def load(data: bytes | str) -> PublicIdentity:
        return public_from_state(unpack("public-identity", data))

    def __eq__(self, other: object) -> bool:
        return type(other) is PublicIdentity and bool(
            self.digest == cython.cast(PublicIdentity, other).digest
        )

    def __hash__(self) -> int:
        return hash(self.digest)

    def __reduce__(self) -> tuple[Any, ...]:
        return PublicIdentity, (self.id, self.x25519, self.ed25519)

    def __repr__(self) -> str:
        return f"<PublicIdentity {self.id!r} {self.device_id}>"


class Identity:
    """One device's private keys, under its owner's id. No repr shows them, and it cannot be pickled."""

    public: PublicIdentity
    unwrapping_key: Any
    signing_key: Any

    def __init__(self, id: str, x25519: bytes, ed25519: bytes) -> None:
        """Takes two raw private keys of 32 bytes. Most callers want `generate` or `load`."""
        self.unwrapping_key = X25519PrivateKey.from_private_bytes(_raw_key("x25519", x25519))
        self.signing_key = Ed25519PrivateKey.from_private_bytes(_raw_key("ed25519", ed25519))
        self.public = PublicIdentity(
            id,
            self.unwrapping_key.public_key().public_bytes_raw(),
            self.signing_key.public_key().public_bytes_raw(),
        )

    @staticmethod
    def generate(id: str) -> Identity:
        return Identity(id, os.urandom(32), os.urandom(32))

    @property
    def id(self) -> str:
        return self.public.id

    @property
    def fingerprint(self) -> str:
        return self.public.fingerprint

    def export(self) -> bytes:
        """The private keys, unencrypted."""
        return pack(
            "identity",
            _state(self.id, self.unwrapping_key.private_bytes_raw(), self.signing_key.private_bytes_raw()),
        )

    @staticmethod
    def load(data: bytes | str) -> Identity:
        return Identity(*_arguments(unpack("identity", data)))

    def __repr__(self) -> str:
        return f"<Identity {self.id!r} {self.public.device_id}>"


@cython.cfunc
def _raw_key(name: Any, value: Any) -> Any:
    if type(value) is not bytes or len(value) != 32:
        raise invalid("invalid_key", "", f"{name} must be 32 bytes")
    return value


@cython.cfunc
def _state(id: Any, x25519: Any, ed25519: Any) -> Any:
    return {"id": id, "x25519": b64encode_as_string(x25519), "ed25519": b64encode_as_string(ed25519)}


@cython.cfunc
def _arguments(state: Any) -> Any:
    return member(state, "id", ID), key_member(state, "x25519"), key_member(state, "ed25519")


def public_state(device: PublicIdentity) -> dict[str, Any]:
    return dict(_state(device.id, device.x25519, device.ed25519))


def public_from_state(state: Any) -> PublicIdentity:
    return PublicIdentity(*_arguments(state))


def readable(digest: bytes) -> str:
    """A hash in groups of four hex digits."""
    return digest.hex(" ", 2)
