"""Finds a small JSON Patch between two artifacts."""

from __future__ import annotations

from typing import Any

import cython
from cython.cimports.hashee_codec._json import capi

if not cython.compiled:
    from hashee_codec._artifact.align import gaps
    from hashee_codec._json.tree import clone, pointer, same
    from hashee_codec._json.write import canonical_own

_ABSENT = cython.declare(object, object())


class Edit:
    """The operations so far that turn one container into `value`."""

    operations: list[Any]
    """Each is (op, place, value)."""
    value: Any
    place: tuple[Any, ...]
    """(the place of the parent, "/token"), or () at the top. Only paths that are sent get spelt out."""
    path_size: cython.Py_ssize_t
    size: cython.Py_ssize_t
    """About the bytes that the operations take."""
    steps: cython.Py_ssize_t
    whole_size: cython.Py_ssize_t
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


@cython.cfunc
def _edit(old: Any, new: Any, place: tuple[Any, ...], path_size: cython.Py_ssize_t) -> Edit:
    """The cheaper of changing `old` part by part and replacing it. A side may be _ABSENT."""
    edit: Edit = Edit.__new__(Edit)
    edit.operations, edit.value, edit.place, edit.path_size = [], new, place, path_size
    if type(old) is dict and type(new) is dict:
        if _edit_object(edit, old, new):
            return edit
    elif capi.is_array(capi.ref(old)) and capi.is_array(capi.ref(new)) and _edit_array(edit, old, new):
        return edit
    if new is _ABSENT:
        edit.operations, edit.size = [("remove", place, new)], path_size + 26
    else:
        edit.operations = [("add" if old is _ABSENT else "replace", place, new)]
        edit.size = _whole_size(edit)
    return edit


@cython.cfunc
@cython.exceptval(-1)
def _whole_size(edit: Edit) -> cython.Py_ssize_t:
    if not edit.whole_size:
        edit.whole_size = edit.path_size + len(canonical_own(edit.value)) + 36
    return edit.whole_size


@cython.cfunc
@cython.exceptval(-1)
def _step(edit: Edit, old: Any, new: Any, token: object) -> cython.bint:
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


@cython.cfunc
@cython.exceptval(-1)
def _edit_object(edit: Edit, old: dict[str, Any], new: dict[str, Any]) -> cython.bint:
    for key, value in old.items():
        if not _step(edit, value, new.get(key, _ABSENT), key):
            return False
    for key, value in new.items():
        if key not in old and not _step(edit, _ABSENT, value, key):
            return False
    return True


@cython.cfunc
@cython.exceptval(-1)
def _edit_array(edit: Edit, old: Any, new: Any) -> cython.bint:
    # Each operation sees the array as those before it left it: new up to `at`, and old from there on.
    for old_at, old_end, at, end in gaps(old, new):
        # Items that stand opposite each other are edited. The surplus is added or removed at the
        # front if the last items are more alike than the first, as when a row goes above a changed one.
        at_front: cython.bint = (
            old_at < old_end
            and at < end
            and _likeness(old[old_end - 1], new[end - 1]) > _likeness(old[old_at], new[at])
        )
        while old_at < old_end or at < end:
            surplus = (end - at) - (old_end - old_at)
            adding: cython.bint = surplus > 0 and (at_front or old_at == old_end)
            removing: cython.bint = surplus < 0 and (at_front or at == end)
            if not _step(edit, _ABSENT if adding else old[old_at], _ABSENT if removing else new[at], at):
                return False
            old_at += not adding
            at += not removing
    return True


@cython.cfunc
@cython.exceptval(-1)
def _likeness(old: Any, new: Any) -> cython.Py_ssize_t:
    """How many members two containers have in common."""
    if type(old) is dict and type(new) is dict:
        return sum([same(value, new.get(key, _ABSENT)) for key, value in old.items()])
    if capi.is_array(capi.ref(old)) and capi.is_array(capi.ref(new)):
        return sum([same(left, right) for left, right in zip(old, new, strict=False)])
    return 0
