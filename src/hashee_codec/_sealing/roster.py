"""What the signed sealers share: a set of devices, the check of a signature, and the wrap of a key."""

from __future__ import annotations

from itertools import islice
from typing import Any

import cython
from cryptography.exceptions import InvalidSignature, InvalidTag
from cryptography.hazmat.primitives import hpke
from pybase64 import b64encode_as_string

from hashee_codec._errors import invalid, over_limit, uninitialised
from hashee_codec._sealing.header import FORMAT, Header
from hashee_codec._sealing.identity import Identity, PublicIdentity
from hashee_codec._sealing.sealer import FrameKey

if not cython.compiled:
    from hashee_codec._json.write import canonical_own
    from hashee_codec._sealing.frame import from_base64, sha256, signed_bytes
    from hashee_codec._sealing.header import cannot_open
    from hashee_codec._sealing.sealer import derive, wrong_key

_HPKE = cython.declare(object, hpke.Suite(hpke.KEM.X25519, hpke.KDF.HKDF_SHA256, hpke.AEAD.AES_256_GCM))


class Roster:
    """Devices by their ids, in the order of those. Immutable."""

    devices: dict[str, PublicIdentity]
    digest: bytes


def identity_argument(me: Any) -> Identity:
    if type(me) is not Identity:
        raise invalid("invalid_argument", "", "me must be an Identity")
    return me


def own_name(me: Identity | None, sender_id: Any) -> cython.int:
    """Refuses to sign in another's name, which would make a frame that nobody can open."""
    if me is None:
        raise uninitialised()
    if sender_id != me.public.id:
        raise invalid("invalid_argument", "", "sender_id differs from the id of the sealer's identity")
    return 0


def make_roster(members: Any, also: PublicIdentity | None, max_devices: cython.Py_ssize_t) -> Roster:
    """Checks a caller's list of devices, and adds `also` if it is not among them."""
    if not hasattr(type(members), "__iter__"):
        raise invalid("invalid_argument", "", "members must be a list of PublicIdentity")
    devices: list[Any] = list(islice(members, max_devices + 1))
    for index, candidate in enumerate(devices):
        if type(candidate) is not PublicIdentity:
            raise invalid(
                "invalid_argument", f"/{index}", "expected a PublicIdentity, such as identity.public"
            )
    if also is not None and also not in devices:
        devices.append(also)
    if len(devices) > max_devices:
        raise over_limit("too_many_devices", "", "the roster", None, max_devices, "devices", "leave some out")
    keys: set[bytes] = set()
    device: PublicIdentity
    for index, device in enumerate(devices):
        for key in (device.x25519, device.ed25519):
            if key in keys:
                raise invalid(
                    "repeated_key", f"/{index}", "this device has a key that stands earlier in the roster"
                )
            keys.add(key)
    roster: Roster = Roster.__new__(Roster)
    roster.devices = dict(sorted([(device.device_id, device) for device in devices]))
    digests: list[str] = [device.digest.hex() for device in roster.devices.values()]
    roster.digest = sha256(canonical_own([FORMAT, "roster", digests]))
    return roster


def verify(roster: Roster | None, header: Header) -> PublicIdentity:
    """The device that signed the frame, which must be in the roster and be the sender's."""
    if roster is None:
        raise uninitialised()
    device: PublicIdentity | None = roster.devices.get(header.signer or "")
    signature: bytes | None = from_base64(header.signature)
    if (
        device is not None
        and signature is not None
        and (header.type == "push" or header.sender_id == device.id)
    ):
        try:
            device.verifying_key.verify(signature, signed_bytes(header))
        except InvalidSignature:
            pass
        else:
            header.sender_id = device.id  # a push does not name its sender in the clear
            return device
    raise cannot_open()


def signed_key(me: Identity, secret: bytes, conversation_id: str, epoch: Any) -> FrameKey:
    key: FrameKey = derive(secret, conversation_id)
    key.epoch, key.signer, key.sign = epoch, me.public.device_id, me.signing_key.sign
    return key


@cython.cfunc
def _info_start(conversation_id: str, sender_id: str, key_id: str, epoch: Any) -> bytes:
    """A wrap's `info` up to the recipient's key, which is the one part that differs between devices."""
    purpose: str = "message" if epoch is None else "grant"
    return canonical_own([FORMAT, purpose, conversation_id, sender_id, key_id, epoch, ""])[:-2]


@cython.cfunc
def _info(start: bytes, device: PublicIdentity) -> bytes:
    return start + device.x25519_text.encode() + b'"]'


def wrap(secret: bytes, devices: Any, conversation_id: str, sender_id: str, key: FrameKey) -> dict[str, str]:
    """`secret`, from which `key` was derived, encrypted to each device."""
    start: bytes = _info_start(conversation_id, sender_id, key.key_id, key.epoch)
    wraps: dict[str, str] = {}
    device: PublicIdentity
    for device in devices:
        wraps[device.device_id] = b64encode_as_string(
            _HPKE.encrypt(secret, device.wrapping_key, _info(start, device))
        )
    return wraps


def unwrap(me: Identity, header: Header) -> bytes:
    """The secret that a verified frame wraps for this device."""
    if header.wraps is None or me.public.device_id not in header.wraps:
        raise wrong_key("it holds no key for this device")
    wrapped: bytes | None = from_base64(header.wraps[me.public.device_id])
    if wrapped is not None and len(wrapped) == 80:
        start: bytes = _info_start(header.conversation_id, header.sender_id, header.key_id, header.epoch)
        try:
            secret: bytes = _HPKE.decrypt(wrapped, me.unwrapping_key, _info(start, me.public))
            return secret
        except (InvalidTag, ValueError):
            pass
    raise cannot_open()


def unwrapped_key(me: Identity, secret: bytes, header: Header) -> FrameKey:
    """The key of an unwrapped secret. Checking `key_id` stops a sender giving each reader another key."""
    key: FrameKey = signed_key(me, secret, header.conversation_id, header.epoch)
    if key.key_id != header.key_id:
        raise cannot_open()
    return key
