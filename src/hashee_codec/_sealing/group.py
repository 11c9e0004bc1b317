# cython: annotation_typing=False
"""The signed sealer for many members: one key for each epoch, granted by an admin."""

from __future__ import annotations

import os
from _thread import RLock
from collections import Counter
from collections.abc import Iterable
from typing import Any

import cython
from pybase64 import b64encode_as_string

from hashee_codec._errors import LifecycleError, OpenError, invalid, over_limit
from hashee_codec._limits import Clock, Limits
from hashee_codec._sealing.header import Header
from hashee_codec._sealing.identity import Identity, PublicIdentity
from hashee_codec._sealing.roster import Roster
from hashee_codec._sealing.sealer import FrameKey
from hashee_codec._sealing.stored import COUNT, ID

if not cython.compiled:
    from hashee_codec._limits import clock_of, limits_of, read_clock
    from hashee_codec._sealing.frame import decrypt, read_frame, seal_frame
    from hashee_codec._sealing.header import cannot_open, header_argument, new_header
    from hashee_codec._sealing.identity import public_from_state, public_state, readable
    from hashee_codec._sealing.ids import id_argument
    from hashee_codec._sealing.roster import (
        identity_argument,
        make_roster,
        signed_key,
        unwrap,
        unwrapped_key,
        verify,
        wrap,
    )
    from hashee_codec._sealing.sealer import wrong_key
    from hashee_codec._sealing.stored import key_member, member, pack, unpack

MAX_MEMBERS = 500
MAX_DEVICES_EACH = 5
WRAPS_IN_A_FRAME = 500


class Epoch:
    """One granted key, and the roster that it was granted to."""

    number: Any
    secret: bytes
    roster_digest: bytes
    key: FrameKey


