# cython: nonecheck=False
"""Drops Markdown's inline marks: emphasis, code spans, links and escapes. `lines` does the rest.

A mark is dropped only where it pairs up as Markdown would pair it, so `q3_cost_table.csv` and
`2 * 3 * 4` stay as they are.
"""

from __future__ import annotations

import cython
from cython.cimports.hashee_codec._json import capi
from cython.cimports.hashee_codec._json.capi import Text

from hashee_codec._artifact.reader import Reader

if not cython.compiled:
    from hashee_codec._artifact.lines import after_fence, line_start
    from hashee_codec._artifact.reader import (
        DOUBTFUL,
        MARK,
        among,
        code_point,
        copy_next,
        copy_text,
        find,
        open_span,
        run_length,
        starts,
    )


def copy_markdown(reader: Reader) -> cython.int:
    """Appends the reader's text without its marks."""
    at: cython.Py_ssize_t = line_start(
        reader, 3 if reader.text[0] == 0xEF and code_point(reader.text) == 0xFEFF else 0
    )
    while at < reader.end and reader.out.length <= reader.enough:
        at = _step(reader, at)
    return 0


@cython.cfunc
@cython.exceptval(-1)
def _step(reader: Reader, at: cython.Py_ssize_t) -> cython.Py_ssize_t:
    """Handles one mark or one stretch of text, and returns where the next starts."""
    text: Text = reader.text
    end: cython.Py_ssize_t = reader.end
    if reader.open_spans:
        end = reader.span_ends[reader.open_spans - 1]
        if at >= end:
            reader.open_spans -= 1
            return max(at, cython.cast(cython.Py_ssize_t, reader.span_resumes[reader.open_spans]))
    byte: cython.uchar = text[at]
    if byte == 10 or byte == 13:
        reader.space = True
        return line_start(reader, at + 1 + (byte == 13 and text[at + 1] == 10))
    if byte == 92 and at + 1 < end and among(text[at + 1], b"*_`~[]()#<>|!.+-={}&$"):  # a backslash
        return copy_text(reader, at + 1, at + 2)
    if byte == 96:
        return _code_span(reader, at, end)
    if byte == 42 or byte == 95 or byte == 126:  # * _ ~
        return _emphasis(reader, at, end)
    if byte == 91 or (byte == 33 and text[at + 1] == 91):  # [ or ![
        return _link(reader, at, end)
    if byte == 60 and (starts(text + at, b"<https://") or starts(text + at, b"<http://")):
        close: cython.Py_ssize_t = find(reader, 62, at, end)
        if close < end:
            copy_text(reader, at + 1, close)
            return close + 1
    return copy_next(reader, at, end, DOUBTFUL | MARK)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _is_word(byte: cython.uchar) -> cython.bint:
    return 48 <= byte <= 57 or 97 <= (byte | 32) <= 122


@cython.cfunc
@cython.exceptval(check=False)
def _closing(
    reader: Reader, at: cython.Py_ssize_t, close: cython.uchar, end: cython.Py_ssize_t
) -> cython.Py_ssize_t:
    """Where the bracket at `at` is closed, or `end`."""
    stop: cython.Py_ssize_t = find(reader, close, at + 1, end)
    inner: cython.Py_ssize_t = find(reader, reader.text[at], at + 1, stop)
    while inner < stop < end:  # each bracket opened on the way takes one that closes
        stop = find(reader, close, stop + 1, end)
        inner = find(reader, reader.text[at], inner + 1, stop)
    return stop


@cython.cfunc
@cython.exceptval(-1)
def _link(reader: Reader, at: cython.Py_ssize_t, end: cython.Py_ssize_t) -> cython.Py_ssize_t:
    """Keeps the text of `[text](url)` and `![text](url)`."""
    bracket: cython.Py_ssize_t = at + (reader.text[at] == 33)
    close: cython.Py_ssize_t = _closing(reader, bracket, 93, end)
    if close + 1 < end and reader.text[close + 1] == 40:
        last: cython.Py_ssize_t = _closing(reader, close + 1, 41, end)
        if last < end and open_span(reader, close, last + 1):
            return bracket + 1
    return copy_text(reader, at, bracket + 1)


