"""A close upper bound on a plain value's canonical bytes, for a size check that writes nothing."""

from __future__ import annotations

import cython
from cython.cimports.hashee_codec._json import capi
from cython.cimports.hashee_codec._json.capi import Ref, Text
from cython.cimports.libc.math import fabs


def measure(value: Ref) -> cython.Py_ssize_t:
    """For a value that has just been scanned. It is exact but for long numbers and datetimes."""
    return _measure(value)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _measure(value: Ref) -> cython.Py_ssize_t:
    if capi.is_str(value):
        return _text(value)
    if capi.is_int(value):
        return _integer(capi.small_int_value(value)) if capi.is_small_int(value) else 20
    if capi.is_float(value):
        return _float(capi.float_value(value))
    if capi.is_bool(value) or capi.is_none(value):
        return 5 if value == capi.ref(False) else 4
    return _container(value) if capi.is_dict(value) or capi.is_array(value) else 34


@cython.cfunc
@cython.exceptval(check=False)
def _container(value: Ref) -> cython.Py_ssize_t:
    size: cython.Py_ssize_t = 1
    index: cython.Py_ssize_t = 0
    key: Ref = cython.NULL
    item: Ref = cython.NULL
    if capi.is_dict(value):
        while capi.dict_next(value, cython.address(index), cython.address(key), cython.address(item)):
            size += _text(key) + _measure(item) + 2
    else:
        for index in range(capi.array_length(value)):
            size += _measure(capi.array_items(value)[index]) + 1
    return max(size, 2)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _integer(number: cython.longlong) -> cython.Py_ssize_t:
    """For one of up to ten digits."""
    size: cython.longlong = -number if number < 0 else number
    digits: cython.Py_ssize_t = 1 + (size >= 10) + (size >= 100) + (size >= 1000) + (size >= 10_000)
    if size >= 100_000:
        digits += (
            1 + (size >= 1_000_000) + (size >= 10_000_000) + (size >= 100_000_000) + (size >= 1_000_000_000)
        )
    return digits + (number < 0)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _float(number: cython.double) -> cython.Py_ssize_t:
    """A float that some number of thousandths gives back is written with at most those decimals."""
    if not fabs(number) < 1e9:
        return 25
    thousandths: cython.longlong = cython.cast(cython.longlong, fabs(number) * 1000 + 0.5)
    if cython.cast(cython.double, thousandths) / 1000 != fabs(number):
        return 25
    decimals: cython.Py_ssize_t = (
        2 * (thousandths % 1000 != 0) + (thousandths % 100 != 0) + (thousandths % 10 != 0)
    )
    return (number < 0) + _integer(thousandths // 1000) + decimals


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _text(text: Ref) -> cython.Py_ssize_t:
    length: cython.Py_ssize_t = capi.str_length(text)
    data: Text = capi.str_data(text)
    if capi.str_is_ascii(text) and length < 64 and not capi.needs_escapes(data, length):
        return length + 2
    return length + 2 + _more_bytes(data, length, capi.str_kind(text))


@cython.cfunc
@cython.exceptval(check=False)
def _more_bytes(data: Text, length: cython.Py_ssize_t, kind: cython.int) -> cython.Py_ssize_t:
    """The bytes beyond one a character. Sums are narrow and have no branch, so that loops are vectorized."""
    total: cython.Py_ssize_t = 0
    start: cython.Py_ssize_t
    index: cython.Py_ssize_t
    for start in range(0, length, 8192):
        more: cython.ushort = 0
        if kind == 1:
            for index in range(start, min(start + 8192, length)):
                more += _more_for_byte(data[index])
        elif kind == 2:
            for index in range(start, min(start + 8192, length)):
                unit: cython.ushort = cython.cast(cython.p_ushort, data)[index]
                more += _more_for_byte(min(unit, 128)) + (unit >= 0x800)
        else:
            for index in range(start, min(start + 8192, length)):
                point: cython.uint = cython.cast(cython.p_uint, data)[index]
                more += _more_for_byte(min(point, 128)) + (point >= 0x800) + (point >= 0x10000)
        total += more
    return total


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _more_for_byte(byte: cython.uchar) -> cython.uchar:
    brief: cython.uchar = (byte >= 8) & (byte <= 13) & (byte != 11)  # \b \t \n \f \r
    more: cython.uchar = (byte < 32) | (byte == 34) | (byte == 92) | (byte >= 128)
    coded: cython.uchar = (byte < 32) & (brief ^ 1)  # \u00XX
    return more + (coded << 2)