class Group:
    """Seals for up to 500 members of 5 devices each. `me` counts as one of the `members`.

    `admin` is the device whose grants set the key, or a member's id to allow each of their devices.
    The members must come from a source that the relay cannot edit. A Group serves one conversation:
    the one given here, or else that of the first Codec that uses it. Threads may share one.
    """

    conversation_id: str | None
    me: Identity
    admin: Any
    clock: Any
    limits: Limits
    lock: Any
    roster: Roster
    epochs: dict[str, Epoch]
    """By key_id."""
    newest: Epoch | None

    def __init__(
        self,
        me: Identity,
        members: Iterable[PublicIdentity],
        *,
        admin: PublicIdentity | str,
        conversation_id: str | None = None,
        clock: Clock | None = None,
        limits: Limits | None = None,
    ) -> None:
        self.me = identity_argument(me)
        self.admin = admin if type(admin) is PublicIdentity else id_argument("admin", admin)
        self.conversation_id = (
            None if conversation_id is None else id_argument("conversation_id", conversation_id)
        )
        self.clock, self.limits = clock_of(clock), limits_of(limits)
        self.lock = RLock()
        self.epochs = {}
        self.roster = self._checked_roster(members, self.me.public)

    @property
    def members(self) -> tuple[PublicIdentity, ...]:
        return tuple(self.roster.devices.values())

    @property
    def fingerprint(self) -> str:
        """A hash of the roster. It is the same on every device whose roster is the same."""
        return readable(self.roster.digest)

    @property
    def epoch(self) -> int:
        """The newest epoch that this device holds the key of; 0 before the first grant."""
        return 0 if self.newest is None else int(self.newest.number)

    def set_members(self, members: Iterable[PublicIdentity]) -> None:
        """Takes a new roster. Sealing is refused from now until the admin's grant for it is accepted."""
        self.roster = self._checked_roster(members, None)

    def rotate(self, members: Iterable[PublicIdentity] | None = None) -> list[bytes]:
        """As the admin, starts an epoch, for `members` if given. Returns the grant's frames."""
        with self.lock:
            roster = self.roster if members is None else self._checked_roster(members, self.me.public)
            epoch = self._epoch(self.epoch + 1, os.urandom(32), roster.digest)
            frames = self._grants(epoch, roster)
            self.roster = roster
            self._keep(epoch)
        return frames

    def grants(self) -> list[bytes]:
        """As the admin, grants the newest epoch again, for a member who missed it."""
        with self.lock:
            return self._grants(self._current(), self.roster)

    def accept(self, data: bytes | bytearray | memoryview | str) -> bool:
        """Takes one frame of a grant. Returns whether it gave this device a key that it did not have."""
        header = read_frame(data, self.limits)
        if header.type != "group_grant" or not header.epoch or header.wraps is None:
            raise OpenError("wrong_type", "this frame is not a grant; pass it to Codec.open")
        if header.conversation_id != self._conversation():
            raise OpenError("wrong_conversation", "this grant belongs to another conversation")
        if not self._is_admin(verify(self.roster, header)):
            raise OpenError("not_admin", "this grant is signed by a member who is not the admin")
        if self.me.public.device_id not in header.wraps:  # a large grant comes in several frames
            return False
        secret = unwrap(self.me, header)
        digest = decrypt(header, unwrapped_key(self.me, secret, header))
        if len(digest) != 32:
            raise cannot_open()
        with self.lock:
            return bool(self._keep(self._epoch(header.epoch, secret, digest)))

    def export(self) -> bytes:
        """The roster and every epoch's key, unencrypted. The identity is not included."""
        with self.lock:
            epoch = cython.declare(Epoch)
            state: dict[str, Any] = {
                "conversation_id": self._conversation(),
                "device_id": self.me.public.device_id,
                "admin": self.admin if type(self.admin) is str else public_state(self.admin),
                "members": [public_state(device) for device in self.members],
                "epochs": [],
            }
            for epoch in self.epochs.values():
                secret, digest = b64encode_as_string(epoch.secret), b64encode_as_string(epoch.roster_digest)
                state["epochs"].append({"epoch": epoch.number, "secret": secret, "roster": digest})
        return pack("group", state)

    @staticmethod
    def restore(
        me: Identity, state: bytes | str, *, clock: Clock | None = None, limits: Limits | None = None
    ) -> Group:
        """The Group that this same device exported."""
        stored = unpack("group", state)
        if member(stored, "device_id", str) != identity_argument(me).public.device_id:
            raise OpenError("foreign_state", "this group was exported by another device")
        admin = member(stored, "admin", (str, dict))
        members = [public_from_state(device) for device in member(stored, "members", list)]
        admin = admin if type(admin) is str else public_from_state(admin)
        # This device may have been removed, so the roster is set as it was, not as the constructor makes it.
        group = Group(
            me,
            (),
            admin=me.public,
            conversation_id=member(stored, "conversation_id", ID),
            clock=clock,
            limits=limits,
        )
        group.admin = admin
        group.set_members(members)
        for epoch in member(stored, "epochs", list):
            group._keep(
                group._epoch(
                    member(epoch, "epoch", COUNT), key_member(epoch, "secret"), key_member(epoch, "roster")
                )
            )
        return group

    def bind(self, conversation_id: str) -> str:
        conversation_id = id_argument("conversation_id", conversation_id)
        if self.conversation_id not in (None, conversation_id):
            raise invalid(
                "wrong_conversation", "", "this Group serves another conversation; make one for each"
            )
        self.conversation_id = conversation_id
        return self.me.id

    def sealing_key(self, conversation_id: str, sender_id: str) -> FrameKey:
        if conversation_id != self.conversation_id:
            self.bind(conversation_id)
        return self._current().key

    def opening_key(self, header: Header) -> FrameKey:
        checked = header_argument(header)
        verify(self.roster, checked)
        epoch: Epoch | None = cython.declare(Epoch, self.epochs.get(checked.key_id))
        if epoch is None or epoch.number != checked.epoch or checked.conversation_id != self.conversation_id:
            raise wrong_key(
                "its epoch is from before this device joined, after it left, or not granted to it yet"
            )
        return epoch.key

    def __repr__(self) -> str:
        return f"<Group as {self.me.id!r}, {len(self.roster.devices)} devices, epoch {self.epoch}>"

    # C methods.

    def _conversation(self) -> str:
        if self.conversation_id is None:
            raise invalid(
                "invalid_argument", "", "pass conversation_id to this Group, or make its Codec first"
            )
        return self.conversation_id

    def _is_admin(self, device: PublicIdentity) -> bool:
        return bool(self.admin == (device.id if type(self.admin) is str else device))

    def _checked_roster(self, members: Any, also: PublicIdentity | None) -> Roster:
        roster = make_roster(members, also, MAX_MEMBERS * MAX_DEVICES_EACH)
        counts = Counter([device.id for device in roster.devices.values()])
        if not any([self._is_admin(device) for device in roster.devices.values()]):
            raise invalid("invalid_argument", "", "the admin must be one of the members")
        if len(counts) > MAX_MEMBERS:
            raise over_limit(
                "too_many_members", "", "the group", len(counts), MAX_MEMBERS, "members", "split it"
            )
        most = max(counts.values())
        if most > MAX_DEVICES_EACH:
            raise over_limit(
                "too_many_devices", "", "a member", most, MAX_DEVICES_EACH, "devices", "remove some"
            )
        return roster

    def _epoch(self, number: Any, secret: bytes, roster_digest: bytes) -> Epoch:
        epoch: Epoch = cython.declare(Epoch, Epoch.__new__(Epoch))
        epoch.number, epoch.secret, epoch.roster_digest = number, secret, roster_digest
        epoch.key = signed_key(self.me, secret, self._conversation(), number)
        return epoch

    def _keep(self, epoch: Epoch) -> int:
        """Keeps a key unless it is known. Only a newer epoch becomes the one to seal with."""
        if epoch.key.key_id in self.epochs:
            return 0
        self.epochs[epoch.key.key_id] = epoch
        # Two devices of the admin may start the same epoch; every member then settles on the same key.
        if self.newest is None or (epoch.number, epoch.key.key_id) > (
            self.newest.number,
            self.newest.key.key_id,
        ):
            self.newest = epoch
        return 1

    def _current(self) -> Epoch:
        if self.newest is None:
            raise LifecycleError(
                "no_epoch", "this group has no key yet: the admin calls rotate(), and members accept()"
            )
        if self.newest.roster_digest != self.roster.digest:
            raise LifecycleError(
                "roster_mismatch",
                "the newest key was granted to other members than this device knows of;"
                " bring the roster up to date with set_members(), or wait for the admin's next grant",
            )
        return self.newest

    def _grants(self, epoch: Epoch, roster: Roster) -> list[bytes]:
        me = self.me.public
        if not self._is_admin(me) or me.device_id not in roster.devices:
            raise LifecycleError("not_admin", "only the group's admin grants keys")
        conversation_id, now = self._conversation(), read_clock(self.clock)
        devices = list(roster.devices.values())
        frames: list[bytes] = []
        grant_id = None
        for start in range(0, len(devices), WRAPS_IN_A_FRAME):
            key = signed_key(self.me, epoch.secret, conversation_id, epoch.number)
            key.wraps = wrap(
                epoch.secret, devices[start : start + WRAPS_IN_A_FRAME], conversation_id, me.id, key
            )
            header = new_header("group_grant", conversation_id, me.id, grant_id, len(frames))
            frames.append(seal_frame(header, key, roster.digest, now, self.limits.max_frame_bytes).data)
            grant_id = header.artifact_id
        return frames
