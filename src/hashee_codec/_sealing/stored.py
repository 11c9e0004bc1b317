"""The one wrapper around everything that is exported: a versioned name, a checksum, and the state."""

from __future__ import annotations

from typing import Any

import cython

from hashee_codec._errors import JSONSyntaxError, OpenError, ValidationError

if not cython.compiled:
    from hashee_codec._json.read import json_text, parse
    from hashee_codec._json.write import canonical_own
    from hashee_codec._sealing.frame import from_base64, sha256
    from hashee_codec._sealing.ids import is_count, is_id

ID = "an id"
COUNT = "a count"


def pack(kind: str, state: dict[str, Any]) -> bytes:
    written: bytes = canonical_own(state)
    head: str = f'{{"format":"hashee-codec/{kind}/1","sha256":"{sha256(written).hex()}","state":'
    return head.encode() + written + b"}"


def unpack(kind: str, data: Any) -> dict[str, Any]:
    """The state in `data`. The checksum finds damage, not forgery, so callers still check each member."""
    try:
        stored = parse(json_text(data, "the state", 1 << 40))
    except JSONSyntaxError as error:
        reason = str(error)
    else:
        name: str = member(stored, "format", str)
        if name != f"hashee-codec/{kind}/1":
            if name.startswith(f"hashee-codec/{kind}/"):
                raise OpenError("unknown_format", f"this {kind} was exported by a later version")
            raise OpenError("foreign_state", f"this is not an exported {kind}")
        state: dict[str, Any] = member(stored, "state", dict)
        try:
            if len(stored) == 3 and sha256(canonical_own(state)).hex() == member(stored, "sha256", str):
                return state
        except ValidationError:
            pass
        reason = "its checksum does not match"
    raise damaged(reason)


def member(state: Any, name: str, expected: Any) -> Any:
    """`state[name]`, which must be an ID, a COUNT, or of the `expected` type or tuple of types."""
    value = state.get(name) if type(state) is dict else None
    if expected is ID:
        right: cython.bint = is_id(value)
    elif expected is COUNT:
        right = is_count(value)
    else:
        right = type(value) in expected if type(expected) is tuple else type(value) is expected
    if not right:
        raise damaged(f'"{name}" is missing or of the wrong kind')
    return value


def key_member(state: Any, name: str) -> bytes:
    """A member that holds 32 bytes in base64."""
    raw: bytes | None = from_base64(member(state, name, str))
    if raw is None or len(raw) != 32:
        raise damaged(f'"{name}" is not 32 bytes in base64')
    return raw


def damaged(reason: str) -> Any:
    return OpenError("damaged_state", f"the exported data is damaged: {reason}")
