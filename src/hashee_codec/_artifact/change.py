"""The change from one artifact to another: making it, checking its form, and applying it."""

from __future__ import annotations

from typing import Any

import cython
from cython.cimports.hashee_codec._json import capi

from hashee_codec._errors import Report, invalid

if not cython.compiled:
    from hashee_codec._artifact.compact import make_patch
    from hashee_codec._artifact.patch import apply_patch, check_patch
    from hashee_codec._json.tree import as_text, clone, pointer, same
    from hashee_codec._json.write import canonical_own

_ABSENT = cython.declare(object, object())


def make_change(old: dict[str, Any], new: dict[str, Any]) -> dict[str, Any]:
    """The change between two checked artifacts. It shares no container with either."""
    collecting: cython.bint = capi.pause_collector()  # a finalizer could edit what has been checked
    try:
        return _change(old, new)
    finally:
        capi.restore_collector(collecting)


@cython.cfunc
def _change(old: dict[str, Any], new: dict[str, Any]) -> dict[str, Any]:
    body: str = "blocks" if "blocks" in new else "payload"
    if len(old) == len(new) and body in old and _same_but(old, new, body):
        if body == "payload":
            return {} if same(old[body], new[body]) else {"artifact": {"payload": clone(new[body])}}
        updates = _block_updates(old[body], new[body])
        if updates is not None:
            return {"updates": updates} if updates else {}
    return {"artifact": clone(new)}


@cython.cfunc
@cython.exceptval(-1)
def _same_but(old: dict[str, Any], new: dict[str, Any], body: str) -> cython.bint:
    for name, value in new.items():
        if name != body and not same(old.get(name, _ABSENT), value):
            return False
    return True


@cython.cfunc
def _block_updates(olds: Any, news: Any) -> dict[str, Any] | None:
    """The fields that were set, by block key, or None if that does not tell the whole change."""
    if len(olds) != len(news):
        return None
    updates: dict[str, Any] = {}
    index: cython.Py_ssize_t
    for index in range(len(news)):
        old: dict[str, Any] = olds[index]
        new: dict[str, Any] = news[index]
        if same(old, new):
            continue
        fields: dict[str, Any] = {}
        added: cython.Py_ssize_t = 0
        for name, value in new.items():
            before = old.get(name, _ABSENT)
            added += before is _ABSENT
            if not same(before, value):
                fields[name] = clone(value)
        if len(old) + added != len(new):  # a field was removed
            return None
        if fields:
            key = as_text(new.get("key"))
            if key is None or "key" in fields or "tag" in fields:
                return None
            updates[key] = fields
    return updates


def compacted(change: dict[str, Any], old: dict[str, Any], new: dict[str, Any]) -> dict[str, Any]:
    """A JSON Patch in place of `change`, if that is smaller."""
    if not change:
        return change
    collecting: cython.bint = capi.pause_collector()
    try:
        patch: dict[str, Any] = {"patch": make_patch(old, new)}
    finally:
        capi.restore_collector(collecting)
    return patch if len(canonical_own(patch)) < len(canonical_own(change)) else change


def change_kind(change: Any) -> str:
    """Which one member a plain change has."""
    if type(change) is dict and len(change) == 1:
        for kind in ("updates", "artifact", "patch"):
            if kind in change:
                return kind
    raise invalid("invalid_change", "", 'a change is an object with one of "updates", "artifact" and "patch"')


def is_whole(change: dict[str, Any]) -> cython.bint:
    """Whether a checked change replaces the whole artifact, and so needs no base."""
    return "artifact" in change and "subtype" in change["artifact"]


def check_change(kind: str, value: Any, path: str) -> cython.int:
    """Checks the plain member of a change, at `path`, as far as can be without the card that it changes.

    A whole artifact is left for the caller to check, as a writer or as a reader.
    """
    if kind == "patch":
        return check_patch(value, path)
    if type(value) is not dict:
        raise invalid("wrong_type", path, f'"{kind}" must be an object')
    if kind == "updates":
        for key, fields in value.items():
            _check_update(fields, path, key)
    elif "subtype" not in value and (len(value) != 1 or type(value.get("payload")) is not dict):
        message = 'expected a whole artifact with its "subtype", or {"payload": {...}} alone'
        raise invalid("invalid_change", path, message)
    return 0


@cython.cfunc
@cython.exceptval(-1)
def _check_update(fields: Any, path: str, key: str) -> cython.int:
    if type(fields) is not dict:
        raise invalid(
            "wrong_type", pointer(path, key), "expected an object of the fields to set in this block"
        )
    for name in ("key", "tag"):
        if name in fields:
            message = f'an update cannot set a block\'s "{name}"; send the whole artifact'
            raise invalid("invalid_change", pointer(pointer(path, key), name), message)
    return 0


def changed(old: dict[str, Any], change: dict[str, Any]) -> dict[str, Any]:
    """`old` with a checked change applied. It is not yet checked, and shares containers with both."""
    if "patch" in change:
        return apply_patch(old, change["patch"])
    if is_whole(change):
        whole: dict[str, Any] = change["artifact"]
        return whole
    new: dict[str, Any] = old.copy()
    if "artifact" in change:
        if "payload" not in old:
            raise invalid("invalid_change", "/artifact/payload", "this card has blocks, not a payload")
        new["payload"] = change["artifact"]["payload"]
    elif "updates" in change:
        if "blocks" not in old:
            raise invalid(
                "invalid_change", "/updates", "this card has a payload, not blocks; send the new payload"
            )
        new["blocks"] = _updated_blocks(old["blocks"], change["updates"])
    return new


@cython.cfunc
def _updated_blocks(olds: Any, updates: dict[str, Any]) -> list[Any]:
    blocks: list[Any] = list(olds)
    left: cython.Py_ssize_t = len(updates)
    index: cython.Py_ssize_t
    for index in range(len(blocks)):
        block: dict[str, Any] = blocks[index]
        fields = updates.get(as_text(block.get("key")))
        if fields is not None:
            blocks[index] = {**block, **fields}
            left -= 1
        if not left:
            return blocks
    keys = {as_text(block.get("key")) for block in blocks}
    report = Report()
    for key in updates:
        if key not in keys:
            report.add("unknown_block", pointer("/updates", key), "the card has no block with this key")
    if report.problems:
        raise report.error()
    return blocks
