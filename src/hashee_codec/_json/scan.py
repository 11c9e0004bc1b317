# cython: nonecheck=False
"""The read-only walk that decides whether a value can go to orjson as it is.

Such a value is *plain*: exact dicts with str keys, lists, tuples, str, bool, None, numbers that
JavaScript prints back, and the dates and datetimes that orjson writes as `isoformat` does. The walk
runs no Python code and reports nothing. It answers "no" at the first doubt, and `convert` then makes
a plain copy or finds the words for what is wrong.
"""

from __future__ import annotations

from datetime import UTC

import cython
from cython.cimports.cpython import datetime as dt
from cython.cimports.hashee_codec._json import capi
from cython.cimports.hashee_codec._json.capi import Ref
from cython.cimports.libc.math import fabs, signbit

if not cython.compiled:
    from hashee_codec._json.measure import measure

    LONG_ARRAY = 4096
    LONG_TEXT = 1 << 20
    SAME, WHOLE, ODD, NOT_FINITE = range(4)
    ORJSON_DEPTH = 24
    TO_WRITE, TO_CHECK, PARSED, CONVERTED = range(4)
    Source = int

dt.import_datetime()
_UTC = cython.declare(object, UTC)


class Scan:
    """What one walk has seen so far."""

    size: cython.Py_ssize_t
    """A lower bound on the canonical bytes. Every visit adds to it, so `budget` bounds the time too."""
    budget: cython.Py_ssize_t
    max_depth: cython.Py_ssize_t
    numbers: cython.Py_ssize_t
    """Floats and large integers."""
    keys: cython.Py_ssize_t
    whole_floats: cython.Py_ssize_t
    stretch: cython.Py_ssize_t
    """The most bytes by which RFC 8785 spells the small and large floats longer than JSON text can."""
    shared_visits: cython.Py_ssize_t
    source: Source
    irregular: cython.bint
    """orjson alone would not write this value canonically, or not safely; see `write`."""
    beyond_64_bits: cython.bint
    """Holds a float so large that orjson may have rounded it from an integer while parsing."""


def start_scan(scan: Scan, budget: cython.Py_ssize_t, max_depth: cython.Py_ssize_t, source: Source) -> Scan:
    """Readies `scan`."""
    scan.budget = 2 * budget if source == CONVERTED else budget
    scan.source = source
    scan.max_depth = max_depth
    scan.size = scan.numbers = scan.keys = scan.whole_floats = scan.stretch = 0
    scan.irregular = scan.beyond_64_bits = False
    # A few lists that share each other can stand for gigabytes. `convert` weighs those without
    # unfolding them, so it gets any value that takes this many visits to shared containers.
    scan.shared_visits = scan.budget if source == CONVERTED else 1 << 18
    return scan


def most_bytes(scan: Scan) -> cython.Py_ssize_t:
    """An upper bound on the canonical bytes: an escape takes 6 for 1, a small integer and its comma
    12 for 2, and any other number at most 25."""
    return 6 * scan.size + 25 * scan.numbers


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _is_whole(size: cython.double) -> cython.bint:
    return bool(size == cython.cast(cython.double, cython.cast(cython.longlong, size)))


def float_spelling(number: cython.double) -> cython.int:
    """How orjson's spelling differs from RFC 8785: not at all, by a final ".0", or otherwise."""
    size: cython.double = fabs(number)
    if size < 1e16:
        if _is_whole(size):
            return ODD if size == 0 and signbit(number) else WHOLE
        return ODD if 1e-6 <= size < 1e-5 else SAME
    if size < 1e21:
        return ODD
    return SAME if size <= 1.7976931348623157e308 else NOT_FINITE


def is_moment(value: Ref) -> cython.bint:
    """Whether this is a date or datetime that orjson writes without running a tzinfo's code."""
    if dt.PyDate_CheckExact(cython.cast(object, value)):
        return True
    if not dt.PyDateTime_CheckExact(cython.cast(object, value)):
        return False
    zone: Ref = dt.PyDateTime_DATE_GET_TZINFO(cython.cast(object, value))
    known: cython.bint = capi.is_none(zone) or zone == capi.ref(_UTC)
    return known


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _text_size(scan: Scan, text: Ref) -> cython.Py_ssize_t:
    size: cython.Py_ssize_t = capi.str_length(text) + 2
    return size if capi.str_is_ascii(text) and size < LONG_TEXT else _rare_text_size(scan, text)


