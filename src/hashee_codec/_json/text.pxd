# Strings as RFC 8785 writes them, straight from a str's storage.
# Each function may write up to 64 bytes beyond the place that it returns.

from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memcpy

from hashee_codec._json.capi cimport Byte, Ref, ascii_data, char_at, is_ascii, str_data, str_length
from hashee_codec._json.vector cimport (
    copy16, encode_wide, escape_wide, has_wide, load8, lowest_bit, shuffles, spreads, store8,
)


cdef extern from *:
    """
    static unsigned char hc_escapes[128];
    """
    Byte escapes "hc_escapes"[128]  # the letter after the backslash, or 0


cdef inline void prepare_text() noexcept:
    cdef int row, lane, byte, size
    memcpy(escapes, b"uuuuuuuubtnufruuuuuuuuuuuuuuuuuu", 32)
    escapes[<Byte>c'"'], escapes[<Byte>c'\\'] = c'"', c'\\'
    for row in range(256):
        size = 0
        for lane in range(4):
            for byte in range(1 + ((row >> lane) & 1) + ((row >> (lane + 4)) & 1)):
                shuffles[row][size] = 4 * lane + byte
                size += 1
        shuffles[row][15] = size
        size = 0
        for lane in range(8):
            spreads[row][size] = 8
            size += (row >> lane) & 1
            spreads[row][size] = lane
            size += 1


cdef inline Byte* spell_brief_str(Byte* out, Ref text) noexcept:
    """Writes up to 64 ASCII characters that need no escape, in quotes. Returns NULL for any other str."""
    cdef Py_ssize_t length = str_length(text), back
    cdef const Byte* data = ascii_data(text)
    cdef uint32_t marks
    if not is_ascii(text):
        return NULL
    if 0 < length <= 16:
        # These loads end where the text ends. What they take in before its start is the str's own header.
        marks = copy16(out, data + length - 16, 1) >> (16 - length)
        back = 8 - length if length < 8 else 0
        store8(out + 1, load8(data - back) >> (8 * back))
        store8(out + 1 + length + back - 8, load8(data + length - 8) >> (8 * back))
    elif 16 < length <= 64:
        marks = copy16(out + 1, data, 1) | copy16(out + length - 15, data + length - 16, 1)
        if length > 32:
            marks |= copy16(out + 17, data + 16, 1) | copy16(out + length - 31, data + length - 32, 1)
    else:
        marks = length != 0
    if marks:
        return NULL
    out[0] = out[length + 1] = c'"'
    return out + length + 2


cdef inline Byte* spell_char(Byte* out, uint32_t code) noexcept:
    """Returns NULL for a surrogate."""
    cdef const char* digits = b"0123456789abcdef"
    if code < 0x80:
        if not escapes[code]:
            out[0] = code
            return out + 1
        out[0], out[1] = c'\\', escapes[code]
        if escapes[code] != c'u':
            return out + 2
        out[2] = out[3] = c'0'
        out[4], out[5] = digits[code >> 4], digits[code & 15]
        return out + 6
    if code < 0x800:
        store8(out, 0x80C0 | (code >> 6) | ((code & 63) << 8))
        return out + 2
    if code < 0x10000:
        store8(out, 0x8080E0 | (code >> 12) | ((code << 2) & 0x3F00) | ((code & 63) << 16))
        return NULL if code >> 11 == 0x1B else out + 3
    store8(out, 0x808080F0U | (code >> 18) | ((code >> 4) & 0x3F00) | ((code << 10) & 0x3F0000) | ((code & 63) << 24))
    return out + 4


cdef inline uint32_t copy32(Byte* out, const Byte* at, int width) noexcept:
    return copy16(out, at, width) | (copy16(out + 16, at + 16 * width, width) << 16)


cdef inline Byte* spell_chars(Byte* out, const Byte* at, Py_ssize_t count, int width) noexcept:
    """Takes at most six bytes a character. Returns NULL at a surrogate."""
    cdef const Byte* end = at + count * width
    cdef const Byte* moved
    cdef uint64_t marks
    cdef Py_ssize_t index, done
    cdef Py_ssize_t retry = count * width  # `escape_wide` is tried once no more than this is left
    while at < end:
        if 32 * width <= end - at <= retry and has_wide():
            moved = at
            out = escape_wide(out, &moved, (end - at) // width, width)
            retry, at = end - moved - (2048 * width if moved - at < 128 * width else 0), moved
        if end - at >= 64 * width:  # after each marked character, the next 32 are copied again
            marks = copy32(out, at, width)
            if width == 1 or not marks & (marks >> 1) & (marks >> 2) & (marks >> 3):
                done = 0
                while marks:
                    index = lowest_bit(marks)
                    marks &= marks - 1
                    out = spell_char(out + index - done, char_at(width, at, index))
                    if not out:
                        return NULL
                    done = index + 1
                    copy32(out, at + done * width, width)
                out += 32 - done
                at += 32 * width
                continue
        elif end - at >= 16 * width and not copy16(out, at, width):
            out += 16
            at += 16 * width
            continue
        if width > 1 and end - at >= 8 * width and has_wide():
            moved = at
            out = encode_wide(out, &moved, (end - at) // width, width)
            at = moved
        done = min((end - at) // width, 8)
        for index in range(done):
            out = spell_char(out, char_at(width, at, index))
            if not out:
                return NULL
        at += done * width
    return out


cdef inline Byte* spell_few_chars(Byte* out, Ref text, int width) noexcept:
    """Writes a str that is too short for vectors, in quotes. Returns NULL at a surrogate."""
    cdef const void* data = str_data(text)
    cdef Py_ssize_t index
    out[0] = c'"'
    out += 1
    for index in range(str_length(text)):
        out = spell_char(out, char_at(width, data, index))
        if not out:
            return NULL
    out[0] = c'"'
    return out + 1
