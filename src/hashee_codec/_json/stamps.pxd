# Dates, times and UUIDs of the standard classes, in quotes, as their own methods would spell them.
# Each returns NULL for a field out of range, which a damaged pickle or zone file can hold.

from cpython cimport datetime as dt
from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memcpy

from hashee_codec._json.capi cimport Byte, Ref, int_digits, int_size, is_int
from hashee_codec._json.numbers cimport small_numbers
from hashee_codec._json.vector cimport reverse8, store8


cdef inline Byte* _pair(Byte* out, unsigned int number, Byte before) noexcept:
    out[0] = before
    memcpy(out + 1, small_numbers[100 + number] + 1, 2)
    return out + 3


cdef inline Byte* spell_date(Byte* out, object date) noexcept:
    """Leaves the closing quote to the caller."""
    cdef unsigned int year = dt.PyDateTime_GET_YEAR(date)
    if year > 9999 or dt.PyDateTime_GET_MONTH(date) > 12 or dt.PyDateTime_GET_DAY(date) > 31:
        return NULL
    _pair(out + 2, year % 100, 0)
    _pair(out, year // 100, c'"')
    return _pair(_pair(out + 5, dt.PyDateTime_GET_MONTH(date), c'-'), dt.PyDateTime_GET_DAY(date), c'-')


cdef inline Byte* spell_clock(Byte* out, Byte before, int hour, int minute, int second, int micro) noexcept:
    if not out or hour > 23 or minute > 59 or second > 59 or micro > 999_999:
        return NULL
    out = _pair(_pair(_pair(out, hour, before), minute, c':'), second, c':')
    if micro:  # last pair first, as each overwrites the byte before it
        _pair(out + 4, micro % 100, 0)
        _pair(out + 2, micro // 100 % 100, 0)
        out = _pair(out, micro // 10_000, c'.') + 4
    return out


cdef inline Byte* spell_offset(Byte* out, object offset) noexcept:
    """Returns NULL unless it is whole minutes."""
    cdef int seconds = dt.timedelta_days(offset) * 86_400 + dt.timedelta_seconds(offset)
    cdef unsigned int size = -seconds if seconds < 0 else seconds
    if size >= 86_400 or size % 60 or dt.timedelta_microseconds(offset):
        return NULL
    return _pair(_pair(out, size // 3600, c'-' if seconds < 0 else c'+'), size // 60 % 60, c':')


cdef inline Byte* spell_uuid(Byte* out, Ref number) noexcept:
    """Leaves the closing quote to the caller. Returns NULL unless `number` is an int of 128 bits."""
    cdef uint64_t[5] digits = [0, 0, 0, 0, 0]  # of 30 bits, the lowest first
    cdef Byte[16] middle
    cdef Py_ssize_t index
    if not is_int(number) or not 0 <= int_size(number) <= 5:
        return NULL
    for index in range(int_size(number)):
        digits[index] = int_digits(number)[index]
    if digits[4] >> 8:
        return NULL
    out[0] = c'"'
    _spell_hex(out + 1, (digits[3] >> 6) | (digits[4] << 24))
    _spell_hex(middle, (digits[2] >> 4) | (digits[3] << 26))
    _spell_hex(middle + 8, (digits[1] >> 2) | (digits[2] << 28))
    for index in range(4):
        out[9 + 5 * index] = c'-'
        memcpy(out + 10 + 5 * index, middle + 4 * index, 4)
    _spell_hex(out + 29, digits[0] | (digits[1] << 30))
    return out + 37


cdef inline void _spell_hex(Byte* out, uint32_t number) noexcept:
    """Spreads the eight digits over eight bytes, and lifts those above 9 to the letters."""
    cdef uint64_t spread = (number | (<uint64_t>number << 16)) & 0x0000FFFF0000FFFFULL
    spread = (spread | (spread << 8)) & 0x00FF00FF00FF00FFULL
    spread = (spread | (spread << 4)) & 0x0F0F0F0F0F0F0F0FULL
    spread += 0x3030303030303030ULL + 39 * (((spread + 0x0606060606060606ULL) >> 4) & 0x0101010101010101ULL)
    store8(out, reverse8(spread))