@cython.cfunc
@cython.exceptval(-1)
def _code_span(reader: Reader, at: cython.Py_ssize_t, end: cython.Py_ssize_t) -> cython.Py_ssize_t:
    """Keeps the words between single or double backticks as they are, and drops code between three."""
    marks: cython.Py_ssize_t = run_length(reader.text, at, end)
    close: cython.Py_ssize_t = find(reader, 96, at + marks, end)
    while close < end and run_length(reader.text, close, end) != marks:
        close = find(reader, 96, close + run_length(reader.text, close, end), end)
    if marks >= 3:
        return close + marks if close < end else after_fence(reader, at, marks)
    if close == end:
        return copy_text(reader, at, at + marks)
    return copy_text(reader, at + marks, close) + marks


@cython.cfunc
@cython.exceptval(-1)
def _emphasis(reader: Reader, at: cython.Py_ssize_t, end: cython.Py_ssize_t) -> cython.Py_ssize_t:
    text: Text = reader.text
    mark: cython.uchar = text[at]
    run: cython.Py_ssize_t = run_length(text, at, end)
    before: cython.uchar = text[at - 1] if at else 32
    after: cython.uchar = text[at + run]
    # Inside a word only "**" counts, and not even that between digits: a_b_c, 2*3*4 and 2**3 are text.
    inside: cython.bint = _is_word(before) or (mark == 95 and _ends_word(text, at))
    opens: cython.bint = after > 32 and run <= 3 and (mark != 126 or run == 2)
    if opens and (not inside or (mark == 42 and run >= 2 and not 48 <= after <= 57)):
        marks: cython.Py_ssize_t = run
        close: cython.Py_ssize_t = _closer(reader, at, run, run, end)
        if close == end and run == 3:  # ***a** b* or ***a* b**: the outer span is the one that ends last
            single: cython.Py_ssize_t = _closer(reader, at, run, 1, end)
            double: cython.Py_ssize_t = _closer(reader, at, run, 2, end)
            close, marks = (single, 1) if single > double else (double, 2)
        if close < end and open_span(reader, close, close + marks):
            return at + marks
    return copy_text(reader, at, at + run)


@cython.cfunc
@cython.exceptval(check=False)
def _ends_word(text: Text, at: cython.Py_ssize_t) -> cython.bint:
    """Whether the character before `at` is a letter or digit beyond ASCII."""
    if not at or text[at - 1] < 0x80:
        return False
    at -= 1
    while (text[at] & 0xC0) == 0x80:
        at -= 1
    return _starts_word(text + at)


@cython.cfunc
@cython.exceptval(check=False)
def _starts_word(text: Text) -> cython.bint:
    if text[0] < 0x80 or text[0] >= 0xF0:
        return _is_word(text[0])
    return bool(capi.is_alnum(code_point(text)))


@cython.cfunc
@cython.exceptval(check=False)
def _closer(
    reader: Reader,
    at: cython.Py_ssize_t,
    run: cython.Py_ssize_t,
    marks: cython.Py_ssize_t,
    end: cython.Py_ssize_t,
) -> cython.Py_ssize_t:
    """Where `marks` marks close the emphasis that the `run` at `at` opens, or `end`."""
    text: Text = reader.text
    close: cython.Py_ssize_t = find(reader, text[at], at + run, end)
    while close < end:
        stop: cython.Py_ssize_t = close + run_length(text, close, end)
        reader.fuel -= stop - close
        # An underscore closes only at a word's end, and not in a file's name such as __init__.py.
        in_name: cython.bint = _starts_word(text + stop) or (text[stop] == 46 and _is_word(text[stop + 1]))
        fits: cython.bint = stop - close == marks or stop - close == 3
        if fits and text[close - 1] > 32 and text[close - 1] != 92 and not (text[at] == 95 and in_name):
            return stop - marks
        close = find(reader, text[at], stop, end)
    return end
