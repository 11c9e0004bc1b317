# cython: nonecheck=False
"""Turns Markdown into one line of plain text, reading no further than the line needs.

It works on UTF-8, in which every mark is one byte. A mark is dropped only where it pairs up as
Markdown would pair it, so `q3_cost_table.csv` and `2 * 3 * 4` stay as they are. Fenced code and
tables are left out whole.
"""

from __future__ import annotations

from typing import Any

import cython
from cython.cimports.hashee_codec._json import capi
from cython.cimports.hashee_codec._json.capi import Text
from cython.cimports.libc.string import memchr, strchr, strncmp

from hashee_codec._json.buffer import Buffer

if not cython.compiled:
    from hashee_codec._json.buffer import put_raw


class Reader:
    text: Any
    """UTF-8 with a NUL after its `end`, so one byte of look-ahead is always safe."""
    end: cython.Py_ssize_t
    out: Buffer
    enough: cython.Py_ssize_t
    space: cython.bint
    """White space has been passed, and one space is owed before the next word."""
    fuel: cython.Py_ssize_t
    """Bytes of look-ahead left. It keeps text such as "[[[[..." from taking quadratic time."""
    open_spans: cython.int
    span_ends: Any
    """For each open span, innermost last: where its closing marks start, and where the text resumes."""
    span_resumes: Any


def put_plain_text(out: Buffer, text: str, markdown: cython.bint, enough: cython.Py_ssize_t) -> cython.int:
    """Appends `text` as one line without controls, and stops once `out` holds more than `enough` bytes."""
    reader: Reader = Reader.__new__(Reader)
    reader.text = capi.str_utf8(capi.ref(text), cython.address(reader.end))
    if not reader.text:
        text.encode()  # raises for the lone surrogate, which every caller has ruled out
    reader.out = out
    reader.enough = enough
    reader.fuel = 32 * reader.end + 4096
    if not markdown:
        _copy(reader, 0, reader.end)
        return 0
    start: cython.Py_ssize_t = out.length
    at: cython.Py_ssize_t = _line_start(reader, 0)
    while at < reader.end and out.length <= enough:
        reader.space &= out.length > start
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
        return _line_start(reader, at + 1)
    if byte == 92 and at + 1 < end and _among(text[at + 1], b"*_`~[]()#<>|!"):  # a backslash
        return _copy(reader, at + 1, at + 2)
    if byte == 96:
        return _code_span(reader, at, end)
    if byte == 42 or byte == 95 or byte == 126:  # * _ ~
        return _emphasis(reader, at, end)
    if byte == 91 or (byte == 33 and text[at + 1] == 91):  # [ or ![
        return _link(reader, at, end)
    if byte == 60 and (_starts(text + at, b"<https://") or _starts(text + at, b"<http://")):
        close: cython.Py_ssize_t = _find(reader, 62, at, end)
        if close < end:
            _copy(reader, at + 1, close)
            return close + 1
    stop: cython.Py_ssize_t = at + 1
    end = min(end, at + reader.enough + 1)
    while stop < end and not _may_be_mark(text[stop]):
        stop += 1
    while (text[stop] & 0xC0) == 0x80:  # never stop inside a character
        stop += 1
    return _copy(reader, at, stop)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _may_be_mark(byte: cython.uchar) -> cython.bint:
    return byte in (10, 13, 33, 42, 60, 91, 92, 95, 96, 126)


