# cython: nonecheck=False
"""The notification text: picks the words of a card that `oneline` makes a line of."""

from __future__ import annotations

from typing import Any

import cython

from hashee_codec._artifact import rules
from hashee_codec._artifact.checker import Checker
from hashee_codec._artifact.shape import Shape

if not cython.compiled:
    from hashee_codec._artifact.oneline import joined_line, line_of
    from hashee_codec._json.tree import as_text

    PREVIEW_BYTES = 240

_BLOCKS = cython.declare(dict, rules.BLOCKS)


def preview_of(checker: Checker, title: str | None, summary: str | None, max_bytes: cython.Py_ssize_t) -> str:
    """The preview of a checked artifact, with a checked title and summary."""
    room: cython.Py_ssize_t = max(max_bytes, 3)  # with room for "…", only a text with no words gives ""
    if checker.inner_title is not None and not line_of(title, room):
        title = as_text(checker.inner_title)
    line: str = (
        joined_line(title, summary, room) or _own_words(checker, room) or line_of(checker.shape.label, room)
    )
    return line if room == max_bytes or len(line.encode()) <= max_bytes else ""


@cython.cfunc
def _own_words(checker: Checker, max_bytes: cython.Py_ssize_t) -> str:
    if type(checker.body) is dict:
        return _heading(checker.body, checker.shape, max_bytes)
    block: dict[str, Any]
    for block in checker.body:
        shape: Shape | None = _BLOCKS.get(block.get("tag"))
        if shape is not None and (line := _heading(block, shape, max_bytes)):
            return line
    return ""


@cython.cfunc
def _heading(fields: dict[str, Any], shape: Shape, max_bytes: cython.Py_ssize_t) -> str:
    for name in shape.headings:
        if line := line_of(as_text(fields.get(name)), max_bytes):
            return line
    return ""
