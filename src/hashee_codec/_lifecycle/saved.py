"""A card's life as exported state."""

from __future__ import annotations

from typing import Any

import cython
from pybase64 import b64encode_as_string

from hashee_codec._lifecycle.life import Life, Lives
from hashee_codec._sealing.stored import COUNT, ID, damaged, member

if not cython.compiled:
    from hashee_codec._lifecycle.life import EXPIRED, LIVE, SPENT, add, key_of
    from hashee_codec._sealing.frame import from_base64

_STATES = {"live": LIVE, "spent": SPENT, "expired": EXPIRED, "expired_unseen": EXPIRED}
_NAMES = {LIVE: "live", SPENT: "spent", EXPIRED: "expired"}


def artifact_id_of(life: Life) -> str:
    return life.key.rpartition("\n")[2].partition("\t")[0]


def life_state(life: Life) -> dict[str, Any]:
    return {
        "artifact_id": artifact_id_of(life),
        "owner": life.owner,
        "revision": life.revision,
        "updates": life.updates,
        "expires_at": life.expires_at,
        "state": "expired_unseen" if "\t" in life.key else _NAMES[life.state],
        "seen": b64encode_as_string(life.seen),
    }


def restore_life(lives: Lives, state: Any, conversation_id: str) -> Life:
    name, owner = member(state, "state", str), member(state, "owner", ID)
    key: str = key_of(lives, conversation_id, member(state, "artifact_id", ID))
    if name == "expired_unseen":
        key = f"{key}\t{owner}"
    seen, updates = from_base64(member(state, "seen", str)), member(state, "updates", COUNT)
    if name not in _STATES or key in lives.cards or seen is None or updates > 1 << 30:
        raise damaged("a card's record is not valid")
    life: Life = add(lives, key, conversation_id, owner, member(state, "expires_at", COUNT), _STATES[name])
    life.revision, life.updates, life.seen = member(state, "revision", COUNT), updates, seen
    return life
