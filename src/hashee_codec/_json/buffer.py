# cython: nonecheck=False
"""A bytes object under construction, for joining prepared pieces of JSON without a second copy."""

from __future__ import annotations

from typing import Any

import cython
import orjson
from cython.cimports.hashee_codec._json import capi
from cython.cimports.hashee_codec._json.capi import Ref, Text
from cython.cimports.libc.string import memcpy, memset

if not cython.compiled:

    def put(out: Buffer, literal: bytes) -> None:
        """Defined inline in buffer.pxd."""

    def put_raw(out: Buffer, data: Any, size: int) -> None:
        """Defined inline in buffer.pxd."""


_dumps = cython.declare(object, orjson.dumps)


class Buffer:
    owner: bytes | None
    """The bytes object that `data` points into, or None while `small` is enough."""
    small: Any
    data: Any
    length: cython.Py_ssize_t
    capacity: cython.Py_ssize_t


# A send needs four buffers, one after another. This one serves whenever nobody else holds it.
_SPARE = cython.declare(Buffer, Buffer.__new__(Buffer))
_SPARE_REF = cython.declare(Ref, capi.ref(_SPARE))


def new_buffer(capacity: cython.Py_ssize_t) -> Buffer:
    out: Buffer = _SPARE if capi.references(_SPARE_REF) == 1 else Buffer.__new__(Buffer)
    out.owner, out.length = None, 0
    out.data, out.capacity = out.small, cython.sizeof(out.small)
    if capacity > out.capacity:
        _reserve(out, capacity)
    return out


def grow(out: Buffer, more: cython.Py_ssize_t) -> cython.int:
    return _reserve(out, out.length + more + out.length // 2 + 256)


@cython.cfunc
@cython.exceptval(-1)
def _reserve(out: Buffer, capacity: cython.Py_ssize_t) -> cython.int:
    owner: bytes = capi.new_bytes(cython.NULL, capacity)
    memcpy(capi.bytes_data(capi.ref(owner)), out.data, out.length)
    out.owner, out.data, out.capacity = owner, capi.bytes_data(capi.ref(owner)), capacity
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
    size: cython.Py_ssize_t = 0
    data: Text = capi.str_utf8(capi.ref(text), cython.address(size))
    if not data:
        capi.clear_error()
    elif not capi.needs_escapes(data, size):
        if size + 2 > out.capacity - out.length:
            grow(out, size + 2)
        target: cython.p_uchar = out.data + out.length
        out.length += size + 2
        target[0] = target[size + 1] = 34
        memcpy(target + 1, data, size)
        return 0
    written: bytes = _dumps(text)
    return put_bytes(out, written, 0, len(written))


def put_spaces(out: Buffer, count: cython.Py_ssize_t) -> cython.int:
    if count > out.capacity - out.length:
        grow(out, count)
    memset(out.data + out.length, 32, count)
    out.length += count
    return 0


def finish(out: Buffer) -> bytes:
    """The bytes. Nothing may be appended afterwards."""
    if out.owner is None:
        data: bytes = capi.new_bytes(cython.cast(cython.p_const_char, out.data), out.length)
        return data
    out.data[out.length] = 0  # nobody else has seen this object, so it can still be shortened in place
    capi.set_size(capi.ref(out.owner), out.length)
    data, out.owner = out.owner, None
    return data
