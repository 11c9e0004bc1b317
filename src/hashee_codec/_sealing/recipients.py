"""The signed sealer with no shared state: a fresh key for each frame, wrapped for each device."""

from __future__ import annotations

import os
from collections.abc import Iterable

from hashee_codec._errors import invalid, wrong_key
from hashee_codec._sealing.header import Header, header_argument, id_argument
from hashee_codec._sealing.identity import Identity, PublicIdentity
from hashee_codec._sealing.key import FrameKey
from hashee_codec._sealing.roster import Roster, SignedSealer, unwrap, wrapped_key

MAX_DEVICES = 100


class Recipients(SignedSealer):
    """Seals for up to 100 devices, and opens what they signed. `me` counts as one of the `members`.

    The members must come from a source that the relay cannot edit.
    """

    __slots__ = ("_readers",)

    def __init__(self, me: Identity, members: Iterable[PublicIdentity]) -> None:
        super().__init__(me)
        self._roster = Roster(members, me.public, MAX_DEVICES)
        self._readers = self._roster.members

    def bind(self, conversation_id: str) -> str:
        return self.sender_id

    def only(self, device: PublicIdentity) -> Recipients:
        """A sealer whose frames just this one member device can read, as for a push notification."""
        if type(device) is not PublicIdentity or self._roster.devices.get(device.device_id) != device:
            raise invalid("invalid_argument", "", "the device must be one of the members")
        narrowed = Recipients.__new__(Recipients)
        narrowed._me, narrowed._roster, narrowed._readers = self._me, self._roster, (device,)
        return narrowed

    def sealing_key(self, conversation_id: str, sender_id: str) -> FrameKey:
        self._check_sender(sender_id)
        conversation_id = id_argument("conversation_id", conversation_id)
        return wrapped_key(self._me, os.urandom(32), conversation_id, None, self._readers)

    def opening_key(self, header: Header) -> FrameKey:
        self._roster.verify(header_argument(header))
        if header.epoch is not None:
            raise wrong_key("it was sealed for a group")
        return unwrap(self._me, header)[1]

    def __repr__(self) -> str:
        return f"<Recipients as {self.sender_id!r}, {len(self.members)} devices>"
