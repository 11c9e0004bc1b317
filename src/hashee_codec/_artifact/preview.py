# cython: nonecheck=False
"""The notification text: picks a card's words, makes one plain line of them, and cuts it to size."""

from __future__ import annotations

from functools import cache
from typing import Any

import cython
from cython.cimports.hashee_codec._json import capi

from hashee_codec._artifact import rules
from hashee_codec._artifact.checker import Checker
from hashee_codec._artifact.reader import Reader
from hashee_codec._artifact.shape import Shape
from hashee_codec._json.buffer import Buffer

if not cython.compiled:
    from hashee_codec._artifact.markdown import copy_markdown
    from hashee_codec._artifact.reader import code_point, copy_text, is_plain_line, new_reader
    from hashee_codec._json.buffer import new_buffer, put, put_raw
    from hashee_codec._json.tree import as_text

    PREVIEW_BYTES = 240

_BLOCKS = cython.declare(dict, rules.BLOCKS)


def preview_of(checker: Checker, title: str | None, summary: str | None, max_bytes: cython.Py_ssize_t) -> str:
    """The preview of a checked artifact, with a checked title and summary."""
    if summary is None and title is not None and is_plain_line(title, max_bytes):
        return title
    out: Buffer = new_buffer(0)
    if not _put_text(out, title, max_bytes):
        _put_text(out, checker.inner_title, max_bytes)
    titled: cython.Py_ssize_t = out.length
    if titled and summary is not None and titled <= max_bytes:
        if not _ends_sentence(out):
            put(out, b":")
        put(out, b" ")
        if not _put_text(out, summary, max(max_bytes, out.length)):
            out.length = titled
    elif not titled and not _put_text(out, summary, max_bytes):
        if type(checker.body) is dict:
            _put_heading(out, checker.body, checker.shape, max_bytes)
        else:
            _put_first_block(out, checker.body, max_bytes)
        if not out.length:
            _put_text(out, checker.shape.label, max_bytes)
    return _line(out, max_bytes)


def harmless_line(text: str) -> str:
    """A preview that came from another party, held to the same rules for length and control characters."""
    out: Buffer = new_buffer(0)
    reader: Reader = new_reader(out, text, PREVIEW_BYTES)
    copy_text(reader, 0, reader.end)
    return _line(out, PREVIEW_BYTES)


@cython.cfunc
@cython.exceptval(check=False)
def _ends_sentence(out: Buffer) -> cython.bint:
    wide: cython.bint = out.length >= 3 and out.data[out.length - 3] & 0xF0 == 0xE0
    last: cython.uint = code_point(out.data + out.length - 3) if wide else out.data[out.length - 1]
    return last in (33, 46, 58, 63, 0x3002, 0xFF01, 0xFF1A, 0xFF1F)  # ! . : ? and their wide forms


@cython.cfunc
@cython.exceptval(-1)
def _put_text(out: Buffer, value: Any, max_bytes: cython.Py_ssize_t) -> cython.bint:
    """Appends `value` if it is text, and returns whether anything was left of it."""
    before: cython.Py_ssize_t = out.length
    text = None if value is None else as_text(value)
    if text is not None and is_plain_line(text, max_bytes):
        put_raw(out, capi.str_data(capi.ref(text)), capi.str_length(capi.ref(text)))
    elif text is not None:
        copy_markdown(new_reader(out, text, max_bytes))
    return out.length > before


@cython.cfunc
@cython.exceptval(-1)
def _put_heading(
    out: Buffer, fields: dict[str, Any], shape: Shape, max_bytes: cython.Py_ssize_t
) -> cython.bint:
    for name in shape.headings:
        if _put_text(out, fields.get(name), max_bytes):
            return True
    return False


@cython.cfunc
@cython.exceptval(-1)
def _put_first_block(out: Buffer, blocks: Any, max_bytes: cython.Py_ssize_t) -> cython.bint:
    block: dict[str, Any]
    for block in blocks:
        shape: Shape | None = _BLOCKS.get(block.get("tag"))
        if shape is not None and _put_heading(out, block, shape, max_bytes):
            return True
    return False


@cython.cfunc
def _line(out: Buffer, max_bytes: cython.Py_ssize_t) -> str:
    """The text in `out`, cut between graphemes and ended with "…" if it is longer than `max_bytes`."""
    if out.length <= max_bytes:
        return _decode(out, out.length)
    if max_bytes < 3:
        return ""
    end: cython.Py_ssize_t = max_bytes - 3
    while (out.data[end] & 0xC0) == 0x80:
        end -= 1
    after: cython.Py_ssize_t = end + 1
    while after < out.length and (out.data[after] & 0xC0) == 0x80:
        after += 1
    # What fits and one character more, which shows whether the last grapheme goes on.
    text: str = _decode(out, after)
    cut: cython.Py_ssize_t = len(text) - 1
    start: cython.Py_ssize_t = _certain_break(text, cut)
    if start < cut:
        cut = _graphemes()(text, start).start(1)
    return text[:cut].rstrip(" ") + "…"


@cython.cfunc
@cython.exceptval(-1)
def _certain_break(text: str, at: cython.Py_ssize_t) -> cython.Py_ssize_t:
    """The nearest place at or before `at` that is a break between graphemes whatever surrounds it."""
    while at and not (_stands_alone(text[at - 1]) and _stands_alone(text[at])):
        if _is_half_flag(text[at]) and _is_half_flag(text[at - 1]):  # `regex` is quadratic on a run of these
            first: cython.Py_ssize_t = at - 1
            while first and _is_half_flag(text[first - 1]):
                first -= 1
            if at - first > 1:
                return at - (at - first) % 2
        at -= 1
    return at


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _is_half_flag(char: cython.Py_UCS4) -> cython.bint:
    return 0x1F1E6 <= ord(char) <= 0x1F1FF


@cython.cfunc
def _decode(out: Buffer, end: cython.Py_ssize_t) -> str:
    text: str = capi.decode_utf8(cython.cast(cython.p_const_char, out.data), end, cython.NULL)
    return text


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _stands_alone(char: cython.Py_UCS4) -> cython.bint:
    """Whether a character is from a range with no joiners or marks: two such always have a break between.

    This only finds a safe place for `regex` to start from, and for most text spares its import.
    """
    point: cython.uint = ord(char)
    return (
        point < 0x300  # Latin
        or 0x370 <= point <= 0x482  # Greek and Cyrillic
        or 0x5D0 <= point <= 0x5EA  # Hebrew letters
        or 0x620 <= point <= 0x64A  # Arabic letters
        or 0x3000 <= point <= 0x3029  # CJK punctuation
        or 0x3041 <= point <= 0x3096  # Hiragana
        or 0x30A0 <= point <= 0x30FF  # Katakana
        or 0x4E00 <= point <= 0x9FFF  # Han
        or 0xAC00 <= point <= 0xD7A3  # Hangul syllables
        or 0xFF01 <= point <= 0xFF5E  # full-width forms
    )


@cache
def _graphemes() -> Any:
    import regex  # takes about 10 ms, which most programs never need to spend

    return regex.compile(r"(\X)+").match
