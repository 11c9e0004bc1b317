"""The change from one artifact to another: making it, checking its form, and applying it."""

from typing import Any

from hashee_codec._artifact.compact import make_patch
from hashee_codec._artifact.patch import apply_patch, check_patch
from hashee_codec._errors import Report, invalid, pointer
from hashee_codec._json.reader import clone, same
from hashee_codec._json.writer import canonical

_ABSENT = object()


def make_change(old: dict[str, Any], new: dict[str, Any], unchanged: int) -> dict[str, Any]:
    """The change between two checked artifacts. It shares no container with either.

    `unchanged` has a bit for each block that is known to be the same in both.
    """
    body: str = "blocks" if "blocks" in new else "payload"
    if len(old) == len(new) and body in old and _same_but(old, new, body):
        if body == "payload":
            return {} if same(old[body], new[body]) else {"artifact": {"payload": clone(new[body])}}
        updates = _block_updates(old[body], new[body], unchanged)
        if updates is not None:
            return {"updates": updates} if updates else {}
    return {"artifact": clone(new)}


def _same_but(old: dict[str, Any], new: dict[str, Any], body: str) -> bool:
    for name, value in new.items():
        if name != body and not same(old.get(name, _ABSENT), value):
            return False
    return True


def _block_updates(olds: Any, news: Any, unchanged: int) -> dict[str, Any] | None:
    """The fields that were set, by block key, or None if that does not tell the whole change."""
    if len(olds) != len(news):
        return None
    updates: dict[str, Any] = {}
    for index in range(len(news)):
        if index < 32 and unchanged >> index & 1:
            continue
        old: dict[str, Any] = olds[index]
        new: dict[str, Any] = news[index]
        if same(old, new):
            continue
        fields: dict[str, Any] = {}
        added = 0
        for name, value in new.items():
            before = old.get(name, _ABSENT)
            added += before is _ABSENT
            if not same(before, value):
                fields[name] = clone(value)
        if len(old) + added != len(new):  # a field was removed
            return None
        if fields:
            key = new.get("key")
            if key is None or "key" in fields or "tag" in fields:
                return None
            updates[key] = fields
    return updates


def compacted(change: dict[str, Any], old: dict[str, Any], new: dict[str, Any]) -> dict[str, Any]:
    """A JSON Patch in place of `change`, if that is smaller."""
    if not change:
        return change
    patch: dict[str, Any] = {"patch": make_patch(old, new)}
    return patch if len(canonical(patch)) < len(canonical(change)) else change


def change_kind(change: Any) -> str:
    """Which one member a plain change has."""
    if type(change) is dict and len(change) == 1:
        for kind in ("updates", "artifact", "patch"):
            if kind in change:
                return kind
    raise invalid("invalid_change", "", 'a change is an object with one of "updates", "artifact" and "patch"')


def is_whole(change: dict[str, Any]) -> bool:
    """Whether a checked change replaces the whole artifact, and so needs no base."""
    return "artifact" in change and "subtype" in change["artifact"]


def check_change(kind: str, value: Any, path: str) -> None:
    """Checks the plain member of a change, at `path`, as far as can be without the card that it changes.

    A whole artifact is left for the caller to check, as a writer or as a reader.
    """
    if kind == "patch":
        check_patch(value, path)
    elif type(value) is not dict:
        raise invalid("wrong_type", path, f'"{kind}" must be an object')
    elif kind == "updates":
        for key, fields in value.items():
            _check_update(fields, path, key)
    elif "subtype" not in value and (len(value) != 1 or type(value.get("payload")) is not dict):
        message = 'expected a whole card with its "subtype", or {"payload": {...}} alone'
        raise invalid("invalid_change", path, message)


def _check_update(fields: Any, path: str, key: str) -> None:
    if type(fields) is not dict:
        raise invalid(
            "wrong_type", pointer(path, key), "expected an object of the fields to set in this block"
        )
    for name in ("key", "tag"):
        if name in fields:
            message = f'an update cannot set a block\'s "{name}"; send the whole card'
            raise invalid("invalid_change", pointer(pointer(path, key), name), message)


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


def _updated_blocks(olds: Any, updates: dict[Any, Any]) -> list[Any]:
    blocks: list[Any] = list(olds)
    left = len(updates)
    for index in range(len(blocks)):
        block: dict[str, Any] = blocks[index]
        fields = updates.get(block.get("key"))
        if fields is not None:
            blocks[index] = {**block, **fields}
            left -= 1
        if not left:
            return blocks
    keys = {block.get("key") for block in blocks}
    report = Report()
    for key in updates:
        if key not in keys:
            report.add("unknown_block", pointer("/updates", key), "the card has no block with this key")
    if report.problems:
        raise report.error()
    return blocks
