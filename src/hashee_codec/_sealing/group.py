# cython: annotation_typing=False
"""The signed sealer for many members: one key for each epoch, granted by an admin."""

from __future__ import annotations

import os
from _thread import RLock
from collections import Counter
from collections.abc import Iterable
from typing import Any

import cython

from hashee_codec._errors import LifecycleError, OpenError, invalid, over_limit
from hashee_codec._limits import Clock, Limits
from hashee_codec._sealing.grant import Epoch
from hashee_codec._sealing.header import Header
from hashee_codec._sealing.identity import Identity, PublicIdentity
from hashee_codec._sealing.roster import Roster
from hashee_codec._sealing.sealer import FrameKey
from hashee_codec._sealing.stored import ID

if not cython.compiled:
    from hashee_codec._limits import clock_of, limits_of, read_clock
    from hashee_codec._sealing.grant import (
        epoch_from_state,
        epoch_state,
        new_epoch,
        open_grant,
        read_grant,
        seal_grant,
    )
    from hashee_codec._sealing.header import header_argument
    from hashee_codec._sealing.identity import public_from_state, public_state, readable
    from hashee_codec._sealing.ids import count_argument, id_argument
    from hashee_codec._sealing.roster import identity_argument, make_roster, own_name, signed_key, verify
    from hashee_codec._sealing.sealer import wrong_key
    from hashee_codec._sealing.stored import member, pack, unpack

MAX_MEMBERS = 500
MAX_DEVICES_EACH = 5


