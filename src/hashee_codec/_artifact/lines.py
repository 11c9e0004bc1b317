# cython: nonecheck=False
"""Markdown's line marks. Those of headings, quotes and bullets are dropped; code and tables go whole."""

from __future__ import annotations

import cython
from cython.cimports.hashee_codec._json.capi import Text
from cython.cimports.libc.string import memchr, strcspn

from hashee_codec._artifact.reader import Reader

if not cython.compiled:
    from hashee_codec._artifact.reader import among, find, open_span, run_length, starts


def line_start(reader: Reader, at: cython.Py_ssize_t) -> cython.Py_ssize_t:
    """Where the words of the line at `at` start, or the end of the block that is left out."""
    text: Text = reader.text
    end: cython.Py_ssize_t = _line_end(reader, at)
    start: cython.Py_ssize_t = at
    indent: cython.Py_ssize_t = 0
    while text[at] == 32 or text[at] == 9:
        indent += 1 if text[at] == 32 else 4
        at += 1
    if at == end or (reader.between_blocks and indent >= 4):
        reader.between_blocks = reader.has_margin  # a text that is indented throughout is not code
        return end
    reader.has_margin |= indent < 4
    reader.between_blocks = True  # unless this line turns out to be part of a paragraph
    if (
        end < reader.end
        and memchr(text + at, 124, end - at)
        and _is_table_rule(reader, _next_line(reader, end))
    ):
        return _paragraph_end(reader, end)
    while at < end and (text[at] <= 62 or text[at] in (91, 95, 96, 124, 126)):
        byte: cython.uchar = text[at]
        run: cython.Py_ssize_t = run_length(text, at, end)
        spaced: cython.bint = text[at + run] <= 32
        fence: cython.Py_ssize_t = _fence_start(reader, at, end)
        if fence < end:
            return after_fence(reader, fence, run_length(text, fence, end))
        if _is_rule(reader, at, end) or (byte == 124 and _last_byte(text, at, end) == 124):
            return end
        if byte == 91 and start and _is_link_definition(reader, at, end):
            return end
        if byte == 32 and run > 4 and at > start and text[at - 1] == 62:  # code in a quote
            return end
        if byte == 35 and run <= 6 and spaced:
            _hide_closing_hashes(reader, at + run, end)
            return at + run
        if not (
            byte in (9, 32)
            or (byte == 62 and not among(text[at + run], b"0123456789="))  # a quote, but not ">5 errors"
            or (run == 1 and spaced and among(byte, b"-*+"))
        ):
            break
        at += run
    reader.between_blocks = False
    return at


def after_fence(reader: Reader, at: cython.Py_ssize_t, marks: cython.Py_ssize_t) -> cython.Py_ssize_t:
    """The end of the line that closes the fence at `at`. An unclosed fence takes the rest of the text."""
    text: Text = reader.text
    mark: cython.uchar = text[at]
    column: cython.Py_ssize_t = 0
    while column < at and text[at - column - 1] not in (10, 13):
        column += 1
    end: cython.Py_ssize_t = _line_end(reader, at)
    while end < reader.end:
        start: cython.Py_ssize_t = end + 1
        end = _line_end(reader, start)
        at = _after_margin(text, start)
        if text[at] == mark and at - start < column + 4:
            run: cython.Py_ssize_t = run_length(text, at, end)
            if run >= marks and not _last_byte(text, at + run, end):
                break
    return end


@cython.cfunc
@cython.exceptval(check=False)
def _fence_start(reader: Reader, at: cython.Py_ssize_t, end: cython.Py_ssize_t) -> cython.Py_ssize_t:
    """Where a fence opens, here or after a list item's number, or `end`."""
    text: Text = reader.text
    digits: cython.Py_ssize_t = 0
    while digits < 9 and 48 <= text[at + digits] <= 57:
        digits += 1
    if digits and among(text[at + digits], b".)") and text[at + digits + 1] == 32:
        at += digits + 2
    if text[at] not in (96, 126) or run_length(text, at, end) < 3:
        return end
    after: cython.Py_ssize_t = at + run_length(text, at, end)
    return at if text[at] == 126 or not memchr(text + after, 96, end - after) else end


