cimport cython
from libc.string cimport memcmp

from hashee_codec._json.capi cimport Ref, ascii_data, is_ascii, is_str, str_length
from hashee_codec._json.vector cimport load8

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
    # An input's value and bounds. Each may also be "", which counts as absent.
    NUMERAL  # a number, or a string that spells one
    DATE  # YYYY-MM-DD
    NO_BOUND  # nothing else, as it would be ignored
    ARRAY
    # The kinds from here on hold values with rules of their own.
    TEXTS  # an array of strings
    LIST  # an array of objects of the shape `of`
    OPTIONS  # as LIST, but an item may also be a string
    ROWS
    BLOCKS
    PAYLOAD


@cython.final
cdef class Words:
    cdef readonly tuple words
    cdef signed char[128] table
    cdef Ref[32] texts


@cython.final
cdef class Field:
    cdef readonly str name, doc, limit, at_most
    cdef readonly Kind kind
    cdef readonly bint required, ours, unique, filled
    cdef readonly tuple choices, starts
    cdef readonly object low, high
    cdef readonly Shape of
    cdef Words words
    cdef int types


@cython.final
cdef class Shape:
    cdef readonly str name, doc, label, switch
    cdef readonly tuple fields, one_of, headings
    cdef readonly bint answered_once, asks
    cdef readonly dict cases
    cdef Words words, case_words
    cdef tuple case_shapes
    cdef unsigned int required_mask, one_of_mask


cdef bint is_slip(Ref key, Ref name) noexcept
cdef bint has_allowed_start(Field field, str url) except -1
cdef object comparable(Field field, object value)


cdef inline unsigned int first_slot(Ref text) noexcept:
    return (str_length(text) * 19 + ascii_data(text)[0] * 5 + ascii_data(text)[str_length(text) >> 1]) & 127


cdef inline bint is_word(Ref text, Ref word) noexcept:
    """Whether a str is `word`, which is ASCII and not empty."""
    cdef Py_ssize_t length = str_length(word)
    if str_length(text) != length or not is_ascii(text):
        return False
    if length <= 8:  # these loads start in the strs' own headers
        return (load8(ascii_data(text) + length - 8) ^ load8(ascii_data(word) + length - 8)) >> (64 - 8 * length) == 0
    return memcmp(ascii_data(text), ascii_data(word), length) == 0


cdef inline int word_index(Words words, Ref text) noexcept:
    """Where `text` stands among the words, or -1."""
    if not is_str(text) or not is_ascii(text):
        return -1
    cdef unsigned int slot = first_slot(text)
    while words.table[slot] >= 0 and not is_word(text, words.texts[words.table[slot]]):
        slot = (slot + 1) & 127
    return words.table[slot]
