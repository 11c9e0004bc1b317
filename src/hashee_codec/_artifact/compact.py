"""Finds a small JSON Patch between two artifacts."""

from typing import Any

from hashee_codec._artifact.align import gaps
from hashee_codec._errors import pointer
from hashee_codec._json.reader import clone, same
from hashee_codec._json.writer import canonical

_ABSENT = object()


class Edit:
    """The operations so far that turn one container into `value`."""

    operations: list[Any]
    """Each is (op, place, value)."""
    value: Any
    place: tuple[Any, ...]
    """(the place of the parent, "/token"), or () at the top. Only paths that are sent get spelt out."""
    path_size: int
    size: int
    """About the bytes that the operations take."""
    steps: int
    whole_size: int
    """The bytes that replacing the container would take, or 0 until that is needed."""


def make_patch(old: dict[str, Any], new: dict[str, Any]) -> list[Any]:
    """Operations that turn one plain artifact into another. They share no container with either."""
    patch: list[Any] = []
    for op, place, value in _edit(old, new, (), 0).operations:
        tokens = []
        while place:
            place, token = place
            tokens.append(token)
        patch.append({"op": op, "path": "".join(tokens[::-1])})
        if value is not _ABSENT:
            patch[-1]["value"] = clone(value)
    return patch


def _edit(old: Any, new: Any, place: tuple[Any, ...], path_size: int) -> Edit:
    """The cheaper of changing `old` part by part and replacing it. A side may be _ABSENT."""
    edit: Edit = Edit.__new__(Edit)
    edit.operations, edit.value, edit.place, edit.path_size = [], new, place, path_size
    if type(old) is dict and type(new) is dict:
        if _edit_object(edit, old, new):
            return edit
    elif type(old) in (list, tuple) and type(new) in (list, tuple) and _edit_array(edit, old, new):
        return edit
    if new is _ABSENT:
        edit.operations, edit.size = [("remove", place, new)], path_size + 26
    else:
        edit.operations = [("add" if old is _ABSENT else "replace", place, new)]
        edit.size = _whole_size(edit)
    return edit


def _whole_size(edit: Edit) -> int:
    if not edit.whole_size:
        edit.whole_size = edit.path_size + len(canonical(edit.value)) + 36
    return edit.whole_size


def _step(edit: Edit, old: Any, new: Any, token: object) -> bool:
    """Adds the edit of one member. Returns False as soon as replacing the container is cheaper."""
    if same(old, new):
        return True
    tail: str = pointer("", token)
    inner: Edit = _edit(old, new, (edit.place, tail), edit.path_size + len(tail))
    edit.operations.extend(inner.operations)
    edit.size += inner.size
    edit.steps += 1
    # Most edits are plainly the cheaper way, without writing the container to measure it.
    return edit.steps == 1 or edit.size <= 2 * len(edit.value) or edit.size <= _whole_size(edit)


def _edit_object(edit: Edit, old: dict[str, Any], new: dict[str, Any]) -> bool:
    for key, value in old.items():
        if not _step(edit, value, new.get(key, _ABSENT), key):
            return False
    for key, value in new.items():
        if key not in old and not _step(edit, _ABSENT, value, key):
            return False
    return True


def _edit_array(edit: Edit, old: Any, new: Any) -> bool:
    # Each operation sees the array as those before it left it: new up to `at`, and old from there on.
    for old_at, old_end, at, end in gaps(old, new):
        # Items that stand opposite each other are edited. The surplus is added or removed at the
        # front if the last items are more alike than the first, as when a row goes above a changed one.
        at_front = (
            old_at < old_end
            and at < end
            and _likeness(old[old_end - 1], new[end - 1]) > _likeness(old[old_at], new[at])
        )
        while old_at < old_end or at < end:
            surplus = (end - at) - (old_end - old_at)
            adding = surplus > 0 and (at_front or old_at == old_end)
            removing = surplus < 0 and (at_front or at == end)
            if not _step(edit, _ABSENT if adding else old[old_at], _ABSENT if removing else new[at], at):
                return False
            old_at += not adding
            at += not removing
    return True


def _likeness(old: Any, new: Any) -> int:
    """How many members two containers have in common."""
    if type(old) is dict and type(new) is dict:
        return sum([same(value, new.get(key, _ABSENT)) for key, value in old.items()])
    if type(old) in (list, tuple) and type(new) in (list, tuple):
        return sum([same(left, right) for left, right in zip(old, new, strict=False)])
    return 0
