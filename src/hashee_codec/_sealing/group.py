"""The signed sealer for many members: one key for each epoch, granted by an admin."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterable
from threading import RLock
from uuid import UUID

from hashee_codec._errors import LifecycleError, OpenError, invalid, over_limit, wrong_key
from hashee_codec._limits import Clock, Limits, clock_of, limits_of, read_clock
from hashee_codec._sealing.forking import guard_across_forks
from hashee_codec._sealing.grant import (
    CLOCK_TOLERANCE_MS,
    Epoch,
    epoch_from_state,
    epoch_state,
    group_from_version_1,
    open_grant,
    read_grant,
    seal_grant,
)
from hashee_codec._sealing.header import Header, count_argument, header_argument, id_argument, is_id
from hashee_codec._sealing.identity import Identity, PublicIdentity, public_from_state, public_state
from hashee_codec._sealing.key import FrameKey
from hashee_codec._sealing.roster import Roster, SignedSealer, identity_argument, signed_key
from hashee_codec._sealing.stored import ID, damaged, member, pack, unpack

MAX_MEMBERS = 500
MAX_DEVICES_EACH = 5
LAST_EPOCH = 2**53 - 1


class GroupRoster(Roster):
    """A group's devices, and which of them may grant keys."""

    def __init__(
        self,
        members: Iterable[PublicIdentity],
        also: PublicIdentity | None,
        admin: PublicIdentity | str | UUID,
    ) -> None:
        if isinstance(admin, Identity):
            raise invalid("invalid_argument", "", "admin must be a member's id, or identity.public")
        self.admin = admin if type(admin) is PublicIdentity else id_argument("admin", admin)
        super().__init__(members, also, MAX_MEMBERS * MAX_DEVICES_EACH)
        self.admins = {name for name, device in self.devices.items() if self.admin in (device.id, device)}
        if not self.admins:
            raise invalid("invalid_argument", "", "the admin must be one of the members")
        counts = Counter(device.id for device in self.members)
        people, most = len(counts), max(counts.values())
        if people > MAX_MEMBERS:
            raise over_limit("too_many_members", "", "the group", people, MAX_MEMBERS, "members", "split it")
        if most > MAX_DEVICES_EACH:
            raise over_limit(
                "too_many_devices", "", "a member", most, MAX_DEVICES_EACH, "devices", "remove some"
            )


