"""The names and numbers in a header: what they may be, and how a new card gets its id."""

from __future__ import annotations

from typing import Any
from uuid import UUID

import cython
from cython.cimports.hashee_codec._json import capi
from cython.cimports.hashee_codec._json.capi import Text

from hashee_codec._errors import invalid

if not cython.compiled:
    ULID_RANDOM_BYTES = 10

_CROCKFORD = cython.declare(cython.p_const_char, b"0123456789ABCDEFGHJKMNPQRSTVWXYZ")


def is_id(value: Any) -> cython.bint:
    """Whether `value` is an exact str of 1 to 255 bytes with no character below U+0020."""
    if type(value) is not str or not 0 < capi.str_length(capi.ref(value)) <= 255:
        return False
    size: cython.Py_ssize_t = 0
    text: Text = capi.str_utf8(capi.ref(value), cython.address(size))
    if not text:
        capi.clear_error()
        return False
    if not capi.needs_escapes(text, size):
        return size <= 255
    controls: cython.uchar = 0
    index: cython.Py_ssize_t
    for index in range(size):
        controls |= text[index] < 32
    return size <= 255 and not controls


def id_argument(name: str, value: Any) -> str:
    if type(value) is UUID:
        value = str(value)
    elif type(value) is not str and isinstance(value, str):
        value = str.__getitem__(value, slice(256))  # an exact str, and short enough to refuse
    if not is_id(value):
        raise invalid(
            "invalid_argument", "", f"{name} must be a string of 1 to 255 bytes with no control character"
        )
    text: str = value
    return text


def check_own_id(inner_id: Any, artifact_id: str) -> cython.int:
    """Raises if an id stands inside a card and is not the one that the card is sent under."""
    if inner_id is not None and inner_id != artifact_id:
        raise invalid("id_mismatch", "/artifact_id", "this differs from the id that the card is sent under")
    return 0


def is_count(value: Any) -> cython.bint:
    """Whether `value` is an exact int that is not negative and that JavaScript holds exactly."""
    overflow: cython.int = 0
    return type(value) is int and bool(capi.int_value(capi.ref(value), cython.address(overflow)) >> 53 == 0)


def count_argument(name: str, value: Any) -> cython.longlong:
    if not is_count(value):
        raise invalid("invalid_argument", "", f"{name} must be a whole number from 0 to 2**53 - 1")
    count: cython.longlong = value
    return count


def ulid(now: cython.double, random: Text) -> str:
    """A ULID: 48 bits of milliseconds and 80 random bits, in Crockford's base 32."""
    text: str = capi.new_str(26, 127)
    letters: cython.p_uchar = cython.cast(cython.p_uchar, capi.str_data(capi.ref(text)))
    _put_base32(letters, 10, cython.cast(cython.ulonglong, now * 1000))
    _put_base32(letters + 10, 8, _forty_bits(random))
    _put_base32(letters + 18, 8, _forty_bits(random + 5))
    return text


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _forty_bits(data: Text) -> cython.ulonglong:
    bits: cython.ulonglong = 0
    index: cython.int
    for index in range(5):
        bits = (bits << 8) | data[index]
    return bits


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _put_base32(letters: cython.p_uchar, count: cython.int, bits: cython.ulonglong) -> cython.int:
    index: cython.int
    for index in range(count):
        letters[count - 1 - index] = _CROCKFORD[(bits >> (5 * index)) & 31]
    return 0
