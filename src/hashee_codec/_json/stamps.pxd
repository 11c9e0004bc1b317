# Dates, times and UUIDs of the standard classes, in quotes, as their own methods would spell them.

from cpython cimport datetime as dt

from hashee_codec._json.capi cimport Byte, Ref, is_int


cdef extern from "Python.h":
    """
    #if PY_VERSION_HEX < 0x030D0000
    #define hc_fits_16_bytes(n, out) (_PyLong_AsByteArray((PyLongObject*)(n), out, 16, 0, 0) == 0)
    #else
    #define hc_fits_16_bytes(n, out) ((size_t)PyLong_AsNativeBytes(n, out, 16, Py_ASNATIVEBYTES_BIG_ENDIAN \\
        | Py_ASNATIVEBYTES_UNSIGNED_BUFFER | Py_ASNATIVEBYTES_REJECT_NEGATIVE) <= 16)
    #endif
    """
    bint _fits_16_bytes "hc_fits_16_bytes"(Ref, Byte*)
    void _clear_error "PyErr_Clear"()


cdef inline Byte* _pair(Byte* out, unsigned int number, Byte before) noexcept:
    out[0], out[1], out[2] = before, c'0' + number // 10, c'0' + number % 10
    return out + 3


cdef inline Byte* spell_date(Byte* out, object date) noexcept:
    """Leaves the closing quote to the caller."""
    cdef unsigned int year = dt.PyDateTime_GET_YEAR(date)
    _pair(out + 2, year % 100, 0)
    _pair(out, year // 100, c'"')
    return _pair(_pair(out + 5, dt.PyDateTime_GET_MONTH(date), c'-'), dt.PyDateTime_GET_DAY(date), c'-')


cdef inline Byte* spell_clock(Byte* out, Byte before, int hour, int minute, int second, int micro) noexcept:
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
    if size % 60 or dt.timedelta_microseconds(offset):
        return NULL
    return _pair(_pair(out, size // 3600, c'-' if seconds < 0 else c'+'), size // 60 % 60, c':')


cdef inline Byte* spell_uuid(Byte* out, Ref number) noexcept:
    """Leaves the closing quote to the caller. Returns NULL unless `number` is an int of 128 bits."""
    cdef const char* digits = b"0123456789abcdef"
    cdef const Byte* places = b"\x01\x03\x05\x07\x0a\x0c\x0f\x11\x14\x16\x19\x1b\x1d\x1f\x21\x23"
    cdef Byte[16] raw
    cdef int index
    if not is_int(number) or not _fits_16_bytes(number, raw):
        _clear_error()
        return NULL
    for index in range(16):
        out[places[index]], out[places[index] + 1] = digits[raw[index] >> 4], digits[raw[index] & 15]
    out[0] = c'"'
    out[9] = out[14] = out[19] = out[24] = c'-'
    return out + 37
