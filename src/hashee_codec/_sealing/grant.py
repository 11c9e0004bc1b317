"""One epoch's key, and the frames in which a group's admin hands it to the members."""

from __future__ import annotations

from typing import Any

import cython
from pybase64 import b64encode_as_string

from hashee_codec._errors import OpenError
from hashee_codec._limits import Limits
from hashee_codec._sealing.header import Header
from hashee_codec._sealing.identity import Identity
from hashee_codec._sealing.roster import Roster
from hashee_codec._sealing.sealer import FrameKey
from hashee_codec._sealing.stored import COUNT, ID

if not cython.compiled:
    from hashee_codec._sealing.frame import decrypt, read_frame, seal_frame
    from hashee_codec._sealing.header import cannot_open, malformed, new_header
    from hashee_codec._sealing.roster import signed_key, unwrap, unwrapped_key, wrap
    from hashee_codec._sealing.stored import key_member, member

WRAPS_IN_A_FRAME = 500


class Epoch:
    """One granted key, the roster that it was granted to, and the device that granted it."""

    number: Any
    secret: bytes
    roster_digest: bytes
    granted_by: str
    key: FrameKey


def new_epoch(key: FrameKey, secret: bytes, roster_digest: bytes, granted_by: str) -> Epoch:
    epoch: Epoch = Epoch.__new__(Epoch)
    epoch.number, epoch.key, epoch.secret = key.epoch, key, secret
    epoch.roster_digest, epoch.granted_by = roster_digest, granted_by
    return epoch


def seal_grant(
    me: Identity, epoch: Epoch, roster: Roster, conversation_id: str, now: cython.double, limits: Limits
) -> list[bytes]:
    devices: list[Any] = list(roster.devices.values())
    frames: list[bytes] = []
    grant_id = None
    for start in range(0, len(devices), WRAPS_IN_A_FRAME):
        # Not `epoch.key`: that one seals the group's messages, which carry no wraps.
        key: FrameKey = signed_key(me, epoch.secret, conversation_id, epoch.number)
        readers = devices[start : start + WRAPS_IN_A_FRAME]
        key.wraps = wrap(epoch.secret, readers, conversation_id, me.public.id, key)
        header: Header = new_header("group_grant", conversation_id, me.public.id, grant_id, len(frames))
        frames.append(seal_frame(header, key, roster.digest, now, limits.max_frame_bytes).data)
        grant_id = header.artifact_id
    return frames


def read_grant(data: Any, conversation_id: str, limits: Limits) -> Header:
    """The header of one frame of a grant. The caller checks who signed it."""
    header: Header = read_frame(data, limits)
    if header.type != "group_grant":
        raise OpenError("wrong_type", "this frame is not a grant; pass it to Codec.open")
    if not header.epoch or header.wraps is None:
        raise malformed('a grant has "wraps" and an "epoch" above 0')
    if header.conversation_id != conversation_id:
        raise OpenError("wrong_conversation", "this grant belongs to another conversation")
    return header


def open_grant(me: Identity, header: Header) -> Epoch | None:
    """The epoch in a verified frame, or None if this device's wrap is not in it."""
    if me.public.device_id not in header.wraps:
        return None
    secret: bytes = unwrap(me, header)
    key: FrameKey = unwrapped_key(me, secret, header)
    roster_digest: bytes = decrypt(header, key)
    if len(roster_digest) != 32:
        raise cannot_open()
    return new_epoch(key, secret, roster_digest, header.signer or "")


def epoch_state(epoch: Epoch) -> dict[str, Any]:
    return {
        "epoch": epoch.number,
        "granted_by": epoch.granted_by,
        "roster": b64encode_as_string(epoch.roster_digest),
        "secret": b64encode_as_string(epoch.secret),
    }


def epoch_from_state(me: Identity, conversation_id: str, state: Any) -> Epoch:
    secret: bytes = key_member(state, "secret")
    key: FrameKey = signed_key(me, secret, conversation_id, member(state, "epoch", COUNT))
    return new_epoch(key, secret, key_member(state, "roster"), member(state, "granted_by", ID))
