"""Checks and applies a JSON Patch (RFC 6902) of add, remove and replace operations."""

from __future__ import annotations

from typing import Any

import cython
from cython.cimports.hashee_codec._json import capi

from hashee_codec._errors import invalid

if not cython.compiled:
    from hashee_codec._json.tree import clone


def check_patch(patch: Any, path: str) -> cython.int:
    """Checks the form of a plain patch."""
    index: cython.Py_ssize_t
    if not capi.is_array(capi.ref(patch)):
        raise invalid("wrong_type", path, '"patch" must be an array of operations')
    for index in range(len(patch)):
        operation = patch[index]
        if type(operation) is not dict:
            raise invalid("wrong_type", f"{path}/{index}", "an operation is an object")
        if operation.get("op") not in ("add", "remove", "replace"):
            raise invalid("invalid_change", f"{path}/{index}/op", 'expected "add", "remove" or "replace"')
        if not _is_pointer(operation.get("path")):
            raise invalid("invalid_change", f"{path}/{index}/path", "expected a JSON Pointer")
        if operation["op"] != "remove" and "value" not in operation:
            raise invalid("missing_field", f"{path}/{index}/value", 'this operation needs "value"')
    return 0


@cython.cfunc
@cython.exceptval(-1)
def _is_pointer(path: Any) -> cython.bint:
    if type(path) is not str or path[:1] not in ("", "/"):
        return False
    return path.count("~") == path.count("~0") + path.count("~1")


def apply_patch(old: dict[str, Any], patch: Any) -> dict[str, Any]:
    """`old` with a checked patch applied. Only the containers on an operation's path are copied."""
    root: dict[str, Any] = {"": old}
    own: dict[int, Any] = {}
    index: cython.Py_ssize_t
    for index in range(len(patch)):
        if not _apply(root, own, patch[index]):
            raise invalid("invalid_change", f"/patch/{index}/path", "the card has nothing at this place")
    new = root.get("")
    if type(new) is not dict:
        raise invalid("invalid_change", "/patch", "this patch leaves no artifact")
    return new


@cython.cfunc
@cython.exceptval(-1)
def _apply(parent: Any, own: dict[int, Any], operation: dict[str, Any]) -> cython.bint:
    adding: cython.bint = operation["op"] == "add"
    tokens: list[str] = operation["path"].split("/")
    for token in tokens[:-1]:
        place = _place(parent, token, False)
        if place is None:
            return False
        child = parent[place]
        if id(child) not in own:
            if type(child) is not dict and not capi.is_array(capi.ref(child)):
                return False
            child = parent[place] = child.copy() if type(child) is dict else list(child)
            own[id(child)] = child
        parent = child
    place = _place(parent, tokens[-1], adding)
    if place is None:
        return False
    if operation["op"] == "remove":
        del parent[place]
    elif adding and type(parent) is list:
        parent.insert(place, clone(operation["value"]))
    else:
        parent[place] = clone(operation["value"])
    return True


@cython.cfunc
def _place(parent: Any, token: str, adding: cython.bint) -> Any:
    """The key or index that a pointer's token names in `parent`, or None if there is no such place."""
    if type(parent) is dict:
        key: str = token.replace("~1", "/").replace("~0", "~")
        return key if adding or key in parent else None
    if adding and token == "-":
        return len(parent)
    if not (token.isascii() and token.isdigit()) or len(token) > 18 or (token[0] == "0" and len(token) > 1):
        return None
    return int(token) if int(token) < len(parent) + adding else None
