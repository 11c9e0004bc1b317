"""The one wrapper around everything that is exported: a versioned name, a checksum, and the state."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from hashee_codec._errors import JSONSyntaxError, OpenError, ValidationError
from hashee_codec._json.reader import parse_text
from hashee_codec._json.writer import canonical
from hashee_codec._sealing.frame import sha256
from hashee_codec._sealing.header import is_count, is_id
from hashee_codec._sealing.wire import from_base64

State = dict[str, Any]

ID = "an id"
COUNT = "a count"


def pack(kind: str, state: State, version: int = 1) -> bytes:
    written = canonical(state)
    head = f'{{"format":"hashee-codec/{kind}/{version}","sha256":"{sha256(written).hex()}","state":'
    return head.encode() + written + b"}"


def unpack(kind: str, data: object, upgrades: Sequence[Callable[[State], State]] = ()) -> State:
    """The state in `data`, in its newest version. `upgrades` turn version 1 into 2, 2 into 3, and so on.

    The checksum finds damage, not forgery, so callers and upgrades still check each member.
    """
    stored = _parsed(data)
    name = member(stored, "format", str)
    known = [f"hashee-codec/{kind}/{version + 1}" for version in range(len(upgrades) + 1)]
    if name not in known:
        if name.startswith(f"hashee-codec/{kind}/"):
            raise OpenError("unknown_format", f"this {kind} was exported by a later version")
        raise OpenError("foreign_state", f"this is not an exported {kind}")
    state: State = member(stored, "state", dict)
    if len(stored) != 3 or _checksum(state) != member(stored, "sha256", str):
        raise damaged("its checksum does not match")
    for upgrade in upgrades[known.index(name) :]:
        state = upgrade(state)
    return state


def _parsed(data: object) -> Any:
    try:
        return parse_text(data, "the state")
    except JSONSyntaxError as error:
        reason = str(error)
    raise damaged(reason)  # outside the handler, so that no chained exception holds the keys


def _checksum(state: State) -> str | None:
    try:
        return sha256(canonical(state)).hex()
    except ValidationError:
        return None


def member(state: object, name: str, expected: object) -> Any:
    """`state[name]`, which must be an ID, a COUNT, or of the `expected` type or tuple of types."""
    value = state.get(name) if type(state) is dict else None
    if expected is ID:
        right = is_id(value)
    elif expected is COUNT:
        right = is_count(value)
    else:
        right = type(value) in expected if type(expected) is tuple else type(value) is expected
    if not right:
        raise damaged(f'"{name}" is missing or of the wrong kind')
    return value


def key_member(state: object, name: str) -> bytes:
    """A member that holds 32 bytes in base64."""
    raw = from_base64(member(state, name, str))
    if raw is None or len(raw) != 32:
        raise damaged(f'"{name}" is not 32 bytes in base64')
    return raw


def damaged(reason: str) -> OpenError:
    return OpenError("damaged_state", f"the exported data is damaged: {reason}")
