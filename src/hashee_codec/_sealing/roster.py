"""What the signed sealers share: a set of devices, the check of a signature, and the wrap of a key."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from itertools import islice

from cryptography.exceptions import InvalidSignature, InvalidTag
from cryptography.hazmat.primitives import hpke
from pybase64 import b64encode_as_string

from hashee_codec._errors import cannot_open, invalid, over_limit, wrong_key
from hashee_codec._json.writer import canonical
from hashee_codec._sealing.frame import sha256, signed_bytes
from hashee_codec._sealing.header import Header
from hashee_codec._sealing.identity import Identity, KeyHolder, PublicIdentity, readable
from hashee_codec._sealing.key import FrameKey, derive
from hashee_codec._sealing.wire import from_base64

_HPKE = hpke.Suite(hpke.KEM.X25519, hpke.KDF.HKDF_SHA256, hpke.AEAD.AES_256_GCM)


class Roster:
    """Devices by their ids, in the order of those. Immutable."""

    def __init__(self, members: Iterable[PublicIdentity], also: PublicIdentity | None, most: int) -> None:
        """Checks a caller's list of devices, and adds `also` if it is not among them."""
        if not isinstance(members, Iterable):
            raise invalid("invalid_argument", "", "members must be a list of PublicIdentity")
        devices = list(islice(members, most + 1))
        for index, device in enumerate(devices):
            if type(device) is not PublicIdentity:
                raise invalid(
                    "invalid_argument", f"/{index}", "expected a PublicIdentity, such as identity.public"
                )
        if also is not None and also not in devices:
            devices.append(also)
        if len(devices) > most:
            raise over_limit("too_many_devices", "", "the roster", None, most, "devices", "leave some out")
        keys: set[bytes] = set()
        for index, device in enumerate(devices):
            keys.update((device.x25519, device.ed25519))
            if len(keys) < 2 * (index + 1):
                raise invalid(
                    "repeated_key", f"/{index}", "this device has a key that stands earlier in the roster"
                )
        self.members = tuple(sorted(devices, key=lambda device: device._digest))
        self.devices = {device.device_id: device for device in self.members}
        digests = [device._digest.hex() for device in self.members]
        self.digest = sha256(canonical(["hashee-codec/1", "roster", digests]))

    def verify(self, header: Header) -> None:
        """Raises unless a device of the frame's sender, in this roster, has signed it."""
        device, signature = self.devices.get(header.signer or ""), from_base64(header.signature)
        if device and signature and (header.sender_id == device._id or header.type == "push"):
            try:
                device._verifying_key.verify(signature, signed_bytes(header))
            except InvalidSignature:
                pass
            else:
                header._signed_by(device._id)  # a push does not name its sender in the clear
                return
        raise cannot_open()


class SignedSealer(KeyHolder):
    """A sealer that signs as one device of a roster."""

    __slots__ = ("_me", "_roster")
    _roster: Roster

    def __init__(self, me: Identity) -> None:
        self._me = identity_argument(me)

    @property
    def sender_id(self) -> str:
        """The one id that this sealer can write as."""
        return self._me.id

    @property
    def members(self) -> tuple[PublicIdentity, ...]:
        return self._roster.members

    @property
    def fingerprint(self) -> str:
        """A hash of the roster. It is the same on every device whose roster is the same."""
        return readable(self._roster.digest)

    def storage_key(self) -> bytes:
        """The key under which a store keeps this device's cards. It depends on the identity alone."""
        return self._me._storage_key()

    def _check_sender(self, sender_id: str) -> None:
        """Refuses to sign in another's name, which would make a frame that nobody can open."""
        if sender_id != self._me._public._id:
            raise invalid("invalid_argument", "", "sender_id differs from the id of the sealer's identity")


def identity_argument(me: object) -> Identity:
    if type(me) is not Identity:
        raise invalid("invalid_argument", "", "me must be an Identity")
    return me


def signed_key(me: Identity, secret: bytes, conversation_id: str, epoch: int | None) -> FrameKey:
    key = derive(secret, conversation_id)
    key.epoch, key.signer, key.sign = epoch, me._public.device_id, me._signing_key.sign
    return key


def wrapped_key(
    me: Identity, secret: bytes, conversation_id: str, epoch: int | None, readers: Iterable[PublicIdentity]
) -> FrameKey:
    """A key whose frames carry `secret`, encrypted to each of the `readers`."""
    key = signed_key(me, secret, conversation_id, epoch)
    about = conversation_id, me.id, key.key_id, epoch
    key.wraps = {
        device.device_id: b64encode_as_string(
            _HPKE.encrypt(secret, device._wrapping_key, _info(device, *about))
        )
        for device in readers
    }
    return key


def unwrap(me: Identity, header: Header) -> tuple[bytes, FrameKey]:
    """The secret that a verified frame wraps for this device, and its key."""
    text = (header.wraps or {}).get(me._public.device_id)
    if text is None:
        raise wrong_key("it holds no key for this device")
    wrapped = from_base64(text)
    if wrapped is not None and len(wrapped) == 80:
        info = _info(me._public, header.conversation_id, header.sender_id, header.key_id, header.epoch)
        with suppress(InvalidTag, ValueError):
            secret = _HPKE.decrypt(wrapped, me._unwrapping_key, info)
            key = signed_key(me, secret, header.conversation_id, header.epoch)
            if key.key_id == header.key_id:  # or else a sender could give each reader another key
                return secret, key
    raise cannot_open()


def _info(reader: PublicIdentity, conversation: str, sender: str, key_id: str, epoch: int | None) -> bytes:
    purpose = "message" if epoch is None else "grant"
    return canonical(["hashee-codec/1", purpose, conversation, sender, key_id, epoch, reader._x25519_text])
