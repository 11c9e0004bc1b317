"""Handling of arguments that several authoring calls share."""

from collections.abc import Iterable, Mapping
from typing import Any

from hashee_codec._errors import ValidationError, invalid


def count_argument(name: str, value: object, least: int) -> int:
    if type(value) is not int or value < least:
        raise invalid("invalid_argument", "", f"{name} must be a whole number, {least} or more")
    return value


def listed(name: str, items: Any) -> list[Any]:
    """`items` as a new list. Iterating over a string or a dict would quietly give letters or keys."""
    if isinstance(items, (str, bytes, Mapping)) or not isinstance(items, Iterable):
        raise invalid("invalid_argument", "", f"{name} must be a list, not {type(items).__name__}")
    return list(items)


def unreadable(error: Exception) -> ValidationError:
    """The error for a path that cannot be opened."""
    return invalid("io_error", "", f"the file cannot be read: {getattr(error, 'strerror', error)}")


def given(**fields: Any) -> Any:
    """The fields that are not None. An absent field means the same as a null one, in fewer bytes."""
    return {name: value for name, value in fields.items() if value is not None}