class Group:
    """Seals for up to 500 members of 5 devices each. `me` counts as one of the `members`.

    `admin` is the device whose grants set the key, or a member's id to allow each of their devices.
    The members must come from a source that the relay cannot edit. A Group serves one conversation:
    the one given here, or else that of the first Codec that uses it. Threads may share one.
    """

    conversation_id: str | None
    admin: PublicIdentity | str
    me: Identity
    clock: Any
    limits: Limits
    lock: Any
    """Held for every change. Sealing and opening do without, since a half-made change can only refuse."""
    roster: Roster
    admins: frozenset[str]
    """The ids of the devices in the roster that may grant."""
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
        if conversation_id is not None:
            self.conversation_id = id_argument("conversation_id", conversation_id)
        self.clock, self.limits = clock_of(clock), limits_of(limits)
        self.lock = RLock()
        self.epochs = {}
        admin = _admin_argument(admin)
        self._take_roster(_group_roster(members, self.me.public, admin), admin)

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

    def set_members(
        self, members: Iterable[PublicIdentity], *, admin: PublicIdentity | str | None = None
    ) -> None:
        """Takes the whole new roster, which lacks this device if it was removed, and perhaps a new admin.

        After a change, sealing is refused until the admin's grant for it is accepted.
        """
        with self.lock:
            admin = self.admin if admin is None else _admin_argument(admin)
            self._take_roster(_group_roster(members, None, admin), admin)

    def rotate(
        self, members: Iterable[PublicIdentity] | None = None, *, epoch: int | None = None
    ) -> list[bytes]:
        """As the admin, starts an epoch, for `members` if given. Returns the grant's frames.

        `epoch` is the next number unless given. An admin who lost its state gives one above the members'.
        """
        with self.lock:
            self._as_admin()
            number = count_argument("epoch", self.epoch + 1 if epoch is None else epoch)
            if number <= self.epoch:
                raise invalid("invalid_argument", "", "epoch must be above this group's newest")
            roster = self.roster if members is None else _group_roster(members, self.me.public, self.admin)
            secret = os.urandom(32)
            key = signed_key(self.me, secret, self._conversation(), number)
            started = new_epoch(key, secret, roster.digest, self.me.public.device_id)
            frames = self._grant(started, roster)
            self._take_roster(roster, self.admin)
            self._keep(started)
        return frames

    def grants(self) -> list[bytes]:
        """As the admin, grants the newest epoch again, for a member who missed it."""
        with self.lock:
            self._as_admin()
            return self._grant(self._current(), self.roster)

    def accept(self, data: bytes | bytearray | memoryview | str) -> bool:
        """Takes one frame of a grant. Returns whether it gave this device a key that it did not have."""
        header = read_grant(data, self._conversation(), self.limits)
        with self.lock:
            if verify(self.roster, header).device_id not in self.admins:
                raise OpenError("not_admin", "this grant is signed by a member who is not the admin")
            granted = open_grant(self.me, header)
            return granted is not None and self._keep(granted)

    def export(self) -> bytes:
        """The roster and every epoch's key, unencrypted. The identity is not included."""
        with self.lock:
            state = {
                "conversation_id": self._conversation(),
                "device_id": self.me.public.device_id,
                "admin": self.admin if isinstance(self.admin, str) else public_state(self.admin),
                "members": [public_state(device) for device in self.members],
                "epochs": [epoch_state(epoch) for epoch in self.epochs.values()],
            }
        return pack("group", state)

    @staticmethod
    def restore(
        me: Identity, state: bytes | str, *, clock: Clock | None = None, limits: Limits | None = None
    ) -> Group:
        """The Group that this same device exported."""
        device_id = identity_argument(me).public.device_id
        stored = unpack("group", state)
        if member(stored, "device_id", str) != device_id:
            raise OpenError("foreign_state", "this group was exported by another device")
        conversation_id, admin = member(stored, "conversation_id", ID), member(stored, "admin", (str, dict))
        # This device may have been removed, so the roster is set as it was, not as the constructor makes it.
        group = Group(me, (), admin=me.public, conversation_id=conversation_id, clock=clock, limits=limits)
        group.set_members(
            [public_from_state(device) for device in member(stored, "members", list)],
            admin=admin if type(admin) is str else public_from_state(admin),
        )
        for epoch in member(stored, "epochs", list):
            group._keep(epoch_from_state(me, conversation_id, epoch))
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
        own_name(self.me, sender_id)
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

    def _take_roster(self, roster: Roster, admin: Any) -> int:
        self.roster, self.admin, self.admins = roster, admin, _admins(roster, admin)
        return 0

    def _keep(self, epoch: Epoch) -> bool:
        """Keeps a key unless it is known. Only a newer epoch becomes the one to seal with."""
        if epoch.key.key_id in self.epochs:
            return False
        self.epochs[epoch.key.key_id] = epoch
        # Two devices of the admin may start the same epoch; every member then settles on the same key.
        newest = self.newest
        if newest is None or (epoch.number, epoch.key.key_id) > (newest.number, newest.key.key_id):
            self.newest = epoch
        return True

    def _current(self) -> Epoch:
        newest = self.newest
        if newest is None:
            raise LifecycleError(
                "no_epoch", "this group has no key yet: the admin calls rotate(), and members accept()"
            )
        # The hash alone is not enough: an admin device that sees its removal coming could grant, ahead of
        # time, a key that it knows under the hash of the roster without it.
        if newest.roster_digest == self.roster.digest and newest.granted_by in self.admins:
            return newest
        if self.me.public.device_id not in self.roster.devices:
            raise LifecycleError("roster_mismatch", "this device is not among the group's members")
        raise LifecycleError(
            "roster_mismatch",
            f"the newest key, of epoch {newest.number}, is not the admin's grant to the members that this"
            " device knows of; bring them up to date with set_members(), or wait for a later epoch",
        )

    def _as_admin(self) -> int:
        if self.me.public.device_id not in self.admins:
            raise LifecycleError("not_admin", "only the group's admin grants keys")
        return 0

    def _grant(self, epoch: Epoch, roster: Roster) -> list[bytes]:
        return seal_grant(self.me, epoch, roster, self._conversation(), read_clock(self.clock), self.limits)


@cython.cfunc
def _admin_argument(admin: Any) -> Any:
    if type(admin) is Identity:
        raise invalid("invalid_argument", "", "admin must be a member's id, or identity.public")
    return admin if type(admin) is PublicIdentity else id_argument("admin", admin)


def _group_roster(members: Any, also: PublicIdentity | None, admin: Any) -> Roster:
    roster = make_roster(members, also, MAX_MEMBERS * MAX_DEVICES_EACH)
    if not _admins(roster, admin):
        raise invalid("invalid_argument", "", "the admin must be one of the members")
    counts = Counter([device.id for device in roster.devices.values()])
    if len(counts) > MAX_MEMBERS:
        raise over_limit("too_many_members", "", "the group", len(counts), MAX_MEMBERS, "members", "split it")
    most = max(counts.values())
    if most > MAX_DEVICES_EACH:
        raise over_limit("too_many_devices", "", "a member", most, MAX_DEVICES_EACH, "devices", "remove some")
    return roster


def _admins(roster: Roster, admin: Any) -> frozenset[str]:
    return frozenset([name for name, device in roster.devices.items() if admin in (device.id, device)])
