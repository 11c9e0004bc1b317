"""One epoch's key, the frames in which a group's admin hands it out, and which of two keys is newer."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from pybase64 import b64encode_as_string

from hashee_codec._errors import OpenError, cannot_open, malformed
from hashee_codec._limits import Limits
from hashee_codec._sealing.frame import decrypt, seal_frame
from hashee_codec._sealing.header import Header, new_header
from hashee_codec._sealing.identity import Identity
from hashee_codec._sealing.key import FrameKey, derive
from hashee_codec._sealing.roster import Roster, signed_key, unwrap, wrapped_key
from hashee_codec._sealing.stored import COUNT, ID, State, key_member, member
from hashee_codec._sealing.wire import read_frame

WRAPS_IN_A_FRAME = 500
CLOCK_TOLERANCE_MS = 300_000

_CROCKFORD = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"


@dataclass(frozen=True)
class Epoch:
    """One granted key, the roster that it was granted to, and the device that granted it."""

    number: int
    key: FrameKey
    secret: bytes = field(repr=False)
    roster_digest: bytes
    granted_by: str
    granted_at: int
    """Unix milliseconds by the granting device's clock, or 0 if the grant does not say."""

    def supersedes(self, held: Epoch, now_ms: int) -> bool:
        """Whether this grant, which has just arrived, is newer than one that is `held`."""
        if self.number >= held.number:
            # Two devices of the admin may start the same epoch; every member then settles on the same key.
            return (self.number, self.key.key_id) > (held.number, held.key.key_id)
        # A lower number is a late delivery unless it was granted later. So no number is too high to
        # get past, and neither is a missing time or one in the future.
        if 0 < held.granted_at < self.granted_at:
            return True
        doubtful = not 0 < held.granted_at <= now_ms + CLOCK_TOLERANCE_MS
        return doubtful and abs(self.granted_at - now_ms) <= CLOCK_TOLERANCE_MS


def seal_grant(
    me: Identity, epoch: Epoch, roster: Roster, conversation_id: str, limits: Limits
) -> list[bytes]:
    frames: list[bytes] = []
    grant_id, seconds = None, (epoch.granted_at + 0.5) / 1000  # the id is a ULID, and so carries the time
    for start in range(0, len(roster.members), WRAPS_IN_A_FRAME):
        readers = roster.members[start : start + WRAPS_IN_A_FRAME]
        key = wrapped_key(me, epoch.secret, conversation_id, epoch.number, readers)
        header = new_header("group_grant", conversation_id, me.id, grant_id, len(frames))
        frame = seal_frame(header, key, roster.digest, seconds, limits.max_frame_bytes)
        frames.append(frame.data)
        grant_id = frame.artifact_id
    return frames


def read_grant(data: object, conversation_id: str, limits: Limits) -> Header:
    """The header of one frame of a grant. The caller checks who signed it."""
    header = read_frame(data, limits)
    if header.type != "group_grant":
        raise OpenError("wrong_type", "this frame is not a grant; pass it to Codec.open")
    if not header.epoch or header.wraps is None:
        raise malformed('a grant has "wraps" and an "epoch" above 0')
    if header.conversation_id != conversation_id:
        raise OpenError("wrong_conversation", "this grant belongs to another conversation")
    return header


def open_grant(me: Identity, header: Header) -> Epoch:
    """The epoch in a verified frame that has a wrap for this device."""
    secret, key = unwrap(me, header)
    roster_digest = decrypt(header, key)
    if len(roster_digest) != 32:
        raise cannot_open()
    granted_at = 0
    if re.fullmatch(f"[0-7][{_CROCKFORD}]{{25}}", header.artifact_id):
        for letter in header.artifact_id[:10]:
            granted_at = 32 * granted_at + _CROCKFORD.index(letter)
    return Epoch(header.epoch or 0, key, secret, roster_digest, header.signer or "", granted_at)


def epoch_state(epoch: Epoch) -> State:
    return {
        "epoch": epoch.number,
        "granted_at": epoch.granted_at,
        "granted_by": epoch.granted_by,
        "roster": b64encode_as_string(epoch.roster_digest),
        "secret": b64encode_as_string(epoch.secret),
    }


def epoch_from_state(me: Identity, conversation_id: str, state: object) -> Epoch:
    number, secret = member(state, "epoch", COUNT), key_member(state, "secret")
    key = signed_key(me, secret, conversation_id, number)
    granted = member(state, "granted_by", ID), member(state, "granted_at", COUNT)
    return Epoch(number, key, secret, key_member(state, "roster"), *granted)


def group_from_version_1(state: State) -> State:
    """Version 1 had no times and no discarded keys, and its epochs stood in any order."""
    conversation_id = member(state, "conversation_id", ID)

    def age(epoch: State) -> tuple[int, str]:
        return member(epoch, "epoch", COUNT), derive(key_member(epoch, "secret"), conversation_id).key_id

    epochs = sorted(member(state, "epochs", list), key=age)
    return {**state, "discarded": [], "epochs": [{**epoch, "granted_at": 0} for epoch in epochs]}