@cython.cfunc
@cython.exceptval(check=False)
def _rare_text_size(scan: Scan, text: Ref) -> cython.Py_ssize_t:
    """The least bytes of a long or non-ASCII string, or -1 if it is too large or has a lone surrogate."""
    size: cython.Py_ssize_t = capi.str_length(text)
    if size > scan.budget or scan.source >= PARSED:
        return size + 2
    if size >= LONG_TEXT and measure(text) > scan.budget:
        return -1
    if scan.source == TO_CHECK:
        return -1 if _has_surrogate(text) else size + 2
    if not capi.str_utf8(text, cython.address(size)):  # CPython keeps this UTF-8, and orjson asks for it next
        capi.clear_error()
        return -1
    return size + 2


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _has_surrogate(text: Ref) -> cython.bint:
    found: cython.ushort = 0
    index: cython.Py_ssize_t
    if capi.str_kind(text) == 2:
        narrow: cython.p_ushort = cython.cast(cython.p_ushort, capi.str_data(text))
        for index in range(capi.str_length(text)):
            found |= (narrow[index] & 0xF800) == 0xD800
    elif capi.str_kind(text) == 4:
        wide: cython.p_uint = cython.cast(cython.p_uint, capi.str_data(text))
        for index in range(capi.str_length(text)):
            found |= (wide[index] >> 11) == 0x1B
    return found != 0


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _scalar_size(scan: Scan, value: Ref) -> cython.Py_ssize_t:
    """The least bytes that a plain scalar takes, or -1 for anything else. The common cases are inline."""
    if capi.is_str(value):
        return _text_size(scan, value)
    if capi.is_int(value):
        return 1 if capi.is_small_int(value) else _rare_scalar_size(scan, value)
    if capi.is_float(value):
        size: cython.double = fabs(capi.float_value(value))
        if not 0.01 <= size < 1e16:
            return _rare_scalar_size(scan, value)
        scan.numbers += 1
        scan.whole_floats += _is_whole(size)
        return 1
    if capi.is_bool(value) or capi.is_none(value):
        return 4
    return -1 if capi.is_dict(value) or capi.is_array(value) else _rare_scalar_size(scan, value)


@cython.cfunc
@cython.exceptval(check=False)
def _rare_scalar_size(scan: Scan, value: Ref) -> cython.Py_ssize_t:
    if capi.is_int(value):
        scan.numbers += 1
        return 1 if scan.source == CONVERTED or capi.is_safe_int(value) else -1
    if capi.is_float(value):
        spelling: cython.int = float_spelling(capi.float_value(value))
        scan.numbers += 1
        scan.stretch += 4 if fabs(capi.float_value(value)) < 1 else 17  # as from 1e-6 and 1e20
        scan.whole_floats += spelling == WHOLE
        scan.irregular |= spelling == ODD
        scan.beyond_64_bits |= fabs(capi.float_value(value)) >= 9.2e18
        return -1 if spelling == NOT_FINITE else 1
    return 12 if is_moment(value) else -1


def scan_key(scan: Scan, key: Ref) -> cython.bint:
    """Counts a key, its colon, and the comma or brace that follows its value."""
    return _key(scan, key) and scan.size <= scan.budget


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _key(scan: Scan, key: Ref) -> cython.bint:
    if not capi.is_str(key):
        return False
    size: cython.Py_ssize_t = _text_size(scan, key)
    if not capi.str_is_ascii(key) and capi.str_kind(key) == 4:
        scan.irregular = True  # beyond the BMP, UTF-16 order can differ from orjson's
    scan.size += size + 2
    return size >= 0


def scan_scalars(scan: Scan, items: cython.pointer[Ref], count: cython.Py_ssize_t) -> cython.bint:
    """Counts a run of values, and answers "no" unless all are plain scalars."""
    total: cython.Py_ssize_t = scan.size
    index: cython.Py_ssize_t
    for index in range(count):
        size: cython.Py_ssize_t = _scalar_size(scan, items[index])
        total += size
        if size < 0 or total > scan.budget:
            return False
    scan.size = total
    return True


def scan_value(scan: Scan, value: Ref, depth: cython.Py_ssize_t) -> cython.bint:
    """Whether `value`, which lies inside `depth` containers, is plain and within the budget."""
    return _visit(scan, value, depth)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _visit(scan: Scan, value: Ref, depth: cython.Py_ssize_t) -> cython.bint:
    size: cython.Py_ssize_t = _scalar_size(scan, value)
    if size < 0:
        return _container(scan, value, depth + 1)
    scan.size += size
    return scan.size <= scan.budget


@cython.cfunc
@cython.exceptval(check=False)
def _container(scan: Scan, value: Ref, depth: cython.Py_ssize_t) -> cython.bint:
    index: cython.Py_ssize_t
    _: cython.Py_ssize_t
    key: Ref = cython.NULL
    item: Ref = cython.NULL
    scan.shared_visits -= capi.references(value) > 1
    if depth > scan.max_depth or scan.shared_visits < 0:
        return False
    if depth >= ORJSON_DEPTH:
        scan.irregular = True
    scan.size += 1
    if capi.is_dict(value):
        position: cython.Py_ssize_t = 0
        scan.keys += capi.dict_length(value)
        for _ in range(capi.dict_length(value)):
            capi.dict_next(value, cython.address(position), cython.address(key), cython.address(item))
            if not _key(scan, key) or not _visit(scan, item, depth):
                return False
    elif capi.is_array(value):
        items: cython.pointer[Ref] = capi.array_items(value)
        scan.irregular |= capi.array_length(value) > LONG_ARRAY
        total: cython.Py_ssize_t = scan.size + capi.array_length(value)  # a local, to stay in a register
        for index in range(capi.array_length(value)):
            size: cython.Py_ssize_t = _scalar_size(scan, items[index])
            if size < 0:
                scan.size = total
                if not _container(scan, items[index], depth + 1):
                    return False
                total, size = scan.size, 0
            total += size
            if total > scan.budget:
                return False
        scan.size = total
    else:
        return False
    return scan.size <= scan.budget
