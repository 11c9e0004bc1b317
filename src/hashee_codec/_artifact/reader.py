# cython: nonecheck=False
"""Reads text for a preview, and copies it out as one line with no controls.

It works on UTF-8, in which every Markdown mark is one byte, and reads no further than the line needs.
"""

from __future__ import annotations

from typing import Any

import cython
from cython.cimports.hashee_codec._json import capi
from cython.cimports.hashee_codec._json.capi import Text
from cython.cimports.libc.string import strchr, strlen, strncmp

from hashee_codec._json.buffer import Buffer

if not cython.compiled:
    from hashee_codec._json.buffer import put_raw

    SPACE, MARK, DOUBTFUL = 1, 2, 4

# What each byte may be. Doubtful ones are controls, or start a character that may have to go.
_CLASSES = cython.declare("unsigned char[256]")
_CLASSES = [
    SPACE
    if byte == 32
    else DOUBTFUL
    if byte < 32 or byte in b"\x7f\xc2\xe2\xef"
    else MARK * (byte in b"!*<[\\_`~")
    for byte in range(256)
]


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
    between_blocks: cython.bint
    """No paragraph is open, so an indented line is code."""
    has_margin: cython.bint
    """Some line has not been indented."""
    open_spans: cython.int
    span_ends: Any
    """For each open span, innermost last: where its closing marks start, and where the text resumes."""
    span_resumes: Any


def new_reader(out: Buffer, text: str, enough: cython.Py_ssize_t) -> Reader:
    """A reader that appends to `out`, and stops once that holds more than `enough` bytes."""
    reader: Reader = Reader.__new__(Reader)
    reader.text = capi.str_utf8(capi.ref(text), cython.address(reader.end))
    if not reader.text:  # a lone surrogate, which the checks have ruled out
        capi.clear_error()
        reader.text, reader.end = cython.cast(Text, cython.cast(cython.p_const_char, b"")), 0
    reader.out = out
    reader.enough = enough
    reader.fuel = 32 * reader.end + 4096
    return reader


def is_plain_line(text: str, max_bytes: cython.Py_ssize_t) -> cython.bint:
    """Whether `text` is short ASCII that starts with a letter and has nothing to drop, as most titles are."""
    if not capi.str_is_ascii(capi.ref(text)) or not 0 < len(text) <= max_bytes:
        return False
    data: Text = capi.str_data(capi.ref(text))
    found: cython.uchar = 0
    index: cython.Py_ssize_t
    for index in range(len(text)):
        found |= _stops_run(data + index, DOUBTFUL | MARK)
    return not found and bool(97 <= (data[0] | 32) <= 122)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _stops_run(text: Text, stops: cython.uchar) -> cython.uchar:
    """Nonzero for a byte of the classes in `stops`, and for a space that no ordinary byte follows."""
    found: cython.uchar = _CLASSES[text[0]] & (stops | (_CLASSES[text[1]] != 0))
    return found


def copy_text(reader: Reader, at: cython.Py_ssize_t, end: cython.Py_ssize_t) -> cython.Py_ssize_t:
    """Appends text in which marks mean nothing."""
    while at < end and reader.out.length <= reader.enough:
        at = copy_next(reader, at, end, DOUBTFUL)
    return end


def copy_next(
    reader: Reader, at: cython.Py_ssize_t, end: cython.Py_ssize_t, stops: cython.uchar
) -> cython.Py_ssize_t:
    """Appends a character and the run after it up to a byte of the classes in `stops`; returns its end.

    Controls and bidi overrides are dropped, and each run of white space becomes one space.
    """
    text: Text = reader.text
    out: Buffer = reader.out
    start: cython.Py_ssize_t = at
    if _CLASSES[text[at]] & (SPACE | DOUBTFUL):
        point: cython.uint = code_point(text + at)
        at += 1 if point < 0x80 else 2 if point < 0x800 else 3
        if point in (9, 10, 11, 12, 13, 32, 0x85, 0x2028, 0x2029):
            reader.space = True
            return at
        if point < 0xA0 or 0x202A <= point <= 0x202E or 0x2066 <= point <= 0x2069 or point == 0xFEFF:
            return at
        if point in (0xA0, 0x200B) and not out.length:  # alone, these would make an invisible preview
            return at
    else:
        at += 1
    end = min(end, at + reader.enough + 1 - out.length)
    while at < end and not _stops_run(text + at, stops):
        at += 1
    at -= text[at - 1] == 32
    while (text[at] & 0xC0) == 0x80:  # never stop inside a character
        at += 1
    if reader.space and out.length and out.data[out.length - 1] != 32:
        put_raw(out, b" ", 1)
    reader.space = False
    put_raw(out, text + start, at - start)
    return at


def code_point(text: Text) -> cython.uint:
    """The character of up to three bytes that `text` starts with."""
    point: cython.uint = text[0]
    if point >= 0x80:
        point = ((point & 31) << 6) | (text[1] & 63)
    return (point << 6) | (text[2] & 63) if text[0] >= 0xE0 else point


def among(byte: cython.uchar, marks: cython.p_const_char) -> cython.bint:
    return byte != 0 and bool(strchr(marks, byte) != cython.NULL)


def starts(text: Text, prefix: cython.p_const_char) -> cython.bint:
    return bool(strncmp(cython.cast(cython.p_const_char, text), prefix, strlen(prefix)) == 0)


def run_length(text: Text, at: cython.Py_ssize_t, end: cython.Py_ssize_t) -> cython.Py_ssize_t:
    """How many times the byte at `at` repeats."""
    stop: cython.Py_ssize_t = at + 1
    while stop < end and text[stop] == text[at]:
        stop += 1
    return stop - at


def find(
    reader: Reader, byte: cython.uchar, at: cython.Py_ssize_t, end: cython.Py_ssize_t
) -> cython.Py_ssize_t:
    """Where `byte` next stands in this paragraph, or `end`. Looking costs fuel."""
    text: Text = reader.text
    while at < end and reader.fuel > 0:
        if text[at] == byte:
            return at
        if text[at] == 10 and _ends_paragraph(reader, text + at + 1):
            break
        reader.fuel -= 1
        at += 1
    return end


def open_span(reader: Reader, end: cython.Py_ssize_t, resume: cython.Py_ssize_t) -> cython.bint:
    if reader.open_spans == 16:
        return False
    reader.span_ends[reader.open_spans] = end
    reader.span_resumes[reader.open_spans] = resume
    reader.open_spans += 1
    return True


@cython.cfunc
@cython.exceptval(check=False)
def _ends_paragraph(reader: Reader, line: Text) -> cython.bint:
    while among(line[0], b" \t>"):
        reader.fuel -= 1
        line += 1
    return among(line[0], b"\r\n") or starts(line, b"```") or starts(line, b"~~~")
