"""Comparing, copying and pointing into plain values (see `scan`)."""

from __future__ import annotations

from typing import Any

import cython
from cython.cimports.hashee_codec._json import capi
from cython.cimports.hashee_codec._json.capi import Ref

from hashee_codec._errors import invalid

if not cython.compiled:
    from hashee_codec._json.scan import is_moment

# Past any limit that can be set, so only a value that was edited after its check gets this deep.
_DEEPEST = cython.declare(cython.int, 1024)


def pointer(path: str, token: object) -> str:
    """The JSON Pointer one key or index below `path`."""
    if type(token) is str and ("~" in token or "/" in token):
        token = token.replace("~", "~0").replace("/", "~1")
    return f"{path}/{token}"


def as_text(value: Any) -> Any:
    """The string that a plain value is written as, or None if it is not written as one."""
    if type(value) is str:
        return value
    return value.isoformat() if is_moment(capi.ref(value)) else None


def same(left: Any, right: Any) -> cython.bint:
    """Whether two plain values have the same canonical bytes: 1 is 1.0, and is not True."""
    collecting: cython.bint = capi.pause_collector()
    try:
        return _same(capi.ref(left), capi.ref(right), _DEEPEST)
    finally:
        capi.restore_collector(collecting)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _same_text(left: Ref, right: Ref) -> cython.bint:
    length: cython.Py_ssize_t = capi.str_length(left)
    kind: cython.int = capi.str_kind(left)
    equal: cython.bint = left == right or (
        length == capi.str_length(right)
        and kind == capi.str_kind(right)
        and capi.same_bytes(capi.str_data(left), capi.str_data(right), length * kind)
    )
    return equal


@cython.cfunc
@cython.inline
@cython.exceptval(-1)
def _same(left: Ref, right: Ref, levels: cython.int) -> cython.bint:
    if left == right:
        return True
    if capi.is_str(left) and capi.is_str(right):
        return _same_text(left, right)
    if capi.is_int(left) and capi.is_int(right) and capi.is_small_int(left) and capi.is_small_int(right):
        return bool(capi.small_int_value(left) == capi.small_int_value(right))
    if capi.is_float(left) and capi.is_float(right):
        return bool(capi.float_value(left) == capi.float_value(right))
    if (capi.is_float(left) or capi.is_int(left)) and (capi.is_float(right) or capi.is_int(right)):
        first: cython.double = cython.cast(object, left)
        second: cython.double = cython.cast(object, right)
        return first == second
    return _same_other(left, right, levels - 1)


@cython.cfunc
@cython.exceptval(-1)
def _same_other(left: Ref, right: Ref, levels: cython.int) -> cython.bint:
    index: cython.Py_ssize_t
    if levels < 0:
        raise _changed()
    if capi.is_array(left):
        if not capi.is_array(right) or capi.array_length(left) != capi.array_length(right):
            return False
        lefts: cython.pointer[Ref] = capi.array_items(left)
        rights: cython.pointer[Ref] = capi.array_items(right)
        for index in range(capi.array_length(left)):
            if not _same(lefts[index], rights[index], levels):
                return False
        return True
    if capi.is_dict(left):
        if not capi.is_dict(right) or capi.dict_length(left) != capi.dict_length(right):
            return False
        return _same_members(left, right, levels)
    text = as_text(cython.cast(object, left))
    return text is not None and bool(text == as_text(cython.cast(object, right)))


@cython.cfunc
@cython.exceptval(-1)
def _same_members(left: Ref, right: Ref, levels: cython.int) -> cython.bint:
    position: cython.Py_ssize_t = 0
    key: Ref = cython.NULL
    item: Ref = cython.NULL
    other_position: cython.Py_ssize_t = 0
    other_key: Ref = cython.NULL
    other: Ref = cython.NULL
    while capi.dict_next(left, cython.address(position), cython.address(key), cython.address(item)):
        if not capi.is_str(key):
            raise _changed()
        # Both were usually built in the same order, and stepping is quicker than looking up.
        capi.dict_next(
            right, cython.address(other_position), cython.address(other_key), cython.address(other)
        )
        if not capi.is_str(other_key) or not _same_text(key, other_key):
            other = capi.dict_get(right, key)
        if not other or not _same(item, other, levels):
            return False
    return True


def clone(value: Any) -> Any:
    """A copy of a plain value that shares no container with it, in the types that the parser gives."""
    if _immutable(capi.ref(value)):
        return value
    collecting: cython.bint = capi.pause_collector()
    try:
        return _clone(value, _DEEPEST)
    finally:
        capi.restore_collector(collecting)


@cython.cfunc
def _clone(value: Any, levels: cython.int) -> Any:
    index: cython.Py_ssize_t
    if levels < 0:
        raise _changed()
    if type(value) is dict:
        members: dict[Any, Any] = value.copy()
        for key, item in members.items():
            if not _immutable(capi.ref(item)):
                members[key] = _clone(item, levels - 1)
        return members
    if capi.is_array(capi.ref(value)):
        items: list[Any] = list(value)
        for index in range(len(items)):
            if not _immutable(capi.array_items(capi.ref(items))[index]):
                items[index] = _clone(items[index], levels - 1)
        return items
    return value.isoformat() if is_moment(capi.ref(value)) else value


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _immutable(value: Ref) -> cython.bint:
    scalar: cython.bint = (
        capi.is_str(value)
        or capi.is_int(value)
        or capi.is_float(value)
        or capi.is_bool(value)
        or capi.is_none(value)
    )
    return scalar


@cython.cfunc
def _changed() -> Any:
    return invalid(
        "changed_while_read", "", "the value was edited, perhaps by another thread, during the call"
    )
