"""Checks and applies a JSON Patch (RFC 6902) of add, remove and replace operations."""

from typing import Any

from hashee_codec._errors import invalid
from hashee_codec._json.reader import clone

_FEW_OPERATIONS = 64
_LONGEST_PART = 4096


def check_patch(patch: Any, path: str) -> None:
    """Checks the form of a plain patch."""
    if type(patch) not in (list, tuple):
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


def _is_pointer(path: Any) -> bool:
    if type(path) is not str or path[:1] not in ("", "/"):
        return False
    return path.count("~") == path.count("~0") + path.count("~1")


def apply_patch(old: dict[str, Any], patch: Any) -> dict[str, Any]:
    """`old` with a checked patch applied. Only the containers on an operation's path are copied."""
    root: dict[str, Any] = {"": old}
    copies: dict[int, Any] = {}
    ropes: list[_Rope] | None = [] if len(patch) > _FEW_OPERATIONS else None
    for index, operation in enumerate(patch):
        if not _apply(root, operation, copies, ropes):
            raise invalid("invalid_change", f"/patch/{index}/path", "the card has nothing at this place")
    for rope in ropes or ():
        rope.write_back()
    new = root.get("")
    if type(new) is not dict:
        raise invalid("invalid_change", "/patch", "this patch leaves no card")
    return new


def _apply(parent: Any, operation: dict[str, Any], copies: dict[int, Any], ropes: Any) -> bool:
    """`copies` has, by id, what each container that is already a copy is edited through."""
    adding = operation["op"] == "add"
    *tokens, last = operation["path"].split("/")
    for token in tokens:
        place = _place(parent, token, False)
        if place is None:
            return False
        child = parent[place]
        if id(child) not in copies:
            if type(child) not in (dict, list, tuple):
                return False
            child = parent[place] = child.copy() if type(child) is dict else list(child)
            copies[id(child)] = child
            if ropes is not None and type(child) is list:
                copies[id(child)] = _Rope(child)
                ropes.append(copies[id(child)])
        parent = copies[id(child)]
    place = _place(parent, last, adding)
    if place is None:
        return False
    if operation["op"] == "remove":
        parent.pop(place)
    elif adding and type(parent) is not dict:
        parent.insert(place, clone(operation["value"]))
    else:
        parent[place] = clone(operation["value"])
    return True


def _place(parent: Any, token: str, adding: bool) -> Any:
    """The key or index that a pointer's token names in `parent`, or None if there is no such place."""
    if type(parent) is dict:
        key: str = token.replace("~1", "/").replace("~0", "~")
        return key if adding or key in parent else None
    if adding and token == "-":
        return len(parent)
    if not (token.isascii() and token.isdigit()) or len(token) > 18 or (token[0] == "0" and len(token) > 1):
        return None
    return int(token) if int(token) < len(parent) + adding else None


class _Rope:
    """A list that halves itself where it is edited, so that adding an item moves only its neighbours."""

    def __init__(self, items: list[Any]) -> None:
        self.items, self.size = items, len(items)
        self.halves: tuple[_Rope, _Rope] | None = None

    def __len__(self) -> int:
        return self.size

    def __getitem__(self, index: int) -> Any:
        items, index = self._find(index, 0)
        return items[index]

    def __setitem__(self, index: int, value: Any) -> None:
        items, index = self._find(index, 0)
        items[index] = value

    def pop(self, index: int) -> Any:
        items, index = self._find(index, -1)
        return items.pop(index)

    def insert(self, index: int, value: Any) -> None:
        items, index = self._find(index, 1)
        items.insert(index, value)

    def write_back(self) -> None:
        """Brings the list that this began with up to date."""
        waiting = list(self.halves or ())[::-1]
        while waiting:
            part = waiting.pop()
            self.items += part.items
            waiting += (part.halves or ())[::-1]

    def _find(self, index: int, growth: int) -> tuple[list[Any], int]:
        part = self
        while True:
            if len(part.items) > _LONGEST_PART:
                part.halves = _Rope(part.items[: part.size // 2]), _Rope(part.items[part.size // 2 :])
                part.items.clear()
            part.size += growth
            if part.halves is None:
                return part.items, index
            left, right = part.halves
            part, index = (left, index) if index < left.size else (right, index - left.size)
