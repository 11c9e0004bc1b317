"""Writes canonical bytes: orjson with sorted keys, and the few spellings in which it differs put right."""

from __future__ import annotations

from typing import Any

import cython
import orjson
from cython.cimports.hashee_codec._json import capi
from cython.cimports.hashee_codec._json.capi import Ref, Text
from cython.cimports.libc.math import fabs

from hashee_codec._errors import over_limit
from hashee_codec._json.buffer import Buffer
from hashee_codec._json.convert import Conversion
from hashee_codec._json.scan import Scan

if not cython.compiled:
    from hashee_codec._json.buffer import finish, new_buffer, put, put_raw
    from hashee_codec._json.convert import convert, start_conversion
    from hashee_codec._json.scan import (
        CONVERTED,
        LONG_ARRAY,
        ODD,
        ORJSON_DEPTH,
        TO_WRITE,
        WHOLE,
        float_spelling,
        scan_value,
        start_scan,
    )

_dumps = cython.declare(object, orjson.dumps)
_Fragment = cython.declare(object, orjson.Fragment)
_SORT_KEYS = cython.declare(object, orjson.OPT_SORT_KEYS)


def canonical(
    value: Any, default: Any, what: str, limit: cython.Py_ssize_t, max_depth: cython.Py_ssize_t
) -> bytes:
    """Checks and writes any value. `what` names it in the error for more than `limit` bytes."""
    scan: Scan = Scan.__new__(Scan)
    data: bytes = write(scan, make_plain(scan, value, default, what, limit, max_depth))
    if len(data) > limit:
        raise too_large(what, len(data), limit)
    return data


def canonical_own(value: Any) -> bytes:
    """Writes a value that the package has put together from parts whose sizes it has checked."""
    return canonical(value, None, "the JSON", 1 << 48, 1020)


def make_plain(
    scan: Scan, value: Any, default: Any, what: str, limit: cython.Py_ssize_t, max_depth: cython.Py_ssize_t
) -> Any:
    """`value` itself if it is plain, else a plain copy. Either way `scan` has walked the result."""
    if scan_value(start_scan(scan, limit, max_depth, TO_WRITE), capi.ref(value), 0):
        return value
    job: Conversion = start_conversion(default, limit, max_depth)
    copy = convert(job, value)
    if job.over:
        raise too_large(what, None, limit)
    if job.report is not None:
        raise job.report.error()
    if not scan_value(start_scan(scan, limit, max_depth, CONVERTED), capi.ref(copy), 0):
        raise too_large(what, None, limit)
    return copy


def trimmed(data: bytes) -> bytes:
    """A copy to keep. What orjson returns holds on to its working buffer, of 4 KB or much more."""
    start: cython.p_const_char = data
    copy: bytes = start[: len(data)]
    return copy


def too_large(what: str, found: Any, limit: cython.Py_ssize_t) -> Any:
    return over_limit("too_large", "", what, found, limit, "bytes", "shorten it or send it in parts")


def write(scan: Scan, value: Any) -> bytes:
    """The canonical bytes of a value that `scan` has just walked, with no Python code run in between."""
    data: bytes = _dump_irregular(value, False) if scan.irregular else _dumps(value, None, _SORT_KEYS)
    if not scan.whole_floats:
        return data
    # orjson writes 5.0 where 5 belongs. Dropping the ".0" from its output costs far less than copying
    # every row to hold an int. If more was dropped than there are such floats, a string had the
    # same bytes in it, and the floats are replaced in a copy after all.
    shorter: bytes = _without_point_zero(data)
    if len(data) - len(shorter) == 2 * scan.whole_floats:
        return shorter
    return _dump_irregular(value, True)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _point_zero(text: Text) -> cython.uchar:
    """Whether `text` starts with ".0" and then the end of a value: a comma, a bracket or the final NUL."""
    ends: cython.uchar = (text[2] == 44) | ((text[2] | 32) == 125) | (text[2] == 0)
    found: cython.uchar = (text[0] == 46) & (text[1] == 48) & ends
    return found


@cython.cfunc
def _without_point_zero(data: bytes) -> bytes:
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
def _dump_irregular(value: Any, whole_floats: cython.bint) -> bytes:
    collecting: cython.bint = capi.pause_collector()  # a finalizer could edit what has been checked
    try:
        if _may_differ(capi.ref(value), whole_floats):
            value = _respelled(value, 0, whole_floats)
        data: bytes = _dumps(value, None, _SORT_KEYS)
        return data
    finally:
        capi.restore_collector(collecting)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _may_differ(value: Ref, whole_floats: cython.bint) -> cython.bint:
    if capi.is_float(value):
        spelling: cython.int = float_spelling(capi.float_value(value))
        return spelling == ODD or (whole_floats and spelling == WHOLE)
    return bool(capi.is_dict(value) or capi.is_array(value))


@cython.cfunc
def _respelled(value: Any, depth: cython.Py_ssize_t, whole_floats: cython.bint) -> Any:
    """`value` with ready-made text for each part that orjson would get wrong. Copies only what it must."""
    result = value
    index: cython.Py_ssize_t
    astral: cython.bint = False
    if type(value) is float:
        return _odd_float(value) if float_spelling(value) == ODD else int(value) if whole_floats else value
    if type(value) is dict:
        for key, item in cython.cast(dict, value).items():
            astral |= capi.str_kind(capi.ref(key)) == 4
            if _may_differ(capi.ref(item), whole_floats):
                respelled = _respelled(item, depth + 1, whole_floats)
                if respelled is not item:
                    result = value.copy() if result is value else result
                    result[key] = respelled
        if astral:
            return _Fragment(_in_utf16_order(result))
    else:
        items: cython.pointer[Ref] = capi.array_items(capi.ref(value))
        for index in range(capi.array_length(capi.ref(value))):
            if _may_differ(items[index], whole_floats):
                respelled = _respelled(cython.cast(object, items[index]), depth + 1, whole_floats)
                if capi.ref(respelled) != items[index]:
                    result = list(value) if result is value else result
                    result[index] = respelled
        if len(result) > LONG_ARRAY:
            result = [
                _Fragment(_piece(result[start : start + 512])[1:-1]) for start in range(0, len(result), 512)
            ]
    return _Fragment(_piece(result)) if depth and depth % ORJSON_DEPTH == 0 else result


@cython.cfunc
def _piece(value: Any) -> bytes:
    return trimmed(_dumps(value, None, _SORT_KEYS))


@cython.cfunc
def _in_utf16_order(members: dict[str, Any]) -> bytes:
    ordered = sorted([(key.encode("utf-16-be"), key) for key in members])
    return b"{" + b",".join([_piece({key: members[key]})[1:-1] for _, key in ordered]) + b"}"


@cython.cfunc
def _odd_float(number: Any) -> Any:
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