class Group(SignedSealer):
    """Seals for up to 500 members of 5 devices each. `me` counts as one of the `members`.

    `admin` is the device whose grants set the key, or a member's id to allow each of their devices.
    The members must come from a source that the relay cannot edit. A Group serves one conversation:
    the one given here, or else that of the first Codec that uses it. Threads may share one.
    """

    __slots__ = ("__weakref__", "_clock", "_conversation_id", "_discarded", "_epochs", "_limits", "_lock")
    _roster: GroupRoster

    def __init__(
        self,
        me: Identity,
        members: Iterable[PublicIdentity],
        *,
        admin: PublicIdentity | str | UUID,
        conversation_id: str | UUID | None = None,
        clock: Clock | None = None,
        limits: Limits | None = None,
    ) -> None:
        super().__init__(me)
        self._conversation_id = (
            None if conversation_id is None else id_argument("conversation_id", conversation_id)
        )
        self._clock, self._limits = clock_of(clock), limits_of(limits)
        self._roster = GroupRoster(members, me.public, admin)
        # By key_id, the newest last. Each change puts a new dict here, so sealing and opening need no lock.
        self._epochs: dict[str, Epoch] = {}
        self._discarded: set[str] = set()
        self._lock = RLock()
        guard_across_forks(self)

    @property
    def conversation_id(self) -> str | None:
        return self._conversation_id

    @property
    def admin(self) -> PublicIdentity | str:
        return self._roster.admin

    @property
    def epoch(self) -> int:
        """The number of the newest epoch that this device holds the key of; 0 before the first grant."""
        newest = self._newest(self._roster)
        return newest.number if newest else 0

    def set_members(
        self, members: Iterable[PublicIdentity], *, admin: PublicIdentity | str | UUID | None = None
    ) -> None:
        """Takes the whole new roster, which lacks this device if it was removed, and perhaps a new admin.

        Sealing is refused until the admin's newest grant is for this roster.
        """
        with self._lock:
            self._roster = GroupRoster(members, None, self.admin if admin is None else admin)

    def rotate(
        self, members: Iterable[PublicIdentity] | None = None, *, epoch: int | None = None
    ) -> list[bytes]:
        """As the admin, starts an epoch, for `members` if given. Returns the grant's frames.

        `epoch` is the next unused number unless given.
        """
        with self._lock:
            self._check_admin()
            me, conversation_id = self._me, self._conversation()
            if epoch is not None and count_argument("epoch", epoch) <= self.epoch:
                raise invalid("invalid_argument", "", "epoch must be above this group's newest")
            number = epoch or self._unused_number()
            roster = self._roster if members is None else GroupRoster(members, me.public, self.admin)
            # Later than every grant before it, even if that came from a clock that is somewhat ahead.
            now = self._now_ms()
            times = [held.granted_at + 1 for held in self._epochs.values()]
            granted_at = max([now, *(time for time in times if time <= now + CLOCK_TOLERANCE_MS)])
            secret = os.urandom(32)
            key = signed_key(me, secret, conversation_id, number)
            started = Epoch(number, key, secret, roster.digest, me.public.device_id, granted_at)
            frames = seal_grant(me, started, roster, conversation_id, self._limits)
            self._roster, self._epochs = roster, {**self._epochs, key.key_id: started}
        return frames

    def grants(self) -> list[bytes]:
        """As the admin, grants the newest epoch again, for a member who missed it."""
        with self._lock:
            self._check_admin()
            return seal_grant(self._me, self._current(), self._roster, self._conversation(), self._limits)

    def accept(self, data: bytes | bytearray | memoryview | str) -> bool:
        """Takes one frame of a grant. Returns whether it gave this device a key that it did not have."""
        header = read_grant(data, self._conversation(), self._limits)
        with self._lock:
            self._roster.verify(header)
            if header.signer not in self._roster.admins:
                raise OpenError("not_admin", "this grant is signed by a member who is not the admin")
            if self._me.public.device_id not in (header.wraps or ()):
                return False
            granted, now = open_grant(self._me, header), self._now_ms()
            if header.key_id in self._epochs or header.key_id in self._discarded:
                return False
            epochs, place = list(self._epochs.values()), len(self._epochs)
            while place and not granted.supersedes(epochs[place - 1], now):
                place -= 1
            epochs.insert(place, granted)
            self._epochs = {epoch.key.key_id: epoch for epoch in epochs}
            return True

    def discard_keys(self, *, keep: int = 1) -> int:
        """Forgets all keys but the newest `keep`, and returns how many it forgot.

        Frames under those keys no longer open, and their grants are not accepted again.
        """
        if count_argument("keep", keep) < 1:
            raise invalid("invalid_argument", "", "keep must be at least 1")
        with self._lock:
            newest = self._newest(self._roster)
            others = [name for name, epoch in reversed(self._epochs.items()) if epoch is not newest]
            self._discarded.update(others[keep - 1 :])
            self._epochs = {
                name: epoch for name, epoch in self._epochs.items() if name not in self._discarded
            }
            return len(others[keep - 1 :])

    def export(self) -> bytes:
        """The roster and every epoch's key, unencrypted. The identity is not included."""
        with self._lock:
            state = {
                "conversation_id": self._conversation(),
                "device_id": self._me.public.device_id,
                "admin": self.admin if isinstance(self.admin, str) else public_state(self.admin),
                "members": [public_state(device) for device in self.members],
                "epochs": [epoch_state(epoch) for epoch in self._epochs.values()],
                "discarded": sorted(self._discarded),
            }
        return pack("group", state, 2)

    @staticmethod
    def restore(
        me: Identity, state: bytes | str, *, clock: Clock | None = None, limits: Limits | None = None
    ) -> Group:
        """The Group that this same device exported."""
        device_id = identity_argument(me).public.device_id
        stored = unpack("group", state, [group_from_version_1])
        if member(stored, "device_id", str) != device_id:
            raise OpenError("foreign_state", "this group was exported by another device")
        conversation_id, admin = member(stored, "conversation_id", ID), member(stored, "admin", (str, dict))
        # This device may have been removed, so the roster is set as it was, not as the constructor makes it.
        group = Group(me, (), admin=me.public, conversation_id=conversation_id, clock=clock, limits=limits)
        group.set_members(
            [public_from_state(device) for device in member(stored, "members", list)],
            admin=admin if type(admin) is str else public_from_state(admin),
        )
        for held in member(stored, "epochs", list):
            epoch = epoch_from_state(me, conversation_id, held)
            group._epochs[epoch.key.key_id] = epoch
        if not all(map(is_id, member(stored, "discarded", list))):
            raise damaged("the name of a discarded key is not valid")
        group._discarded = set(stored["discarded"])
        return group

    def bind(self, conversation_id: str) -> str:
        conversation_id = id_argument("conversation_id", conversation_id)
        with self._lock:
            if self._conversation_id not in (None, conversation_id):
                raise invalid(
                    "wrong_conversation", "", "this Group serves another conversation; make one for each"
                )
            self._conversation_id = conversation_id
        return self.sender_id

    def sealing_key(self, conversation_id: str, sender_id: str) -> FrameKey:
        self._check_sender(sender_id)
        if conversation_id != self._conversation_id:
            self.bind(conversation_id)
        return self._current().key

    def opening_key(self, header: Header) -> FrameKey:
        self._roster.verify(header_argument(header))
        epoch = self._epochs.get(header.key_id)
        if epoch is None or epoch.number != header.epoch or header.conversation_id != self._conversation_id:
            raise wrong_key(
                "its epoch is from before this device joined, after it left, discarded, or not granted yet"
            )
        return epoch.key

    def __repr__(self) -> str:
        return f"<Group as {self.sender_id!r}, {len(self.members)} devices, epoch {self.epoch}>"

    def _conversation(self) -> str:
        if self._conversation_id is None:
            raise invalid(
                "invalid_argument", "", "pass conversation_id to this Group, or make its Codec first"
            )
        return self._conversation_id

    def _now_ms(self) -> int:
        return int(read_clock(self._clock) * 1000)

    def _unused_number(self) -> int:
        used, number = {epoch.number for epoch in self._epochs.values()}, self.epoch % LAST_EPOCH + 1
        while number in used:
            number = number % LAST_EPOCH + 1
        return number

    def _newest(self, roster: GroupRoster) -> Epoch | None:
        """The newest grant of a current admin device, or else the newest of all."""
        epochs = self._epochs.values()
        for epoch in reversed(epochs):
            if epoch.granted_by in roster.admins:
                return epoch
        return next(reversed(epochs), None)

    def _current(self) -> Epoch:
        """The epoch to seal with."""
        roster = self._roster
        newest = self._newest(roster)
        if newest is None:
            raise LifecycleError(
                "no_epoch", "this group has no key yet: the admin calls rotate(), and members accept()"
            )
        # The hash alone is not enough: an admin device that sees its removal coming could grant, ahead of
        # time, a key that it knows under the hash of the roster without it.
        if newest.roster_digest == roster.digest and newest.granted_by in roster.admins:
            return newest
        if self._me.public.device_id not in roster.devices:
            raise LifecycleError("roster_mismatch", "this device is not among the group's members")
        raise LifecycleError(
            "roster_mismatch",
            f"the newest key, of epoch {newest.number}, is not the admin's grant to the members that this"
            " device knows of; bring them up to date with set_members(), or wait for a later epoch",
        )

    def _check_admin(self) -> None:
        if self._me.public.device_id not in self._roster.admins:
            raise LifecycleError("not_admin", "only the group's admin grants keys")
