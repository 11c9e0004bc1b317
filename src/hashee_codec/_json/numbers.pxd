# Numbers as JavaScript prints them. Each function may write up to 16 bytes beyond the place that it returns.

from libc.math cimport fabs
from libc.stdint cimport int64_t, uint64_t
from libc.string cimport memcpy, memset

from hashee_codec._json.capi cimport Byte
from hashee_codec._json.vector cimport highest_bit, store8


cdef extern from *:
    """
    static unsigned char hc_small_numbers[1000][4], hc_thousandths[1000][4];
    """
    # The digits of each number, and in the last byte how many there are.
    Byte small_numbers "hc_small_numbers"[1000][4]
    # The digits after the point, and in the last byte how many bytes are kept, the point included.
    Byte thousandths "hc_thousandths"[1000][4]


cdef inline void prepare_numbers() noexcept:
    cdef Byte[8] digits
    cdef int number
    for number in range(1000):
        digits[3] = _spell_up_to_eight(digits, number) - digits
        memcpy(small_numbers[number], digits, 4)
        _spell_up_to_eight(digits, 1000 + number)
        digits[4] = 4 if number % 10 else 3 if number % 100 else 2 if number else 0
        memcpy(thousandths[number], digits + 1, 4)


cdef inline uint64_t _eight_digits(uint64_t number) noexcept:
    """One digit in each byte, the first in the lowest. Each step halves all the groups at once."""
    cdef uint64_t high = number // 10_000
    cdef uint64_t groups = high | ((number - high * 10_000) << 32)
    high = ((groups * 10486) >> 20) & 0x0000007F0000007FULL
    groups = high | ((groups - high * 100) << 16)
    high = ((groups * 103) >> 10) & 0x000F000F000F000FULL
    return high | ((groups - high * 10) << 8)


cdef inline Byte* _spell_up_to_eight(Byte* out, uint64_t number) noexcept:
    # Counted from the number, not its digits, so that what is written next need not wait for those.
    cdef int zeros = (number < 10) + (number < 100) + (number < 1000) + (number < 10_000)
    zeros += (number < 100_000) + (number < 1_000_000) + (number < 10_000_000)
    store8(out, (_eight_digits(number) | 0x3030303030303030ULL) >> (8 * zeros))
    return out + 8 - zeros


cdef inline Byte* spell_count(Byte* out, uint64_t number) noexcept:
    """For a number below 10**16."""
    if number < 1000:
        memcpy(out, small_numbers[number], 4)
        return out + small_numbers[number][3]
    if number < 100_000_000:
        return _spell_up_to_eight(out, number)
    out = _spell_up_to_eight(out, number // 100_000_000)
    store8(out, _eight_digits(number % 100_000_000) | 0x3030303030303030ULL)
    return out + 8


cdef inline Byte* spell_integer(Byte* out, int64_t number) noexcept:
    out[0] = c'-'
    return spell_count(out + (number < 0), -number if number < 0 else number)


cdef inline Byte* spell_short_decimal(Byte* out, double number) noexcept:
    """Writes a whole number, or one of up to 15 digits with up to 8 after the point. Else returns NULL.

    A double tells all numbers of 15 digits apart. So if such a number divides back to it, no shorter one does.
    """
    cdef double size = fabs(number), scale
    cdef int64_t scaled, whole
    cdef uint64_t digits
    if not size < 1e12:
        return spell_integer(out, <int64_t>number) if size < 1e16 and size == <double><int64_t>size else NULL
    out[0] = c'-'
    out += number < 0
    whole, scaled = <int64_t>size, <int64_t>(size * 1000 + 0.5)
    if <double>scaled / 1000 == size:
        out = spell_count(out, whole)
        out[0] = c'.'
        memcpy(out + 1, thousandths[scaled - whole * 1000], 4)
        return out + thousandths[scaled - whole * 1000][3]
    if not 1e-6 <= size < 1e10:
        return NULL
    scale = 1e8 if size < 1e7 else 1e5
    scaled = <int64_t>(size * scale + 0.5)
    if <double>scaled / scale != size:
        return NULL
    out = spell_count(out, whole)
    digits = _eight_digits((scaled - whole * <int64_t>scale) * (1 if size < 1e7 else 1000))
    out[0] = c'.'
    store8(out + 1, digits | 0x3030303030303030ULL)
    return out + 2 + (highest_bit(digits) >> 3)


cdef inline bint has_other_exponent(double number) noexcept:
    """Whether orjson writes this float with an exponent, and JavaScript without."""
    return 1e-6 <= fabs(number) < 1e-5 or 1e16 <= fabs(number) < 1e21


cdef inline bint is_spelled_alike(double number) noexcept:
    """Whether this is a fraction that orjson writes just as JavaScript does."""
    return fabs(number) < 1e15 and number != <double><int64_t>number and not has_other_exponent(number)


cdef inline Byte* spell_without_exponent(Byte* out, const Byte* text, const Byte* end) noexcept:
    """Writes 4.8e-6 as 0.0000048, and 1.5e+17 as 150000000000000000."""
    cdef bint small = end[-2] == c'-'
    cdef Py_ssize_t digits = 1 + 10 * (end[-2] - c'0') + (end[-1] - c'0')
    out[0] = c'-'
    out += text[0] == c'-'
    text += text[0] == c'-'
    if small:
        memcpy(out, b"0.00000", 7)
        out += 7
    else:
        memset(out, c'0', digits)
    cdef Byte* at = out
    while text[0] != c'e':
        if text[0] != c'.':
            at[0] = text[0]
            at += 1
        text += 1
    return at if small else out + digits


cdef inline Byte* spell_decimal_text(Byte* out, const Byte* text, Py_ssize_t length) noexcept:
    """Writes a Decimal's text if it has no exponent and up to 15 digits that count. Else returns NULL."""
    cdef Py_ssize_t index, point = 0
    if length > 48:
        return NULL
    for index in range(length):
        out[index] = text[index]
        if text[index] > c'9':
            return NULL
        if text[index] == c'.':
            point = index
    if point:
        while text[length - 1] == c'0':
            length -= 1
        length -= length == point + 1
    if length == 2 and text[0] == c'-' and text[1] == c'0':
        return spell_count(out, 0)
    return out + length if length - (text[0] == c'-') - (0 < point < length) <= 15 else NULL
