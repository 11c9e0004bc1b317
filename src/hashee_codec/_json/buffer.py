# cython: nonecheck=False
"""A bytes object under construction, for joining prepared pieces of JSON without a second copy."""

from __future__ import annotations

from typing import Any

import cython
import orjson
from cython.cimports.hashee_codec._json import capi
from cython.cimports.hashee_codec._json.capi import Text
from cython.cimports.libc.string import memset

if not cython.compiled:

    def put(out: Buffer, literal: bytes) -> None:
        """Defined inline in buffer.pxd."""

    def put_raw(out: Buffer, data: Any, size: int) -> None:
        """Defined inline in buffer.pxd."""


_dumps = cython.declare(object, orjson.dumps)


class Buffer:
    owner: Any
    data: Any
    length: cython.Py_ssize_t
    capacity: cython.Py_ssize_t

    def __dealloc__(self) -> None:
        capi.release(self.owner)


def new_buffer(capacity: cython.Py_ssize_t) -> Buffer:
    out: Buffer = Buffer.__new__(Buffer)
    out.capacity = max(capacity, 2)  # shorter bytes objects are shared
    out.owner = capi.bytes_new(cython.NULL, out.capacity)
    out.data = capi.bytes_data(out.owner)
    return out


def grow(out: Buffer, more: cython.Py_ssize_t) -> cython.int:
    capacity: cython.Py_ssize_t = out.length + more + out.length // 8 + 256
    capi.bytes_resize(cython.address(out.owner), capacity)
    out.capacity = capacity
    out.data = capi.bytes_data(out.owner)
    return 0


def put_bytes(out: Buffer, data: bytes, start: cython.Py_ssize_t, end: cython.Py_ssize_t) -> cython.int:
    """Appends `data[start:end]`."""
    if not 0 <= start <= end <= len(data):
        raise IndexError("slice outside its bytes")
    put_raw(out, capi.bytes_data(capi.ref(data)) + start, end - start)
    return 0


def put_integer(out: Buffer, number: cython.ulonglong) -> cython.int:
    digits = cython.declare("char[20]")
    start: cython.int = 20
    while number or start == 20:
        start -= 1
        digits[start] = 48 + number % 10
        number //= 10
    put_raw(out, cython.address(digits[start]), 20 - start)
    return 0


def put_string(out: Buffer, text: str) -> cython.int:
    """Appends a checked string as JSON: between quotes as it is, unless it has something to escape."""
    size: cython.Py_ssize_t = len(text)
    data: Text = capi.str_data(capi.ref(text))
    escapes: cython.uchar = 0
    index: cython.Py_ssize_t
    if size <= 256 and capi.str_is_ascii(capi.ref(text)):
        for index in range(size):  # no branch, so that the compiler can take many bytes at once
            escapes |= (data[index] < 32) | (data[index] == 34) | (data[index] == 92)
        if not escapes:
            put(out, b'"')
            put_raw(out, data, size)
            put(out, b'"')
            return 0
    written: bytes = _dumps(text)
    return put_bytes(out, written, 0, len(written))


def put_spaces(out: Buffer, count: cython.Py_ssize_t) -> cython.int:
    grow(out, count)
    memset(out.data + out.length, 32, count)
    out.length += count
    return 0


def finish(out: Buffer) -> bytes:
    """The bytes. Nothing may be appended afterwards."""
    if out.length != out.capacity:
        capi.bytes_resize(cython.address(out.owner), out.length)
        out.capacity = out.length
    data: bytes = cython.cast(bytes, out.owner)
    return data
