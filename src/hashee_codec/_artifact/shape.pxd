cimport cython

from hashee_codec._json.capi cimport Ref, Text, is_str, same_bytes, str_data, str_is_ascii, str_length

cpdef enum Kind:
    TEXT
    NAME  # a non-empty string
    URL  # starts with one of `starts`, in any letter case, and goes on
    CHOICE  # one of `choices`
    FLAG
    NUMBER  # from `low` to `high`
    TEXT_OR_NUMBER
    SCALAR  # a string, a number or a boolean
    ANY
    TEXTS  # an array of strings
    # The kinds from here on hold objects with rules of their own.
    LIST  # an array of objects of the shape `of`
    OPTIONS  # as LIST, but an item may also be a string
    ROWS
    BLOCKS
    PAYLOAD


@cython.final
cdef class Words:
    cdef readonly tuple words
    cdef signed char[128] table
    cdef Py_ssize_t[32] lengths
    cdef Text[32] texts


@cython.final
cdef class Field:
    cdef readonly str name, doc, limit
    cdef readonly Kind kind
    cdef readonly bint required, ours, unique
    cdef readonly tuple choices, starts
    cdef readonly object low, high
    cdef readonly Shape of
    cdef Words words


@cython.final
cdef class Shape:
    cdef readonly str name, doc, label
    cdef readonly tuple fields, one_of, headings
    cdef readonly bint answered_once
    cdef Words words
    cdef unsigned int required_mask, one_of_mask


cdef bint is_slip(Ref key, Ref name) noexcept


# Inline, since the checker calls this for every key.

cdef inline unsigned int first_slot(Text data, Py_ssize_t length) noexcept:
    return (length * 19 + data[0] * 5 + data[length >> 1]) & 127


cdef inline int word_index(Words words, Ref text) noexcept:
    """Where `text` stands among the words, or -1."""
    if not is_str(text) or not str_is_ascii(text):
        return -1
    cdef Text data = str_data(text)
    cdef Py_ssize_t length = str_length(text)
    cdef unsigned int slot = first_slot(data, length)
    cdef int index = words.table[slot]
    while index >= 0:
        if words.lengths[index] == length and same_bytes(words.texts[index], data, length):
            break
        slot = (slot + 1) & 127
        index = words.table[slot]
    return index
