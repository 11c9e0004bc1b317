"""Writes canonical bytes: orjson with sorted keys, given in pieces whatever it cannot write whole."""

from __future__ import annotations

from typing import Any

import cython
import orjson
from cython.cimports.hashee_codec._json import capi
from cython.cimports.hashee_codec._json.capi import Ref

from hashee_codec._errors import over_limit
from hashee_codec._json.convert import Conversion
from hashee_codec._json.scan import Scan

if not cython.compiled:
    from hashee_codec._json.convert import convert, start_conversion
    from hashee_codec._json.floats import odd_float, without_point_zeros
    from hashee_codec._json.scan import (
        CONVERTED,
        LONG_ARRAY,
        ODD,
        ORJSON_DEPTH,
        TO_WRITE,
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
    data: bytes = _dump_irregular(value) if scan.irregular else _dumps(value, None, _SORT_KEYS)
    return without_point_zeros(data, scan.whole_floats) if scan.whole_floats else data


@cython.cfunc
def _dump_irregular(value: Any) -> bytes:
    collecting: cython.bint = capi.pause_collector()  # a finalizer could edit what has been checked
    try:
        if _may_differ(capi.ref(value)):
            value = _respelled(value, 0)
        data: bytes = _dumps(value, None, _SORT_KEYS)
        return data
    finally:
        capi.restore_collector(collecting)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _may_differ(value: Ref) -> cython.bint:
    if capi.is_float(value):
        return bool(float_spelling(capi.float_value(value)) == ODD)
    return bool(capi.is_dict(value) or capi.is_array(value))


@cython.cfunc
def _respelled(value: Any, depth: cython.Py_ssize_t) -> Any:
    """`value` with ready-made text for each part that orjson would get wrong. Copies only what it must."""
    result = value
    index: cython.Py_ssize_t
    astral: cython.bint = False
    if type(value) is float:
        return odd_float(value)
    if type(value) is dict:
        for key, item in cython.cast(dict, value).items():
            astral |= capi.str_kind(capi.ref(key)) == 4
            if _may_differ(capi.ref(item)):
                respelled = _respelled(item, depth + 1)
                if respelled is not item:
                    result = value.copy() if result is value else result
                    result[key] = respelled
        if astral:
            return _Fragment(_in_utf16_order(result))
    else:
        items: cython.pointer[Ref] = capi.array_items(capi.ref(value))
        for index in range(capi.array_length(capi.ref(value))):
            if _may_differ(items[index]):
                respelled = _respelled(cython.cast(object, items[index]), depth + 1)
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