@cython.cfunc
@cython.exceptval(check=False)
def _line_end(reader: Reader, at: cython.Py_ssize_t) -> cython.Py_ssize_t:
    while at < reader.end and reader.text[at] not in (10, 13):  # strcspn also stops at a NUL in the text
        at += 1 + strcspn(cython.cast(cython.p_const_char, reader.text + at + 1), b"\r\n")
    return at


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _next_line(reader: Reader, end: cython.Py_ssize_t) -> cython.Py_ssize_t:
    return end + (2 if reader.text[end] == 13 and reader.text[end + 1] == 10 else 1)


@cython.cfunc
@cython.exceptval(check=False)
def _after_margin(text: Text, at: cython.Py_ssize_t) -> cython.Py_ssize_t:
    while text[at] in (9, 32, 62):
        at += 1
    return at


@cython.cfunc
@cython.exceptval(check=False)
def _last_byte(text: Text, at: cython.Py_ssize_t, end: cython.Py_ssize_t) -> cython.uchar:
    """The last byte from `at` to `end` that is not white space, or 0."""
    while end > at and text[end - 1] <= 32:
        end -= 1
    byte: cython.uchar = text[end - 1] if end > at else 0
    return byte


@cython.cfunc
@cython.exceptval(check=False)
def _paragraph_end(reader: Reader, end: cython.Py_ssize_t) -> cython.Py_ssize_t:
    """The end of the last line before a blank one or another block, from the line that ends at `end`."""
    while end < reader.end:
        at: cython.Py_ssize_t = _after_margin(reader.text, _next_line(reader, end))
        stop: cython.Py_ssize_t = _line_end(reader, at)
        new_block: cython.bint = among(reader.text[at], b"-*+#") and reader.text[at + 1] == 32
        if at == stop or new_block or _fence_start(reader, at, stop) < stop:
            break
        end = stop
    return end


@cython.cfunc
@cython.exceptval(check=False)
def _is_rule(reader: Reader, at: cython.Py_ssize_t, end: cython.Py_ssize_t) -> cython.bint:
    """Whether the rest of the line is three or more marks and nothing else, as in "---" or "--|--"."""
    marks: cython.Py_ssize_t = 0
    while reader.text[at] in (9, 32, 42, 45, 58, 61, 95, 124) and reader.fuel > 0:
        marks += reader.text[at] > 32
        reader.fuel -= 1
        at += 1
    return marks >= 3 and at == end


@cython.cfunc
@cython.exceptval(check=False)
def _is_table_rule(reader: Reader, at: cython.Py_ssize_t) -> cython.bint:
    at = _after_margin(reader.text, at)
    end: cython.Py_ssize_t = _line_end(reader, at)
    return _is_rule(reader, at, end) and bool(memchr(reader.text + at, 124, end - at) != cython.NULL)


@cython.cfunc
@cython.exceptval(check=False)
def _is_link_definition(reader: Reader, at: cython.Py_ssize_t, end: cython.Py_ssize_t) -> cython.bint:
    close: Text = reader.text + find(reader, 93, at, end)
    return starts(close, b"]: https://") or starts(close, b"]: http://")


@cython.cfunc
@cython.exceptval(check=False)
def _hide_closing_hashes(reader: Reader, at: cython.Py_ssize_t, end: cython.Py_ssize_t) -> cython.bint:
    """Ends a heading such as "## Done ##" before its last marks, but leaves "## C#" whole."""
    stop: cython.Py_ssize_t = end
    while stop > at and reader.text[stop - 1] in (32, 35) and reader.fuel > 0:
        reader.fuel -= 1
        stop -= 1
    while reader.text[stop] == 35 and stop < end:
        stop += 1
    return stop < end and open_span(reader, stop, end)
