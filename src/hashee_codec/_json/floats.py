# cython: nonecheck=False
"""Puts right the floats that orjson spells otherwise than RFC 8785. Its digits are always the same."""

from __future__ import annotations

from typing import Any

import cython
import orjson
from cython.cimports.hashee_codec._json import capi
from cython.cimports.hashee_codec._json.capi import Text
from cython.cimports.libc.math import fabs

from hashee_codec._json.buffer import Buffer

if not cython.compiled:
    from hashee_codec._json.buffer import finish, new_buffer, put, put_raw

_dumps = cython.declare(object, orjson.dumps)
_Fragment = cython.declare(object, orjson.Fragment)


def without_point_zeros(data: bytes, whole_floats: cython.Py_ssize_t) -> bytes:
    """orjson's output with 5 for 5.0, which costs far less than copying every row to hold an int."""
    shorter: bytes = _drop_everywhere(data)
    # If more was dropped than there are such floats, a string had the same bytes in it.
    return shorter if len(data) - len(shorter) == 2 * whole_floats else _drop_outside_strings(data)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _point_zero(text: Text) -> cython.uchar:
    """Whether `text` starts with ".0" and then the end of a value: a comma, a bracket or the final NUL."""
    ends: cython.uchar = (text[2] == 44) | ((text[2] | 32) == 125) | (text[2] == 0)
    found: cython.uchar = (text[0] == 46) & (text[1] == 48) & ends
    return found


@cython.cfunc
def _drop_everywhere(data: bytes) -> bytes:
    out: Buffer = new_buffer(len(data))
    text: Text = capi.bytes_data(capi.ref(data))
    end: cython.Py_ssize_t = len(data) - 1  # a match reads two bytes on, at most the NUL after the last
    start: cython.Py_ssize_t = 0
    marks = cython.declare("unsigned char[129]")
    index: cython.Py_ssize_t
    marks[0] = 0
    # Two loops with no branch on the data: the compiler vectorizes the first, and the second is
    # skipped for a stretch with nothing to drop. marks[i + 1] is set for a "." and hides i + 1 too.
    while start < end:
        count: cython.Py_ssize_t = min(128, end - start)
        found: cython.uchar = marks[0]
        for index in range(count):
            marks[index + 1] = _point_zero(text + start + index)
            found |= marks[index + 1]
        if found:
            target: cython.p_uchar = out.data + out.length
            kept: cython.Py_ssize_t = 0
            for index in range(count):
                target[kept] = text[start + index]
                kept += 1 - (marks[index] | marks[index + 1])
            out.length += kept
        else:
            put_raw(out, text + start, count)
        marks[0] = marks[count]
        start += count
    put_raw(out, text + end, 1 - marks[0])
    return finish(out)


@cython.cfunc
def _drop_outside_strings(data: bytes) -> bytes:
    out: Buffer = new_buffer(len(data))
    text: Text = capi.bytes_data(capi.ref(data))
    kept: cython.Py_ssize_t = 0  # everything before this has been dealt with
    at: cython.Py_ssize_t = 0
    size: cython.Py_ssize_t = len(data)
    while at < size:
        if text[at] == 34:
            at = capi.string_end(text, at + 1, size)
        elif text[at] == 46 and _point_zero(text + at):
            put_raw(out, text + kept, at - kept)
            kept = at + 2
        at += 1
    put_raw(out, text + kept, size - kept)
    return finish(out)


def odd_float(number: Any) -> Any:
    """What stands for -0.0, or for a float that orjson writes with an exponent and JavaScript without."""
    if capi.float_value(capi.ref(number)) == 0:
        return 0
    written: bytes = _dumps(number)  # such as -4.8e-6 or 1.5e+17
    text: Text = capi.bytes_data(capi.ref(written))
    small: cython.bint = fabs(capi.float_value(capi.ref(number))) < 1
    first: cython.Py_ssize_t = text[0] == 45  # after a minus sign
    end: cython.Py_ssize_t = len(written) - (3 if small else 4)
    out: Buffer = new_buffer(32)
    put_raw(out, text, first)
    if small:
        put(out, b"0.00000")
    put_raw(out, text + first, 1)
    put_raw(out, text + first + 2, max(end - first - 2, 0))
    while not small and out.length - first <= 10 * (text[end + 2] - 48) + text[end + 3] - 48:
        put(out, b"0")
    return _Fragment(finish(out))