@cython.cfunc
@cython.exceptval(-1)
def _copy(reader: Reader, at: cython.Py_ssize_t, end: cython.Py_ssize_t) -> cython.Py_ssize_t:
    """Appends text without controls or bidi overrides, and with each run of white space as one space."""
    text: Text = reader.text
    out: Buffer = reader.out
    while at < end and out.length <= reader.enough:
        start: cython.Py_ssize_t = at
        stop: cython.Py_ssize_t = min(end, at + reader.enough + 1)
        # A run of bytes that need no thought, single spaces between them included.
        while at < stop and (
            _harmless(text[at]) or (text[at] == 32 and start < at < stop - 1 and _harmless(text[at + 1]))
        ):
            at += 1
        while (text[at] & 0xC0) == 0x80:
            at += 1
        if at == start:
            size: cython.int = 1 if text[at] < 0x80 else 2 if text[at] == 0xC2 else 3
            point: cython.uint = text[at]
            if size == 2:
                point = text[at + 1]
            elif size == 3:
                point = ((point & 15) << 12) | ((text[at + 1] & 63) << 6) | (text[at + 2] & 63)
            at += size
            if point in (9, 10, 11, 12, 13, 32, 0x85, 0x2028, 0x2029):
                reader.space = True
                continue
            if point < 0xA0 or 0x202A <= point <= 0x202E or 0x2066 <= point <= 0x2069 or point == 0xFEFF:
                continue
        if reader.space and out.length and out.data[out.length - 1] != 32:
            put_raw(out, b" ", 1)
        reader.space = False
        put_raw(out, text + start, at - start)
    return end


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _harmless(byte: cython.uchar) -> cython.bint:
    """False for ASCII controls and space, and for the first bytes of the other characters that may go."""
    return byte > 32 and byte not in (127, 0xC2, 0xE2, 0xEF)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _among(byte: cython.uchar, marks: cython.p_const_char) -> cython.bint:
    return byte != 0 and bool(strchr(marks, byte) != cython.NULL)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _starts(text: Text, prefix: cython.p_const_char) -> cython.bint:
    return bool(strncmp(cython.cast(cython.p_const_char, text), prefix, len(prefix)) == 0)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _is_word(byte: cython.uchar) -> cython.bint:
    return 48 <= byte <= 57 or 97 <= (byte | 32) <= 122


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _run(text: Text, at: cython.Py_ssize_t, end: cython.Py_ssize_t) -> cython.Py_ssize_t:
    """How many times the byte at `at` repeats."""
    stop: cython.Py_ssize_t = at + 1
    while stop < end and text[stop] == text[at]:
        stop += 1
    return stop - at


@cython.cfunc
@cython.exceptval(check=False)
def _find(
    reader: Reader, byte: cython.uchar, at: cython.Py_ssize_t, end: cython.Py_ssize_t
) -> cython.Py_ssize_t:
    """Where `byte` next stands in this paragraph, or `end`. Looking costs fuel."""
    text: Text = reader.text
    while at < end and reader.fuel > 0:
        if text[at] == byte:
            return at
        if text[at] == 10 and (text[at + 1] == 10 or (text[at + 1] == 13 and text[at + 2] == 10)):
            break
        reader.fuel -= 1
        at += 1
    return end


@cython.cfunc
@cython.exceptval(check=False)
def _closing(
    reader: Reader, at: cython.Py_ssize_t, close: cython.uchar, end: cython.Py_ssize_t
) -> cython.Py_ssize_t:
    """Where the bracket at `at` is closed, or `end`."""
    stop: cython.Py_ssize_t = _find(reader, close, at + 1, end)
    inner: cython.Py_ssize_t = _find(reader, reader.text[at], at + 1, stop)
    while inner < stop < end:  # each bracket opened on the way takes one that closes
        stop = _find(reader, close, stop + 1, end)
        inner = _find(reader, reader.text[at], inner + 1, stop)
    return stop


@cython.cfunc
@cython.exceptval(check=False)
def _open_span(reader: Reader, end: cython.Py_ssize_t, resume: cython.Py_ssize_t) -> cython.bint:
    if reader.open_spans == 16:
        return False
    reader.span_ends[reader.open_spans] = end
    reader.span_resumes[reader.open_spans] = resume
    reader.open_spans += 1
    return True


@cython.cfunc
@cython.exceptval(-1)
def _link(reader: Reader, at: cython.Py_ssize_t, end: cython.Py_ssize_t) -> cython.Py_ssize_t:
    """Keeps the text of `[text](url)` and `![text](url)`."""
    bracket: cython.Py_ssize_t = at + (reader.text[at] == 33)
    close: cython.Py_ssize_t = _closing(reader, bracket, 93, end)
    if close + 1 < end and reader.text[close + 1] == 40:
        last: cython.Py_ssize_t = _closing(reader, close + 1, 41, end)
        if last < end and _open_span(reader, close, last + 1):
            return bracket + 1
    return _copy(reader, at, bracket + 1)


@cython.cfunc
@cython.exceptval(-1)
def _code_span(reader: Reader, at: cython.Py_ssize_t, end: cython.Py_ssize_t) -> cython.Py_ssize_t:
    """Keeps the words between single or double backticks as they are, and drops code between three."""
    marks: cython.Py_ssize_t = _run(reader.text, at, end)
    close: cython.Py_ssize_t = _find(reader, 96, at + marks, end)
    while close < end and _run(reader.text, close, end) != marks:
        close = _find(reader, 96, close + _run(reader.text, close, end), end)
    if marks >= 3:
        return close + marks if close < end else _after_fence(reader, at, marks)
    if close == end:
        return _copy(reader, at, at + marks)
    return _copy(reader, at + marks, close) + marks


