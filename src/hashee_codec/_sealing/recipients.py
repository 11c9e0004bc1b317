# cython: annotation_typing=False
"""The signed sealer with no shared state: a fresh key for each frame, wrapped for each device."""

from __future__ import annotations

import os
from collections.abc import Iterable

import cython

from hashee_codec._errors import invalid
from hashee_codec._sealing.header import Header
from hashee_codec._sealing.identity import Identity, PublicIdentity
from hashee_codec._sealing.roster import Roster
from hashee_codec._sealing.sealer import FrameKey

if not cython.compiled:
    from hashee_codec._sealing.header import header_argument
    from hashee_codec._sealing.identity import readable
    from hashee_codec._sealing.ids import id_argument
    from hashee_codec._sealing.roster import (
        identity_argument,
        make_roster,
        own_name,
        signed_key,
        unwrap,
        unwrapped_key,
        verify,
        wrap,
    )
    from hashee_codec._sealing.sealer import wrong_key

MAX_DEVICES = 100


class Recipients:
    """Seals for up to 100 devices, and opens what they signed. `me` counts as one of the `members`.

    The members must come from a source that the relay cannot edit.
    """

    me: Identity
    roster: Roster
    readers: tuple[PublicIdentity, ...]

    def __init__(self, me: Identity, members: Iterable[PublicIdentity]) -> None:
        self.me = identity_argument(me)
        self.roster = make_roster(members, self.me.public, MAX_DEVICES)
        self.readers = tuple(self.roster.devices.values())

    @property
    def members(self) -> tuple[PublicIdentity, ...]:
        return tuple(self.roster.devices.values())

    @property
    def fingerprint(self) -> str:
        """A hash of the roster. It is the same on every device whose roster is the same."""
        return readable(self.roster.digest)

    def bind(self, conversation_id: str) -> str:
        return self.me.id

    def only(self, device: PublicIdentity) -> Recipients:
        """A sealer whose frames just this one member device can read, as for a push notification."""
        if type(device) is not PublicIdentity or self.roster.devices.get(device.device_id) != device:
            raise invalid("invalid_argument", "", "the device must be one of the members")
        narrowed: Recipients = cython.declare(Recipients, Recipients.__new__(Recipients))
        narrowed.me, narrowed.roster, narrowed.readers = self.me, self.roster, (device,)
        return narrowed

    def sealing_key(self, conversation_id: str, sender_id: str) -> FrameKey:
        own_name(self.me, sender_id)
        conversation_id = id_argument("conversation_id", conversation_id)
        secret = os.urandom(32)
        key = signed_key(self.me, secret, conversation_id, None)
        key.wraps = wrap(secret, self.readers, conversation_id, self.me.public.id, key)
        return key

    def opening_key(self, header: Header) -> FrameKey:
        checked = header_argument(header)
        verify(self.roster, checked)
        if checked.epoch is not None:
            raise wrong_key("it was sealed for a group")
        return unwrapped_key(self.me, unwrap(self.me, checked), checked)

    def __repr__(self) -> str:
        return f"<Recipients as {self.me.id!r}, {len(self.roster.devices)} devices>"