@cython.cfunc
@cython.exceptval(-1)
def _emphasis(reader: Reader, at: cython.Py_ssize_t, end: cython.Py_ssize_t) -> cython.Py_ssize_t:
    text: Text = reader.text
    mark: cython.uchar = text[at]
    run: cython.Py_ssize_t = _run(text, at, end)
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
        if close < end and _open_span(reader, close, close + marks):
            return at + marks
    return _copy(reader, at, at + run)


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
    point: cython.uint = ((text[0] & 31) << 6) | (text[1] & 63)
    return bool(capi.is_alnum((point << 6) | (text[2] & 63) if text[0] >= 0xE0 else point))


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
    close: cython.Py_ssize_t = _find(reader, text[at], at + run, end)
    while close < end:
        stop: cython.Py_ssize_t = close + _run(text, close, end)
        reader.fuel -= stop - close
        # An underscore closes only at a word's end, and not in a file's name such as __init__.py.
        in_name: cython.bint = _starts_word(text + stop) or (text[stop] == 46 and _is_word(text[stop + 1]))
        fits: cython.bint = stop - close == marks or stop - close == 3
        if fits and text[close - 1] > 32 and text[close - 1] != 92 and not (text[at] == 95 and in_name):
            return stop - marks
        close = _find(reader, text[at], stop, end)
    return end


@cython.cfunc
@cython.exceptval(check=False)
def _line_end(reader: Reader, at: cython.Py_ssize_t) -> cython.Py_ssize_t:
    found: Text = cython.cast(Text, memchr(reader.text + at, 10, reader.end - at))
    end: cython.Py_ssize_t = found - reader.text if found else reader.end
    return end


@cython.cfunc
@cython.exceptval(check=False)
def _after_fence(reader: Reader, at: cython.Py_ssize_t, marks: cython.Py_ssize_t) -> cython.Py_ssize_t:
    """The end of the line that closes the fence at `at`. An unclosed fence takes the rest of the text."""
    mark: cython.uchar = reader.text[at]
    at = _line_end(reader, at)
    while at < reader.end:
        at += 1
        while _among(reader.text[at], b" \t>"):
            at += 1
        closes: cython.bint = reader.text[at] == mark and _run(reader.text, at, reader.end) >= marks
        at = _line_end(reader, at)
        if closes:
            break
    return at


@cython.cfunc
@cython.exceptval(check=False)
def _line_start(reader: Reader, at: cython.Py_ssize_t) -> cython.Py_ssize_t:
    """Passes the marks that start a line, and the whole line if it is a rule, a table row or a fence."""
    text: Text = reader.text
    while at < reader.end:
        byte: cython.uchar = text[at]
        if byte == 32 or byte == 9:
            at += 1
            continue
        if byte > 62 and byte not in (95, 96, 124, 126):
            break
        run: cython.Py_ssize_t = _run(text, at, reader.end)
        spaced: cython.bint = text[at + run] <= 32
        if run >= 3 and (
            byte == 126
            or (byte == 96 and _find(reader, 96, at + run, _line_end(reader, at)) == _line_end(reader, at))
        ):
            return _after_fence(reader, at, run)
        if _among(byte, b"-*_=|:") and (byte == 124 or _is_rule(reader, at)):
            return _line_end(reader, at)
        if not spaced or not (byte == 62 or (byte == 35 and run <= 6) or (run == 1 and _among(byte, b"-*+"))):
            break
        at += run
    return at


@cython.cfunc
@cython.exceptval(check=False)
def _is_rule(reader: Reader, at: cython.Py_ssize_t) -> cython.bint:
    """Whether the rest of the line is three or more marks and nothing else, as in "---" or "--|--"."""
    marks: cython.Py_ssize_t = 0
    while _among(reader.text[at], b"-*_=|: \t") and reader.fuel > 0:
        marks += reader.text[at] > 32
        reader.fuel -= 1
        at += 1
    return marks >= 3 and (at == reader.end or reader.text[at] == 10 or reader.text[at] == 13)
